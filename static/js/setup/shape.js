// Changes to the hidden layers. Each begins a new run.

import { facts } from "../base/facts.js";
import { send } from "../room/connection.js";
import { setup } from "../room/state.js";

const hidden = () => setup.value.layers.slice(1, -1);

export const canAddLayer = () => hidden().length < facts.limits.hiddenLayers;

/**
 * A layer of no neurons is removed.
 * @param {number} layer
 * @param {number} size
 */
export function resizeLayer(layer, size) {
  if (size > 0) {
    return send({
      type: "reshape",
      hidden: hidden().with(layer - 1, size),
      activations: setup.value.activations,
    });
  }
  send({
    type: "reshape",
    hidden: hidden().toSpliced(layer - 1, 1),
    activations: setup.value.activations.toSpliced(layer - 1, 1),
  });
}

/**
 * The new layer takes this place, and is like its neighbour.
 * @param {number} layer
 */
export function addLayer(layer) {
  const { activations } = setup.value;
  const like = Math.min(layer, hidden().length) - 1;
  send({
    type: "reshape",
    hidden: hidden().toSpliced(layer - 1, 0, hidden()[like] ?? 2),
    activations: activations.toSpliced(layer - 1, 0, activations[like] ?? "sigmoid"),
  });
}
