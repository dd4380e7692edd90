import { phaseOf } from "./phases.js";
import { exists, skipNumber, sourceOf } from "./wiring.js";

/**
 * @import { GivenNumber, Setup, Step } from "../protocol.d.ts"
 * @typedef {GivenNumber["name"]} Name Of a quantity.
 * @typedef {{ layer: number, neuron: number, source?: number | null }} Place
 *   A neuron, which also stands for its bias, or with a source the weight into it.
 */

/**
 * The numbers of one step, as far as it has come. Whatever is not computed yet reads as NaN.
 * Layer 0 is the input.
 */
export class Reading {
  /**
   * @param {Setup} setup
   * @param {Step} step
   * @param {number} phase The phase under way.
   * @param {boolean} arrived Whether its bands have arrived, and its results are known.
   * @param {number} row The sample, counted within the batch.
   */
  constructor(setup, step, phase, arrived, row = step.row) {
    this.setup = setup;
    this.step = step;
    this.phase = phase;
    this.arrived = arrived;
    this.row = row;
    this.sizes = setup.layers;
    this.depth = setup.layers.length - 1;
    this.training = step.training;
  }

  /** The same step with nothing hidden, for scales and sizes that must not jump. */
  get complete() {
    return new Reading(this.setup, this.step, Infinity, true, this.row);
  }

  /** @param {number} row */
  ofRow(row) {
    return new Reading(this.setup, this.step, this.phase, this.arrived, row);
  }

  /** @param {number} phase */
  knows(phase) {
    return this.phase > phase || (this.phase === phase && this.arrived);
  }

  get updating() {
    return this.phase >= phaseOf("update");
  }

  /**
   * @param {Float64Array | null} rows
   * @param {number} layer
   * @param {number} neuron
   * @param {boolean} known
   */
  #pick(rows, layer, neuron, known) {
    return known && rows ? rows[(this.row - this.step.first_row) * this.sizes[layer] + neuron] ?? NaN : NaN;
  }

  /**
   * @param {"z" | "a" | "slope"} name
   * @param {Place} place
   */
  #forward(name, { layer, neuron }) {
    return this.#pick(
      this.step.layers[layer - 1][name],
      layer,
      neuron,
      this.knows(phaseOf("forward", layer)),
    );
  }

  /**
   * @param {"arriving" | "delta"} name
   * @param {Place} place
   */
  #backward(name, { layer, neuron }) {
    const known = this.knows(phaseOf("backward", layer));
    return this.#pick(this.step.layers[layer - 1][name], layer, neuron, known);
  }

  /**
   * @param {Name} name
   * @param {Place} place
   * @param {"weights" | "weight_gradient" | "weight_change"} ofWeights
   * @param {"biases" | "bias_gradient" | "bias_change"} ofBiases
   */
  #parameter(name, place, ofWeights, ofBiases) {
    const arrays = this.step.layers[place.layer - 1];
    return this.#ofPair(name, [arrays[ofWeights], arrays[ofBiases]], place);
  }

  /** @type {(name: Name, pair: Float64Array[] | undefined, place: Place) => number} */
  #ofPair = (name, pair, place) => {
    const [{ layer, neuron, source }, inputs] = [place, this.sizes[place.layer - 1]];
    if (!pair || source == null) return pair?.[1][neuron] ?? NaN;
    if (source < inputs) return pair[0][neuron * inputs + source] ?? NaN;
    const number = skipNumber({ layer, neuron, source });
    return number === undefined ? 0 : this.step.skips[name]?.[number] ?? NaN;
  };

  /**
   * @param {Name} name
   * @param {Place} place
   * @returns {number}
   */
  read(name, place) {
    if (name === "cost") return this.sampleCost;
    if (name === "target") return this.target(place.neuron);
    if (name in this) return this[/** @type {"a"} */ (name)](place);
    if (name in this.training) return this.training[/** @type {"momentum"} */ (name)];
    const { recalled, remembered } = this.step.layers[place.layer - 1];
    return this.#ofPair(name, recalled[name] ?? (this.updating ? remembered[name] : undefined), place);
  }

  /** @param {Place} place */
  a(place) {
    return place.layer ? this.#forward("a", place) : this.#pick(this.step.inputs, 0, place.neuron, true);
  }

  /**
   * Dropout's factor, which is 0 for a neuron that is off. It is drawn before the step begins.
   * @param {Place} place
   */
  mask({ layer, neuron }) {
    const masks = this.step.layers[layer - 1]?.mask;
    return masks ? this.#pick(masks, layer, neuron, true) : 1;
  }

  /** @param {Place} place */
  z(place) {
    return this.#forward("z", place);
  }

  /** @param {Place} place */
  slope(place) {
    return this.#forward("slope", place);
  }

  /** @param {Place} place */
  delta(place) {
    return this.#backward("delta", place);
  }

  /**
   * ∂C/∂a, the error at the neuron's output.
   * @param {Place} place
   */
  arriving(place) {
    if (place.layer) return this.#backward("arriving", place);
    const known = this.knows(phaseOf("backward", 1)) && this.row === this.step.row;
    return known ? this.step.input_error?.[place.neuron] ?? NaN : NaN;
  }

  /**
   * Whether cross-entropy cancels this layer's slope, so that it has a δ but no error before the slope.
   * @param {number} layer
   */
  cancels(layer) {
    return this.step.layers[layer - 1]?.arriving === null;
  }

  /** @param {number} neuron */
  target(neuron) {
    return this.#pick(this.step.targets, this.depth, neuron, this.step.trial !== "unlabelled");
  }

  get sampleCost() {
    return this.knows(phaseOf("cost")) ? this.step.sample_costs[this.row - this.step.first_row] ?? NaN : NaN;
  }

  /**
   * The weight or bias before the update.
   * @param {Place} place
   */
  value(place) {
    return this.#parameter("value", place, "weights", "biases");
  }

  /**
   * This sample's gradient.
   * @param {Place} place
   */
  share(place) {
    return exists(place) ? this.delta(place) * this.input(place) : 0;
  }

  /**
   * Of the whole batch.
   * @param {Place} place
   */
  gradient(place) {
    return this.updating ? this.#parameter("gradient", place, "weight_gradient", "bias_gradient") : NaN;
  }

  /** @param {Place} place */
  change(place) {
    return this.updating ? this.#parameter("change", place, "weight_change", "bias_change") : NaN;
  }

  /**
   * The very addition that the engine makes.
   * @param {Place} place
   */
  updated(place) {
    return this.value(place) + this.change(place);
  }

  /**
   * What enters a weight. A bias is a weight whose input is 1.
   * @param {Place} place
   */
  input(place) {
    return place.source == null ? 1 : this.a(sourceOf(place));
  }
}

/** @param {Place} place */
export const neuronOf = ({ layer, neuron }) => ({ layer, neuron });
