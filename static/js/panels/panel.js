// The card beside the network. All but its first view are fetched when they are chosen.

import { computed, signal } from "@preact/signals-core";
import { html } from "lit-html";
import { t } from "../base/i18n.js";
import { percent } from "../base/numbers.js";
import { island, mounted } from "../base/reactive.js";
import { look } from "../room/connection.js";
import { fast, following, part, plain, setup, view } from "../room/state.js";
import { enlargeable } from "../views/enlarging.js";
import { choice } from "../views/widgets.js";
import { prediction } from "./prediction.js";

/** @typedef {import("../protocol.d.ts").View["panel"]} Name */

/** @type {Record<Name, { label: string, load: () => Promise<() => unknown>, offered?: () => boolean }>} */
const PANELS = {
  prediction: { label: t("Prediction"), load: () => Promise.resolve(prediction) },
  digit: {
    label: t("Draw a digit"),
    load: async () => (await import("./digit.js")).digit,
    offered: () => Boolean(setup.value.image_side),
  },
  pictures: {
    label: t("Weights as pictures"),
    load: async () => (await import("./weights.js")).weights,
    offered: () => Boolean(setup.value.image_side),
  },
  landscape: { label: t("Cost landscape"), load: async () => (await import("./landscape.js")).landscape },
  histograms: { label: t("Histograms"), load: async () => (await import("./histograms.js")).histograms },
  gradients: { label: t("True gradient"), load: async () => (await import("./gradients.js")).gradients },
  sweep: { label: t("Many runs"), load: async () => (await import("./sweep.js")).sweep },
};

const loaded = signal(/** @type {Partial<Record<Name, () => unknown>>} */ ({ prediction }));
const isOffered = (/** @type {Name} */ name) => PANELS[name].offered?.() ?? true;
export const shownPanel = computed(() =>
  isOffered(view.value.panel) && !following.value ? view.value.panel : "prediction"
);

function content() {
  const name = shownPanel.value;
  const found = loaded.value[name];
  if (!found) PANELS[name].load().then((panel) => loaded.value = { ...loaded.value, [name]: panel });
  return found ? island(found) : "";
}

function title() {
  const names = /** @type {Name[]} */ (Object.keys(PANELS)).filter(isOffered);
  if (plain.value && setup.value.named?.name === "penguins-2d") {
    return html`<h2>${t("All {count} penguins", { count: setup.value.samples })}</h2>`;
  }
  if (following.value) return html`<h2>${PANELS.prediction.label}</h2>`;
  return choice(
    t("View"),
    names.map((name) => [name, PANELS[name].label]),
    shownPanel.value,
    (panel) => look({ panel }),
  );
}

/** @param {number} value */
const share = (value) => percent(value, fast.value || plain.value ? 0 : 1);

function accuracy() {
  const { accuracy, test_accuracy } = part("prediction").value;
  if (accuracy === null || shownPanel.value !== "prediction") return "";
  if (test_accuracy === null) return html`<b>${t("{share} right", { share: share(accuracy) })}</b>`;
  return html`<span class="scores"><span>${t("training")} <b>${share(accuracy)}</b></span>
    <span>${t("test")} <b data-test-accuracy>${share(test_accuracy)}</b></span></span>`;
}

const large = enlargeable("panel");

export const panel = () =>
  html`<section class="card panel" aria-label=${t("View")} ${mounted(large.follow)}>
    <div class="card-title">${island(title)} ${island(accuracy)} ${large.button()}</div>
    ${island(content)}
  </section>`;
