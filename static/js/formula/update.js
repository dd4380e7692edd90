// The update, explained: a weight's gradient as a chain of three factors, and its change.

import { t } from "../base/i18n.js";
import { byNeuron, letters } from "../step/notation.js";
import { neuronOf } from "../step/reading.js";
import { call, captioned, difference, negative, number, product, sum } from "./expression.js";
import { factorsOf } from "./factors.js";
import { parameterSymbol } from "./symbols.js";

/**
 * @import { Explain } from "./explain.js"
 * @import { Place, Reading } from "../step/reading.js"
 */

/**
 * @param {Place} thing
 * @returns {Place}
 */
const parameterOf = (thing) => ({ ...neuronOf(thing), source: thing.source ?? null });

/**
 * Error, slope and input. In the neuron notation their product is the gradient's negative.
 * @param {Reading} reading
 * @param {Place} place
 */
function chain(reading, place) {
  const factor = factorsOf(reading);
  if (reading.cancels(place.layer)) {
    return product((byNeuron.value ? factor.cancelled : factor.delta)(place), factor.input(place));
  }
  if (byNeuron.value) return product(factor.e(place), factor.slope(place), factor.input(place));
  return product(captioned(product(factor.arriving(place), factor.slope(place)), "δ"), factor.input(place));
}

/** @type {Explain} */
export function explainGradient(reading, thing) {
  const place = parameterOf(thing);
  const { batch_size: count } = reading.step;
  const remark = count > 1 ? t("for this sample") : undefined;
  const working = byNeuron.value ? negative(chain(reading, place)) : chain(reading, place);
  const left = `{∂ ${letters.value.cost}|∂ ${parameterSymbol(place)}}`;
  return {
    sentence: place.source === null
      ? t("A bias is a weight whose input is 1, so its gradient is the neuron’s error times its slope.")
      : t(
        "Three factors: how the cost follows the output, how the output follows z, and how z follows this weight.",
      ),
    equations: [{ left, working: [working], result: reading.delta(place) * reading.input(place), remark }],
  };
}

/** @type {Explain} */
export function explainChange(reading, thing) {
  const place = parameterOf(thing);
  const [name, change] = [parameterSymbol(place), reading.change(place)];
  const applied = sum(factorsOf(reading).value(place), number(change, `Δ ${name}`));
  const update = { left: name, assigns: true, working: [applied], result: reading.updated(place) };
  if (place.source === null && !reading.training.train_biases) {
    return {
      sentence: t("The biases are frozen in this run, so this one stays as it is."),
      equations: [update],
    };
  }
  const { batch_size: count } = reading.step;
  const sentence = count > 1
    ? t(
      "Each of the {count} samples proposes a change. Their mean is applied once, to all weights together.",
      { count },
    )
    : reading.depth === 1
    ? t("With no hidden layer this is the δ rule: learning rate times error, slope and input.")
    : t("Every weight moves a little against its gradient, all at once: error times slope times input.");
  return {
    sentence,
    equations: [{ left: `Δ ${name}`, working: [changeTerms(reading, place)], result: change }, update],
  };
}

/**
 * @param {Reading} reading
 * @param {Place} place
 */
function changeTerms(reading, place) {
  const { learning_rate, momentum, l1, l2 } = reading.training;
  const [rate, weight] = [number(learning_rate, letters.value.rate), factorsOf(reading).value(place)];
  const name = parameterSymbol(place);
  const carried = captioned(
    product(number(momentum, "α"), number(reading.previousChange(place), `Δ ${name} ( t − 1 )`)),
    t("momentum"),
  );
  const penalties = place.source === null ? [] : [
    ...(l2 ? [captioned(product(rate, number(l2, "λ_2"), weight), "L2")] : []),
    ...(l1 ? [captioned(product(rate, number(l1, "λ_1"), call("sgn", Math.sign, weight)), "L1")] : []),
  ];
  const single = reading.step.batch_size === 1;
  const gradient = number(reading.gradient(place), `∂ ${letters.value.cost} / ∂ ${name}`);
  const descent = single && !momentum && !penalties.length
    ? product(byNeuron.value ? rate : negative(rate), chain(reading, place))
    : product(negative(rate), single ? gradient : captioned(gradient, t("batch mean")));
  return difference(momentum ? sum(descent, carried) : descent, ...penalties);
}
