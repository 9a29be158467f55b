// Cuts layers into runs that are lit alike, and draws them.

import { Painter, regrouped } from "../draw/painter.js";
import { boxThrough, covering, grown, isEmpty } from "../geometry.js";
import { ADD_COLOR, COVERAGE, FACTORS, MULTIPLY_ALL, TRANSMITTANCE } from "../gpu/blending.js";
import { CLEAR, WHITE } from "../gpu/canvas.js";
import { boxAround } from "../placing.js";
import { illumination } from "./illumination.js";

/** @import { Channel, Piece } from "../draw/painter.js" */
/** @import { Moment, View } from "../frame.js" */
/** @import { Blending } from "../gpu/blending.js" */
/** @import { Canvas } from "../gpu/canvas.js" */
/** @import { Format } from "../gpu/device.js" */
/** @import { PlacedLayer } from "../placing.js" */
/** @import { Lighting, Normals } from "./illumination.js" */
/** @typedef {{lighting: Lighting | null, pieces: Piece[]}} Run */

/**
 * With a `background`, they replace what is on the canvas.
 * @param {Canvas} canvas @param {PlacedLayer[]} layers @param {View} view @param {Moment} moment @param {number[]} [background]
 */
export function drawLayers(canvas, layers, view, moment, background) {
  runsOf(layers, view, moment).forEach((run, index) => {
    const ground = index ? undefined : background;
    if (run.lighting) return drawLit(canvas, run.pieces, run.lighting, ground, view, moment);
    if (ground) canvas.draw({ fragment: "solid.frag" }, { uColor: ground });
    new Painter(moment).draw(canvas, run.pieces, view);
  });
}

/** @type {(layers: PlacedLayer[], view: View, moment: Moment) => Run[]} */
function runsOf(layers, { look }, { lights, shining }) {
  /** @type {(placed?: PlacedLayer) => Lighting | null} */
  function lightingOf(placed) {
    const { id = "", space = "world", lighting = "full", bounce = null } = placed?.layer ?? {};
    if (space === "screen" || lighting === "none") return null;
    const own = lights.filter(
      ({ light }) => lighting !== "ambient" && light.mode === "illuminate" && light.layers.includes(id),
    );
    const unchanged = !own.length && !bounce && !shining && look.ambient.every((lane) => lane === 1);
    return unchanged ? null : { lights: own, shadows: lighting === "full", bounced: bounce ? placed : undefined };
  }
  /** @type {Run[]} */
  const runs = [{ lighting: lightingOf(layers[0]), pieces: [] }];
  for (const placed of layers) {
    const own = lightingOf(placed);
    for (const piece of piecesOf(placed)) {
      const lighting = piece.blend in FACTORS ? own : null,
        last = runs[runs.length - 1];
      if (alike(last.lighting, lighting)) last.pieces.push(piece);
      else runs.push({ lighting, pieces: [piece] });
    }
  }
  return runs;
}

/** @type {(a: Lighting | null, b: Lighting | null) => boolean} */
function alike(a, b) {
  if (!a || !b) return a === b;
  const sameLights = a.lights.length === b.lights.length && a.lights.every((light, index) => light === b.lights[index]);
  return (
    sameLights &&
    (a.shadows === b.shadows || !a.lights.length) &&
    a.bounced?.layer.bounce?.picture === b.bounced?.layer.bounce?.picture
  );
}

/** One for each stretch of a blend mode. Unless they are blurred, `alpha` and `add` go together. @param {PlacedLayer} placed */
function piecesOf(placed) {
  const { layer, items, lens } = placed;
  if (layer.filters) return [{ placed, items, blend: layer.blend }];
  /** @type {Piece[]} */
  const pieces = [];
  for (const item of items) {
    const blend = item.art.blend === "add" && !lens.blur ? "alpha" : item.art.blend,
      last = pieces.at(-1);
    if (last?.blend === blend) last.items.push(item);
    else pieces.push({ placed, items: [item], blend });
  }
  return pieces;
}

/**
 * The pieces are flattened unlit to a colour C and a transmittance T, and drawn as I·C + T·below.
 * @param {Canvas} canvas @param {Piece[]} pieces @param {Lighting} lighting @param {number[] | undefined} ground
 * @param {View} view @param {Moment} moment
 */
function drawLit(canvas, pieces, lighting, ground, view, moment) {
  if (!ground && !pieces.length) return;
  const plain = pieces.every((piece) => regrouped(piece) === "alpha");

  /** @param {Canvas} within @param {Channel} channel @param {{color?: number[], blending?: Blending, format?: Format, later?: number[]}} options */
  function flattened(within, channel, { color = CLEAR, blending = FACTORS, format = "deep", later } = {}) {
    const painter = new Painter(moment, channel),
      picture = within.scratch(within.clip, { color, format });
    const first = pieces.findIndex(({ items }) => channel === "color" || items.some((item) => painter.has(item)));
    painter.draw(picture.with({ blending }), pieces.slice(first), view, later);
    return picture;
  }
  /** The part of the canvas on which a channel may hold anything. @param {Channel} channel */
  function partWith(channel) {
    const painter = new Painter(moment, channel);
    return canvas.clipped(
      grown(
        covering(
          boxAround(
            pieces.flatMap(({ placed: { layer, lens }, items }) => {
              const own = items.filter((item) => painter.has(item)),
                spreads = layer.filters || lens.blur || layer.repeat.some(Boolean);
              return own.length ? [{ box: spreads ? canvas.clip : boxThrough(view.of(lens), boxAround(own)) }] : [];
            }),
          ),
        ),
        2,
      ),
    );
  }

  /** @type {Normals} */
  const normals = isEmpty(partWith("normals").clip)
    ? null
    : (rect, later) => flattened(canvas.with({ clip: rect }), "normals", { later });
  const light = illumination(canvas, lighting, normals, view, moment),
    { defines } = light;
  if (!ground && !plain) {
    const through = flattened(canvas, "color", { color: WHITE, blending: TRANSMITTANCE });
    canvas.drawImage(through, MULTIPLY_ALL);
    through.release();
  }
  const unlit = flattened(canvas, "color", { color: ground, blending: plain && !ground ? COVERAGE : FACTORS });
  const blend = ground ? null : plain ? "alpha" : "add";
  canvas.draw(
    { fragment: "light/lit.frag", defines },
    { ...light.uniforms, ...canvas.reading(unlit, "uImage") },
    blend,
  );
  unlit.release();

  const glowing = partWith("shining");
  if (!isEmpty(glowing.clip)) {
    const color = flattened(glowing, "shining"),
      weighted = flattened(glowing, "emission", { format: "float" });
    const uniforms = {
      ...light.uniforms,
      ...canvas.reading(color, "uImage"),
      ...canvas.reading(weighted, "uWeighted"),
      uAmount: 1,
    };
    glowing.draw({ fragment: "light/emission.frag", defines: [...defines, "WEIGHTED"] }, uniforms, ADD_COLOR);
    color.release();
    weighted.release();
  }
  light.release();
}
