// Which step and phase are on show, and how far that phase's animation has come.
//
// While training runs, the page holds one real recent step for long enough to be looked at.

import { computed, effect, signal } from "@preact/signals-core";
import { reducedMotion } from "../base/theme.js";
import { depth, fast, hasGraph, part, ready, setup, status, stepping, view } from "../room/state.js";
import { phaseOf, phases } from "./phases.js";
import { Reading } from "./reading.js";

/** @import { Step } from "../protocol.d.ts" */

const GROWING_MS = 900;
const HOLD_MS = 1000;

/** A follower of a large network gets its weights and inputs apart, once a step. */
const latest = computed(() => {
  const step = part("step").value;
  if (!step || step.layers[0].weights.length) return step;
  const { inputs = step.inputs, layers = [] } = part("standing").value ?? {};
  return { ...step, inputs, layers: step.layers.map((layer, index) => ({ ...layer, ...layers[index] })) };
});
const held = signal(/** @type {Step | null} */ (null));
const finished = signal("");

export const shownStep = computed(() =>
  fast.value && held.value?.edition === latest.value.edition ? held.value : latest.value
);

export const digits = computed(() => stepping.value ? view.value.digits : 2);

export const phaseIndex = computed(() =>
  hasGraph.value ? 0 : stepping.value ? status.value.phase : phaseOf("backward", 1)
);
export const phase = computed(() => phases.value[phaseIndex.value]);

/** Changes whenever an animation should begin. Editing a number does not begin one. */
const momentKey = computed(() => {
  if (!stepping.value) return "running";
  const { edition, number, revision, trial, row } = shownStep.value;
  return [edition, trial ? `r${revision}` : number, row, phaseIndex.value].join();
});

const duration = computed(() => {
  const { kind, layer } = phase.value;
  if (!stepping.value || reducedMotion.value || (kind !== "forward" && kind !== "backward")) return 0;
  // The output's error has no edges to travel along.
  return kind === "backward" && layer === depth.value ? GROWING_MS / 3 : GROWING_MS;
});

export const arrived = computed(() => duration.value === 0 || finished.value === momentKey.value);

/** What the drawing shows. */
export const reading = computed(() =>
  new Reading(setup.value, shownStep.value, phaseIndex.value, arrived.value)
);

/** What the formulas show. While training runs, that is the whole step. */
export const explained = computed(() =>
  stepping.value ? reading.value : new Reading(setup.value, shownStep.value, phaseOf("update"), true)
);

let began = 0;

/** How much of the phase's animation is done, from 0 to 1. */
export const progress = () => arrived.peek() ? 1 : Math.min(1, (performance.now() - began) / duration.peek());

export function startClock() {
  effect(() => {
    if (!ready.value) return;
    const key = momentKey.value;
    began = performance.now();
    finished.value = "";
    const timer = setTimeout(() => finished.value = key, duration.peek());
    return () => clearTimeout(timer);
  });
  let heldSince = 0;
  effect(() => {
    if (!ready.value || !fast.value) return void (held.value = null);
    const [step, now] = [held.peek(), latest.value];
    // Early in a run the network soon changes beyond recognition.
    const isRecent = step?.edition === now.edition && now.number <= 4 * step.number + 40 &&
      JSON.stringify(step.training) === JSON.stringify(now.training);
    if (!isRecent || performance.now() - heldSince > HOLD_MS) {
      [held.value, heldSince] = [now, performance.now()];
    }
  });
}
