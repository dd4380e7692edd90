// The drawing as it stands now: its layout, its edges and how each is stroked.

import { computed } from "@preact/signals-core";
import { clamp, largest } from "../base/arrays.js";
import { measured } from "../base/reactive.js";
import { presenting } from "../base/theme.js";
import { part, setup, stepping, view } from "../room/state.js";
import { phase, shownStep } from "../step/moment.js";
import { Reading } from "../step/reading.js";
import { keyOf, pointed, subject } from "../step/subject.js";
import { chooseEdges } from "./edges.js";
import { layOut } from "./layout.js";

/** @import { Edge } from "./edges.js" */

// Beyond this many edges, their widths follow the step on show and not every frame.
const LIVE_EDGES = 400;

export const drawingBox = measured();

/** The step on show, with nothing hidden. Only for sizes and scales. */
export const complete = computed(() => new Reading(setup.value, shownStep.value, Infinity, true));
export const digits = computed(() => stepping.value ? view.value.digits : 2);
export const layout = computed(() =>
  layOut(drawingBox.size.value, complete.value, stepping.value ? digits.value : null)
);
export const edges = computed(() => chooseEdges(layout.value, complete.value, subject.value?.thing));

/**
 * Whether the explanation on show is about this edge.
 * @param {Edge} edge
 */
export function isDiscussed(edge) {
  if (!subject.value) return false;
  const { thing, topic } = subject.value;
  if (thing.source != null) return keyOf(thing) === keyOf(edge);
  if (thing.bias && topic !== "sum") return false;
  if (topic === "sum") return edge.layer === thing.layer && edge.neuron === thing.neuron;
  return topic === "error" && edge.layer === thing.layer + 1 && edge.source === thing.neuron;
}

/**
 * Whether all the edges into this layer can be labelled. Otherwise only one neuron's are.
 * @param {number} layer
 */
export const hasFewEdges = (layer) =>
  setup.value.layers[layer] * setup.value.layers[layer - 1] <= (layout.value.spacing < 320 ? 6 : 9);

/** The layer whose incoming edges carry this phase's pulses, or 0. */
export const activeLayer = computed(() => {
  const { kind, layer } = phase.value;
  return kind === "forward" ? layer : kind === "backward" ? layer + 1 : 0;
});

/**
 * One thing moves at a time, and the rest dims.
 * @param {Edge} edge
 */
function prominence({ layer, neuron }) {
  const [{ kind }, thing] = [phase.value, subject.value?.thing];
  if (!stepping.value || kind === "sample") return 0.62;
  if (kind !== "update") return layer === activeLayer.value ? 0.42 : 0.26;
  return hasFewEdges(layer) || thing?.layer !== layer ? 0.62 : thing.neuron === neuron ? 0.9 : 0.26;
}

/**
 * Each edge's look. Widths are on one scale across all layers.
 * @param {number} updated How far the update has come, from 0 to 1.
 */
export function strokes(updated) {
  const count = edges.value.length;
  const live = !stepping.value && count <= LIVE_EDGES;
  const source = live ? new Reading(setup.value, part("step").value, Infinity, true) : complete.value;
  const scale = Math.max(1.5, largest(edges.value.map((edge) => source.value(edge))));
  const widest = clamp(70 / Math.sqrt(count), 2.2, 9);
  const haze = clamp(12 / Math.sqrt(count), 0.45, 1);
  return edges.value.map((edge) => {
    const weight = source.value(edge) + updated * (source.change(edge) || 0);
    const lit = keyOf(edge) === pointed.value;
    return {
      edge,
      positive: weight >= 0,
      width: widest / 4.5 + widest * Math.min(1.3, Math.abs(weight) / scale) + (lit ? 2 : 0),
      opacity: lit || isDiscussed(edge) ? 1 : Math.max(presenting.value ? 0.5 : 0, prominence(edge)) * haze,
    };
  });
}
