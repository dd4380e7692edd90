// This tab's own room. The tab keeps its key and secret, so a reload comes back to it.

import { effect } from "@preact/signals-core";
import { t } from "../base/i18n.js";
import { remembered } from "../base/reactive.js";
import { connect, KEY_TAKEN, look, NO_SUCH_ROOM } from "./connection.js";
import { following, ready, say, setup } from "./state.js";

// No letters that are mistaken for digits, since pupils type the key as their class code.
const KEY_LETTERS = "ABCDEFGHJKLMNPQRSTUVWXYZ23456789";

/**
 * @param {number} length
 * @param {string} letters Their number must divide 256, for each to be equally likely.
 */
const randomText = (length, letters) =>
  Array.from(crypto.getRandomValues(new Uint8Array(length)), (byte) => letters[byte % letters.length]).join(
    "",
  );

export const newToken = () => randomText(32, "0123456789abcdef");

/** What the address asks for. Another language or notation is still the same run. */
function wanted() {
  const example = new URLSearchParams(location.search).get("example") ?? "xor";
  return { example, link: new URLSearchParams(location.hash.slice(1)).get("x") };
}

const newRoom = () => ({ key: randomText(6, KEY_LETTERS), secret: newToken(), start: wanted(), made: false });

export const ownRoom = remembered(sessionStorage, "room", newRoom());

export function enterOwnRoom() {
  following.value = false;
  if (JSON.stringify(ownRoom.value.start) !== JSON.stringify(wanted())) ownRoom.value = newRoom();
  connect({
    key: () => ownRoom.value.key,
    hello() {
      const { secret, start, made } = ownRoom.value;
      return { type: "own", secret, start: made ? null : { type: "open", ...start } };
    },
    welcomed() {
      const notation = new URLSearchParams(location.search).get("notation");
      if (!ownRoom.value.made && (notation === "layers" || notation === "neurons")) look({ notation });
      ownRoom.value = { ...ownRoom.value, made: true };
    },
    refused(code) {
      if (code === NO_SUCH_ROOM) say(t("The server no longer has your run, so it starts again."));
      if (code === NO_SUCH_ROOM || code === KEY_TAKEN) ownRoom.value = newRoom();
      return true;
    },
  });
}

/** Keeps the address on the example that is open, and follows a link that is pasted over it. */
export function keepAddress() {
  addEventListener("hashchange", enterOwnRoom);
  effect(() => {
    const example = ready.value && setup.value.example;
    if (!example || JSON.stringify(wanted()) === JSON.stringify({ example, link: null })) return;
    const address = new URL(location.href);
    address.searchParams.set("example", example);
    address.hash = "";
    history.replaceState(null, "", address);
    ownRoom.value = { ...ownRoom.peek(), start: wanted() };
  });
}
