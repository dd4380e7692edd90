// The page's layout follows the pace: stepping shows the phases and the working, running shows the charts.

import { computed } from "@preact/signals-core";
import { html } from "lit-html";
import { t } from "../base/i18n.js";
import { island } from "../base/reactive.js";
import { narrow } from "../base/theme.js";
import { costChart } from "../charts/cost.js";
import { layerChart } from "../charts/layers.js";
import { teachingBar } from "../classroom/teacher.js";
import { formulaBar } from "../formula/bar.js";
import { ofGraph } from "../gates/slots.js";
import { lessonBar, lessonSliders } from "../lessons/entries.js";
import { drawing } from "../network/drawing.js";
import { panel, shownPanel } from "../panels/panel.js";
import { runName } from "../recent/name.js";
import { copying } from "../room/copies.js";
import { acceptStandIn, ownRoom } from "../room/own.js";
import { aboutControl } from "../room/refusals.js";
import {
  hasGraph,
  inLesson,
  plain,
  playing,
  ready,
  selection,
  setup,
  stepping,
  view,
  welcoming,
} from "../room/state.js";
import { announcer } from "./announcer.js";
import { controls, phoneBar } from "./controls.js";
import { dialog, dialogView } from "./dialog.js";
import { drawer, drawerView } from "./drawer.js";
import { messageView } from "./message.js";
import { notes, seekProgress } from "./notes.js";
import { strip } from "./strip.js";
import { remarkView } from "./undo.js";
import { headline, waysIn } from "./welcome.js";

const hasPad = computed(() => !drawer.value && shownPanel.value === "digit");
const hasManyClasses = computed(() => (setup.value.layers.at(-1) ?? 0) > 5);
const hasPanel = computed(() =>
  (!drawer.value || drawer.value.name === "setup") && !hasPad.value &&
  (!stepping.value || setup.value.samples > 1 || view.value.panel !== "prediction")
);
const hasCostBeside = computed(() =>
  stepping.value && !drawer.value && view.value.panel === "prediction" && view.value.detail === "formula" &&
  !hasManyClasses.value
);
// While training runs, a selection brings its working; but a weight's curve needs one too.
const hasFormula = computed(() =>
  stepping.value || (Boolean(selection.value) && view.value.chart !== "weight" && !plain.value)
);

// A phone's first screen has room for the panel only once the headline has gone.
const hasHeadline = computed(() => welcoming.value && !(narrow.value && playing.value));
const isSideBelow = computed(() => narrow.value && (hasHeadline.value || stepping.value || inLesson.value));

// These are what the class looks at, so they take the stage's whole height.
const wantsHeight = computed(() => ["landscape", "histograms"].includes(shownPanel.value));
const isPanelTall = computed(() =>
  wantsHeight.value && hasPanel.value && !hasFormula.value && !narrow.value && !welcoming.value
);

const sideKind = () =>
  hasCostBeside.value
    ? "with-chart"
    : wantsHeight.value
    ? "tall"
    : hasManyClasses.value
    ? "many-classes"
    : "";
const side = () =>
  hasPanel.value
    ? html`<div class="side ${sideKind()}">${island(panel)} ${
      hasCostBeside.value ? island(costChart) : ""
    }</div>`
    : "";

function bottom() {
  if (welcoming.value) return waysIn();
  return lessonSliders() || (hasFormula.value ? formulaBar() : narrow.value ? "" : charts());
}

const charts = () =>
  html`<div class="charts">${island(costChart)} ${plain.value ? "" : island(layerChart)}</div>`;
const chartsBelow = () => welcoming.value || hasFormula.value ? "" : charts();

const top = () => hasHeadline.value ? headline() : narrow.value ? "" : strip();

/** It stays until she has answered it, also over a reload. */
function standIn() {
  const { refusal } = ownRoom.value;
  if (!refusal) return "";
  const name = runName(setup.value);
  return html`
    <div class="note alarm" role="alert">
      <p><b>${aboutControl(refusal)}</b> ${t("What you see is the example “{name}” instead.", { name })}</p>
      <button @click=${acceptStandIn}>${t("Go on with it")}</button>
    </div>
  `;
}

const usualStage = () =>
  html`<div class="middle">${drawing()} ${isSideBelow.value ? "" : island(side)}</div>${island(bottom)}`;
const tallStage = () =>
  html`<div class="middle tall"><div class="stage">${drawing()} ${island(costChart)}</div>${
    island(side)
  }</div>${island(lessonSliders)}`;

const workspace = () =>
  html`<main class="${stepping.value ? "stepping" : "running"} ${welcoming.value ? "welcome" : ""} ${
    drawer.value ? `with-drawer with-${drawer.value.name}` : hasPad.value ? "with-pad" : ""
  }">
    <div class="stage">
      ${island(standIn)} ${island(top)} ${island(lessonBar)} ${island(notes)} ${island(teachingBar)}
      ${isPanelTall.value ? tallStage() : usualStage()}
    </div>
    ${isSideBelow.value ? island(side) : ""} ${narrow.value ? island(chartsBelow) : ""}
    ${island(drawerView)} ${hasPad.value ? island(panel) : ""}
  </main>`;

const graphWorkspace = () =>
  html`<main class="stepping ${drawer.value ? "with-drawer" : ""}">
    <div class="stage">
      ${narrow.value ? "" : ofGraph("strip")} ${island(lessonBar)} ${island(remarkView)} ${
    island(teachingBar)
  }
      <div class="middle">${ofGraph("drawing")}</div>
      ${ofGraph("bar")}
    </div>
    ${island(drawerView)}
  </main>`;

const whenReady = () =>
  ready.value && !copying.value
    ? [
      island(controls),
      island(hasGraph.value ? graphWorkspace : workspace),
      welcoming.value ? "" : island(phoneBar),
      island(announcer),
      island(seekProgress),
      island(dialogView),
    ]
    : "";
const messageOutsideDialog = () => dialog.value ? "" : messageView();

export const page = () => html`${island(whenReady)} ${island(messageOutsideDialog)}`;
