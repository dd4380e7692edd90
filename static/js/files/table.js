// The dialog for a user's table: how it was read, and what to learn from it.

import { signal } from "@preact/signals-core";
import { html } from "lit-html";
import { facts } from "../base/facts.js";
import { t } from "../base/i18n.js";
import { island } from "../base/reactive.js";
import { message, setup } from "../room/state.js";
import { closeDialog, dialog, showDialog } from "../views/dialog.js";
import { choiceField, numberField, segments } from "../views/widgets.js";
import { columnList } from "./columns.js";
import { isTooLarge } from "./keeping.js";
import { adopt, choices, chosenTask, columnsAs, preview, rowsWithGaps, task, testShare } from "./preview.js";
import { parsed, progress, waitFor, waiting } from "./waiting.js";

/**
 * @import { Options } from "./preview.js"
 * @typedef {{ title: string, file?: Blob, options: Options }} Source A table that is already in use has no file.
 */

const source = signal(/** @type {Source} */ ({ title: "", options: {} }));
const problem = signal("");
const sheets = signal(/** @type {string[]} */ ([]));

/**
 * @param {Blob} file
 * @param {string} title
 * @param {Options} options
 */
export function readTable(file, title, options = {}) {
  if (isTooLarge(file, facts.limits.tableBytes)) return;
  sheets.value = [];
  read({ title: Array.from(title).slice(0, 200).join(""), file, options });
}

/**
 * @param {string} text
 * @param {Options} [options]
 */
export const readCells = (text, options) =>
  readTable(new Blob([text]), t("Your own table"), { charset: "utf-8", ...options });

export const reopenTable = () => read({ title: setup.value.title, options: {} });

/** @param {Source} wanted */
async function read(wanted) {
  const { file, options } = source.value = wanted;
  problem.value = "";
  adopt(null);
  showDialog(view);
  const path = file ? `table/read?options=${encodeURIComponent(JSON.stringify(options))}` : "table/reopen";
  const found = await parsed(await waitFor(t("Reading the table…"), path, file));
  if (source.value !== wanted) return;
  adopt(found);
  sheets.value = preview.value?.reading?.sheets ?? sheets.value;
  if (found) return;
  if (!message.value) return dialog.value === view && closeDialog();
  // The refusal stays beside the options that may settle it, without their names on the command line.
  [problem.value, message.value] = [message.value.text.replace(/ \(--.*\)/, ""), null];
}

async function use() {
  const { title, file } = source.value;
  const body = JSON.stringify({ title, choices: choices(), keep_settings: !file });
  if (await waitFor(t("Preparing the samples…"), "table/use", body)) closeDialog();
}

const view = () => ({
  title: source.value.title || t("Your own table"),
  wide: true,
  body: html`<div class="own-table">
    ${source.value.file ? island(readingOptions) : ""}
    ${problem.value ? html`<p class="note alarm" role="alert">${problem.value}</p>` : ""}
    ${preview.value ? [island(remarks), island(columnList), island(footer)] : ""} ${progress()}
  </div>`,
});

function readingOptions() {
  const { options } = source.value;
  const found = { ...options, ...preview.value?.reading?.options };
  /** @type {<Key extends keyof Options>(label: string, key: Key, known: [Options[Key], string][]) => unknown} */
  const option = (label, key, known) => {
    const chosen = found[key] ?? null;
    const listed = known.some(([value]) => value === chosen);
    return choiceField(
      label,
      listed ? known : [[chosen, chosen === null ? t("automatic") : String(chosen)], ...known],
      chosen,
      (value) => read({ ...source.value, options: { ...options, [key]: value } }),
    );
  };
  const ofText = () => [
    option(t("Separator"), "separator", [
      [",", t("comma")],
      [";", t("semicolon")],
      ["\t", t("tab")],
      ["|", "|"],
      [" ", t("spaces")],
    ]),
    option(t("Character set"), "charset", [
      ["utf-8", "UTF-8"],
      ["utf-16", "UTF-16"],
      ["cp1252", "Windows-1252"],
      ["cp1250", "Windows-1250"],
      ["cp1251", "Windows-1251"],
    ]),
  ];
  return html`<div class="options">
    ${option(t("First row"), "header", [[true, t("names")], [false, t("data")]])}
    ${option(t("Decimal mark"), "decimal", [[".", t("point")], [",", t("comma")]])}
    ${sheets.value.length ? option(t("Sheet"), "sheet", sheets.value.map((name) => [name, name])) : ofText()}
  </div>`;
}

function remarks() {
  const { reading, doubts = [] } = preview.value ?? {};
  const texts = doubts.map(({ template, values }) => t(template, values));
  if (reading?.skipped) {
    const lines = reading.skipped_lines.join(", ") +
      (reading.skipped > reading.skipped_lines.length ? ", …" : "");
    texts.unshift(t("Lines skipped as titles or notes: {lines}", { lines }));
  }
  if (!texts.length) return "";
  return html`<ul class="remarks" tabindex="0">${texts.map((text) => html`<li>${text}</li>`)}</ul>`;
}

function footer() {
  const [inputs, targets] = [columnsAs("input").length, columnsAs("target").length];
  /** @type {[typeof task.value, string][]} */
  const tasks = [["classes", t("Classes")], ["quantities", t("Quantities")]];
  const targetKind = task.value
    ? segments(t("The target holds"), tasks, task.value, (chosen) => chosenTask.value = chosen)
    : html`<b>${t("Classes")}</b>`;
  const counts = inputs && targets
    ? t("Rows: {rows}. Inputs: {inputs}. Targets: {targets}.", {
      rows: preview.value?.rows ?? 0,
      inputs,
      targets,
    })
    : t("Choose at least one input and one target.");
  return html`
    <div class="options">
      ${targets ? html`<div class="field"><span>${t("The target holds")}</span>${targetKind}</div>` : ""}
      ${numberField(t("Share for testing"), testShare.value, (share) => testShare.value = share, {
        most: 0.9,
      })}
    </div>
    <div class="actions">
      <p role="status">${counts}
        <b>${rowsWithGaps.value
          ? t("Rows left out for gaps: {count}.", { count: rowsWithGaps.value })
          : ""}</b></p>
      <button class="primary last" ?disabled=${!inputs || !targets ||
        Boolean(waiting.value)} @click=${use}>${t("Use this table")}</button>
    </div>
  `;
}
