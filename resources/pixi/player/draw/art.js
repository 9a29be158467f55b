// Draws each kind of art.

import { boxThrough, inverted, meet, multiplied, shifted } from "../geometry.js";
import { TRANSMITTANCE } from "../gpu/blending.js";
import { drawLight } from "../light/lights.js";
import { tinted } from "../placing.js";
import { frameAt } from "../tracks.js";
import { CELLS_IN_CHUNK, chunksOf, placementOf } from "./bounds.js";
import { NORMALS, PICTURE, drawQuad, onto, pictureUniforms } from "./quads.js";

/** @import { Moment } from "../frame.js" */
/** @import { Box } from "../geometry.js" */
/** @import { Factors } from "../gpu/blending.js" */
/** @import { Frame, MeshArt, Picture } from "../model.js" */
/** @import { Item } from "../placing.js" */
/** @import { Channel } from "./painter.js" */
/** @import { QuadBatch } from "./quads.js" */

const GUEST_NORMALS = { ...NORMALS, fragment: "guest.frag" };
const VERTEX = { aPosition: 2, aUv: 2, aColor: 4 };
/** @type {WeakMap<MeshArt, Float32Array>} */
const meshVertices = new WeakMap();

/** @type {(art: Item["art"], pictures: Picture[]) => boolean} */
export function hasNormals(art, pictures) {
  const any = (/** @type {{picture: number}[]} */ parts) =>
    parts.some(({ picture }) => pictures[picture].normals !== null);
  if (art.kind === "guest") return Boolean(art.relief);
  if (art.kind === "tiles") return art.tiles.some(({ frames }) => any(frames));
  return art.kind === "sprite" ? any(art.frames) : art.kind === "mesh" && any([art]);
}

/**
 * On the batch's canvas, and under its matrix and tint.
 * @param {QuadBatch} batch @param {Item} item @param {Factors} factors @param {Channel} channel @param {Moment} moment
 * @param {Box} area The part of the layer that is seen.
 */
export function drawArt(batch, item, factors, channel, moment, area) {
  const { art, matrix } = item,
    { assets, time } = moment,
    { pictures } = assets.live,
    { canvas } = batch;
  const [red, green, blue, alpha] = item.color,
    share = channel === "emission" ? item.emission : 1;
  const color =
    channel === "normals" ? [alpha, alpha, alpha, alpha] : [red * share, green * share, blue * share, alpha];
  const twin = (/** @type {number} */ index) =>
    assets.picture((channel === "normals" || channel === "emission" ? pictures[index][channel] : null) ?? index);

  /** @param {Frame} frame @param {number[]} outer */
  function addFrame(frame, outer) {
    const [x, y, width, height] = frame.region,
      {
        size: [across, down],
        normals,
      } = pictures[frame.picture];
    const flat = channel === "normals" && normals === null;
    batch.use(
      twin(frame.picture),
      flat ? TRANSMITTANCE.alpha : factors,
      channel === "normals" && !flat ? NORMALS : PICTURE,
    );
    batch.add(
      multiplied(outer, placementOf(frame)),
      [x / across, y / down, (x + width) / across, (y + height) / down],
      color,
      art.kind === "sprite" ? art.form : null,
    );
  }

  if (art.kind === "guest" && channel === "normals") {
    batch.flush();
    const options = {
      region: art.region,
      color: tinted(color, batch.tint),
      shader: GUEST_NORMALS,
      uniforms: art.relief,
    };
    return drawQuad(canvas, art.picture, multiplied(batch.matrix, matrix), factors, options);
  }
  if (art.kind === "guest") {
    batch.use(art.picture, factors, PICTURE);
    return batch.add(matrix, art.region, color);
  }
  if (art.kind === "sprite" && (!art.material || channel === "normals"))
    return addFrame(frameAt(art.frames, time, art.once), matrix);
  if (art.kind === "tiles") {
    const seen = boxThrough(inverted(matrix), area),
      frames = art.tiles.map((tile) => tile.frames.length && frameAt(tile.frames, time));
    return chunksOf(art).forEach((box, chunk) => {
      const end = meet(box, seen) ? Math.min((chunk + 1) * CELLS_IN_CHUNK, art.cells.length) : 0;
      for (let cell = chunk * CELLS_IN_CHUNK; cell < end; cell++) {
        const frame = frames[art.cells[cell]],
          x = art.x[cell],
          y = art.y[cell];
        if (frame) addFrame(frame, shifted(matrix, matrix[0] * x + matrix[2] * y, matrix[1] * x + matrix[3] * y));
      }
    });
  }

  batch.flush();
  const toGrid = multiplied(batch.matrix, matrix),
    tint = tinted(color, batch.tint);
  if (art.kind === "glow") {
    if (item.light && factors !== TRANSMITTANCE.add)
      drawLight(canvas, item.light, batch.matrix, moment, { factors, tint, alone: true });
  } else if (art.kind === "mesh") {
    const shader = channel === "normals" ? NORMALS : PICTURE,
      defines = [...shader.defines, "VERTEX_COLORS"];
    const uniforms = { ...pictureUniforms(twin(art.picture), toGrid, tint), uRegion: [0, 0, 1, 1] };
    canvas.draw({ ...shader, vertex: "triangle.vert", defines }, uniforms, factors, {
      layout: VERTEX,
      data: verticesOf(art),
    });
  } else if (art.kind === "emitter") {
    const uniforms = { ...assets.uniforms(art.material, time), ...pictureUniforms(twin(art.picture), toGrid, tint) };
    const shader = { ...PICTURE, vertex: assets.source(art.material) };
    canvas.draw(shader, uniforms, factors, { layout: {}, count: art.count, corners: 4 });
  } else if (art.kind !== "group" && art.material) {
    const frame = art.kind === "sprite" ? frameAt(art.frames, time, art.once) : undefined;
    const placement = art.kind === "patch" ? onto(art.box) : placementOf(/** @type {Frame} */ (frame));
    drawMaterial(
      canvas,
      art.material,
      multiplied(toGrid, placement),
      factors,
      tint,
      moment,
      frame && twin(frame.picture),
    );
  }
}

/**
 * A `sprite` or a `patch` shader on one quad.
 * @param {import("../gpu/canvas.js").Canvas} canvas @param {import("../model.js").Material} material
 * @param {number[]} placement @param {Factors} factors @param {number[]} color @param {Moment} moment
 * @param {import("../gpu/program.js").Sampled} [picture]
 */
export function drawMaterial(canvas, material, placement, factors, color, { assets, time }, picture) {
  const shader = { vertex: "quad.vert", fragment: assets.source(material), defines: ["TINTED", "LOCAL_UV"] };
  drawQuad(canvas, picture, placement, factors, {
    color,
    shader,
    uniforms: assets.uniforms(material, time, { uPicture: picture }),
  });
}

/** @param {MeshArt} mesh */
function verticesOf(mesh) {
  let data = meshVertices.get(mesh);
  if (!data) {
    data = new Float32Array(4 * mesh.positions.length);
    for (let at = 0; at < mesh.positions.length; at += 2) {
      data.set(
        [...mesh.positions.slice(at, at + 2), ...mesh.uvs.slice(at, at + 2), ...mesh.colors.slice(2 * at, 2 * at + 4)],
        4 * at,
      );
    }
    if (!Object.keys(mesh.tracks).length) meshVertices.set(mesh, data);
  }
  return data;
}
