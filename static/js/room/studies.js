// Keeps a study's result in step with the run, for as long as it is on show.

import { computed, effect } from "@preact/signals-core";
import { send } from "./connection.js";
import { fast, following, part, setup, status } from "./state.js";

/** @import { CheckGradient, CompareGradients, SurveyLandscape } from "../protocol.d.ts" */

const revision = computed(() => part("step").value?.revision);

/**
 * For `mounted`. Asks at once when the question or the step changes, and now and then while training runs.
 * The element is marked as busy while the result at hand is of another step.
 * @param {() => CheckGradient | CompareGradients | SurveyLandscape} question
 * @param {() => unknown} [context] What else the answer depends on.
 * @param {() => number} [everyMs]
 */
export const keepStudying = (question, context, everyMs = () => 400) => (/** @type {Element} */ element) => {
  let asked = "";
  const ask = () => following.peek() || send(question());
  const stop = effect(() => {
    const wanted = JSON.stringify([
      question(),
      context?.(),
      setup.value.edition,
      fast.value || revision.value,
    ]);
    if (wanted !== asked) ask();
    asked = wanted;
    const result = part(question().type).value;
    element.setAttribute("aria-busy", String(!fast.value && !!result && result.revision !== revision.value));
  });
  let timer = setTimeout(function again() {
    if (fast.peek() && !status.peek().jobs.some((job) => job.name === question().type)) ask();
    timer = setTimeout(again, everyMs());
  }, everyMs());
  return () => (stop(), clearTimeout(timer));
};
