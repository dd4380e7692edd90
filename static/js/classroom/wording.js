// A question in words and symbols, with the conventions that its answer rests on.

import { html } from "lit-html";
import { t } from "../base/i18n.js";
import { format } from "../base/numbers.js";
import { of, parameterSymbol, symbol } from "../formula/symbols.js";
import { part, setup } from "../room/state.js";
import { activationName } from "../step/names.js";
import { byNeuron, letters } from "../step/notation.js";

/** @import { Question, ValueOutput as Value } from "../protocol.d.ts" */

/** @param {string} shorthand */
export const math = (shorthand) => html`<math>${symbol(shorthand)}</math>`;

/** @param {Value} value */
export function valueSymbol({ kind, layer, neuron, source }) {
  if (kind === "weight" || kind === "bias") {
    return math(parameterSymbol({ layer, neuron, source: kind === "weight" ? source : null }));
  }
  return math(of({ activation: letters.value.output, delta: "δ", error: "e" }[kind], { layer, neuron }));
}

/** @param {Value} value */
function valueName({ kind, layer, neuron, source, sample }) {
  const values = { layer, neuron: neuron + 1, source: source + 1 };
  if (kind === "weight") return t("The new weight from {source} to neuron {neuron} in layer {layer}", values);
  if (kind === "bias") return t("The new bias of neuron {neuron} in layer {layer}", values);
  const name = kind === "activation"
    ? t("The activation of neuron {neuron} in layer {layer}", values)
    : t("The error of neuron {neuron} in layer {layer}", values);
  return part("step").value.batch_size > 1
    ? t("{name}, for sample {number}", { name, number: sample + 1 })
    : name;
}

/**
 * Courses differ in the sign of δ, and in the ½ before the cost.
 * @param {Value | null} value
 */
function conventions(value) {
  const { training, batch_size: count } = part("step").value;
  const { cost, output, target, rate, activation } = letters.value;
  const squares = `∑(${target} − ${output})²`;
  const costs = {
    quadratic: `${cost} = ½${squares}`,
    squared: `${cost} = ${squares}`,
    cross_entropy: t("Cross-entropy"),
  };
  const step = [
    `${rate} = ${format(training.learning_rate, 6)}`,
    ...(count > 1 ? [t("mean of {count} samples", { count })] : []),
  ];
  if (!value) return [costs[training.cost], ...step, t("It may lie in the errors or in the update.")];
  const own = `${activation}: ${activationName(setup.value.activations[value.layer - 1])}`;
  return {
    activation: [own],
    delta: [`δ = ∂${cost}/∂z${byNeuron.value ? " = −e·f′" : ""}`, costs[training.cost], own],
    error: [`e = −∂${cost}/∂${output}`, costs[training.cost]],
    weight: step,
    bias: step,
  }[value.kind];
}

/** @param {Question} question */
export function prompt({ value, form, round }) {
  const title = !value
    ? t("Which mistake was made in this step?")
    : form === "sign"
    ? t("{name}: which sign does it have?", { name: valueName(value) })
    : valueName(value);
  const notes = [
    ...(round > 1 ? [t("Round {number}", { number: round })] : []),
    ...conventions(value),
  ];
  return html`
    <div class="prompt" role="status">
      <h2>${title}</h2>
      <p class="muted">${notes.map((note) =>
        html`
          <span>${note}</span>
        `
      )}</p>
    </div>
  `;
}
