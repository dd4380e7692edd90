// The sentence and the equations for whatever is being explained, folded to fit a width.

import { clamp } from "../base/arrays.js";
import { view } from "../room/state.js";
import { explained } from "../step/moment.js";
import { subject } from "../step/subject.js";
import { explainError } from "./backward.js";
import { typeset } from "./equation.js";
import { explainCost, explainSample, explainSum } from "./forward.js";
import { explainChange, explainGradient } from "./update.js";

/**
 * @import { Equation } from "./equation.js"
 * @import { Reading } from "../step/reading.js"
 * @import { Thing, Topic } from "../step/subject.js"
 * @typedef {{ sentence: string, equations: Equation[] }} Explanation
 * @typedef {(reading: Reading, thing: Thing, most: number) => Explanation} Explain
 *   A long sum shows `most` terms.
 */

const [LARGEST_FONT, READABLE_FONT, SMALLEST_FONT] = [30, 24, 20];

/** @type {Record<Topic, Explain>} */
const EXPLAINERS = {
  sample: explainSample,
  sum: explainSum,
  cost: explainCost,
  error: explainError,
  gradient: explainGradient,
  change: explainChange,
};

/** @param {number} width */
export function explanation(width) {
  if (!subject.value) return null;
  const { thing, topic } = subject.value;
  for (let most = 4;; most--) {
    const { sentence, equations } = EXPLAINERS[topic](explained.value, thing, most);
    // A second line of working gives way before a term does.
    for (const kept of [2, 1]) {
      const lines = equations.map((each) =>
        typeset({ ...each, working: each.working.slice(0, kept) }, view.value.digits)
      );
      const font = width / lines.reduce((ems, line) => ems + line.width, 0);
      if (font >= READABLE_FONT || (most === 1 && kept === 1)) {
        return { sentence, lines, font: clamp(font, SMALLEST_FONT, LARGEST_FONT) };
      }
    }
  }
}

/** The formula on show, for a slide or a worksheet. */
export const latex = () => explanation(Infinity)?.lines.map((line) => line.latex).join(" \\qquad ") ?? "";
