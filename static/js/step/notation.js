// The notation on show. Its symbols and signs are data, from bpengine/step/notations.py.

import { computed } from "@preact/signals-core";
import { facts } from "../base/facts.js";
import { subscript, superscript } from "../base/numbers.js";
import { notation, setup, thresholds } from "../room/state.js";
import { sourceOf } from "./wiring.js";

/**
 * @import { Notation } from "../base/facts.js"
 * @import { Name, Place, Reading } from "./reading.js"
 */

export const book = computed(() => facts.notations[notation.value]);

/** Whether a neuron's error is taken before its slope. */
export const byNeuron = computed(() => book.value.error === "arriving");

/**
 * What the engine's number is multiplied by.
 * @param {Name} name
 * @param {Place} [place]
 */
export function signOf(name, place, { negated } = book.value) {
  const isThreshold = thresholds.value && place?.source == null && facts.signed.includes(name);
  return isThreshold || negated.includes(name) ? -1 : 1;
}

/** What a message w·δ is multiplied by. */
export const errorSign = computed(() => signOf("delta"));

/** @param {number} layer */
export function functionLetter(layer) {
  const { letter, label } = facts.activations[setup.value.activations[layer - 1]];
  return book.value.function ?? (letter || label);
}

const biasLetter = computed(() => thresholds.value ? "θ" : book.value.bias);

/** @param {string} shorthand With $b for the letter of a bias. */
export const spelt = (shorthand) => shorthand.replaceAll("$b", biasLetter.value);

/** @type {(place: Place) => string | undefined} The name that a user has given it. */
export const givenName = ({ layer, neuron }) => setup.value.wiring.names[layer]?.[neuron];

/** @param {Place} place */
export const nameOrNumber = (place) => givenName(place) ?? String(place.neuron + 1);

/** Whether a name alone says which neuron is meant. */
export const namesSuffice = computed(() => {
  const names = setup.value.wiring.names.flat();
  return names.length > 0 && new Set(names).size === names.length;
});

/** @param {string} index */
const quoted = (index) =>
  /^(\d+|[A-Za-z])$/.test(index) ? index : `‹${Array.from(index, (sign) => sign.codePointAt(0)).join(".")}›`;

/** @param {string} shorthand With its names as they were given. */
export const unquoted = (shorthand) =>
  shorthand.replace(/‹([\d.]+)›/g, (_, points) => String.fromCodePoint(...points.split(".").map(Number)));

/**
 * @param {Name} name
 * @param {Place} place
 * @param {Notation} [notation]
 * @param {boolean} [named] Whether neurons go by their names, if they have any.
 */
export function symbolOf(name, place, { symbols, input } = book.value, named = true) {
  const origin = place.source == null ? null : sourceOf(place);
  const isNamed = named && setup.value.wiring.names.length > 0;
  const ends = !origin ? [place] : isNamed ? [origin, place] : [place, origin];
  const indices = ends.map((end) => isNamed ? nameOrNumber(end) : String(end.neuron + 1));
  /** @type {Record<string, () => string | number>} */
  const parts = {
    $j: () => indices.map(quoted).join(indices.some((index) => [...index].length > 1) ? "," : ""),
    $l: () => origin && origin.layer < place.layer - 1 ? `${place.layer}←${origin.layer}` : place.layer,
    $f: () => functionLetter(place.layer),
  };
  const pattern = (name === "a" && !place.layer && input || symbols[name])
    .replace("$p", () => `${origin ? "w" : biasLetter.value}_$j^$l`);
  return (isNamed && namesSuffice.value ? pattern.replace("^$l", "") : pattern)
    .replace(/\$[jlf]/g, (part) => String(parts[part]()));
}

/** @param {string} shorthand Of one letter, for where there is no MathML. */
export function inPlainText(shorthand) {
  const [, letter, below = "", above = ""] = shorthand.match(/^([^_]*)_?([^^]*)\^?(.*)/) ?? [];
  const index = /^[\d,]*$/.test(below) ? subscript(below) : `(${unquoted(below)})`;
  return letter + above.split("←").map(superscript).join("˂") + index;
}

/** @param {Name} name */
export const letterOf = (name, { symbols } = book.value) => symbols[name].replace(/_\S+| /g, "");

export const letters = computed(() => ({
  output: letterOf("a"),
  bias: biasLetter.value,
  cost: letterOf("cost"),
  rate: letterOf("learning_rate"),
  error: letterOf(book.value.error),
  delta: letterOf("delta"),
}));

/** @type {(letter: string, place: Place) => string} For the drawing: δ₅, if the neuron's name is a number. */
export function indexed(letter, place) {
  const name = givenName(place) ?? "";
  return /^\d{1,3}$/.test(name) && !letter.endsWith("′") ? letter + subscript(name) : letter;
}

/**
 * What the book calls this layer's error. Under cross-entropy the output has nothing but δ,
 * and an input nothing but what arrives.
 * @param {Reading} reading
 * @param {number} layer
 */
export const errorName = (reading, layer) =>
  !layer ? "arriving" : reading.cancels(layer) ? "delta" : book.value.error;

/**
 * A neuron's error and its letter.
 * @param {Reading} reading
 * @param {Place} place
 */
export function errorOf(reading, place) {
  const name = errorName(reading, place.layer);
  return { name: letterOf(name), value: signOf(name) * reading[name](place) };
}
