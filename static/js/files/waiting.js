// Requests that may take a while. They show that they are under way, and can be cancelled.

import { effect, signal } from "@preact/signals-core";
import { html } from "lit-html";
import { t } from "../base/i18n.js";
import { island } from "../base/reactive.js";
import { askRoom } from "../room/requests.js";
import { message } from "../room/state.js";
import { closeDialog, dialog, showDialog } from "../views/dialog.js";

const PATIENCE_MS = 500;

/** The request under way. There is only one: the next calls it off. */
export const waiting = signal(/** @type {{ label: string, cancel: () => void } | null} */ (null));

function progressView() {
  if (!waiting.value) return "";
  const { label, cancel } = waiting.value;
  return html`<div class="job late" role="status">
    <span>${label}</span><progress aria-label=${t("Progress")}></progress>
    <button @click=${cancel}>${t("Cancel")}</button>
  </div>`;
}

/** For a dialog that asks something. Without a dialog, one is opened for this alone. */
export const progress = () => island(progressView);

const progressDialog = () => ({ title: t("One moment"), body: progress() });

/**
 * Closing the dialog cancels it too.
 * @param {string} label
 * @param {string} path
 * @param {BodyInit} [body]
 * @returns {Promise<Blob | null>} Null if it was cancelled, or refused with a message.
 */
export async function waitFor(label, path, body) {
  waiting.value?.cancel();
  const control = new AbortController();
  const own = waiting.value = { label, cancel: () => control.abort() };
  const timer = setTimeout(() => dialog.value || showDialog(progressDialog), PATIENCE_MS);
  let shownIn = dialog.value;
  const stopWatching = effect(() => {
    if (shownIn && dialog.value !== shownIn) own.cancel();
    shownIn = dialog.value;
  });
  message.value = null;
  const response = await askRoom(path, { body, signal: control.signal });
  const content = await response?.blob().catch(() => null) ?? null;
  clearTimeout(timer);
  stopWatching();
  if (waiting.value === own) waiting.value = null;
  if (!waiting.value && dialog.value === progressDialog) closeDialog();
  return content;
}

/**
 * @param {Blob | null} content
 * @returns {Promise<any>}
 */
export const parsed = async (content) => content && JSON.parse(await content.text());
