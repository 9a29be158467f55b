import {
  boxThrough,
  copiesWithin,
  covering,
  determinant,
  grown,
  inverted,
  isEmpty,
  meet,
  multiplied,
  pointThrough,
  shifted,
} from "../geometry.js";
import { COVERAGE, FACTORS, KEEP_INSIDE, TRANSMITTANCE } from "../gpu/blending.js";
import { CLEAR, WHITE, planeUniforms, rectangle } from "../gpu/canvas.js";
import { boxAround } from "../placing.js";
import { drawArt, hasNormals } from "./art.js";
import { drawFiltered } from "./chain.js";
import { QuadBatch } from "./quads.js";

/** @import { Affine } from "../geometry.js" */
/** @import { Canvas } from "../gpu/canvas.js" */
/** @import { Moment, View } from "../frame.js" */
/** @import { GroupArt, Item, PlacedLayer } from "../placing.js" */
/** @typedef {"color" | "normals" | "shining" | "emission"} Channel
 * `shining` is the colour of what emits, and `emission` is that times its amount and its mask. */
/** @typedef {{placed: PlacedLayer, items: Item[], blend: string}} Piece A stretch of a layer. */
/** @typedef {{matrix: Affine, tint: number[], placed: PlacedLayer}} Style What is the same for all of a layer. */

const DRAWING = ["alpha", "add", "screen", "none"],
  HIDING = ["alpha", "erase", "none"];

/** Whether one picture holds both their colour and how much they let through. @type {(items: Item[]) => boolean} */
const arePlain = (items) =>
  items.every(
    ({ art }) => (art.blend === "alpha" || art.blend === "add") && (art.kind !== "group" || arePlain(art.items)),
  );

/** The mode in which a picture of a piece stands for it, if there is one. @param {Piece} piece */
export function regrouped({ blend, items, placed }) {
  if (blend === "screen" || blend === "multiply") return blend;
  return (blend === "alpha" || blend === "add") && (placed.layer.filters || arePlain(items)) ? "alpha" : null;
}

/** Draws one channel of layers, unlit. In all but `color`, what has nothing to say only covers what is below. */
export class Painter {
  /** @param {Moment} moment @param {Channel} channel */
  constructor(moment, channel = "color") {
    this.moment = moment;
    this.channel = channel;
    /** @type {Painter} */
    this.colors = channel === "color" ? this : new Painter(moment);
  }

  /** Whether an item has something to say in the channel. @param {Item} item @returns {boolean} */
  has({ art, emission }) {
    if (this.channel === "color") return true;
    if (art.kind === "group") return art.items.some((item) => this.has(item));
    if (this.channel === "normals")
      return HIDING.includes(art.blend) && hasNormals(art, this.moment.assets.live.pictures);
    return emission > 0 && DRAWING.includes(art.blend);
  }

