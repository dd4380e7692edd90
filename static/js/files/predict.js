// A form that sends a new row through the network, in the data's own units and names.

import { signal } from "@preact/signals-core";
import { html } from "lit-html";
import { t } from "../base/i18n.js";
import { format, parse, percent, round, typeable } from "../base/numbers.js";
import { island } from "../base/reactive.js";
import { askRoom } from "../room/requests.js";
import { setup, status } from "../room/state.js";
import { showDialog } from "../views/dialog.js";
import { choiceField, field } from "../views/widgets.js";

/** @typedef {{ name: string, value: number | string, outputs: [string, number][] }} Answer */

const LIKELIEST = 5;

/** What was typed or chosen for each input column. */
const entries = signal(/** @type {string[]} */ ([]));
const answers = signal(/** @type {Answer[]} */ ([]));
const problem = signal("");

const inputs = () => setup.peek().encoding.inputs;

export function showPrediction() {
  const usual = inputs().map(({ categories, mean }) => categories?.[0] ?? typeable(round(mean, 3)));
  const untrained = status.value.step === 0;
  answers.value = [];
  predict(usual);
  showDialog(() => ({
    title: t("Predict a new row"),
    body: html`
      ${untrained
        ? html`<p class="muted">${t("The network has not learned yet, so it only guesses.")}</p>`
        : ""}
      <div class="new-row">${usual.map((text, place) => island(() => entry(text, place)))}</div>
      <div class="answers" role="status">${island(answerView)}</div>
    `,
  }));
}

/** @type {(usual: string, place: number) => unknown} */
function entry(usual, place) {
  const { name, categories } = inputs()[place];
  const change = (/** @type {string} */ text) => predict(entries.peek().with(place, text));
  if (categories) {
    return choiceField(name, categories.map((each) => [each, each]), entries.value[place], change);
  }
  /** @param {Event & { target: HTMLInputElement }} event */
  const typed = ({ target }) => change(target.value);
  return field(name, html`<input class="number" autocomplete="off" value=${usual} @input=${typed}>`);
}

/** @param {string[]} texts */
async function predict(texts) {
  entries.value = texts;
  const row = texts.map((text, place) => inputs()[place].categories ? text : parse(text));
  const bad = row.indexOf(null);
  problem.value = bad < 0
    ? ""
    : t("“{name}” needs a number, not “{value}”.", { name: inputs()[bad].name, value: texts[bad] });
  if (bad >= 0) return;
  const found = await (await askRoom("predict", { body: JSON.stringify(row) }))?.json();
  if (entries.value === texts) answers.value = found ?? [];
}

function answerView() {
  if (problem.value) return html`<p>${problem.value}</p>`;
  const chances = setup.value.activations.at(-1) === "softmax";
  return answers.value.map(({ name, value, outputs }) => {
    const likeliest = outputs.toSorted((one, other) => other[1] - one[1]).slice(0, LIKELIEST);
    const texts = likeliest.map(([name, output]) =>
      `${name}: ${chances ? percent(output) : format(output, 3)}`
    );
    return html`
      <p class="answer">${name}: <b>${typeof value === "number" ? format(value, 4) : value}</b></p>
      <p class="muted">${texts.join(" · ")}</p>
    `;
  });
}
