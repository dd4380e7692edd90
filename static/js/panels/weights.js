// Each first-layer neuron's weights, or their change in this step, as a picture.

import { effect, signal } from "@preact/signals-core";
import { html } from "lit-html";
import { clamp, largest, range } from "../base/arrays.js";
import { t } from "../base/i18n.js";
import { island, measured, mounted } from "../base/reactive.js";
import { palette } from "../base/theme.js";
import { cleared, ramp, signedPicture } from "../network/pictures.js";
import { explained } from "../step/moment.js";
import { select, subject } from "../step/subject.js";
import { segments } from "../views/widgets.js";

const MOST_SHOWN = 144;
const box = measured();
const kind = signal(/** @type {"weights" | "weight_change"} */ ("weights"));

/** The grid with the largest squares. */
function grid() {
  const [{ width, height }, count] = [box.size.value, Math.min(MOST_SHOWN, explained.value.sizes[1])];
  const sides = range(count).map((index) =>
    Math.min(width / (index + 1), height / Math.ceil(count / (index + 1)))
  );
  const side = Math.max(...sides);
  const across = sides.indexOf(side) + 1;
  return { count, side, across, left: (width - across * side) / 2 };
}

/** @param {HTMLCanvasElement} canvas */
const paint = (canvas) =>
  effect(() => {
    const [pen, reading, colours] = [cleared(canvas, box.size.value), explained.value, palette.value];
    if (!reading.setup.image_side || (kind.value === "weight_change" && !reading.updating)) return;
    const [values, pixels] = [reading.step.layers[0][kind.value], reading.sizes[0]];
    const [shades, ofAll] = [ramp(colours.negative, colours.positive, 1), largest(values)];
    const { count, side, across, left } = grid();
    const thing = subject.value?.thing;
    pen.imageSmoothingEnabled = false;
    for (const neuron of range(count)) {
      const row = values.subarray(neuron * pixels, (neuron + 1) * pixels);
      // Each picture has its own contrast, but a neuron that has hardly any weights stays pale.
      const scale = 0.6 * Math.max(largest(row), ofAll / 3);
      const own = row.map((value) => clamp(value, -scale, scale));
      const square = /** @type {const} */ ([
        left + neuron % across * side + 2,
        Math.floor(neuron / across) * side + 2,
        side - 4,
        side - 4,
      ]);
      const discussed = thing?.layer === 1 && thing.neuron === neuron;
      pen.drawImage(signedPicture(own, shades, scale), ...square);
      Object.assign(pen, {
        strokeStyle: discussed ? colours.ink : colours.line,
        lineWidth: discussed ? 3 : 1,
      }).strokeRect(...square);
    }
  });

/** @param {MouseEvent} event */
function click({ offsetX, offsetY }) {
  const [{ count, side, across, left }, { zoom }] = [grid(), box.size.value];
  const column = Math.floor((offsetX / zoom - left) / side);
  const neuron = Math.floor(offsetY / zoom / side) * across + column;
  if (column >= 0 && column < across && neuron < count) select({ layer: 1, neuron });
}

function kinds() {
  /** @type {[typeof kind.value, string][]} */
  const options = [["weights", t("Weights")], ["weight_change", t("Change")]];
  const waiting = kind.value === "weight_change" && !explained.value.updating;
  const all = explained.value.sizes[1];
  const some = all > MOST_SHOWN ? t("The first {count} of {all}", { count: MOST_SHOWN, all }) : "";
  return html`${segments(t("Weights as pictures"), options, kind.value, (chosen) => kind.value = chosen)}
    <span class="muted">${waiting ? t("Comes with the update") : some}</span>`;
}

export const weights = () =>
  html`
    <div class="plot" ${mounted(box.track)}>
      <canvas role="img" aria-label=${t("Weights as pictures")} ${mounted(paint)} @click=${click}></canvas>
    </div>
    <div class="actions">${island(kinds)}</div>
  `;
