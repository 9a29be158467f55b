/** @typedef {string[] | null} Factors The names of WebGL's four blend factors, or null to replace. */
/** @typedef {Record<string, Factors>} Blending What each mode does on a canvas. Other modes read what is below. */

const OVER = ["ONE", "ONE_MINUS_SRC_ALPHA", "ONE", "ONE_MINUS_SRC_ALPHA"];
const ERASE = ["ZERO", "ONE_MINUS_SRC_ALPHA", "ZERO", "ONE_MINUS_SRC_ALPHA"];
export const ADD_COLOR = ["ONE", "ONE", "ZERO", "ONE"];
export const MULTIPLY_ALL = ["ZERO", "SRC_COLOR", "ZERO", "SRC_ALPHA"];
export const KEEP_INSIDE = ["ZERO", "SRC_ALPHA", "ZERO", "SRC_ALPHA"];

/** The modes of the form `C + T·below`, on premultiplied colour. @type {Blending} */
export const FACTORS = {
  alpha: OVER,
  add: ["ONE", "ONE", "ONE", "ONE"],
  multiply: ["DST_COLOR", "ONE_MINUS_SRC_ALPHA", "ZERO", "ONE"],
  screen: ["ONE", "ONE_MINUS_SRC_COLOR", "ONE", "ONE_MINUS_SRC_ALPHA"],
  erase: ERASE,
  none: null,
};

/** For `alpha` and `add` alone: alpha is then 1 - T, so one picture holds both C and T. @type {Blending} */
export const COVERAGE = { ...FACTORS, add: ADD_COLOR };

/** Floats do not saturate, and alpha must stay within 1. @type {Blending} */
export const PAST_WHITE = { ...FACTORS, add: ["ONE", "ONE", "ONE", "ONE_MINUS_SRC_ALPHA"] };

/** Multiplies the target by a draw's T alone. @type {Blending} */
export const TRANSMITTANCE = {
  alpha: ERASE,
  add: ["ZERO", "ONE", "ZERO", "ONE"],
  multiply: FACTORS.multiply,
  screen: ["ZERO", "ONE_MINUS_SRC_COLOR", "ZERO", "ONE_MINUS_SRC_ALPHA"],
  erase: ERASE,
  none: ["ZERO", "ZERO", "ZERO", "ZERO"],
};
