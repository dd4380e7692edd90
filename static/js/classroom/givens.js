// The numbers that a question starts from. On a phone the drawing has no room for them all.

import { html } from "lit-html";
import { range } from "../base/arrays.js";
import { t } from "../base/i18n.js";
import { format } from "../base/numbers.js";
import { of, parameterSymbol } from "../formula/symbols.js";
import { view } from "../room/state.js";
import { reading } from "../step/moment.js";
import { byNeuron, errorOf, letters } from "../step/notation.js";
import { math } from "./wording.js";

/**
 * @import { Question, ValueOutput as Value } from "../protocol.d.ts"
 * @import { Place, Reading } from "../step/reading.js"
 * @typedef {[symbol: string, value: number, updated?: number]} Given
 */

const MOST_GIVENS = 60;

/** @param {Reading} step */
function numbersOf(step) {
  const neurons = (/** @type {number} */ layer) =>
    range(step.sizes[layer]).map((neuron) => ({ layer, neuron }));
  const weightsInto = (/** @type {Place} */ place) =>
    range(step.sizes[place.layer - 1]).map((source) => ({ ...place, source }));
  /** @type {Record<"a" | "target" | "error" | "parameter", (place: Place) => Given>} */
  const given = {
    a: (place) => [of(letters.value.output, place), step.a(place)],
    target: ({ neuron }) => [`${letters.value.target}_${neuron + 1}`, step.target(neuron)],
    error(place) {
      const { name, value } = errorOf(step, place);
      return [name.length > 1 ? `${of("e", place)} f ′` : of(name, place), value];
    },
    parameter: (place) => [parameterSymbol(place), step.value(place)],
  };
  return { neurons, weightsInto, ...given };
}

/**
 * Whole layers, since picking the right numbers is part of the work.
 * @param {Value} value
 * @returns {Given[]}
 */
function forValue({ kind, layer, neuron, source, sample }) {
  const ofParameter = kind === "weight" || kind === "bias";
  const step = ofParameter ? reading.value.complete : reading.value.complete.ofRow(sample);
  const { neurons, weightsInto, a, target, error, parameter } = numbersOf(step);
  const place = { layer, neuron };
  const before = neurons(layer - 1).map(a);
  if (kind === "activation") return [...before, ...[...weightsInto(place), place].map(parameter)];
  if (ofParameter) {
    return [...before, a(place), error(place), parameter(kind === "bias" ? place : { ...place, source })];
  }
  if (layer === step.depth) return [a(place), target(place)];
  const next = neurons(layer + 1);
  return [
    a(place),
    ...(byNeuron.value ? next.map(a) : []),
    ...next.map(error),
    ...next.flatMap(weightsInto).map(parameter),
  ];
}

/** @returns {Given[]} */
function forWholeStep() {
  const step = reading.value;
  const { neurons, weightsInto, a, target, error } = numbersOf(step);
  const computing = range(step.depth).flatMap((index) => neurons(index + 1));
  const parameters = computing.length > MOST_GIVENS
    ? []
    : computing.flatMap((place) => [...weightsInto(place), place]);
  return [
    ...[...neurons(0), ...computing].map(a),
    ...neurons(step.depth).map(target),
    ...computing.map(error),
    ...parameters.map((
      place,
    ) => /** @type {Given} */ ([parameterSymbol(place), step.value(place), step.updated(place)])),
  ];
}

/**
 * @param {Question} question
 * @param {boolean} open
 */
export function givens({ value, stage }, open) {
  if (value && stage === "revealed") return "";
  const known = (value ? forValue(value) : forWholeStep()).filter(([, number]) => Number.isFinite(number));
  if (known.length > MOST_GIVENS) return "";
  const shown = (/** @type {number} */ number) => format(number, view.value.digits);
  return html`
    <details class="givens" ?open=${open}>
      <summary>${t("The numbers")}</summary>
      <ul>${known.map(([name, number, updated = NaN]) =>
        html`<li>${math(name)} = ${shown(number)}${Number.isNaN(updated) ? "" : ` → ${shown(updated)}`}</li>`
      )}</ul>
    </details>
  `;
}
