// What the network answers: a map, a curve, a confusion matrix, or predicted against true.

import { computed } from "@preact/signals-core";
import { html } from "lit-html";
import { range } from "../base/arrays.js";
import { t } from "../base/i18n.js";
import { whole } from "../base/numbers.js";
import { island } from "../base/reactive.js";
import { following, part, setup, stepping } from "../room/state.js";
import { classNames } from "../step/names.js";
import { penTools } from "./pen.js";
import { plane, trySample } from "./plane.js";

const hasConfusion = computed(() => Boolean(part("prediction").value.confusion));

export const prediction = () => hasConfusion.value ? island(confusion) : html`${plane()} ${island(penTools)}`;

function confusion() {
  const { confusion } = part("prediction").value;
  if (!confusion) return "";
  const [names, tested] = [classNames(), setup.value.test_samples > 0];
  const classes = range(confusion.counts.length);
  // Long names stand in the rows alone, and the columns refer to them by number.
  const short = names.every((name) => name.length <= 2);
  /** @type {(truth: number, answer: number) => unknown} */
  const cell = (truth, answer) => {
    const row = confusion.counts[truth];
    const [count, share] = [row[answer], row[answer] / row.reduce((sum, each) => sum + each)];
    const label = t("{truth} taken for {answer}: {count}", {
      truth: names[truth],
      answer: names[answer],
      count,
    });
    const dense = classes.length > 5 && stepping.value;
    return html`<td class=${truth === answer ? "positive" : "negative"} style="--strength: ${
      Math.round(50 * Math.sqrt(share || 0))
    }%">
      ${
      count
        ? html`<button title=${label} aria-label=${label} ?disabled=${following.value} @click=${() =>
          trySample(confusion.examples[truth][answer], tested)}>${dense ? "" : whole(count)}</button>`
        : ""
    }
    </td>`;
  };
  return html`<table class="confusion ${classes.length > 5 ? "dense" : ""} ${short ? "short" : ""}">
    <caption>${tested ? t("Test set: true class ↓, answer →") : t("True class ↓, answer →")}</caption>
    <tr><td></td>${
    classes.map((answer) => html`<th scope="col">${short ? names[answer] : answer + 1}</th>`)
  }</tr>
    ${
    classes.map((truth) =>
      html`<tr><th scope="row" title=${names[truth]}>${short ? "" : `${truth + 1} `}${names[truth]}</th>${
        classes.map((answer) => cell(truth, answer))
      }</tr>`
    )
  }
  </table>`;
}
