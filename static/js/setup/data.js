// Set up: what the network learns from. Its input and output follow.

import { html } from "lit-html";
import { facts } from "../base/facts.js";
import { t } from "../base/i18n.js";
import { tableButtons } from "../files/entries.js";
import { beginDrawing, drawnData } from "../panels/pen.js";
import { send } from "../room/connection.js";
import { setup } from "../room/state.js";
import { DATA_SET_NAMES } from "../step/names.js";
import { checkbox, choiceField, numberField } from "../views/widgets.js";

/**
 * @import { Setting } from "../base/facts.js"
 * @import { NamedDataInput } from "../protocol.d.ts"
 */

/** @param {NamedDataInput} data */
const choose = (data) => send({ type: "choose_data", data });

/** @param {string} name */
const settingsOf = (name) => facts.dataSets.find(([each]) => each === name)?.[1];

export function dataTab() {
  const { named, samples, test_samples, rows_with_gaps, encoding } = setup.value;
  /** @type {[NamedDataInput["name"] | null, string][]} */
  const sets = facts.dataSets.map(([name]) => [name, DATA_SET_NAMES[name]]);
  if (!named) sets.unshift([null, t("Given data")]);
  const keptFeatures = (/** @type {string} */ name) => settingsOf(name)?.features ? encoding.features : [];
  return html`
    ${choiceField(
      t("Data set"),
      sets,
      named?.name ?? null,
      (name) => name && choose({ name, features: keptFeatures(name) }),
    )}
    ${named ? namedSettings({ ...named, edits: [] }) : ""}
    <p class="muted">
      ${t("Samples for training: {samples}. For testing: {test_samples}.", { samples, test_samples })}
      ${rows_with_gaps ? t("Rows left out for gaps: {count}.", { count: rows_with_gaps }) : ""}
    </p>
    ${featureChoices()}
    <h3>${t("Your own data")}</h3>
    <div class="actions"><button @click=${beginDrawing}>${t(
      "Click points onto the plane",
    )}</button>${tableButtons()}</div>
  `;
}

/** @param {NamedDataInput} named */
function namedSettings(named) {
  const settings = settingsOf(named.name);
  /** @type {(label: string, key: "size" | "noise" | "test_share", setting?: Setting) => unknown} */
  const adjust = (label, key, setting) =>
    setting
      ? numberField(label, named[key] ?? setting.default, (value) => choose({ ...named, [key]: value }), {
        ...setting,
        whole: key === "size",
      })
      : "";
  const redraw = html`<button @click=${() => choose({ ...named, seed: (named.seed ?? 0) + 1 })}>${
    t("Draw the samples anew")
  }</button>`;
  return [
    adjust(t("Size"), "size", settings?.size),
    adjust(t("Noise"), "noise", settings?.noise),
    adjust(t("Share for testing"), "test_share", settings?.test_share),
    settings?.test_share ? redraw : "",
  ];
}

function featureChoices() {
  const { named, encoding: { features } } = setup.value;
  const data = named ? settingsOf(named.name)?.features && { ...named, edits: [] } : drawnData();
  if (!data) return "";
  /** @type {(toggled: string, on: boolean) => void} */
  const toggle = (toggled, on) => {
    const chosen = facts.features.map(([name]) => name).filter((name) =>
      name === toggled ? on : features.includes(name)
    );
    send({ type: "choose_data", data: { ...data, features: chosen } });
  };
  return html`
    <h3>${t("More inputs")}</h3>
    <div class="actions">${facts.features.map(([name, label]) =>
      checkbox(label, features.includes(name), (on) => toggle(name, on))
    )}</div>
  `;
}
