// The pulses of the phase on show. Each is one real term: w·a on the way forward, w·δ on the way back.

import { computed } from "@preact/signals-core";
import { clamp, largest, range } from "../base/arrays.js";
import { stepping } from "../room/state.js";
import { phase, TRAVEL_SHARE } from "../step/moment.js";
import { byNeuron, errorOf, errorSign } from "../step/notation.js";
import { pointOn } from "./edges.js";
import { centreOf } from "./layout.js";
import { activeLayer, complete, edges, isDiscussed, layout } from "./scene.js";

/**
 * @import { Edge } from "./edges.js"
 * @import { Reading } from "../step/reading.js"
 * @typedef {{ x: number, y: number }} Point
 * @typedef {Point & { value: number, radius: number, error: boolean, faint?: boolean, tail?: Point }} Pulse
 */

const TAIL = 0.1;

/**
 * The error that an edge hands back.
 * @param {Reading} reading
 * @param {Edge} edge
 */
export const messageOn = (reading, edge) => errorSign.value * reading.value(edge) * reading.delta(edge);

/**
 * A mark's area is its error's magnitude, on one scale for all layers. The scale follows the step's largest
 * error only part of the way, so that a network that has learned shows smaller pulses, yet still shows them.
 */
export const errorRadius = computed(() => {
  const reading = complete.value;
  const errors = reading.sizes.flatMap((count, layer) =>
    layer
      ? range(count).flatMap((
        neuron,
      ) => [reading.delta({ layer, neuron }), reading.arriving({ layer, neuron })])
      : []
  );
  const most = largest([
    ...errors,
    ...edges.value.filter(({ layer }) => layer > 1).map((edge) => messageOn(reading, edge)),
  ]);
  const biggest = clamp(19 * most ** 0.1, 9, 19) * crowding();
  return (/** @type {number} */ value) => biggest * Math.min(1, Math.sqrt(Math.abs(value) / most || 0));
});

const crowding = () => clamp(9 / Math.sqrt(edges.value.length / complete.value.depth), 0.5, 1);

/** Gives the pulses at any share of the phase's time. */
export const pulsesAt = computed(() => {
  const { kind, layer } = phase.value;
  const travelled = edges.value.filter((edge) => edge.layer === activeLayer.value);
  if (kind === "forward") return forward(travelled);
  if (kind !== "backward") return () => [];
  const travel = layer < complete.value.depth ? backward(travelled) : fromTargets();
  const shrink = merged(layer);
  return (/** @type {number} */ share) =>
    share < TRAVEL_SHARE ? travel(share / TRAVEL_SHARE) : shrink((share - TRAVEL_SHARE) / (1 - TRAVEL_SHARE));
});

/** @param {number} share */
const eased = (share) => share * share * (3 - 2 * share);

/** @param {Edge[]} travelled */
function forward(travelled) {
  const terms = travelled.map((edge) => complete.value.value(edge) * complete.value.input(edge));
  const [most, biggest] = [Math.max(1, largest(terms)), 13 * crowding()];
  const radii = terms.map((term) => biggest * Math.sqrt(Math.abs(term) / most));
  return along(travelled, terms, radii, false);
}

/** @param {Edge[]} travelled */
function backward(travelled) {
  const messages = travelled.map((edge) => messageOn(complete.value, edge));
  return along(travelled, messages, messages.map(errorRadius.value), true);
}

/**
 * @param {Edge[]} travelled
 * @param {number[]} values
 * @param {number[]} radii
 * @param {boolean} error Errors travel backwards.
 * @returns {(share: number) => Pulse[]}
 */
function along(travelled, values, radii, error) {
  const faint = travelled.map((edge) => stepping.value && travelled.some(isDiscussed) && !isDiscussed(edge));
  const onEdge = (/** @type {Edge} */ edge, /** @type {number} */ done) =>
    pointOn(edge, error ? 1 - done : done);
  return (share) =>
    travelled.map((edge, index) => ({
      ...onEdge(edge, eased(share)),
      tail: onEdge(edge, Math.max(0, eased(share) - TAIL)),
      value: values[index],
      radius: radii[index],
      error,
      faint: faint[index],
    }));
}

/**
 * Each neuron's error before its slope, at the place where the pulses meet.
 * @param {number} layer
 */
function arrivals(layer) {
  const [reading, column] = [complete.value, layout.value.columns[layer]];
  return range(column.count).map((neuron) => {
    const place = { layer, neuron };
    const value = errorSign.value * (reading.cancels(layer) ? reading.delta(place) : reading.arriving(place));
    const x = column.x + column.width / 2 + errorRadius.value(value);
    return { place, value, x, y: centreOf(column, neuron).y };
  });
}

/** @returns {(share: number) => Pulse[]} */
function fromTargets() {
  const [ends, target, radius] = [arrivals(complete.value.depth), layout.value.target, errorRadius.value];
  return (share) =>
    ends.map(({ value, x, y }) => {
      const start = target ? target.x - target.width / 2 : x + 24;
      return { x: start + (x - start) * eased(share), y, value, radius: radius(value), error: true };
    });
}

/**
 * The merged pulse shrinks by the neuron's slope, and is then its δ. An e is taken before the slope.
 * @param {number} layer
 * @returns {(share: number) => Pulse[]}
 */
function merged(layer) {
  const radius = errorRadius.value;
  const ends = arrivals(layer).map((end) => ({
    ...end,
    last: byNeuron.value ? end.value : errorOf(complete.value, end.place).value,
  }));
  return (share) =>
    ends.map(({ value, last, x, y }) => {
      const lost = eased(clamp(1.6 * share - 0.3, 0, 1)) * (radius(value) - radius(last));
      return { x: x - lost, y, value, radius: radius(value) - lost, error: true };
    });
}
