// Arithmetic with a step's numbers. An expression can be set as MathML or LaTeX at any number of digits,
// and says what a reader would get from those printed digits.

import { mathml } from "lit-html";
import { format, round } from "../base/numbers.js";
import { keyOf, pointed } from "../step/subject.js";
import { latexOf, symbol, symbolLatex, symbolWidth } from "./symbols.js";

/**
 * @import { Thing } from "../step/subject.js"
 * @typedef {object} Printed
 * @property {unknown} math
 * @property {string} latex
 * @property {string} symbols The same with each number's symbol, in LaTeX.
 * @property {number} value What the printed numbers come to.
 * @property {boolean} exact Whether no number was rounded.
 * @property {number} width About so many ems.
 * @typedef {(digits: number, leading?: boolean) => Printed} Expression Only a leading minus needs no brackets.
 */

/** @param {string} sign */
function operator(sign) {
  const space = "()".includes(sign) ? "0" : sign === "·" ? "0.22em" : "0.3em";
  return mathml`<mo stretchy="false" lspace=${space} rspace=${space}>${sign}</mo>`;
}

/**
 * @param {Printed} inner
 * @returns {Printed}
 */
const bracketed = (inner) => ({
  ...inner,
  math: mathml`<mrow>${operator("(")}${inner.math}${operator(")")}</mrow>`,
  latex: `(${inner.latex})`,
  symbols: `(${inner.symbols})`,
  width: inner.width + 0.7,
});

/**
 * @param {number} value
 * @param {string} [name] Its symbol, shown above it.
 * @param {Thing} [thing] Its place in the drawing.
 * @returns {Expression}
 */
export const number = (value, name, thing) => (digits, leading = true) => {
  const [text, rounded] = [format(value, digits), round(value, digits)];
  const latex = latexOf(text).replace(/[⁻⁰¹²³⁴⁵⁶⁷⁸⁹]+/, (power) => `^{${latexOf(power.normalize("NFKD"))}}`);
  const exact = !(Math.abs(rounded - value) > 1e-13 * Math.abs(value));
  const bare = {
    math: mathml`<mn>${text}</mn>`,
    latex,
    symbols: latex,
    value: rounded,
    exact,
    width: 0.5 * text.length - (/[.,]/.test(text) ? 0.25 : 0),
  };
  const printed = value < 0 && !leading ? bracketed(bare) : bare;
  if (!name) return printed;
  const key = thing && keyOf(thing);
  return {
    ...printed,
    math: mathml`<mover class="factor ${key && key === pointed.value ? "pointed" : ""}" data-thing=${
      key ?? ""
    }>
      <mpadded height="0.8em">${printed.math}</mpadded><mrow class="name">${symbol(name)}</mrow></mover>`,
    symbols: symbolLatex(name),
    width: Math.max(printed.width, 0.66 * symbolWidth(name)),
  };
};

/**
 * @param {string} sign
 * @param {(left: number, right: number) => number} combine
 * @returns {(...parts: Expression[]) => Expression}
 */
const joined = (sign, combine) => (...parts) => (digits, leading = true) => {
  const printed = parts.map((part, index) => part(digits, leading && index === 0));
  return {
    math: mathml`<mrow>${printed.map(({ math }, index) => [index ? operator(sign) : "", math])}</mrow>`,
    latex: printed.map(({ latex }) => latex).join(` ${latexOf(sign)} `),
    symbols: printed.map(({ symbols }) => symbols).join(` ${latexOf(sign)} `),
    value: printed.map(({ value }) => value).reduce(combine),
    exact: printed.every(({ exact }) => exact),
    width: printed.reduce(
      (width, part) => width + part.width,
      (sign === "·" ? 0.72 : 1.3) * (parts.length - 1),
    ),
  };
};

export const sum = joined("+", (left, right) => left + right);
export const difference = joined("−", (left, right) => left - right);
export const product = joined("·", (left, right) => left * right);

/**
 * @param {Expression} inner
 * @returns {Expression}
 */
export const group = (inner) => (digits) => bracketed(inner(digits));

/**
 * @param {Expression} inner
 * @returns {Expression}
 */
export const negative = (inner) => (digits) => {
  const { math, latex, symbols, value, exact, width } = inner(digits, false);
  const minus = mathml`<mrow><mo form="prefix">−</mo>${math}</mrow>`;
  return {
    math: minus,
    latex: `-${latex}`,
    symbols: `-${symbols}`,
    value: -value,
    exact,
    width: width + 0.7,
  };
};

/**
 * @param {Expression} inner
 * @returns {Expression}
 */
export const square = (inner) => (digits) => {
  const { math, latex, symbols, value, exact, width } = bracketed(inner(digits));
  const squared = mathml`<mrow>${math}<msup><mspace height="0.6em"></mspace><mn>2</mn></msup></mrow>`;
  return {
    math: squared,
    latex: `${latex}^2`,
    symbols: `${symbols}^2`,
    value: value ** 2,
    exact,
    width: width + 0.4,
  };
};

/**
 * @param {string} name
 * @param {(argument: number) => number} calculate
 * @param {Expression} argument
 * @returns {Expression}
 */
export const call = (name, calculate, argument) => (digits) => {
  const { math, latex, symbols, value, exact, width } = bracketed(argument(digits));
  return {
    math: mathml`<mrow><mi>${name}</mi>${math}</mrow>`,
    latex: symbolLatex(name) + latex,
    symbols: symbolLatex(name) + symbols,
    value: calculate(value),
    exact,
    width: width + 0.5 * name.length,
  };
};

/**
 * @param {Expression} above
 * @param {Expression} below
 * @returns {Expression}
 */
export const quotient = (above, below) => (digits) => {
  const [top, bottom] = [above(digits), below(digits)];
  return {
    math: mathml`<mfrac>${top.math}${bottom.math}</mfrac>`,
    latex: `\\frac{${top.latex}}{${bottom.latex}}`,
    symbols: `\\frac{${top.symbols}}{${bottom.symbols}}`,
    value: top.value / bottom.value,
    exact: top.exact && bottom.exact,
    width: Math.max(top.width, bottom.width) + 0.3,
  };
};

/**
 * The terms of a sum that have no room, as one.
 * @param {number} value
 * @param {string} words
 * @returns {Expression}
 */
export const remainder = (value, words) => (digits, leading) => {
  const printed = number(value)(digits, leading);
  return {
    ...printed,
    math: mathml`<mover><mpadded height="0.8em">${printed.math}</mpadded><mtext>${words}</mtext></mover>`,
    symbols: "\\cdots",
    width: Math.max(printed.width, 0.33 * words.length),
  };
};

/**
 * @param {Expression} inner
 * @param {string} caption Words under it.
 * @param {boolean} [braced]
 * @returns {Expression}
 */
export const captioned = (inner, caption, braced = true) => (digits, leading) => {
  const printed = inner(digits, leading);
  return {
    ...printed,
    math: mathml`<munder><mrow class=${
      braced ? "braced" : "unbraced"
    }>${printed.math}</mrow><mtext>${caption}</mtext></munder>`,
    width: Math.max(printed.width, 0.33 * caption.length),
  };
};
