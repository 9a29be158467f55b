import { Color } from "pixi.js";
import { clamp, pointThrough } from "./geometry.js";
import { Clock } from "./media/clock.js";
import { Sounds } from "./media/sounds.js";
import { VideoPlayer } from "./media/video.js";
import { everyEntity, matrixAlong, pathTo } from "./search.js";
import { animate } from "./tracks.js";
import { SceneView } from "./view.js";

/** @import { ColorSource } from "pixi.js" */
/** @import { Camera, Entity, Layer, Light, Look, Manifest } from "./model.js" */
/**
 * @typedef {Partial<Omit<Light, "color" | "flicker">> & {
 *   position?: number[], rotation?: number, color?: ColorSource, flicker?: number
 * }} NewLight `flicker` is the share of its power that comes and goes.
 */

/** A loaded scene. Put its `view` on the stage, and call `update` before each frame. */
export class Scene {
  /** What the game sets here wins over the scene's own camera. @type {Partial<Camera>} */
  camera = {};
  #clock = new Clock(() => this.#followClock());
  #fade;
  /** By the index of the picture that each plays in. @type {Map<number, VideoPlayer>} */
  #videos = new Map();

  /** @param {Manifest} manifest @param {ImageBitmap[]} bitmaps @param {(Blob | AudioBuffer | undefined)[]} media */
  constructor(manifest, bitmaps, media) {
    /** @type {Record<string, Entity>} */
    const entities = Object.create(null);
    const { live, markers } = manifest;
    for (const { nodes } of live.layers) for (const entity of everyEntity(nodes)) entities[entity.id] = entity;
    /** The export's file, with the entities by id. */
    this.manifest = { ...manifest, entities };
    /** The layers and the looks, as plain objects that may be changed. */
    this.live = live;
    /** Each with its place in its layer. */
    this.markers = markers.map((marker) => ({ ...marker, properties: entities[marker.id]?.properties ?? {} }));
    this.#fade = { from: new Map([[live.looks[0], 1]]), to: live.looks[0], start: 0, duration: 0 };
    live.pictures.forEach(({ video }, index) => {
      const file = video && media[video.media];
      if (video && file instanceof Blob)
        this.#videos.set(index, new VideoPlayer(video, live.media[video.media], file, this.#clock));
    });
    this.sounds = new Sounds(
      live,
      media.map((each) => (each instanceof AudioBuffer ? each : undefined)),
    );
    this.view = new SceneView(live, bitmaps, this.#videos, this.#shot());
    this.view.once("destroyed", () => {
      this.#clock.stop();
      for (const each of [this.sounds, ...this.#videos.values()]) each.destroy();
    });
    this.update(0);
  }

  /** The camera as of the last `update`. */
  get currentCamera() {
    return this.view.shot.camera;
  }

  /** Goes to any time, forwards or backwards. @param {number} seconds */
  update(seconds) {
    this.#clock.follow(seconds);
    this.#show(seconds);
  }

  /** Goes to a time and rests there. Resolves when every video has its frame of that time. @param {number} seconds */
  async seek(seconds) {
    this.#clock.follow(seconds);
    this.#clock.stop();
    this.#show(seconds);
    await Promise.all([...this.#videos.values()].map((video) => video.settled()));
  }

  /** @param {number} seconds */
  #show(seconds) {
    const { camera, looks, layers } = this.live;
    for (const each of [this.live, camera, ...looks, ...layers]) animate(each, seconds);
    for (const layer of layers) animateAll(layer.nodes, seconds);
    this.view.show(this.#shot());
    this.#followClock();
  }

  #followClock() {
    for (const video of this.#videos.values()) video.follow();
    const shows = (/** @type {Layer} */ layer) =>
      layer.visible && this.view.holders[this.live.layers.indexOf(layer)].visible;
    this.sounds.follow(this.#clock, this.currentCamera, shows);
  }

  /** A container for the game's objects, which are lit, sorted and graded with the layer. @param {string} name Or an id. */
  layer(name) {
    return this.view.holders[this.live.layers.indexOf(this.#layer(name))];
  }

  /** The first with this name, or else the one with this id. @param {string} name */
  entity(name) {
    return this.#pathTo(name).slice(-1)[0];
  }

  /** The filled cells of a tile map, with their corners and collision shapes in the layer's space. @param {string} name */
  cells(name) {
    const path = this.#pathTo(name),
      matrix = matrixAlong(path),
      placed = (/** @type {number[]} */ [x, y]) => pointThrough(matrix, x, y);
    return path[path.length - 1].art.flatMap((art) =>
      art.kind !== "tiles"
        ? []
        : art.cells.map((index, cell) => {
            const { tileset, id, solid, properties, shapes } = art.tiles[index],
              x = art.x[cell],
              y = art.y[cell];
            return {
              column: art.columns[cell],
              row: art.rows[cell],
              position: placed([x, y]),
              size: art.tileSize,
              tileset,
              id,
              solid,
              properties,
              shapes: shapes.map((shape) => ({
                ...shape,
                points: shape.points.map(([u, v]) => placed([x + u, y + v])),
              })),
            };
          }),
    );
  }

  /**
   * Returns its entity: move that, or change its `light`. By default it lights the layers that move with this one.
   * @param {string} layerName @param {NewLight} settings
   */
  addLight(layerName, { position = [0, 0], rotation = 0, color = 0xffffff, flicker = 0, ...settings } = {}) {
    const layer = this.#layer(layerName),
      { layers } = this.live,
      phase = 2.4 * layer.nodes.length;
    /** @type {Light} */
    const light = {
      kind: "point",
      mode: "illuminate",
      intensity: 1,
      radius: 200,
      falloff: 2,
      inner: 0,
      cone: 0,
      coneSoftness: 0.25,
      shadows: true,
      shadowSoftness: 0,
      shadowStrength: 1,
      height: 100,
      elevation: 45,
      span: [0, 0],
      samples: 1,
      picture: null,
      occluders: [],
      repeats: false,
      tracks: {},
      ...settings,
      color: new Color(color).toRgbArray(),
      flicker: flicker
        ? [
            [1 - flicker / 2, 0, 0],
            [flicker / 4, 4.41, phase],
            [flicker / 4, 9.59, 2 * phase],
          ]
        : [],
      layers: (
        settings.layers?.map((name) => this.#layer(name)) ?? layers.filter(({ plane }) => plane === layer.plane)
      ).map(({ id }) => id),
    };
    /** @type {Entity & {light: Light}} */
    const entity = {
      id: "",
      name: "",
      position,
      rotation,
      scale: [1, 1],
      skew: 0,
      visible: true,
      alpha: 1,
      tint: [1, 1, 1, 1],
      depth: 0,
      zIndex: 0,
      art: light.mode === "glow" ? [{ kind: "glow", blend: "add" }] : [],
      emission: 0,
      light,
      sound: null,
      occluder: null,
      group: null,
      isMask: false,
      marker: null,
      properties: {},
      components: {},
      children: [],
      tracks: {},
    };
    layer.nodes.push(entity);
    return entity;
  }

  /** Takes out a light or any other entity, with its descendants. @param {Entity} entity */
  remove(entity) {
    for (const { nodes } of this.live.layers) {
      const path = pathTo(nodes, (each) => each === entity),
        siblings = path?.at(-2)?.children ?? nodes;
      if (path) siblings.splice(siblings.indexOf(entity), 1);
    }
    this.sounds.forget(entity);
  }

  /** Fades to a look, from the time of the last `update` on. @param {string | null} name null is the scene as it is saved. */
  setLook(name, seconds = 0) {
    const to = named(this.live.looks, name ?? "", "look");
    this.#fade = { from: this.#weights(), to, start: this.#clock.time, duration: seconds };
    this.view.show(this.#shot());
  }

  /** Frees all that was loaded, stops its sound, and takes `view` off the stage. The game's own objects are left whole. */
  destroy() {
    this.view.destroy();
  }

  #shot() {
    const { position, zoom, rotation, dolly, focus, aperture } = this.live.camera;
    const chosen = Object.fromEntries(Object.entries(this.camera).filter(([, value]) => value !== undefined));
    return {
      time: this.#clock.time,
      looks: this.#weights(),
      camera: { position, zoom, rotation, dolly, focus, aperture, ...chosen },
    };
  }

  /** @returns {Map<Look, number>} */
  #weights() {
    const { from, to, start, duration } = this.#fade;
    const left = duration > 0 ? (1 - clamp((this.#clock.time - start) / duration, 0, 1)) ** 2 : 0;
    const kept = [...from].filter(([look, weight]) => look !== to && weight * left > 0.002);
    const weights = new Map(kept.map(([look, weight]) => [look, weight * left]));
    return weights.set(to, 1 - [...weights.values()].reduce((sum, weight) => sum + weight, 0));
  }

  /** @param {string} name */
  #layer(name) {
    return named(this.live.layers, name, "layer");
  }

  /** @param {string} name */
  #pathTo(name) {
    const { layers } = this.live;
    for (const field of /** @type {const} */ (["name", "id"]))
      for (const { nodes } of layers) {
        const path = pathTo(nodes, (entity) => entity[field] === name);
        if (path) return path;
      }
    throw missing(everyEntity(layers.flatMap(({ nodes }) => nodes)), name, "entity");
  }
}

/** @template {{name: string, id?: string}} T @param {T[]} all @param {string} name @param {string} kind */
function named(all, name, kind) {
  const found = all.find((each) => each.name === name) ?? all.find((each) => each.id === name);
  if (found) return found;
  throw missing(all, name, kind);
}

/** @param {{name: string, id?: string}[]} all @param {string} name @param {string} kind */
function missing(all, name, kind) {
  const known = [...new Set(all.map((each) => each.name || each.id).filter(Boolean))].slice(0, 20);
  return new Error(`Multiplane: there is no ${kind} ${JSON.stringify(name)}; the scene has ${JSON.stringify(known)}`);
}

/** @type {(entities: Entity[], time: number) => void} */
function animateAll(entities, time) {
  for (const entity of entities) {
    animate(entity, time);
    const { light, sound, occluder, group, marker } = entity;
    if (light || sound || occluder || group || marker)
      for (const part of [light, sound, occluder, group, marker, ...(light?.occluders ?? [])])
        if (part) animate(part, time);
    for (const art of entity.art) if (art.kind === "mesh") animate(art, time);
    animateAll(entity.children, time);
  }
}
