// Neurons that let no error through.

import { computed } from "@preact/signals-core";
import { facts } from "../base/facts.js";
import { inLesson, part, plain } from "../room/state.js";

/** @import { Place, Reading } from "./reading.js" */

// As text, so that the drawing is not made again for every new prediction.
const deadText = computed(() => JSON.stringify(part("prediction").value?.dead ?? []));
const dead = computed(() => /** @type {number[][]} */ (JSON.parse(deadText.value)));

/** Why the run does not learn. A lesson has its own words for that. */
export const trouble = computed(() =>
  plain.value || inLesson.value || part("question").value ? null : part("trouble").value
);

/** @param {Place} place */
export const isTroubled = ({ layer, neuron }) =>
  Boolean(trouble.value?.neurons.some((each) => each.layer === layer && each.neuron === neuron));

/**
 * A ReLU is off for this sample, and dead if it is off for all. Dropout drops a neuron for one sample.
 * @param {Reading} reading
 * @param {Place} place
 */
export function conditionOf(reading, place) {
  if (place.layer === 0) return null;
  if (reading.mask(place) === 0) return "dropped";
  const activation = reading.setup.activations[place.layer - 1];
  if (dead.value[place.layer - 1]?.includes(place.neuron)) return "dead";
  if (activation === "relu" && reading.slope(place) === 0) return "off";
  return reading.slope(place) < facts.activations[activation].flatBelow ? "saturated" : null;
}
