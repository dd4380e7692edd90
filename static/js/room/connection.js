// The socket to a room. It comes back by itself.

import { signal } from "@preact/signals-core";
import { t } from "../base/i18n.js";
import { decode } from "./frames.js";
import { following, message, ownView, part, receive, say } from "./state.js";

/**
 * @import { Messages, View } from "../protocol.d.ts"
 * @typedef {object} Destination
 * @property {() => string} key
 * @property {() => Messages["hello"]} hello
 * @property {() => void} [welcomed] Called at the first frame of each connection.
 * @property {(code: number) => boolean} refused Whether to try again after the server closed with this code.
 */

// The close codes of app/routes/socket.py.
export const NO_SUCH_ROOM = 4404;
export const KEY_TAKEN = 4409;
const TRY_LATER = 1013;

export const connected = signal(true);
/** @type {WebSocket | null} */
let socket = null;

/**
 * Leaves the present room, if there is one, for this one.
 * @param {Destination} destination
 */
export function connect(destination, failures = 0) {
  socket?.close();
  const address = new URL(`rooms/${destination.key()}/socket`, document.baseURI);
  address.protocol = address.protocol.replace("http", "ws");
  const own = socket = new WebSocket(address);
  let welcomed = false;
  own.binaryType = "arraybuffer";
  own.onopen = () => own.send(JSON.stringify(destination.hello()));
  own.onmessage = ({ data }) => {
    // The server sends more only after this, so a slow or hidden page never falls behind.
    requestAnimationFrame(() => own.readyState === WebSocket.OPEN && own.send("ack"));
    const frame = decode(data);
    // A server that turns a page away sends only a notice.
    if (!welcomed && frame.some(([name]) => name === "setup")) {
      [welcomed, failures, connected.value] = [true, 0, true];
      destination.welcomed?.();
    }
    receive(frame);
  };
  own.onclose = ({ code }) => {
    if (own !== socket || (code >= 4000 && !destination.refused(code))) return;
    connected.value = failures === 0 || code === TRY_LATER;
    const longest = code === TRY_LATER ? 10000 : failures && Math.min(3000, 250 * 2 ** failures);
    const wait = longest * (0.5 + Math.random() / 2);
    setTimeout(() => own === socket && connect(destination, failures + 1), wait);
  };
}

/** @param {Messages["command"]} command */
export function send(command) {
  // Whoever moves on has read the last refusal.
  if (["move", "phase", "play", "open"].includes(command.type)) message.value = null;
  if (socket?.readyState === WebSocket.OPEN) socket.send(JSON.stringify(command));
  else say(t("There is no connection to the server just now, so that was not done."));
}

/** @param {Partial<View>} changes */
export function look(changes) {
  if (!following.value) return send({ type: "look", changes });
  const over = part("looking").value.view;
  ownView.value = {
    over,
    changes: { ...(ownView.value?.over === over ? ownView.value.changes : {}), ...changes },
  };
}
