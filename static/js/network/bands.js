// What the edges carry, as bands: w·a on the way forward, and w·δ on the way back. Each is one real term,
// or between wide layers the sum of its neighbours' terms.

import { computed } from "@preact/signals-core";
import { largest, range } from "../base/arrays.js";
import { stepping } from "../room/state.js";
import { reading } from "../step/moment.js";
import { errorSign } from "../step/notation.js";
import { phaseOf } from "../step/phases.js";
import { keyOf, subject } from "../step/subject.js";
import { isSkip, sourceOf } from "../step/wiring.js";
import { bundlesOf, MOST_NUMBERED } from "./columns.js";
import { between } from "./edges.js";
import { complete, edges, edgesShow, isDiscussed, layout, skipEdges } from "./scene.js";

/**
 * @import { Edge } from "./edges.js"
 * @import { Place, Reading } from "../step/reading.js"
 * @typedef {{ y: number, room: number }} Bundle
 * @typedef {Edge & { value: number, ends: Bundle[] }} Flow Its neuron and its source are bundles, unless it skips.
 */

/** The widest stack takes this share of its neuron. */
const FIT = 0.88;

/** @type {(reading: Reading, edge: Place) => number} The error that an edge hands back. */
export const messageOn = (reading, edge) => errorSign.value * reading.value(edge) * reading.delta(edge);

export const carriesErrors = computed(() => edgesShow.value === "errors");
export const hasBands = computed(() => carriesErrors.value || edgesShow.value === "activations");

// No phase of its own takes the error on to the inputs. It is there once all others are known, or if asked for.
const reachesInputs = computed(() =>
  !carriesErrors.value || !stepping.value || reading.value.updating || reading.value.depth === 1 ||
  (subject.value?.thing.layer === 0 && subject.value.topic === "error")
);

const bundles = computed(() => layout.value.columns.map(bundlesOf));

/** @type {(edge: Place) => string} The same for all edges that run in one band. */
function bandKey({ layer, neuron, source }) {
  const [from, to] = [bundles.value[layer - 1], bundles.value[layer]];
  return keyOf(
    isSkip({ layer, neuron, source })
      ? { layer, neuron, source }
      : { layer, neuron: to.of(neuron), source: from.of(source ?? 0) },
  );
}

/**
 * For each bundle of a layer, what comes from each bundle before it.
 * @param {number} layer
 * @returns {Flow[]}
 */
function flowsInto(layer) {
  const [step, { columns }, errors] = [complete.value, layout.value, carriesErrors.value];
  const [from, to] = [bundles.value[layer - 1], bundles.value[layer]];
  const sums = to.bundles.map(() => new Float64Array(from.bundles.length));
  const sources = range(step.sizes[layer - 1]);
  const [bundleOf, { weights }] = [sources.map(from.of), step.step.layers[layer - 1]];
  const inputs = sources.map((neuron) => errors ? errorSign.value : step.a({ layer: layer - 1, neuron }));
  for (const neuron of range(step.sizes[layer])) {
    const [own, factor] = [sums[to.of(neuron)], errors ? step.delta({ layer, neuron }) : 1];
    for (const source of sources) {
      const term = weights[neuron * sources.length + source] * inputs[source] * factor;
      if (Number.isFinite(term)) own[bundleOf[source]] += term;
    }
  }
  const span = between(columns[layer - 1], columns[layer]);
  return sums.flatMap((row, neuron) =>
    Array.from(row, (value, source) => {
      const ends = [from.bundles[source], to.bundles[neuron]];
      return { layer, neuron, source, ...span, y0: ends[0].y, y1: ends[1].y, value, ends };
    })
  );
}

/** @type {(edge: Edge) => Flow} */
function flowAlong(edge) {
  const step = complete.value;
  const value = carriesErrors.value ? messageOn(step, edge) : step.value(edge) * step.input(edge);
  const ends = [sourceOf(edge), edge].map(({ layer, neuron }) =>
    bundles.value[layer].bundles[bundles.value[layer].of(neuron)]
  );
  return { ...edge, value: Number.isFinite(value) ? value : 0, ends };
}

