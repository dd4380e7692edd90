// The two notations. Both read the same trace.
//
// Layer vectors: the error is δ = ∂C/∂z. Neuron by neuron: it is e = −∂C/∂a, before the slope.

import { computed } from "@preact/signals-core";
import { facts } from "../base/facts.js";
import { notation } from "../room/state.js";

/** @import { Place, Reading } from "./reading.js" */

export const byNeuron = computed(() => notation.value === "neurons");

export const letters = computed(() =>
  byNeuron.value
    ? { output: "y", target: "d", bias: "b", cost: "E", rate: "μ", activation: "f", error: "e" }
    : {
      output: "a",
      target: "y",
      bias: facts.language === "de" ? "Θ" : "b",
      cost: "C",
      rate: "η",
      activation: "σ",
      error: "δ",
    }
);

/**
 * A layer's activation function in a formula. Pupils know σ as the sigmoid, so the others go by their names.
 * @param {Reading} reading
 * @param {number} layer
 */
export function functionLetter(reading, layer) {
  const names = { sigmoid: "σ", tanh: "tanh", relu: "ReLU", linear: "id", softmax: "softmax" };
  return byNeuron.value ? "f" : names[reading.setup.activations[layer - 1]];
}

/**
 * A neuron's error and its name. Under cross-entropy the output's e can be infinite, so e·f′ stands for it.
 * @param {Reading} reading
 * @param {Place} place
 */
export function errorOf(reading, place) {
  if (!byNeuron.value) return { name: "δ", value: reading.delta(place) };
  if (reading.cancels(place.layer)) return { name: "e·f′", value: -reading.delta(place) };
  return { name: "e", value: -reading.arriving(place) };
}

/** What a message w·δ is multiplied by in this notation. */
export const errorSign = computed(() => byNeuron.value ? -1 : 1);
