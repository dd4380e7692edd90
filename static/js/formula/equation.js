// An equation: a symbol, the working, and the engine's result.

import { html, mathml } from "lit-html";
import { range, strongest } from "../base/arrays.js";
import { t } from "../base/i18n.js";
import { captioned, number, remainder, sum } from "./expression.js";
import { latexOf, symbol, symbolLatex, symbolWidth } from "./symbols.js";

/**
 * @import { Expression } from "./expression.js"
 * @typedef {object} Equation
 * @property {string} left
 * @property {Expression[]} working
 * @property {number} result
 * @property {boolean} [error] Whether the result is an error, and so purple.
 * @property {boolean} [assigns]
 * @property {string} [remark] Words under the result.
 */

const MOST_DIGITS = 16;

/**
 * Gives the working more digits where its terms cancel, so that a reader who recomputes it gets the result.
 * @param {Expression} working
 * @param {number} result
 * @param {number} digits
 */
function printable(working, result, digits) {
  const tolerance = 2 * 10 ** (1 - digits) * Math.abs(result);
  const enough = range(MOST_DIGITS - digits + 1).find((more) =>
    !(Math.abs(working(digits + more).value - result) > tolerance)
  );
  return working(digits + (enough ?? 0));
}

/**
 * @param {Equation} equation
 * @param {number} digits
 */
export function typeset({ left, working, result, error, assigns, remark }, digits) {
  const answer = (remark ? captioned(number(result), remark, false) : number(result))(digits);
  // Later lines of the working wait for the result, and a line that overflows says nothing.
  const lines = (Number.isNaN(result) ? working.slice(0, 1) : working).map((line) =>
    printable(line, result, digits)
  );
  const sides = [...lines.filter(({ value }) => Number.isNaN(result) || Number.isFinite(value)), answer];
  const relations = sides.map((side, index) => {
    if (assigns && index === 0) return "←";
    return side.exact && (sides[index - 1]?.exact ?? true) ? "=" : "≈";
  });
  const general = sides.length > 1 && sides[0].symbols !== sides[0].latex ? `= ${sides[0].symbols} ` : "";
  return {
    html: html`<span class="equation ${error ? "of-error" : ""}">
      <math class="left" displaystyle="true">${symbol(left)}</math>
      ${
      sides.map((side, index) =>
        html`<span class=${side === answer ? "result" : "working"}>${
          (side.pieces ?? [side.math]).map((piece, at) =>
            html`<math displaystyle="true">${at ? "" : mathml`<mo>${relations[index]}</mo>`}${piece}</math>`
          )
        }</span>`
      )
    }
    </span>`,
    latex: `${symbolLatex(left)} ${assigns ? "" : general}${
      sides.map((side, index) => `${latexOf(relations[index])} ${side.latex}`).join(" ")
    }`,
    width: sides.reduce((width, side) => width + side.width + 1.3, symbolWidth(left) + 1.2),
  };
}

/**
 * A sum that shows its largest terms, and the others as one.
 * @param {Expression[]} terms
 * @param {number} most
 */
export function folded(
  terms,
  most,
  valueAt = (/** @type {number} */ index) => terms[index](MOST_DIGITS).value,
) {
  if (terms.length <= most + 1) return sum(...terms);
  const values = terms.map((_, index) => valueAt(index));
  const shown = strongest(terms.length, most, (index) => values[index]);
  const rest = values.reduce((total, value, index) => shown.includes(index) ? total : total + value, 0);
  return sum(
    ...shown.map((index) => terms[index]),
    remainder(rest, t("{count} more", { count: terms.length - most })),
  );
}
