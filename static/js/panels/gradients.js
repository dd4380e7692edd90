// One sample's gradient and the batch's, against the true gradient of the whole set.

import { computed } from "@preact/signals-core";
import { html, svg } from "lit-html";
import { strongest } from "../base/arrays.js";
import { t } from "../base/i18n.js";
import { whole } from "../base/numbers.js";
import { island, measured, mounted } from "../base/reactive.js";
import { part, view } from "../room/state.js";
import { keepStudying } from "../room/studies.js";
import { jobProgress } from "../views/widgets.js";

/** @import { Arrow } from "../protocol.d.ts" */

const MARGIN = 14;
const MOST_SIZES = 7;
const box = measured();
const isBatch = computed(() => part("step").value.batch_size > 1);
const result = part("gradients");

const asking = keepStudying(() => ({ type: "gradients" }), () => view.value.sample);

/** @param {number | null} angle */
const degrees = (angle) => angle === null ? "–" : `${whole(angle)}°`;

function arrows() {
  const { width, height } = box.size.value;
  if (!result.value || !height) return "";
  const { true: whole, pattern, batch, patterns } = result.value;
  const framed = [{ along: 0, across: 0 }, whole, pattern, batch];
  const [xs, ys] = [framed.map(({ along }) => along), framed.map(({ across }) => across)];
  const [left, right, bottom, top] = [Math.min(...xs), Math.max(...xs), Math.min(...ys), Math.max(...ys)];
  // One scale for both directions, so that the angles are true.
  const scale = Math.min(
    (width - 2 * MARGIN) / (right - left),
    (height - 2 * MARGIN) / (top - bottom),
    1e300,
  );
  /** @type {(arrow: Arrow, kind: string) => unknown} */
  const draw = ({ along, across }, kind) => {
    const length = Math.min(2000, scale * Math.hypot(along, across));
    const head = kind === "other" ? 0 : Math.min(11, length);
    return svg`
      <path class=${kind} transform="rotate(${-Math.atan2(across, along) * 180 / Math.PI})"
        d="M0 0H${length}m${-head} ${-head / 2}l${head} ${head / 2}l${-head} ${head / 2}" />
    `;
  };
  return html`
    <svg class="arrows" viewBox="0 0 ${width} ${height}" role="img" aria-label=${t(
      "The gradients as arrows",
    )}>
      <g transform="translate(${width / 2 - scale * (left + right) / 2} ${height / 2 +
        scale * (bottom + top) / 2})">
          ${patterns.map((other) => draw(other, "other"))} ${draw(pattern, "pattern")} ${isBatch.value
            ? draw(batch, "batch")
            : ""} ${draw(whole, "whole")}
        </g>
    </svg>
  `;
}

function angles() {
  if (!result.value) return "";
  const { pattern, batch, batch_sizes, mean_angles } = result.value;
  const last = batch_sizes.length - 1;
  const shown = strongest(
    last + 1,
    MOST_SIZES,
    (index) => index === last ? 3 : index % Math.ceil(last / (MOST_SIZES - 1)) ? 0 : 2,
  );
  return html`
    <p
      class="legend"><b class="whole">${t("whole set")}</b> <b class="batch" ?hidden=${!isBatch.value}>${t(
        "batch",
      )} ${degrees(
        batch.angle,
      )}</b>
      <b class="pattern">${t("one sample")} ${degrees(pattern.angle)}</b></p>
    <table class="angles">
      <caption>${t("Mean angle by batch size")}</caption>
      <tr>${shown.map((index) =>
        html`<td>${degrees(mean_angles[index])}<i style="height: ${
          (mean_angles[index] ?? 0) / 60
        }rem"></i></td>`
      )}</tr>
      <tr>${shown.map((index) => html`<th scope="col">${batch_sizes[index]}</th>`)}</tr>
    </table>
  `;
}

const progress = () => jobProgress("gradients");

export const gradients = () =>
  html`<div class="plot" ${mounted(box.track)} ${mounted(asking)}>${
    island(arrows)
  }<div class="floating late">${island(progress)}</div></div>
    ${island(angles)}`;
