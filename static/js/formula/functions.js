// The activation functions, for drawing their curves and for checking printed arithmetic.
// The values on the page come from the engine, never from here.

/** @type {Record<string, (z: number) => number>} */
export const ACTIVATIONS = {
  sigmoid: (z) => 1 / (1 + Math.exp(-z)),
  tanh: Math.tanh,
  relu: (z) => Math.max(0, z),
  linear: (z) => z,
};
