// A step's phases: sample, forward through each layer, cost, each layer's error from the last, update.

/** @typedef {{ kind: "sample" | "forward" | "cost" | "backward" | "update", layer: number }} Phase */

/**
 * @param {number} index
 * @param {number} depth The number of layers after the input.
 * @returns {Phase}
 */
export function phaseAt(index, depth) {
  if (index === 0) return { kind: "sample", layer: 0 };
  if (index <= depth) return { kind: "forward", layer: index };
  if (index === costPhase(depth)) return { kind: "cost", layer: depth };
  if (index < updatePhase(depth)) return { kind: "backward", layer: updatePhase(depth) - index };
  return { kind: "update", layer: 1 };
}

/** @param {number} depth */
export const costPhase = (depth) => depth + 1;

/** @param {number} depth */
export const updatePhase = (depth) => 2 * depth + 2;

/**
 * @param {number} layer
 * @param {number} depth
 */
export const errorPhase = (layer, depth) => updatePhase(depth) - layer;
