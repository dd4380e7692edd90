// Where each equation comes from.

import { html } from "lit-html";
import { t } from "../base/i18n.js";
import { byNeuron, letters } from "../step/notation.js";
import { symbol } from "./symbols.js";

/** @typedef {{ title: string, steps: [words: string, shorthand: string][] }} Derivation */

/** @returns {Record<string, Derivation>} */
function derivations() {
  const { output: a, target: y, bias: b, cost: C, rate, activation: f } = letters.value;
  const slope = (/** @type {string} */ indices) => `${f} ′ ( z${indices} )`;
  const e = byNeuron.value;
  return {
    forward: {
      title: t("Forward"),
      steps: [
        [
          t("A neuron weighs each value of the layer before, and adds its bias."),
          `z_j^l = ∑_k w_jk^l ${a}_k^l−1 + ${b}_j^l`,
        ],
        [
          t("Without a bend after each sum, any number of layers would collapse into one."),
          `${a}_j^l = ${f} ( z_j^l )`,
        ],
      ],
    },
    cost: {
      title: t("Cost"),
      steps: [
        [
          t("Squaring counts a miss in either direction, and the ½ cancels in the derivative."),
          `${C} = {1|2} ∑_j ( ${y}_j − ${a}_j^L )^2`,
        ],
        [
          t("Training lowers the mean over all n samples. One sample’s cost only estimates it."),
          `{1|n} ∑_x ${C}_x`,
        ],
      ],
    },
    output: {
      title: e ? t("Output error") : `BP1: ${t("Output error")}`,
      steps: e
        ? [
          [
            t("The error says how much the cost falls when the neuron’s output rises."),
            `e_j^l = − {∂ E|∂ y_j^l}`,
          ],
          [
            t("Of the quadratic cost, only one term holds this output."),
            `e_j^L = − {∂|∂ y_j^L} {1|2} ( d_j − y_j^L )^2 = d_j − y_j^L`,
          ],
        ]
        : [
          [t("The error says how much the cost rises when the neuron’s sum rises."), `δ_j^l = {∂ C|∂ z_j^l}`],
          [
            t("An output’s sum reaches the cost through its activation alone: the chain rule."),
            `δ_j^L = {∂ C|∂ a_j^L} · {∂ a_j^L|∂ z_j^L}`,
          ],
          [
            t("For the quadratic cost the first factor is the miss. The second is the slope."),
            `δ_j^L = ( a_j^L − y_j ) · ${slope("_j^L")}`,
          ],
          [
            t("For cross-entropy the first factor divides by that very slope."),
            `δ_j^L = {a − y|a ( 1 − a )} · a ( 1 − a ) = a − y`,
          ],
        ],
    },
    hidden: {
      title: e ? t("Hidden error") : `BP2: ${t("Hidden error")}`,
      steps: [
        [
          t("A hidden neuron reaches the cost through every neuron of the next layer, so their shares add up."),
          `{∂ ${C}|∂ ${a}_k^l} = ∑_j {∂ ${C}|∂ z_j^l+1} · {∂ z_j^l+1|∂ ${a}_k^l}`,
        ],
        [
          t("The first factor is known from that layer. The second is the weight between the two."),
          e
            ? `e_k^l = ∑_j e_j^l+1 · ${slope("_j^l+1")} · w_jk^l+1`
            : `δ_k^l = ( ∑_j w_jk^l+1 δ_j^l+1 ) · ${slope("_k^l")}`,
        ],
        [
          t("All errors use the weights from before the update. The two notations differ by a sign and a slope."),
          `δ = − e · ${slope("")}`,
        ],
      ],
    },
    update: {
      title: e ? t("Update") : `BP3, BP4: ${t("Update")}`,
      steps: [
        [
          t("A weight changes the sum, the sum changes the output, and the output changes the cost."),
          `{∂ ${C}|∂ w_jk^l} = {∂ ${C}|∂ ${a}_j^l} · {∂ ${a}_j^l|∂ z_j^l} · {∂ z_j^l|∂ w_jk^l}`,
        ],
        [
          t("The last factor is the weight’s input. For a bias it is 1."),
          e
            ? `{∂ E|∂ w_jk^l} = − e_j^l · ${slope("_j^l")} · y_k^l−1`
            : `{∂ C|∂ w_jk^l} = δ_j^l a_k^l−1 ; {∂ C|∂ ${b}_j^l} = δ_j^l`,
        ],
        [
          t("The gradient points uphill, so a step goes against it. Too long a step overshoots the valley."),
          `Δ w = − ${rate} {∂ ${C}|∂ w}`,
        ],
      ],
    },
  };
}

/** @param {string} name */
export function derivation(name) {
  const { title, steps } = derivations()[name];
  const body = html`
    <ol class="derivation">
      ${steps.map(([words, shorthand]) =>
        html`<li>${words}<math display="block">${symbol(shorthand)}</math></li>`
      )}
    </ol>
    <p class="muted">
      ${t(
        "Layer vectors follow inf-schule.de and Michael Nielsen’s Neural Networks and Deep Learning. Neuron by neuron follows a Czech university text on the multilayer perceptron. The words are our own.",
      )}
    </p>
  `;
  return { title, body };
}
