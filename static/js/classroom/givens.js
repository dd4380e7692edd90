// The numbers that a question starts from. On a phone the drawing has no room for them all.

import { html } from "lit-html";
import { range } from "../base/arrays.js";
import { t } from "../base/i18n.js";
import { format, round } from "../base/numbers.js";
import { notation, view } from "../room/state.js";
import { reading } from "../step/moment.js";
import { errorName, signOf, spelt, symbolOf } from "../step/notation.js";
import { parametersInto } from "../step/wiring.js";
import { math } from "./wording.js";

/**
 * @import { Brief, Question } from "../protocol.d.ts"
 * @import { Name, Place } from "../step/reading.js"
 */

// The room has rounded them to the digits that the answer needs.
const ALL_DIGITS = 15;

/** @param {Brief["numbers"]} numbers */
const isOfBatch = (numbers) => new Set(numbers.flatMap(({ sample }) => sample ?? [])).size > 1;

/** @param {Brief} brief */
function forValue({ numbers, rests }) {
  const ofBatch = isOfBatch(numbers);
  return [
    ...numbers.filter(({ layer, name }) => layer || name === "a").map(({ name, number, sample, ...place }) =>
      html`${
        ofBatch && sample !== null
          ? html`
            <small>#${sample + 1}</small>
          `
          : ""
      }${math(symbolOf(name, place))} = ${format(number, ALL_DIGITS)}`
    ),
    ...rests.map(({ terms, each, number }) =>
      html`${math(`∑ ${spelt(each)}`)} <small>${t("{count} more", { count: terms })}</small> = ${
        format(number, ALL_DIGITS)
      }`
    ),
  ];
}

/** For finding a mistake: all that the step has computed so far. */
function forWholeStep() {
  const step = reading.value;
  const neurons = (/** @type {number} */ layer) =>
    range(step.sizes[layer]).map((neuron) => ({ layer, neuron }));
  const computing = range(step.depth).flatMap((index) => neurons(index + 1));
  const parameters = computing.flatMap(parametersInto);
  /** @type {(name: Name, place: Place) => unknown[]} */
  function given(name, place) {
    const [before, after] = [
      step.read(name, place),
      name === "value" ? step.updated(place) : NaN,
    ].map((number) => signOf(name, place) * number);
    const shown = [before, after].filter(Number.isFinite).map((number) => format(number, view.value.digits));
    return shown.length ? [html`${math(symbolOf(name, place))} = ${shown.join(" → ")}`] : [];
  }
  return [
    ...[...neurons(0), ...computing].flatMap((place) => given("a", place)),
    ...computing.filter(({ layer }) => step.step.layers[layer - 1].mask).flatMap((place) =>
      given("mask", place)
    ),
    ...neurons(step.depth).flatMap((place) => given("target", place)),
    ...computing.flatMap((place) => given(errorName(step, place.layer), place)),
    ...parameters.flatMap((place) => given("value", place)),
    ...Object.keys(step.step.layers[0].recalled).flatMap((name) =>
      parameters.flatMap((place) => given(name, place))
    ),
  ];
}

/**
 * @param {Question} question
 * @param {boolean} open
 */
export function givens({ value, stage, briefs, givens }, open) {
  if (value && stage === "revealed") return "";
  const ofGates = Object.entries(givens).map(([name, number]) =>
    html`${math(name)} = ${format(number, ALL_DIGITS)}`
  );
  const known = ofGates.length ? ofGates : value ? forValue(briefs[notation.value]) : forWholeStep();
  return html`
    <details class="givens" ?open=${open}>
      <summary>${t("The numbers")}</summary>
      <ul>${known.map((entry) => html`<li>${entry}</li>`)}</ul>
    </details>
  `;
}

/**
 * Whether it takes numbers that the projector does not show otherwise.
 * @param {Question} question
 */
export function isBeyondDrawing({ briefs, givens }) {
  if (!briefs[notation.value]) {
    return Object.values(givens).some((given) => given !== round(given, view.value.digits));
  }
  const { numbers, rests } = briefs[notation.value];
  return rests.length > 0 || isOfBatch(numbers) ||
    numbers.some(({ name }) => name.startsWith("previous") || name === "z" || name === "mask");
}
