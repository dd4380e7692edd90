// The table that is being looked at, as app/own_tables.py describes it, and what the user chose for it.

import { batch, computed, signal } from "@preact/signals-core";

/**
 * @typedef {"input" | "target" | "unused"} Role
 * @typedef {object} Column
 * @property {string} name
 * @property {"number" | "category" | "id" | "text" | "constant" | "sparse"} kind
 * @property {boolean} numeric
 * @property {boolean} like_classes
 * @property {Role} role Its default.
 * @property {number} gaps
 * @property {number} distinct
 * @property {(number | string | null)[]} first
 * @property {string} gap_rows A bit for each row, in base64.
 * @typedef {{ separator?: string | null, decimal?: string | null, header?: boolean | null,
 *   sheet?: string | null, charset?: string | null }} Options
 * @typedef {{ inputs: string[], target: string[], task: "classes" | "quantities" | null, test_share: number }} Choices
 * @typedef {object} Preview
 * @property {number} rows
 * @property {Column[]} columns
 * @property {{ template: string, values: Record<string, string | number> }[]} doubts
 * @property {Choices} choices
 * @property {{ options: Options, sheets: string[], skipped: number, skipped_lines: number[] }} [reading]
 */

export const preview = signal(/** @type {Preview | null} */ (null));
const roles = signal(/** @type {Map<string, Role>} */ (new Map()));
export const testShare = signal(0);
/** Null until the user says. */
export const chosenTask = signal(/** @type {Choices["task"]} */ (null));

/** @param {Preview | null} found */
export const adopt = (found) =>
  batch(() => {
    preview.value = found;
    if (!found) return;
    const { inputs, target, task, test_share } = found.choices;
    [roles.value, chosenTask.value, testShare.value] = [new Map(), task, test_share];
    assign(inputs, "input");
    assign(target, "target");
  });

/**
 * @param {string[]} names
 * @param {Role} role
 */
export function assign(names, role) {
  const changed = new Map(roles.value);
  for (const name of names) changed.set(name, role);
  roles.value = changed;
}

/** @param {Column} column */
export const roleOf = ({ name }) => roles.value.get(name) ?? "unused";

/** @param {Role} role */
export const columnsAs = (role) => preview.value?.columns.filter((column) => roleOf(column) === role) ?? [];

/** What the targets that hold numbers are. Null if there are none. */
export const task = computed(() => {
  const numeric = columnsAs("target").filter((column) => column.numeric);
  if (!numeric.length) return null;
  return chosenTask.value ?? (numeric.every((column) => column.like_classes) ? "classes" : "quantities");
});

export const rowsWithGaps = computed(() => {
  const any = new Uint8Array(Math.ceil((preview.value?.rows ?? 0) / 8));
  for (const { gap_rows } of [...columnsAs("input"), ...columnsAs("target")]) {
    const bits = atob(gap_rows);
    for (let at = 0; at < bits.length; at++) any[at] |= bits.charCodeAt(at);
  }
  return any.reduce((count, byte) => count + byte.toString(2).replaceAll("0", "").length, 0);
});

/** @returns {Choices} */
export const choices = () => ({
  ...preview.value?.choices,
  inputs: columnsAs("input").map(({ name }) => name),
  target: columnsAs("target").map(({ name }) => name),
  task: task.value,
  test_share: testShare.value,
});
