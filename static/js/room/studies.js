// Keeps a study's result in step with the run, for as long as it is on show.

import { effect } from "@preact/signals-core";
import { send } from "./connection.js";
import { following, part, setup, status } from "./state.js";

/** @import { CheckGradient, CompareGradients, SurveyLandscape } from "../protocol.d.ts" */

const EVERY_MS = 400;

/**
 * For `mounted`. Asks at once when the question changes, and now and then while the run moves.
 * @param {() => CheckGradient | CompareGradients | SurveyLandscape} question
 * @param {() => unknown} [context] What else the answer depends on.
 */
export const keepStudying = (question, context) => () => {
  let [asked, revision] = ["", -1];
  const ask = () => {
    if (following.peek()) return;
    revision = part("step").peek().revision;
    send(question());
  };
  const stop = effect(() => {
    const wanted = JSON.stringify([question(), context?.(), setup.value.edition]);
    if (wanted !== asked) ask();
    asked = wanted;
  });
  const timer = setInterval(() => {
    const busy = status.peek().jobs.some((job) => job.name === question().type);
    if (!busy && revision !== part("step").peek().revision) ask();
  }, EVERY_MS);
  return () => (stop(), clearInterval(timer));
};
