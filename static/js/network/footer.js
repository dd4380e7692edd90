// Under the drawing: which sample and step it shows, how to read its bands, and what its edges show.

import { html, svg } from "lit-html";
import { largest } from "../base/arrays.js";
import { t } from "../base/i18n.js";
import { format, whole } from "../base/numbers.js";
import { look, send } from "../room/connection.js";
import { following, plain, stepping } from "../room/state.js";
import { digits, phase, reading } from "../step/moment.js";
import { errorSign, letters } from "../step/notation.js";
import { choice, iconButton, segments } from "../views/widgets.js";
import { bands, carriesErrors } from "./bands.js";
import { canShow, drawingBox, edges, edgesShow, isUpright } from "./scene.js";
import { textWidth } from "./text.js";
import { isAsked } from "./words.js";

/**
 * @import { Shown } from "./scene.js"
 * @typedef {{ view: unknown, width: number }} Piece
 * @typedef {Piece[]} Item Its forms, from the fullest to the shortest.
 */

const [GAP, SWATCH] = [16, 42];
/** @type {Piece} */
const NOTHING = { view: "", width: -GAP };

/** @type {(text: string, kind?: string, font?: number) => Piece} */
const words = (text, kind = "", font = 16) => ({
  view: html`<span class=${kind} ?data-cost=${kind === "cost"} style="font-size: ${
    font / 16
  }rem">${text}</span>`,
  width: textWidth(text, font) * (kind === "cost" ? 1 : 0.95),
});

export function footer() {
  const items = {
    which: stepping.value ? which() : [NOTHING],
    key: key(),
    scale: scale(),
    cost: cost(),
    chooser: chooser(),
  };
  const room = drawingBox.size.value.width - (isUpright.value ? 16 : 28);
  const width = () => Object.values(items).reduce((sum, [piece]) => sum + piece.width + GAP, -GAP);
  // What gives way first.
  for (
    const name
      of /** @type {const} */ (["which", "chooser", "cost", "scale", "cost", "scale", "key", "cost", "which"])
  ) {
    if (width() > room && items[name].length > 1) items[name].shift();
  }
  return html`<div class="footer ${isUpright.value ? "upright" : ""}">
    ${stepping.value || plain.value ? "" : html`<p class="caption">${caption()}</p>`}
    ${Object.values(items).map(([piece]) => piece.view)}
  </div>`;
}

function caption() {
  const { number, batch_size } = reading.value.step;
  const values = { number: whole(number) };
  return batch_size > 1
    ? t("Step {number}: the batch’s worst guess", values)
    : t("The errors of step {number}", values);
}

/** @returns {Item} */
function which() {
  const { trial, row, batch_size: count } = reading.value.step;
  const [long, short] = [
    t("Sample {number} of {count} in this batch", { number: row + 1, count }),
    `${row + 1}/${count}`,
  ];
  if (trial === "faulty") {
    const sample = count > 1 ? ` (${short})` : "";
    return [t("Faulty on purpose: this step contains a mistake"), t("Faulty on purpose")].map((text) =>
      words(text + sample, "warning")
    );
  }
  if (trial) {
    const [said, label] = [t("A trial: nothing is learned from it."), t("Back to the run")];
    if (following.value) return [words(said), NOTHING];
    const leave = html`<button class="link" @click=${() => send({ type: "try_sample" })}>${label}</button>`;
    return [said, ""].map((text) => ({
      view: html`<span>${text} ${leave}</span>`,
      width: textWidth(text + label, 16),
    }));
  }
  if (count === 1) return [NOTHING];
  if (following.value) return [words(long), words(short)];
  const turn = (/** @type {-1 | 1} */ by) => () => send({ type: "turn_sample", by });
  return [long, short].map((text) => ({
    view: html`<span>${iconButton("back", t("Previous sample of the batch"), turn(-1))} ${text}
      ${iconButton("next", t("Next sample of the batch"), turn(1))}</span>`,
    width: textWidth(text, 16) + 80,
  }));
}

