// The runs that are compared with the one on show: their names and colours, and how they come and go.

import { computed } from "@preact/signals-core";
import { html } from "lit-html";
import { facts } from "../base/facts.js";
import { t } from "../base/i18n.js";
import { format } from "../base/numbers.js";
import { palette } from "../base/theme.js";
import { send } from "../room/connection.js";
import { part } from "../room/state.js";
import { activationName } from "../step/names.js";
import { letters } from "../step/notation.js";
import { icon, menuItem } from "../views/widgets.js";

/** @import { Rivals } from "../protocol.d.ts" */

// The classes' colours, by slot. Grey is too like the run on show.
const COLOURS = [1, 0, 2, 4, 5];

/** @param {number} value */
const number = (value) => format(value, 3);

/** @type {Record<string, (value: any) => string>} For each trait of app/session/traits.py. */
const WORDS = {
  optimizer: (/** @type {keyof typeof facts.optimisers | "momentum"} */ name) =>
    name === "momentum" ? t("Momentum") : t(facts.optimisers[name].label),
  cost: (/** @type {keyof typeof facts.costs} */ name) => t(facts.costs[name]),
  learning_rate: (rate) => `${letters.value.rate} ${number(rate)}`,
  batch_size: (size) => t("batch {size}", { size }),
  reduction: (kind) => kind === "sum" ? t("batch sum") : t("batch mean"),
  momentum: (share) => `α ${number(share)}`,
  l1: (size) => `L1 ${number(size)}`,
  l2: (size) => `L2 ${number(size)}`,
  shuffle: (is) => is ? t("random order") : t("fixed order"),
  train_biases: (do_) => do_ ? t("biases learn") : t("biases frozen"),
  dropout: (shares) => `${t("Dropout")} ${shares.map(number).join("/") || 0}`,
  layers: String,
  hidden: (names) => names.map(activationName).join("/"),
  output: (name) => t("{name} output", { name: activationName(name) }),
  init: (/** @type {keyof typeof facts.starts} */ kind) => t(facts.starts[kind]),
  scale: (size) => t("scale {size}", { size: number(size) }),
  seed: (seed) => t("seed {number}", { number: seed }),
  wiring: (number) => t("wiring {number}", { number }),
  start: (number) => t("start {number}", { number }),
  samples: () => t("other data"),
  changed: (is) => is ? t("changed on the way") : t("unchanged"),
};

/** @param {Rivals["differences"]} differences What is switched off is named only if there is nothing else. */
function nameOf(differences) {
  const all = Object.entries(differences);
  const on = all.filter(([, value]) => Array.isArray(value) ? value.length : value);
  return (on.length ? on : all).map(([key, value]) => WORDS[key](value)).join(", ");
}

const compared = part("rivals");

export const ownName = computed(() => nameOf(compared.value?.differences ?? {}) || t("this run"));

export const rivals = computed(() => {
  const runs = compared.value?.runs ?? [];
  const names = runs.map(({ differences }) => nameOf(differences));
  return runs.map((run, index) => {
    const kind = run.pinned
      ? t("pinned")
      : t("to epoch {number}", { number: Math.round(run.epochs.at(-1) ?? 0) });
    const name = ["", ownName.value].includes(names[index])
      ? [names[index], kind].filter(Boolean).join(", ")
      : names[index];
    const isTwin = names.filter((other) => other === names[index]).length > 1;
    return {
      ...run,
      name: isTwin ? `${name} (${run.slot + 1})` : name,
      colour: palette.value.classes[COLOURS[run.slot]],
    };
  });
});

/**
 * Those that have one of these paths, each with it.
 * @template {{ slot: number }} Path
 * @param {Path[]} paths
 */
export const rivalsOn = (paths) =>
  rivals.value.flatMap((rival) =>
    paths.filter(({ slot }) => slot === rival.slot).map((path) => ({ ...rival, path }))
  );

/** @type {(colour: string, name: string) => unknown} */
const keyed = (colour, name) => html`<span class="run" style="--hue: ${colour}"><i></i>${name}</span>`;

/** @param {{ colour: string, name: string }[]} others Beside the run on show. */
export function legendOf(others) {
  const runs = [{ colour: palette.value.ink, name: ownName.value }, ...others];
  return others.length
    ? html`<p class="runs">${runs.map(({ colour, name }) => keyed(colour, name))}</p>`
    : "";
}

export const rivalItems = () =>
  html`
    ${menuItem(t("Race the optimisers"), () => send({ type: "race" }))}
    ${rivals.value.map(({ slot, name, colour }) =>
      html`
        <button title=${t("Unpin")} aria-label="${t("Unpin")}: ${name}"
          @click=${() => send({ type: "unpin", slot })}>${keyed(colour, name)}${icon("close")}</button>
      `
    )}
    ${rivals.value.length > 1 ? menuItem(t("Unpin all"), () => send({ type: "unpin" })) : ""}
  `;
