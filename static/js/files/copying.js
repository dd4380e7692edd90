// Text to copy. It is always on show, since the clipboard is closed to pages on plain http.

import { signal } from "@preact/signals-core";
import { html } from "lit-html";
import { t } from "../base/i18n.js";
import { say } from "../room/state.js";

const SHOWN_MS = 3000;
const copied = signal("");

/**
 * @param {string} label
 * @param {string} text
 */
export function copyField(label, text) {
  /** @param {Event & { target: HTMLInputElement }} event */
  const selectAll = ({ target }) => target.select();
  /** @param {Event & { target: HTMLElement }} event */
  const press = ({ target }) => {
    target.parentElement?.querySelector("input")?.select();
    // The one way to copy that also works on plain http.
    if (!document.execCommand("copy")) return say(t("The text is selected. Copy it with Ctrl+C."));
    copied.value = text;
    setTimeout(() => copied.value = "", SHOWN_MS);
  };
  return html`
    <div class="copy">
      <input readonly aria-label=${label} .value=${text} @focus=${selectAll}>
      <button aria-live="polite" @click=${press}>${copied.value === text ? t("Copied") : t("Copy")}</button>
    </div>
  `;
}