/** @type {(filled: boolean, text: string) => unknown} */
const swatch = (filled, text) =>
  html`<span class="key ${carriesErrors.value ? "of-error" : filled ? "positive" : "negative"} ${
    filled ? "filled" : ""
  }">
    <svg viewBox="0 0 36 14" aria-hidden="true">${svg`
    <rect y="0.6" width="36" height="12.8" />
    <path d=${carriesErrors.value ? "m20 3-4 4 4 4" : "m16 3 4 4-4 4"} />
  `}</svg>${text}</span>`;

/** @returns {Item} */
function key() {
  if (!bands.value.length || phase.value.kind === "cost") return [NOTHING];
  const asks = [t("asks for less"), t("asks for more")];
  const texts = !carriesErrors.value
    ? [t("raises the sum"), t("lowers it")]
    : errorSign.value > 0
    ? asks
    : asks.reverse();
  const view = html`<span class="keys-of-bands">${swatch(true, texts[0])}${swatch(false, texts[1])}</span>`;
  return [{ view, width: 0.93 * textWidth(texts.join(""), 16) + 2 * SWATCH + 12 }, NOTHING];
}

/** @returns {Item} */
function scale() {
  if (!bands.value.length) {
    const { step: { layers }, setup: { wiring: { skips, absent, frozen } } } = reading.value;
    const missing = absent.filter(([, , source]) => source !== null).length;
    const count = layers.reduce((sum, { weights }) => sum + weights.length, skips.length - missing);
    if (edges.value.length < count) return [words(t("Strongest edges only")), NOTHING];
    if (layers.some(({ mask }) => mask)) return [words(t("Grey: off by dropout")), NOTHING];
    return [frozen.length ? words(t("Dashed: frozen")) : NOTHING, NOTHING];
  }
  if (plain.value) return [words(t("The widest band carries the most error"), "aside"), NOTHING];
  if (phase.value.kind === "cost" || isAsked()) return [NOTHING];
  const size = format(largest(bands.value.map(({ value }) => value)), 2);
  return [words(t("widest band: {size}", { size })), words(`≤ ${size}`), NOTHING];
}

/** @returns {Item} */
function cost() {
  const now = reading.value;
  if (!stepping.value || Number.isNaN(now.sampleCost) || phase.value.kind === "backward") return [NOTHING];
  const number = (/** @type {number | null} */ value) => format(value ?? NaN, digits.value);
  const name = now.updating && now.step.batch_size > 1 ? t("Batch cost") : t("Cost");
  const figures = now.updating
    ? `${number(now.step.cost)} → ${number(now.step.cost_after)}`
    : number(now.sampleCost);
  const rate = now.updating
    ? words(`${letters.value.rate} = ${number(now.training.learning_rate)}`)
    : NOTHING;
  const forms = [
    words(`${name} ${figures}`, "cost", 24),
    words(`${name} ${figures}`, "cost"),
    words(`${letters.value.cost} ${figures}`, "cost"),
  ];
  const beside = forms.slice(Number(isUpright.value)).map(({ view, width }) => ({
    view: [rate.view, view],
    width: width + rate.width + GAP,
  }));
  return [...beside, forms[2]];
}

/** @type {[Shown, string][]} */
const SHOWN = [["weights", t("Weights")], ["errors", t("Errors")], ["changes", t("Changes")]];
const [choose, chosen] = [
  (/** @type {Shown} */ edges) => look({ edges }),
  () => edgesShow.value === "activations" ? "weights" : edgesShow.value,
];

/** For where the drawing has no room for it. */
export const edgesChoice = () =>
  choice(t("The edges show"), SHOWN.filter(([each]) => canShow(each)), chosen(), choose);

/** @returns {Item} */
function chooser() {
  if (following.value || plain.value || isUpright.value) return [NOTHING];
  const widths = SHOWN.map(([, text]) => textWidth(text, 16));
  return [
    {
      view: segments(t("The edges show"), SHOWN, chosen(), choose, canShow),
      width: widths[0] + widths[1] + widths[2] + 64,
    },
    { view: edgesChoice(), width: Math.max(...widths) + 42 },
  ];
}
