// How each layer's activations and errors are spread over the samples. A row for each layer.

import { html, svg } from "lit-html";
import { largest } from "../base/arrays.js";
import { t } from "../base/i18n.js";
import { format, percent } from "../base/numbers.js";
import { island, measured, mounted } from "../base/reactive.js";
import { depth, part } from "../room/state.js";
import { byNeuron, letters } from "../step/notation.js";

/** @import { Histogram } from "../protocol.d.ts" */

const ROOM_FOR_ZEROS = 470;
const box = measured();
const result = part("histograms");

/** @type {(histogram: Histogram, index: number, isError: boolean) => unknown} */
function cell({ low, high, counts, zeros, typical }, index, isError) {
  const [own, tallest] = [counts[index], largest(counts[index]) || 1];
  const bars = Array.from(own, (count, bin) => {
    const hue = isError
      ? "of-error"
      : low + (high - low) * (bin + 0.5) / own.length < 0
      ? "negative"
      : "positive";
    // A bin with anything in it can be seen.
    const height = count && Math.max(0.04, count / tallest);
    return svg`<rect class=${hue} x=${bin + 0.05} y=${1 - height} width="0.9" height=${height} />`;
  });
  const off = zeros[index] >= 0.01 && box.size.value.width > ROOM_FOR_ZEROS
    ? t("{share} are 0", { share: percent(zeros[index], 0) })
    : "";
  return html`
    <div class="bins" role="cell">
      <svg viewBox="0 0 ${own.length} 1" preserveAspectRatio="none" aria-hidden="true">${bars}</svg>
      <p><b>${format(typical[index], 2)}</b> <span>${off}</span></p>
    </div>
  `;
}

/** @type {(from: number, to: number) => unknown} */
const ends = (from, to) =>
  html`<div class="ends" role="cell"><span>${format(from, 2)}</span><span>${format(to, 2)}</span></div>`;

function table() {
  if (result.value?.errors.counts.length !== depth.value) return "";
  const { activations, errors, samples } = result.value;
  const error = byNeuron.value ? "δ" : letters.value.delta;
  return html`
    <div class="histograms" role="table" ${mounted(box.track)} aria-label=${t("Histograms")}>
      <div role="row">
        <span role="columnheader">${t("Layer")}</span>
        <b role="columnheader">${t("Activations")}</b>
        <b role="columnheader">${t("Size of {error}", { error })}</b>
      </div>
      ${errors.counts.map((_, index) =>
        html`<div class="layer" role="row"><b role="rowheader">${index + 1}</b>${
          cell(activations, index, false)
        }${cell(errors, index, true)}</div>`
      )}
      <div role="row"><span role="cell"></span>${ends(activations.low, activations.high)}${ends(
        10 ** errors.low,
        10 ** errors.high,
      )}</div>
    </div>
    <p class="muted">${t("Over {count} samples. The numbers are typical sizes.", { count: samples })}</p>
  `;
}

export const histograms = () => island(table);
