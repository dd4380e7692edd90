// A table's columns, one to a line, so that a thousand can be searched and paged through.

import { effect, signal } from "@preact/signals-core";
import { html } from "lit-html";
import { live } from "lit-html/directives/live.js";
import { t } from "../base/i18n.js";
import { format, whole } from "../base/numbers.js";
import { choice, iconButton } from "../views/widgets.js";
import { assign, chosenTask, preview, roleOf } from "./preview.js";

/** @import { Column, Role } from "./preview.js" */

const A_PAGE = 50;
const FEW = 12;

/** @type {[Role, string][]} */
const ROLES = [["input", t("Input")], ["target", t("Target")], ["unused", t("Not used")]];

const search = signal("");
const page = signal(0);

effect(() => void (preview.value, search.value = "", page.value = 0));

export function columnList() {
  const { columns = [], choices } = preview.value ?? {};
  // In a long list, the target would be out of sight at its end.
  const leads = (/** @type {Column} */ { name }) =>
    Number(columns.length > FEW && choices?.target.includes(name));
  const all = columns.toSorted((one, other) => leads(other) - leads(one));
  const found = all.filter(({ name }) => name.toLowerCase().includes(search.value.trim().toLowerCase()));
  return html`
    ${all.length > FEW ? tools(found) : ""}
    <div class="columns" tabindex="0" role="region" aria-label=${t("Columns")}>
      <table>
        <thead>
          <tr>
            <th>${t("Column")}</th>
            <th>${t("Use")}</th>
            <th>${t("Holds")}</th>
            <th class="value">${t("Gaps")}</th>
            <th class="value" colspan="5">${t("First rows")}</th>
          </tr>
        </thead>
        <tbody>${found.slice(page.value * A_PAGE, (page.value + 1) * A_PAGE).map(line)}</tbody>
      </table>
    </div>
  `;
}

/** @param {Column[]} found */
function tools(found) {
  const pages = Math.ceil(found.length / A_PAGE);
  const turn = (/** @type {number} */ by) => () => page.value = (page.value + by + pages) % pages;
  const others = found.filter((column) => roleOf(column) !== "target").map(({ name }) => name);
  /** @param {Event & { target: HTMLInputElement }} event */
  const typed = ({ target }) => (page.value = 0, search.value = target.value);
  const pager = html`<span class="actions last">
    ${iconButton("back", t("Previous columns"), turn(-1))}
    ${t("Page {number} of {count}", { number: page.value + 1, count: pages })}
    ${iconButton("next", t("Next columns"), turn(1))}
  </span>`;
  return html`<div class="actions">
    <input type="search" aria-label=${t("Find columns")} placeholder=${t("Find columns")}
      .value=${live(search.value)} @input=${typed}>
    <button @click=${() => assign(others, "input")}>${t("All these as inputs")}</button>
    <button @click=${() => assign(others, "unused")}>${t("None of these")}</button>
    ${pages > 1 ? pager : ""}
  </div>`;
}

/** @param {Column} column */
function line(column) {
  const { name, gaps, first } = column;
  /** @param {Role} role */
  const change = (role) => {
    if (role === "target" || roleOf(column) === "target") chosenTask.value = null;
    assign([name], role);
  };
  const text = (/** @type {Column["first"][0]} */ cell) =>
    typeof cell === "number" ? format(cell, 7) : cell ?? "–";
  return html`<tr class=${roleOf(column)}>
    <th scope="row" title=${name}>${name}</th>
    <td>${choice(t("Use of “{name}”", { name }), ROLES, roleOf(column), change)}</td>
    <td>${holds(column)}</td>
    <td class="value">${gaps ? whole(gaps) : ""}</td>
    ${first.map((cell) => html`<td class="value cell" title=${text(cell)}>${text(cell)}</td>`)}
  </tr>`;
}

/** @param {Column} column */
const holds = ({ kind, distinct }) =>
  ({
    number: t("numbers"),
    category: t("categories: {count}", { count: distinct }),
    id: t("a running number"),
    text: t("names or free text"),
    constant: t("one value only"),
    sparse: t("mostly gaps"),
  })[kind];
