// A pupil who tries a copy in a room of their own, and stays within call of the class.

import { signal } from "@preact/signals-core";
import { html } from "lit-html";
import { facts } from "../base/facts.js";
import { t } from "../base/i18n.js";
import { look, NO_SUCH_ROOM } from "../room/connection.js";
import { decode } from "../room/frames.js";
import { askRoom } from "../room/requests.js";
import { hello, isCode } from "./identity.js";
import { takeParameter } from "./teacher.js";

/** @import { Parts } from "../protocol.d.ts" */

// The server sends no faster than it is acknowledged, which keeps this tie light.
const ACKNOWLEDGE_MS = 2000;
const RETRY_MS = 5000;

const address = new URLSearchParams(location.search);
const code = address.get("class") ?? "";
const ended = signal(false);

const goBack = () => location.replace(new URL(`join/${code}?lang=${facts.language}`, document.baseURI));

/** Returns the row with the way back. */
export function stayInTouch() {
  if (!isCode(code)) return () => "";
  if (takeParameter("copy")) copy();
  listen();
  return () =>
    html`
      <section class="teaching on-a-copy" aria-label=${t("Class")}>
        <div class="row">
            <p class="grow" role="status">${ended.value
              ? t("The class has ended.")
              : t("This copy is your own.")}</p>
            ${ended.value
              ? ""
              : html`<button class="primary" @click=${goBack}>${t("Back to class")}</button>`}
          </div>
      </section>
    `;
}

/** The two rooms may live on different servers, so the copy travels through the page. */
async function copy() {
  const response = await askRoom("copy", {}, code);
  if (!response) return goBack();
  look({ notation: address.get("notation") === "neurons" ? "neurons" : "layers" });
  await askRoom("open", { body: await response.blob() });
}

function listen() {
  const socket = new WebSocket(new URL(`rooms/${code}/socket`, document.baseURI).href.replace("http", "ws"));
  socket.binaryType = "arraybuffer";
  socket.onopen = () => socket.send(JSON.stringify(hello()));
  socket.onmessage = ({ data }) => {
    const { calls, question } = /** @type {Partial<Parts>} */ (Object.fromEntries(decode(data)));
    const called = calls && String(calls.count) !== address.get("calls");
    // The copy would show the hidden value.
    if (called || (question && question.stage !== "revealed")) goBack();
    setTimeout(() => socket.readyState === WebSocket.OPEN && socket.send("ack"), ACKNOWLEDGE_MS);
  };
  socket.onclose = ({ code }) => code === NO_SUCH_ROOM ? ended.value = true : setTimeout(listen, RETRY_MS);
}
