// A working from the room, with this step's numbers put in.

import { t } from "../base/i18n.js";
import { functionLetter, signOf, symbolOf } from "../step/notation.js";
import { isAbsent, located, termsOf } from "../step/told.js";
import { folded } from "./equation.js";
import {
  call,
  captioned,
  divided,
  factor,
  magnitude,
  negative,
  number,
  power,
  product,
  quotient,
  sum,
} from "./expression.js";

/**
 * @import { Name, Place, Reading } from "../step/reading.js"
 * @import { Expression } from "./expression.js"
 * @import { Indices, Term } from "../step/told.js"
 */

const EXACT = 16;

/** @type {Record<string, (...parts: number[]) => number>} */
const SIGNS = {
  "+": (...terms) => terms.reduce((total, term) => total + term),
  "−": (x) => -x,
  "·": (...factors) => factors.reduce((total, each) => total * each),
  "/": (above, below) => above / below,
  "√": Math.sqrt,
  exp: Math.exp,
  ln: Math.log,
  tanh: Math.tanh,
  max: Math.max,
  sgn: Math.sign,
};

/**
 * An activation function's definition, for drawing its curve and for checking printed arithmetic.
 * The values on the page come from the engine, never from here.
 * @param {Term} term
 * @param {number} z
 * @returns {number}
 */
export function calculate(term, z) {
  if (typeof term === "number") return term;
  const [sign, ...parts] = term;
  return sign === "quantity" ? z : SIGNS[sign](...parts.map((part) => calculate(part, z)));
}

/**
 * A quantity's symbol and number, with the notation's sign.
 * @param {Term} quantity
 * @param {Reading} reading
 * @param {Indices} indices
 */
export function lookUp(quantity, reading, indices) {
  const { name, place } = located(quantity, indices);
  return {
    name,
    place,
    symbol: symbolOf(name, place),
    value: valueOf({ name, place }, reading),
  };
}

/** @type {(quantity: { name: Name, place: Place }, reading: Reading) => number} */
const valueOf = ({ name, place }, reading) => signOf(name, place) * reading.read(name, place);

/**
 * @param {Term} whole
 * @param {Reading} reading
 * @param {Indices} own
 * @param {number} most A long sum shows so many terms.
 */
export function expressionOf(whole, reading, own, most) {
  /** @type {(term: Term, indices: Indices) => Expression} */
  function build(term, indices) {
    if (typeof term === "number") return number(term);
    const [kind, ...rest] = term;
    const parts = () => rest.map((part) => build(part, indices));
    switch (kind) {
      case "quantity": {
        const { name, place, symbol, value } = lookUp(term, reading, indices);
        return number(value, symbol, thingOf(name, place));
      }
      case "over":
        return added(term, indices);
      case "activated":
        return call(functionLetter(rest[0][2]), (z) => calculate(rest[1], z), build(rest[0], indices));
      case "captioned":
        return captioned(factor(build(rest[1], indices)), t(rest[0]));
      case "+":
        return sum(...rest.filter((part) => !isAbsent(part, indices)).map((part) => build(part, indices)));
      case "−":
        return negative(parts()[0]);
      case "·":
        return product(...parts());
      case "/":
        // The bar is too low for a sum below the line, with its symbols.
        if (rest[1][0] === "over") return quotient(parts()[0], number(parts()[1](EXACT).value));
        return divided(parts()[0], parts()[1]);
      case "²":
        return power(parts()[0], 2);
      case "^":
        return power(parts()[0], parts()[1](EXACT).value);
      case "abs":
        return magnitude(parts()[0]);
      case "·ln":
        return product(parts()[0], call("ln", Math.log, parts()[1]));
    }
    return call(kind, SIGNS[kind], parts()[0]);
  }

  /** @type {(over: any[], indices: Indices) => Expression} */
  function added(over, indices) {
    const body = over[3];
    const every = termsOf(over, indices);
    // Of hundreds of weighted inputs, only the few that are shown are set in type.
    if (body[0] === "·" && body.slice(1).every((/** @type {any[]} */ part) => part[0] === "quantity")) {
      const valueAt = (/** @type {number} */ index) =>
        SIGNS["·"](
          ...body.slice(1).map((/** @type {Term} */ part) => valueOf(located(part, every[index]), reading)),
        );
      return folded(every.map((at) => (...how) => build(body, at)(...how)), most, valueAt);
    }
    const terms = every.flatMap((at) => {
      const parts = /** @type {any[][]} */ (body[0] === "+" ? body.slice(1) : [body]);
      // A logarithm whose factor is 0 is left out.
      const kept = parts.filter(([kind, times]) => kind !== "·ln" || build(times, at)(EXACT).value !== 0);
      return kept.map((part) => build(part, at));
    });
    return folded(terms, most);
  }

  return build(whole, own);
}

/**
 * Its place in the drawing, if it has one.
 * @param {Name} name
 * @param {Place} place
 */
export function thingOf(name, place) {
  if (name === "value") return { ...place, bias: place.source == null };
  const isShown = ["z", "mask", "a", "slope", "target", "arriving", "delta"].includes(name);
  return isShown ? { ...place, target: name === "target" } : undefined;
}
