// Set up: the layers and the starting weights.

import { html } from "lit-html";
import { facts, keysOf } from "../base/facts.js";
import { t } from "../base/i18n.js";
import { send } from "../room/connection.js";
import { setup } from "../room/state.js";
import { activationName, layerName } from "../step/names.js";
import { choice, choiceField, iconButton, numberField, numberInput } from "../views/widgets.js";
import { addLayer, canAddLayer, resizeLayer } from "./shape.js";
import { wiringFields } from "./wiring.js";

/**
 * @import { Setup, Training } from "../protocol.d.ts"
 * @typedef {Setup["activations"][number]} Activation
 */

const MOST_DROPOUT = 0.99;

/** @type {Activation[]} */
const HIDDEN = keysOf(facts.activations).filter((name) => name !== "softmax");

/** Only those that can reach the targets. */
function outputActivations() {
  const { task, fits_probabilities, activations } = setup.value;
  /** @type {Activation[]} */
  const fitting = task === "classes" ? [...HIDDEN, "softmax"] : fits_probabilities ? HIDDEN : ["linear"];
  return [...new Set([...fitting, activations[activations.length - 1]])];
}

/**
 * @param {Activation} output
 * @returns {Training["cost"][]}
 */
export function costsFor(output) {
  if (output === "softmax") return ["cross_entropy"];
  const isProbability = output === "sigmoid" && setup.value.fits_probabilities;
  return keysOf(facts.costs).filter((cost) => isProbability || cost !== "cross_entropy");
}

function allHidden() {
  const { activations } = setup.value;
  if (activations.length < 3) return "";
  const shared = HIDDEN.find((name) => activations.slice(0, -1).every((each) => each === name)) ?? null;
  /** @type {[Activation | null, string][]} */
  const options = HIDDEN.map((name) => [name, activationName(name)]);
  /** @param {Activation | null} name */
  const choose = (name) => name && send({ type: "change_layer", activation: name });
  return choiceField(t("All hidden layers"), shared ? options : [[null, "–"], ...options], shared, choose);
}

/** @param {number} layer */
function layerRow(layer) {
  const { layers, activations } = setup.value;
  const isOutput = layer === layers.length - 1;
  const size = { whole: true, least: 1, most: facts.limits.hiddenNeurons };
  /** @type {[Activation, string][]} */
  const options = (isOutput ? outputActivations() : HIDDEN).map((name) => [name, activationName(name)]);
  return html`<div class="layer-row">
    <span>${layerName(layer)}</span>
    ${
    isOutput
      ? html`<span class="fixed">${layers[layer]}</span>`
      : numberInput(t("Neurons in layer {layer}", { layer }), layers[layer], (count) =>
        resizeLayer(layer, count), size)
  }
    ${
    choice(t("Activation of layer {layer}", { layer }), options, activations[layer - 1], (name) =>
      send({ type: "change_layer", layer, activation: name }))
  }
    ${isOutput ? "" : iconButton("close", t("Remove layer {layer}", { layer }), () => resizeLayer(layer, 0))}
  </div>`;
}

/** One field for all hidden layers, unless a file gave them different shares. */
function dropoutFields() {
  const shares = setup.value.dropout;
  /** @type {(label: string, share: number, layer?: number) => unknown} */
  const own = (label, share, layer) =>
    numberField(label, share, (dropout) => send({ type: "change_layer", layer, dropout }), {
      most: MOST_DROPOUT,
    });
  if (new Set(shares).size === 1) return own(t("Dropout"), shares[0]);
  return shares.map((share, index) =>
    own(t("Dropout in layer {layer}", { layer: index + 1 }), share, index + 1)
  );
}

export function networkTab() {
  const { layers, init, seed } = setup.value;
  /** @type {[typeof init.kind | "zero", string][]} */
  const kinds = keysOf(facts.starts).map((kind) => [kind, t(facts.starts[kind])]);
  kinds.push(["zero", t("All zero")]);
  /** @param {typeof kinds[0][0]} kind */
  const chooseKind = (kind) =>
    send(
      kind === "zero" ? { type: "adjust_init", kind: "uniform", scale: 0 } : { type: "adjust_init", kind },
    );
  return html`
    ${layers.slice(1).map((_, index) => layerRow(index + 1))}
    <button ?disabled=${!canAddLayer()} @click=${() => addLayer()}>${t(
      "Add a layer",
    )}</button>
    ${allHidden()}
    ${dropoutFields()}
    ${wiringFields()}
    <h3>${t("Starting weights")}</h3>
    ${choiceField(t("Drawn"), kinds, init.scale ? init.kind : "zero", chooseKind)}
    ${init.scale ? numberField(t("Scale"), init.scale, (scale) => send({ type: "adjust_init", scale })) : ""}
    ${numberField(t("Seed"), seed, (seed) => send({ type: "restart", seed }), {
      whole: true,
      most: 2 ** 32 - 1,
    })}
    <p class="muted">${t("A change here starts a new run. Undo brings the old one back.")}</p>
  `;
}
