// The activation function, with its tangent at this neuron's z.

import { html, svg } from "lit-html";
import { range } from "../base/arrays.js";
import { facts } from "../base/facts.js";
import { t } from "../base/i18n.js";
import { format } from "../base/numbers.js";
import { conditionOf } from "../step/condition.js";
import { explained } from "../step/moment.js";
import { activationName } from "../step/names.js";
import { subject } from "../step/subject.js";
import { calculate } from "./working.js";

const [WIDTH, HEIGHT, MARGIN] = [150, 70, 7];

export function activationCurve() {
  const [reading, { thing, topic } = { thing: null, topic: "" }] = [
    explained.value,
    subject.value ?? undefined,
  ];
  if (!thing?.layer || !["sum", "error"].includes(topic)) return "";
  const activation = reading.setup.activations[thing.layer - 1];
  const [z, a, slope] = [reading.z(thing), reading.a(thing), reading.slope(thing)];
  // With the other outputs held, softmax is a sigmoid moved sideways.
  const shift = activation === "softmax" && a > 0 && a < 1 ? Math.log(a / (1 - a)) - z : 0;
  const { definition } = facts.activations[activation === "softmax" ? "sigmoid" : activation];
  const curve = (/** @type {number} */ x) => calculate(definition, x + shift);
  const reach = Math.max(activation === "sigmoid" ? 6 : 3, 1.15 * Math.abs(z + shift) || 0);
  const [left, low, high] = [-shift - reach, curve(-shift - reach), curve(reach - shift)];
  /** @type {(x: number, y: number) => [number, number]} */
  const at = (
    x,
    y,
  ) => [(x - left) / (2 * reach) * WIDTH, HEIGHT - MARGIN - (y - low) / (high - low) * (HEIGHT - 2 * MARGIN)];
  const points = range(61).map((step) => left + step * reach / 30).map((x) => at(x, curve(x)));
  // Dropout’s factor comes after the function.
  const height = reading.mask(thing) === 1 ? a : curve(z);
  const [[x, y], [farX, farY]] = [at(z, height), at(z + 1, height + slope)];
  const angle = Math.atan2(farY - y, farX - x) * 180 / Math.PI;
  const conditions = {
    saturated: t("saturated"),
    off: t("switched off"),
    dead: t("dead: never on"),
    dropped: t("off by dropout"),
  };
  const condition = conditionOf(reading, thing);
  return html`
    <figure class="curve ${topic === "error" ? "of-error" : ""}">
      <svg viewBox="0 0 ${WIDTH} ${HEIGHT}" role="img" aria-label=${t(
        "The activation function and its tangent",
      )}>
          <polyline points=${points.join(" ")} />
          ${Number.isFinite(angle)
            ? svg`
              <g transform="translate(${x} ${y}) rotate(${angle})">
                <path d="M-32 0H32" />
                <circle r="5" />
              </g>
            `
            : ""}
        </svg>
      <figcaption>${activationName(activation)}, ${t("slope {value}", {
        value: format(slope, 3),
      })} ${condition ? html`<b>${conditions[condition]}</b>` : ""}</figcaption>
    </figure>
  `;
}