/** @param {Flow[]} flows */
const total = (flows) => flows.reduce((sum, { value }) => sum + Math.abs(value), 0);

/** @type {(flows: Flow[], side: number) => Flow[][]} Those that leave (0) or enter (1) one bundle, in order. */
function stacks(flows, side) {
  const heading = (/** @type {Flow} */ { via, y0, y1 }) => via?.at(-side)?.y ?? (side ? y0 : y1);
  /** @type {Map<Bundle, Flow[]>} */
  const found = new Map(flows.map(({ ends }) => [ends[side], []]));
  for (const flow of flows) found.get(flow.ends[side])?.push(flow);
  return Array.from(found.values(), (stack) => stack.sort((one, other) => heading(one) - heading(other)));
}

/** All bands of the step, stacked where they meet a neuron, and on one scale. */
const ofWholeStep = computed(() => {
  if (!hasBands.value) return [];
  const first = reachesInputs.value ? 0 : 1;
  const flows = [
    ...range(complete.value.depth).slice(first).flatMap((index) => flowsInto(index + 1)),
    ...skipEdges.value.filter((edge) => sourceOf(edge).layer >= first).map(flowAlong),
  ];
  const sides = [stacks(flows, 0), stacks(flows, 1)];
  // The value that is one unit wide.
  const unit = largest(sides.flatMap((all, side) =>
    all.map((stack) => total(stack) / stack[0].ends[side].room)
  )) /
    FIT;
  sides.forEach((all, side) => {
    for (const stack of all) {
      let y = stack[0].ends[side].y - total(stack) / unit / 2;
      for (const flow of stack) {
        const width = Math.abs(flow.value) / unit;
        flow[side ? "y1" : "y0"] = (y += width) - width / 2;
      }
    }
  });
  return flows.map((flow) => ({ ...flow, width: Math.abs(flow.value) / unit })).filter(({ width }) =>
    width > 0.1
  );
});

/** The layer in whose phase an edge's band grows. */
const layerOf = (/** @type {Place} */ edge) => carriesErrors.value ? sourceOf(edge).layer : edge.layer;

const phaseFor = (/** @type {Place} */ edge) =>
  phaseOf(carriesErrors.value ? "backward" : "forward", Math.max(1, layerOf(edge)));

/** @type {(band: Flow) => boolean} What is handed back to a neuron that dropout has switched off goes no further. */
function endsInNothing(band) {
  const origin = sourceOf(band);
  const isOwn = band.via || bundles.value[origin.layer].size === 1;
  return Boolean(isOwn) && carriesErrors.value && complete.value.mask(origin) === 0;
}

/** Those that the step has come to. They stay, and the ones under discussion are lit. */
export const bands = computed(() => {
  const [now, discussed] = [reading.value, edges.value.filter(isDiscussed)];
  const lit = new Set(discussed.map(bandKey));
  return ofWholeStep.value.filter((band) => now.phase >= phaseFor(band)).map((band) => ({
    ...band,
    growing: !now.knows(phaseFor(band)),
    dimmed: endsInNothing(band) ||
      discussed.length > 0 && (layerOf(discussed[0]) === layerOf(band) || !carriesErrors.value) &&
        !lit.has(keyOf(band)),
  })).sort((one, other) => Number(other.dimmed) - Number(one.dimmed) || other.width - one.width);
});

/** The bands that are one edge's own, by its key. They lie a little beside that edge. */
export const ownBands = computed(() => {
  const isNarrow = (/** @type {number} */ layer) => layout.value.columns[layer].count <= MOST_NUMBERED;
  return new Map(
    bands.value.filter(({ layer, via }) => via || (isNarrow(layer) && isNarrow(layer - 1))).map((
      band,
    ) => [keyOf(band), band]),
  );
});
