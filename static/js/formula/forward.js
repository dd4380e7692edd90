// The way forward, explained: the sample, a neuron's sum and activation, and the cost.

import { range, strongest } from "../base/arrays.js";
import { t } from "../base/i18n.js";
import { byNeuron, functionLetter, letters } from "../step/notation.js";
import { neuronOf } from "../step/reading.js";
import { folded } from "./equation.js";
import { call, difference, group, negative, number, product, quotient, square, sum } from "./expression.js";
import { factorsOf } from "./factors.js";
import { ACTIVATIONS } from "./functions.js";
import { of } from "./symbols.js";

/** @import { Explain } from "./explain.js" */

/** @type {Explain} */
export function explainSample(reading, thing, most) {
  const { output, target } = letters.value;
  const inputAt = (/** @type {number} */ neuron) => reading.a({ layer: 0, neuron });
  const inputs = strongest(
    reading.sizes[0],
    2 * most,
    (neuron) => neuron === thing.neuron && thing.neuron ? Infinity : inputAt(neuron),
  );
  const labelled = reading.step.trial === "unlabelled" ? 0 : reading.sizes[reading.depth];
  const targets = strongest(labelled, most, (neuron) => reading.target(neuron));
  const count = reading.step.batch_size;
  const sentence = count > 1
    ? t("This step learns from {count} samples at once. Each goes through the network on its own.", {
      count,
    })
    : byNeuron.value
    ? t("A pattern is picked and presented to the inputs. Its targets are what the network should answer.")
    : t("A sample enters as the activations of layer 0. Its targets are what the network should answer.");
  const listsAll = inputs.length === reading.sizes[0] && targets.length === labelled;
  return {
    sentence: listsAll ? sentence : `${sentence} ${t("Only the largest values are listed.")}`,
    equations: [
      ...inputs.map((neuron) => ({
        left: of(output, { layer: 0, neuron }),
        working: [],
        result: inputAt(neuron),
      })),
      ...targets.map((neuron) => ({
        left: `${target}_${neuron + 1}`,
        working: [],
        result: reading.target(neuron),
      })),
    ],
  };
}

/** @type {Explain} */
export function explainSum(reading, thing, most) {
  const [place, factor] = [neuronOf(thing), factorsOf(reading)];
  const activation = reading.setup.activations[place.layer - 1];
  const terms = folded(
    reading.sizes[place.layer - 1],
    most,
    (source) => product(factor.value({ ...place, source }), factor.input({ ...place, source })),
  );
  const exp = (/** @type {number} */ neuron) =>
    call("exp", Math.exp, number(reading.z({ ...place, neuron })));
  const powers = range(reading.sizes[place.layer]).reduce(
    (total, neuron) => total + Math.exp(reading.z({ ...place, neuron })),
    0,
  );
  const activated = activation === "softmax"
    ? quotient(exp(place.neuron), number(powers))
    : call(functionLetter(reading, place.layer), ACTIVATIONS[activation], factor.z(place));
  return {
    sentence: activation === "softmax"
      ? t(
        "The neuron adds up its weighted inputs and its bias. Softmax divides exp z by the sum for all outputs.",
      )
      : byNeuron.value
      ? t(
        "The weighted inputs and the bias add up to the inner potential z, which the function f turns into the output.",
      )
      : t(
        "The neuron adds up its weighted inputs and its bias. Its activation function turns that sum into the activation.",
      ),
    equations: [
      { left: of("z", place), working: [sum(terms, factor.value(place))], result: reading.z(place) },
      { left: of(letters.value.output, place), working: [activated], result: reading.a(place) },
    ],
  };
}

/** @type {Explain} */
export function explainCost(reading, _thing, most) {
  const [factor, layer, kind] = [factorsOf(reading), reading.depth, reading.training.cost];
  const outputs = range(reading.sizes[layer]);
  const ln = (/** @type {import("./expression.js").Expression} */ argument) => call("ln", Math.log, argument);
  const one = number(1);
  const a = (/** @type {number} */ neuron) => factor.a({ layer, neuron });
  const squares = folded(
    outputs.length,
    most,
    (neuron) => square(difference(factor.target(neuron), a(neuron))),
  );
  // A term whose factor is 0 is left out.
  const logs = outputs.flatMap((neuron) => {
    const y = reading.target(neuron);
    const against = reading.setup.activations[layer - 1] === "sigmoid" && y !== 1;
    return [
      ...(y === 0 ? [] : [product(factor.target(neuron), ln(a(neuron)))]),
      ...(against
        ? [product(group(difference(one, factor.target(neuron))), ln(difference(one, a(neuron))))]
        : []),
    ];
  });
  const working = kind === "cross_entropy"
    ? negative(group(folded(logs.length, most, (index) => logs[index])))
    : kind === "squared"
    ? squares
    : product(number(0.5), outputs.length > 1 ? group(squares) : squares);
  return {
    sentence: kind === "cross_entropy"
      ? t("The cost is large when the network gives the right answer a small probability.")
      : byNeuron.value
      ? t("The instantaneous error says how far this one pattern’s outputs are from their targets.")
      : t("The cost says how far this sample’s outputs are from their targets."),
    equations: [{ left: letters.value.cost, working: [working], result: reading.sampleCost }],
  };
}