  /**
   * Neighbours that move together are flattened and then moved by their fraction, so that hard edges glide.
   * @param {Canvas} canvas @param {Piece[]} pieces @param {View} view
   * @param {number[]} later The fraction by which the canvas itself will be moved.
   */
  draw(canvas, pieces, view, later = [0, 0]) {
    for (let start = 0, end = 0; start < pieces.length; start = end) {
      const {
          blend,
          placed: {
            lens: { fraction },
          },
        } = pieces[start],
        mode = regrouped(pieces[start]);
      const joins = (/** @type {Piece} */ next) =>
        regrouped(next) === mode && `${next.placed.lens.fraction}` === `${fraction}`;
      while (end < pieces.length && joins(pieces[end])) end++;
      const together = pieces.slice(start, end);
      const rest = fraction.map((part, axis) => part - later[axis]);
      if (!mode || !rest.some(Boolean)) {
        for (const piece of together)
          this.#drawPiece(canvas, piece, shifted(view.of(piece.placed.lens), -later[0], -later[1]));
        continue;
      }
      this.#isolated(
        canvas,
        together.flatMap(({ items }) => items),
        mode,
        (painter, onto, mode) => {
          const { format } = onto.texture,
            color = blend === "multiply" ? WHITE : CLEAR;
          const picture = onto.scratch(grown(onto.clip, 1), { format, color }).with({ blending: COVERAGE });
          for (const piece of together)
            painter.#drawPiece(picture, piece, shifted(view.of(piece.placed.lens), -fraction[0], -fraction[1]));
          onto.drawImage(picture, mode, rest);
          picture.release();
        },
      );
    }
  }

  /** With its layer's copies, filters and blur. @param {Canvas} canvas @param {Piece} piece @param {Affine} matrix */
  #drawPiece(canvas, piece, matrix) {
    const {
        placed: { layer, lens },
      } = piece,
      { assets } = this.moment;
    if (layer.defocus === null || lens.blur < 0.01) return this.#drawFilteredPiece(canvas, piece, matrix);
    const chain = assets.live.defocus[layer.defocus],
      blend = piece.blend === "none" ? "alpha" : piece.blend;
    const setting = {
      assets,
      matrix,
      frame: this.#frameIn(piece.placed),
      time: lens.blur,
      padding: chain.padding * (lens.blur + 1),
    };
    this.#isolated(canvas, piece.items, blend, (painter, onto, mode) => {
      drawFiltered(onto, chain, setting, mode, (inner, toInner) => {
        // On a clear picture, most modes would draw nothing.
        const blending =
          blend === "add" || blend === "screen" ? FACTORS : { ...COVERAGE, [piece.blend]: FACTORS.alpha };
        painter.#drawFilteredPiece(inner.with({ blending }), piece, toInner);
      });
    });
  }

  /** @param {Canvas} canvas @param {Piece} piece @param {Affine} matrix */
  #drawFilteredPiece(canvas, piece, matrix) {
    const { filters, blend } = piece.placed.layer;
    if (!filters) return this.#drawCopies(canvas, piece, matrix);
    const setting = this.#setting(piece.placed, matrix, this.#frameIn(piece.placed));
    this.#isolated(canvas, piece.items, blend, (painter, onto, mode) => {
      if (painter.channel === "normals") painter.#drawCopies(onto, piece, matrix);
      else drawFiltered(onto, filters, setting, mode, (inner, toInner) => painter.#drawCopies(inner, piece, toInner));
    });
  }

  /** @param {Canvas} canvas @param {Piece} piece @param {Affine} matrix */
  #drawCopies(canvas, { placed, items }, matrix) {
    const area = boxThrough(inverted(matrix), grown(canvas.clip, 1));
    for (const [x, y] of copiesWithin(boxAround(items), placed.layer.repeat, area)) {
      this.#drawItems(canvas, items, { matrix: multiplied(matrix, [1, 0, 0, 1, x, y]), tint: placed.tint, placed });
    }
  }

  /** @param {Canvas} canvas @param {Item[]} items @param {Style} style */
  #drawItems(canvas, items, style) {
    const area = boxThrough(inverted(style.matrix), grown(canvas.clip, 1)),
      { moment, channel } = this;
    const batch = new QuadBatch(
      canvas,
      style.matrix,
      channel === "normals" ? WHITE.map(() => style.tint[3]) : style.tint,
    );
    for (const item of items) {
      const { art } = item;
      if (!meet(item.box, area) || !determinant(item.matrix)) continue;
      if (art.kind === "group") {
        batch.flush();
        this.#drawGroup(canvas, item, art, style);
      } else if (!this.has(item)) {
        if (this.#covers(art.blend)) drawArt(batch, item, TRANSMITTANCE[art.blend], "color", moment, area);
      } else if (art.blend in canvas.blending) drawArt(batch, item, canvas.blending[art.blend], channel, moment, area);
      else {
        batch.flush();
        const own = new QuadBatch(this.#scratchFor(canvas, item, style), style.matrix, style.tint);
        drawArt(own, item, FACTORS.alpha, channel, moment, area);
        own.flush();
        canvas.drawImage(own.canvas, art.blend);
        own.canvas.release();
      }
    }
    batch.flush();
  }

  /** Filtered, masked, and then clipped. @param {Canvas} canvas @param {Item} item @param {GroupArt} art @param {Style} style */
  #drawGroup(canvas, item, { group: { filters, mask, invertMask, clip }, items, frame, blend }, style) {
    const toGrid = multiplied(style.matrix, item.matrix),
      upright = Math.abs(toGrid[1]) + Math.abs(toGrid[2]) < 1e-9;
    if (clip && upright) canvas = canvas.clipped(boxThrough(toGrid, clip).map((edge) => Math.ceil(edge - 0.5005)));
    if (isEmpty(canvas.clip)) return;
    if (!filters && !mask && (!clip || upright)) return this.#drawItems(canvas, items, style);
    this.#isolated(canvas, items, blend, (painter, onto, mode) => {
      const picture = this.#scratchFor(onto, item, style);
      if (filters && painter.channel !== "normals") {
        const setting = {
          ...this.#setting(style.placed, style.matrix, frame),
          bounds: grown(item.box, filters.padding + 2),
        };
        drawFiltered(picture, filters, setting, "alpha", (inner, matrix) =>
          painter.#drawItems(inner, items, { ...style, matrix }),
        );
      } else painter.#drawItems(picture, items, style);

      /** @param {string | string[]} factors @param {(stencil: Canvas) => void} paint */
      function cut(factors, paint) {
        const stencil = picture.scratch();
        paint(stencil);
        picture.drawImage(stencil, factors);
        stencil.release();
      }
      const masking = (mask && this.moment.layers.find(({ masks }) => masks.has(mask))?.masks.get(mask)) || [];
      if (mask)
        cut(invertMask ? "erase" : KEEP_INSIDE, (stencil) =>
          this.colors.#drawItems(stencil, masking, { ...style, tint: WHITE }),
        );
      if (clip && !upright) {
        const shader = { vertex: "rects.vert", fragment: "solid.frag" },
          uniforms = { ...planeUniforms(toGrid), uColor: WHITE };
        cut(KEEP_INSIDE, (stencil) => stencil.draw(shader, uniforms, null, rectangle(clip)));
      }
      onto.drawImage(picture, mode);
      picture.release();
    });
  }

  /**
   * What is blended as one picture. In another channel its colour covers, and the channel is added to that.
   * @param {Canvas} canvas @param {Item[]} items @param {string} blend
   * @param {(painter: Painter, canvas: Canvas, blend: string) => void} draw
   */
  #isolated(canvas, items, blend, draw) {
    if (this.channel === "color") return draw(this, canvas, blend);
    if (!this.#covers(blend)) return;
    draw(this.colors, canvas.with({ blending: TRANSMITTANCE }), blend);
    if (!DRAWING.includes(blend) || !items.some((item) => this.has(item))) return;
    const own = canvas.scratch(canvas.clip, { format: canvas.texture.format });
    draw(this, own, "alpha");
    canvas.drawImage(own, "add");
    own.release();
  }

  /** @param {string} blend */
  #covers(blend) {
    return this.channel === "normals" ? HIDING.includes(blend) : blend in FACTORS;
  }

  /** @param {Canvas} canvas @param {Item} item @param {Style} style */
  #scratchFor(canvas, { box }, { matrix }) {
    return canvas.scratch(canvas.clipped(grown(covering(boxThrough(matrix, box)), 2)).clip, {
      format: canvas.texture.format,
    });
  }

  /** What the camera sees of a layer before it glides. @param {PlacedLayer} placed */
  #frameIn({ lens }) {
    return boxThrough(inverted(shifted(lens.matrix, -lens.fraction[0], -lens.fraction[1])), this.moment.frame);
  }

  /** @param {PlacedLayer} placed @param {Affine} matrix @param {number[]} frame */
  #setting({ lens }, matrix, frame) {
    const { assets, time, placeOf } = this.moment;
    return {
      assets,
      time,
      matrix,
      frame,
      placeOf: (/** @type {string} */ id) => {
        const place = placeOf(id);
        return place && pointThrough(inverted(lens.matrix), place[0], place[1]);
      },
    };
  }
}
