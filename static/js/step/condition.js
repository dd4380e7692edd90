// Neurons that let no error through.

import { computed } from "@preact/signals-core";
import { part } from "../room/state.js";

/** @import { Place, Reading } from "./reading.js" */

/** Below a twentieth of its greatest slope, a neuron counts as saturated. */
const FLAT = { sigmoid: 0.25 / 20, tanh: 1 / 20, relu: 0, linear: 0, softmax: 0 };

// As text, so that the drawing is not made again for every new prediction.
const deadText = computed(() => JSON.stringify(part("prediction").value?.dead ?? []));
const dead = computed(() => /** @type {number[][]} */ (JSON.parse(deadText.value)));

/**
 * A ReLU is off for this sample, and dead if it is off for all.
 * @param {Reading} reading
 * @param {Place} place
 */
export function conditionOf(reading, place) {
  if (place.layer === 0) return null;
  const activation = reading.setup.activations[place.layer - 1];
  if (dead.value[place.layer - 1]?.includes(place.neuron)) return "dead";
  if (activation === "relu" && reading.slope(place) === 0) return "off";
  return reading.slope(place) < FLAT[activation] ? "saturated" : null;
}
