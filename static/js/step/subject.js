// What is being explained: the user's selection, or else what the phase is about.

import { computed, signal } from "@preact/signals-core";
import { range, strongest } from "../base/arrays.js";
import { isHidden } from "../files/hidden.js";
import { look } from "../room/connection.js";
import { selection, setup, status, stepping } from "../room/state.js";
import { phase, phaseIndex, shownStep } from "./moment.js";
import { phaseOf } from "./phases.js";
import { neuronOf, Reading } from "./reading.js";
import { learnerNear, sourceOf } from "./wiring.js";

/**
 * @import { Place } from "./reading.js"
 * @typedef {"sample" | "sum" | "cost" | "error" | "gradient" | "change"} Topic
 * @typedef {Place & { bias?: boolean, target?: boolean }} Thing A neuron, weight, bias or target.
 * @typedef {{ thing: Thing, topic: Topic, chosen: boolean }} Subject
 */

const MOST_IN_SMALL_LAYER = 8;

/** @param {Thing} thing */
export const keyOf = ({ layer, neuron, source, bias, target }) =>
  `${layer}.${neuron}${source != null ? `.${source}` : bias ? ".bias" : target ? ".target" : ""}`;

/** @param {Thing} thing */
export const isParameter = (thing) => thing.source != null || Boolean(thing.bias);

/** @type {(parameter: Place) => Thing} */
export const asThing = (parameter) => ({ ...parameter, bias: parameter.source == null });

/** The key of what the pointer or the focus rests on. It lights up wherever it appears. */
export const pointed = signal("");

/** The number that is being typed over. */
export const editing = signal(/** @type {Thing | null} */ (null));

/** @type {import("@preact/signals-core").ReadonlySignal<Subject | null>} */
export const subject = computed(() => {
  const chosen = selection.value;
  if (chosen && (!stepping.value || chosen.phase === phaseIndex.value)) {
    return { thing: chosen, topic: chosen.topic ?? latestTopic(chosen), chosen: true };
  }
  if (!stepping.value) return null;
  const { kind, layer } = phase.value;
  if (kind === "update") {
    const thing = chosen && chosen.layer > 0 ? chosen : mostTelling(layer, "delta");
    const weight = { ...neuronOf(thing), source: mostTelling(thing.layer - 1, "a").neuron };
    return {
      thing: isParameter(thing) ? thing : asThing(learnerNear(weight)),
      topic: "change",
      chosen: false,
    };
  }
  const ends = chosen ? [neuronOf(chosen), ...(chosen.source == null ? [] : [sourceOf(chosen)])] : [];
  const thing = ends.find((end) => end.layer === layer) ??
    mostTelling(layer, kind === "backward" ? "delta" : "a");
  const topic = kind === "forward" ? "sum" : kind === "backward" ? "error" : kind;
  return { thing, topic, chosen: false };
});

/**
 * In a small layer the first neuron that is on, as a book would take it. In a wide one, that with the largest value.
 * @param {number} layer
 * @param {"a" | "delta"} value
 * @returns {Thing}
 */
function mostTelling(layer, value) {
  const all = new Reading(setup.value, shownStep.value, Infinity, true);
  const count = all.sizes[layer];
  const [neuron] = count <= MOST_IN_SMALL_LAYER
    ? [Math.max(0, range(count).findIndex((neuron) => all.mask({ layer, neuron })))]
    : strongest(count, 1, (neuron) => all[value]({ layer, neuron }));
  return { layer, neuron };
}

/**
 * @param {Thing} thing
 * @returns {Topic}
 */
function latestTopic(thing) {
  const now = stepping.value ? phaseIndex.value : phaseOf("update");
  if (thing.target) return "cost";
  if (thing.layer === 0) return now >= phaseOf("backward", 1) ? "error" : "sample";
  if (isParameter(thing) && now === phaseOf("update")) return "change";
  if (now < phaseOf("backward", thing.layer)) return "sum";
  return isParameter(thing) ? "gradient" : "error";
}

/**
 * @param {Thing | null} thing
 * @param {"sum" | "error" | "gradient" | "change" | null} topic
 */
export function select(thing, topic = null) {
  if (!thing) return look({ selection: null });
  const { layer, neuron, source = null, bias = false, target = false } = thing;
  look({ selection: { layer, neuron, source, bias, target, topic, phase: status.value.phase } });
}

/** @param {Thing} thing */
export const isSelected = (thing) =>
  Boolean(subject.value?.chosen) && keyOf(subject.value?.thing ?? thing) === keyOf(thing);

/** @param {Thing} thing */
export const isEditable = (thing) =>
  !isHidden("edit") && (thing.layer === 0 || Boolean(thing.target) || isParameter(thing));

/** The parameter that the check, the batch and the weight's curve are about. */
export const subjectParameter = computed(() => {
  const thing = subject.value?.thing;
  const place = thing?.layer ? thing : { layer: 1, neuron: 0 };
  const { layer, neuron, source = null } = isParameter(place) ? place : learnerNear({ ...place, source: 0 });
  return { layer, neuron, source };
});
