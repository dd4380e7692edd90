// The cost over time. Dragging along it goes back to any step.

import { computed } from "@preact/signals-core";
import { html } from "lit-html";
import { t } from "../base/i18n.js";
import { format } from "../base/numbers.js";
import { island, measured, mounted } from "../base/reactive.js";
import { narrow, palette } from "../base/theme.js";
import { look, send } from "../room/connection.js";
import { fast, part, plain, setup, status, stepping, view } from "../room/state.js";
import { enlargeable } from "../views/enlarging.js";
import { choice, dropDownMenu, icon, jobProgress, menuItem } from "../views/widgets.js";
import { lineChart, plotted } from "./plot.js";
import { legendOf, ownName, rivalItems, rivals } from "./rivals.js";

/** @import { Line } from "./plot.js" */

const [RISEN, ROOM_FOR_TOOLS] = [1.15, 500];
const [box, large] = [measured(), enlargeable("cost")];
const curves = part("curves");

/** Where the run stands, for charts that should not be drawn again with every frame. */
export const presentEpoch = computed(() => fast.value ? Infinity : status.value.epochs);

const isTested = computed(() => setup.value.test_samples > 0);
const comparesTests = computed(() =>
  isTested.value && rivals.value.length > 0 && view.value.compared === "test"
);

/** The point of the curves with the lowest test cost, once that has clearly risen again. */
const best = computed(() => {
  const { steps, epochs, test_cost } = curves.value;
  const at = test_cost?.indexOf(Math.min(...test_cost)) ?? 0;
  const hasRisen = test_cost && at > 0 && test_cost[test_cost.length - 1] > RISEN * test_cost[at];
  return hasRisen ? { step: steps[at], x: epochs[at], y: test_cost[at] } : null;
});

/** @returns {Line[]} */
function ownLines() {
  const [{ epochs: x, cost, test_cost, sample_cost }, { ink, muted }] = [curves.value, palette.value];
  /** @type {Line[]} */
  const lines = [{ name: t("training"), x, y: cost, colour: ink }];
  if (test_cost) lines.push({ name: t("test"), x, y: test_cost, colour: muted, style: "dash" });
  if (setup.value.samples > 1 && !plain.value) {
    lines.push({ name: t("one sample"), x, y: sample_cost, colour: muted, style: "dots" });
  }
  return lines;
}

/** @returns {Line[]} */
function comparedLines() {
  const runs = [...rivals.value, { ...curves.value, name: ownName.value, colour: palette.value.ink }];
  return runs.map(({ name, colour, epochs, cost, test_cost }) => ({
    name,
    colour,
    x: epochs,
    y: comparesTests.value && test_cost || cost,
  })).filter(({ y }) => !Number.isNaN(y[0]));
}

const chart = computed(() => {
  const showsTest = !plain.value && (!rivals.value.length || comparesTests.value);
  const mark = showsTest && best.value ? { ...best.value, text: t("best test cost") } : undefined;
  const lines = rivals.value.length ? comparedLines() : ownLines();
  return lineChart(box.size.value, lines, { log: true, now: presentEpoch.value, unit: t("epoch"), mark });
});

const plot = plotted(() => box.size.value.height ? chart.value.figure : null);

/**
 * Reads one of two rising lists where the other has this value.
 * @param {number} value
 * @param {Float64Array} from
 * @param {Float64Array} to
 */
function lookUp(value, from, to) {
  const after = from.findIndex((each) => each >= value);
  if (after <= 0) return to.at(after) ?? 0;
  return to[after] - (to[after] - to[after - 1]) * (from[after] - value) / (from[after] - from[after - 1]);
}

function scrubber() {
  const { left, right, end } = chart.value;
  /** @param {Event & { target: HTMLInputElement }} event */
  const seek = ({ target }) =>
    send({
      type: "seek",
      step: Math.round(lookUp(target.valueAsNumber, curves.value.epochs, curves.value.steps)),
    });
  return html`
    <input type="range" class="scrubber" style="left: ${left / 16}rem; right: ${right /
      16}rem" step="any" min="0"
      max=${end}
      .value=${String(Math.min(end, presentEpoch.value))} title=${t(
        "Drag to go back in time",
      )} aria-label=${t("Drag to go back in time")} @input=${seek}>
  `;
}

function tools() {
  if (stepping.value || plain.value) return "";
  if (status.value.jobs.some(({ name }) => name === "race")) return jobProgress("race");
  const [pin, hasRoom] = [() => send({ type: "pin" }), box.size.value.width > ROOM_FOR_TOOLS];
  const items = () => {
    const step = best.value?.step;
    return [
      hasRoom ? "" : menuItem(t("Pin this run"), pin),
      step ? menuItem(t("Back to the best test cost"), () => send({ type: "seek", step })) : "",
      rivalItems(),
    ];
  };
  return html`${hasRoom ? html`<button class="link" @click=${pin}>${t("Pin this run")}</button>` : ""}
    ${dropDownMenu("compare", t("Compare"), hasRoom ? t("Compare") : icon("more"), items)}`;
}

function title() {
  if (!rivals.value.length || !isTested.value || plain.value) {
    return html`<h2>${plain.value ? t("Error") : t("Mean cost")}</h2>`;
  }
  /** @type {[typeof view.value.compared, string][]} */
  const kinds = [["training", t("Mean cost")], ["test", t("Test cost")]];
  return choice(t("What is compared"), kinds, view.value.compared, (compared) => look({ compared }));
}

function meanCost() {
  const { cost, test_cost } = part("prediction").value;
  return format((comparesTests.value ? test_cost : cost) ?? NaN, fast.value ? 2 : 3);
}

// A phone's chart has no room for names beside its lines.
const legend = () => narrow.value ? legendOf(rivals.value) : "";

export const costChart = () =>
  html`
    <section class="card chart" aria-label=${t("Mean cost")} ${mounted(large.follow)}>
      <div class="card-title">${island(title)}${island(tools)}<b data-mean-cost>${island(meanCost)}</b>${large
        .button()}</div>
      <div class="plot" ${mounted(box.track)}><div ${mounted(plot)}></div>${island(scrubber)}</div>
      ${island(legend)}
    </section>
  `;
