// How much each layer learns over time, or how one weight has moved.

import { computed } from "@preact/signals-core";
import { html } from "lit-html";
import { t } from "../base/i18n.js";
import { island, measured, mounted } from "../base/reactive.js";
import { mix, palette } from "../base/theme.js";
import { look } from "../room/connection.js";
import { part, selection, view } from "../room/state.js";
import { thingName } from "../step/names.js";
import { byNeuron, letters, signOf } from "../step/notation.js";
import { enlargeable } from "../views/enlarging.js";
import { choice } from "../views/widgets.js";
import { presentEpoch } from "./cost.js";
import { lineChart, plotted } from "./plot.js";
import { ownName, rivals, rivalsOn } from "./rivals.js";

/** @import { Line } from "./plot.js" */

const MOST_NAMED = 5;
const [box, large] = [measured(), enlargeable("layers")];
const kind = computed(() => view.value.chart);

/** @returns {Line[]} */
function lines() {
  const { errorPale, errorDeep, ink, muted } = palette.value;
  if (kind.value === "weight") {
    const curve = part("weight_curve").value;
    const sign = signOf("value", selection.value ?? undefined);
    if (!curve) return [];
    const others = rivalsOn(curve.rivals).map(({ name, colour, path }) => ({
      name,
      colour,
      x: path.epochs,
      y: path.values[0],
    }));
    const own = {
      name: others.length ? ownName.value : t("value"),
      x: curve.epochs,
      y: curve.values,
      colour: ink,
    };
    return [...others, own].map((line) => ({ ...line, y: line.y.map((y) => sign * y) }));
  }
  const { epochs, delta_sizes, change_sizes } = part("curves").value;
  const [sizes, first, last] = kind.value === "delta"
    ? [delta_sizes, errorPale, errorDeep]
    : [change_sizes, muted, ink];
  if (rivals.value.length) {
    const key = kind.value;
    return [
      ...rivals.value.map((rival) => ({
        name: rival.name,
        colour: rival.colour,
        x: rival.epochs,
        y: rival[key],
      })),
      { name: ownName.value, colour: ink, x: epochs, y: sizes[0] },
    ];
  }
  return sizes.map((y, index) => {
    const isOutput = index === sizes.length - 1;
    const named = sizes.length <= MOST_NAMED || index === 0 || index === sizes.length - 2;
    const name = isOutput ? t("output") : named ? t("layer {number}", { number: index + 1 }) : "";
    return {
      name,
      x: epochs,
      y,
      colour: `rgb(${mix(first, last, isOutput ? 1 : index / (sizes.length - 1))})`,
    };
  });
}

const plot = plotted(() => {
  const options = { log: kind.value !== "weight", now: presentEpoch.value, unit: t("epoch") };
  return box.size.value.height && lines().length ? lineChart(box.size.value, lines(), options).figure : null;
});

function title() {
  const size = (/** @type {string} */ error) =>
    rivals.value.length
      ? t("Size of {error} in layer 1", { error })
      : t("Size of {error} per layer", { error });
  /** @type {[typeof kind.value, string][]} */
  const kinds = [
    ["delta", size(byNeuron.value ? "δ" : letters.value.delta)],
    ["change", size("Δw")],
    [
      "weight",
      t("The selected weight"),
    ],
  ];
  const chosen = selection.value?.layer
    ? thingName({ ...selection.value, bias: true, target: false })
    : t("Select one in the drawing");
  return html`${choice(t("Chart"), kinds, kind.value, (chart) => look({ chart }))}
    <span class="muted">${kind.value === "weight" ? chosen : ""}</span>`;
}

export const layerChart = () =>
  html`
    <section class="card chart" aria-label=${t("Chart")} ${mounted(large.follow)}>
      <div class="card-title">${island(title)} ${large.button()}</div>
      <div class="plot" ${mounted(box.track)}>
        <div ${mounted(plot)}></div>
      </div>
    </section>
  `;
