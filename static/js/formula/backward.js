// The way back, explained: a neuron's error, in both notations.

import { t } from "../base/i18n.js";
import { format } from "../base/numbers.js";
import { view } from "../room/state.js";
import { byNeuron, functionLetter } from "../step/notation.js";
import { neuronOf } from "../step/reading.js";
import { folded } from "./equation.js";
import { captioned, difference, group, number, product } from "./expression.js";
import { factorsOf } from "./factors.js";
import { of } from "./symbols.js";

/**
 * @import { Explain } from "./explain.js"
 * @import { Expression } from "./expression.js"
 * @import { Reading } from "../step/reading.js"
 */

/** @type {Explain} */
export const explainError = (reading, thing, most) =>
  (byNeuron.value ? explainE : explainDelta)(reading, neuronOf(thing), most);

/** @param {number} value */
const shown = (value) => format(value, view.value.digits);

/**
 * The squared cost has no ½, so its slope is twice the miss.
 * @param {Reading} reading
 * @param {Expression} miss
 */
const scaled = (reading, miss) =>
  reading.training.cost === "squared" ? product(number(2), group(miss)) : group(miss);

/** @type {Explain} */
function explainDelta(reading, place, most) {
  const factor = factorsOf(reading);
  const equation = { left: of("δ", place), result: reading.delta(place), error: true };
  const miss = difference(factor.a(place), factor.target(place.neuron));
  if (reading.cancels(place.layer)) {
    return {
      sentence: t("Cross-entropy cancels the neuron’s slope, so its error is just the miss."),
      equations: [{
        ...equation,
        working: [miss],
        remark: `e · f′ = −δ = ${shown(-equation.result)}`,
      }],
    };
  }
  const isOutput = place.layer === reading.depth;
  /** @param {number} neuron */
  const handedBack = (neuron) => {
    const edge = { layer: place.layer + 1, neuron, source: place.neuron };
    return product(factor.value(edge), factor.delta(edge));
  };
  const paths = reading.sizes[place.layer + 1];
  const arriving = isOutput
    ? captioned(scaled(reading, miss), t("the miss"))
    : captioned(paths > 1 ? group(folded(paths, most, handedBack)) : handedBack(0), t("arriving error"));
  const working = [
    product(arriving, factor.slope(place)),
    product(number(reading.arriving(place)), number(reading.slope(place))),
  ];
  const remark = `δ = −e · ${functionLetter(reading, place.layer)}′;  e = ${shown(-reading.arriving(place))}`;
  return {
    sentence: isOutput ? t("An output’s error is how far it missed its target, times its slope.") : t(
      "Each next neuron hands back its error, times the weight between them. This neuron’s slope scales the sum.",
    ),
    equations: [{ ...equation, working, remark }],
  };
}

/** @type {Explain} */
function explainE(reading, place, most) {
  const factor = factorsOf(reading);
  const remark = `δ = −e · f′ = ${shown(reading.delta(place))}`;
  const equation = { left: of("e", place), result: -reading.arriving(place), error: true, remark };
  const miss = difference(factor.target(place.neuron), factor.a(place));
  if (reading.cancels(place.layer)) {
    return {
      sentence: t("Under cross-entropy e can be infinite. Times the slope, it is just the miss."),
      equations: [{
        ...equation,
        left: `${equation.left} f ′`,
        working: [miss],
        result: -reading.delta(place),
      }],
    };
  }
  if (place.layer === reading.depth) {
    const doubled = reading.training.cost === "squared";
    return {
      sentence: doubled
        ? t("An output’s error is its target minus its output, doubled because this cost has no ½.")
        : t("An output’s error is its target minus its output."),
      equations: [{ ...equation, working: [doubled ? scaled(reading, miss) : miss] }],
    };
  }
  /** @param {number} neuron */
  const handedBack = (neuron) => {
    const edge = { layer: place.layer + 1, neuron, source: place.neuron };
    const error = reading.cancels(edge.layer)
      ? [factor.cancelled(edge)]
      : [factor.e(edge), factor.slope(edge)];
    return product(...error, factor.value(edge));
  };
  return {
    sentence: t("Each next neuron hands back its error, times its slope and the weight between them."),
    equations: [{ ...equation, working: [folded(reading.sizes[place.layer + 1], most, handedBack)] }],
  };
}
