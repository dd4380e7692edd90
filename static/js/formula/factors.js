// A step's numbers as factors of a formula: each with its symbol, and its place in the drawing.

import { functionLetter, letters } from "../step/notation.js";
import { neuronOf, sourceOf } from "../step/reading.js";
import { number } from "./expression.js";
import { of, parameterSymbol } from "./symbols.js";

/** @import { Place, Reading } from "../step/reading.js" */

/** @param {Reading} reading */
export function factorsOf(reading) {
  const { output, target, cost } = letters.value;
  /** @type {(value: number, name: string, place: Place) => import("./expression.js").Expression} */
  const atNeuron = (value, name, place) => number(value, name, neuronOf(place));
  const a = (/** @type {Place} */ place) => atNeuron(reading.a(place), of(output, place), place);
  return {
    a,
    /** @param {Place} place */
    input: (place) => place.source == null ? number(1) : a(sourceOf(place)),
    /** @param {Place} place */
    z: (place) => atNeuron(reading.z(place), of("z", place), place),
    /** @param {Place} place */
    slope: (place) =>
      atNeuron(
        reading.slope(place),
        `${functionLetter(reading, place.layer)} ′ ( ${of("z", place)} )`,
        place,
      ),
    /** @param {Place} place */
    delta: (place) => atNeuron(reading.delta(place), of("δ", place), place),
    /** @param {Place} place */
    arriving: (place) => atNeuron(reading.arriving(place), `∂ ${cost} / ∂ ${of(output, place)}`, place),
    /** @param {Place} place */
    e: (place) => atNeuron(-reading.arriving(place), of("e", place), place),
    /**
     * e and the slope as one, for where cross-entropy cancels them.
     * @param {Place} place
     */
    cancelled: (place) => atNeuron(-reading.delta(place), `${of("e", place)} f ′`, place),
    /** @param {Place} place */
    value: (place) =>
      number(reading.value(place), parameterSymbol(place), { ...place, bias: place.source == null }),
    /** @param {number} neuron */
    target: (neuron) =>
      number(reading.target(neuron), `${target}_${neuron + 1}`, {
        layer: reading.depth,
        neuron,
        target: true,
      }),
  };
}
