// The neurons, the targets and the names beside them, as SVG.

import { svg } from "lit-html";
import { clamp, largest, range } from "../base/arrays.js";
import { t } from "../base/i18n.js";
import { format, percent } from "../base/numbers.js";
import { CLASS_COLOURS, mix, palette } from "../base/theme.js";
import { plain, setup, stepping } from "../room/state.js";
import { conditionOf, isTroubled } from "../step/condition.js";
import { digits, phase, reading } from "../step/moment.js";
import { thingName } from "../step/names.js";
import { givenName } from "../step/notation.js";
import { isSelected, keyOf, pointed, subject } from "../step/subject.js";
import { bundlesOf, centreOf, extentOf, pictureOf, SMALL, STRIP_PITCH, turned, yOf } from "./columns.js";
import { showsMaps, showsPixelError } from "./insets.js";
import { classMark } from "./pictures.js";
import { complete, layout } from "./scene.js";
import { textWidth } from "./text.js";

/**
 * @import { Place } from "../step/reading.js"
 * @import { Thing } from "../step/subject.js"
 * @import { Column, Point } from "./columns.js"
 */

const MOST_TAB_STOPS = 8;

/** @param {Thing} thing */
export function emphasis(thing) {
  const key = keyOf(thing);
  const discussed = subject.value && keyOf(subject.value.thing) === key;
  return `${discussed ? "discussed" : ""} ${pointed.value === key ? "pointed" : ""}`;
}

/** @param {number} strength From −1, the full negative hue, to 1. */
function shade(strength) {
  const { card, negative, positive } = palette.value;
  return `--shade: rgb(${mix(card, strength < 0 ? negative : positive, Math.abs(strength))})`;
}

export const neurons = () => [
  layout.value.columns.map((column, layer) =>
    column.style === "image" ? pictureFrames(column) : [bundleFrames(column), neuronColumn(column, layer)]
  ),
  targets(),
  names(),
];

/** @type {(kind: string, centre: Point, width: number, height: number, rounding: number) => unknown} */
const box = (kind, { x, y }, width, height, rounding) =>
  svg`<rect class=${kind} x=${x - width / 2} y=${
    y - height / 2
  } width=${width} height=${height} rx=${rounding} />`;

/** @param {Column} column */
function bundleFrames(column) {
  const { bundles, size } = bundlesOf(column);
  if (size === 1) return "";
  return bundles.map(({ y, room }) => {
    const sides = turned(column, { x: extentOf(column).x + 4, y: room });
    return box("bundle", turned(column, { x: column.x, y }), sides.x, sides.y, 3);
  });
}

/**
 * In plain words, an input is a measurement and an output a guess. A hidden neuron is only a shade.
 * @param {Place} place
 */
function plainText(place) {
  const [a, { encoding, task }] = [reading.value.a(place), setup.value];
  if (place.layer === reading.value.depth && task !== "quantities") {
    return [percent(Math.round(100 * a) / 100, 0)];
  }
  const column = place.layer === 0 && encoding.inputs[place.neuron];
  return column
    ? [format(a * column.scale + column.mean, 2), ...(column.name.endsWith("_mm") ? ["mm"] : [])]
    : [];
}

/** @type {(column: Column, place: Place) => boolean} Whether a neuron has room for its name above its number. */
export function holdsName({ style, height, font }, place) {
  const hasRoom = height >= font + 30 && textWidth(givenName(place) ?? "", SMALL) < 0.6 * height;
  return hasRoom && style !== "dots" && !plain.value && !showsMaps(place.layer) &&
    !isNamedOutside(place.layer);
}

/** @param {number} layer The inputs have their names beside them, where there is room. */
export const isNamedOutside = (layer) => !layer && layout.value.names.some(({ isOutput }) => !isOutput);

/** @type {(column: Column, layer: number) => unknown} */
function neuronColumn(column, layer) {
  const now = reading.value;
  const places = range(column.count).map((neuron) => ({ layer, neuron }));
  const scale = Math.max(1, largest(places.map((place) => complete.value.a(place))));
  const mapped = showsMaps(layer);
  const { height, font, style } = column;
  // A neuron is a circle until it has a number to hold.
  const width = now.phase < layer && style !== "dots" ? height : column.width;
  const isThin = column.pitch < STRIP_PITCH;
  return places.map((place) => {
    const [{ x, y }, a] = [centreOf(column, place.neuron), now.a(place)];
    const condition = conditionOf(now, place);
    const text = stepping.value ? format(a, digits.value) : format(Math.round(a * 100) / 100, 2);
    // In a circle, all of a column's numbers have room or none has.
    const fits = stepping.value ||
      (plain.value ? width >= 40 : Math.max(textWidth("−0.00", font), textWidth(text, font)) < width + 1);
    const [first, unit] = style === "dots" || mapped || now.phase < layer || !fits
      ? []
      : plain.value
      ? plainText(place)
      : [text];
    const name = holdsName(column, place) ? givenName(place) : "";
    const strength = plain.value && !layer ? 0 : (a / scale || 0) * (style === "dots" ? 0.9 : 0.36);
    const stop = column.count <= MOST_TAB_STOPS || place.neuron === 0 || isSelected(place);
    const marks = {
      mapped,
      thin: isThin,
      troubled: isTroubled(place),
      "for-error": subject.value?.topic === "error",
    };
    const classes = Object.entries(marks).flatMap(([name, is]) => is ? name : []).join(" ");
    return svg`
      <g class="neuron ${style} ${a < 0 ? "negative" : "positive"} ${classes} ${condition ?? ""} ${emphasis(
        place,
      )}"
        style=${shade(strength)} data-thing=${keyOf(place)}
        role="button" tabindex=${stop ? 0 : -1} aria-label="${thingName(place)}: ${condition === "dropped"
          ? t("off by dropout")
          : text}">
        ${box("", { x, y }, width, height, isThin ? 0 : Math.min(width, height) / 2)}
        ${first
          ? svg`<text x=${x} y=${
            y + (name ? 9 : unit && height > 56 ? -8 : 0)
          } font-size=${font}>${first}</text>`
          : ""}
        ${name
          ? svg`<text class="caption" x=${x} y=${
            first ? y - font / 2 - 3 : y
          } font-size=${SMALL}>${name}</text>`
          : ""}
        ${unit && height > 56
          ? svg`<text class="caption" x=${x} y=${y + font / 2 + 2} font-size=${SMALL}>${unit}</text>`
          : ""}
        ${condition === "dropped" && !first && !isThin ? cross(x, y, Math.min(width, height) / 4) : ""}
        ${condition === "dead"
          ? cross(x + width / 2 - height / 6, y - height / 3, Math.min(6, height / 3))
          : ""}
      </g>
      ${marks.troubled
        ? box("alarm", { x, y }, width + 10, height + (isThin ? 0 : 10), isThin ? 0 : height / 2 + 5)
        : ""}
    `;
  });
}

/**
 * @param {number} x
 * @param {number} y
 * @param {number} arm
 */
const cross = (x, y, arm) =>
  svg`
    <path class="cross"
      d="M${x - arm} ${y - arm}l${2 * arm} ${2 * arm}m0 ${-2 * arm}l${-2 * arm} ${2 * arm}" />
  `;

function targets() {
  const [now, { target, columns }] = [reading.value, layout.value];
  const column = columns[now.depth];
  if (!target || now.step.trial === "unlabelled") return "";
  const { width, height } = target;
  const [from, to] = [
    column.x + extentOf(column).x / 2 + 4,
    target.x - turned(column, { x: width, y: height }).x / 2 - 4,
  ];
  const carries = phase.value.kind === "backward" && to - from > 16;
  return range(column.count).map((neuron) => {
    const [thing, y] = [{ layer: now.depth, neuron, target: true }, yOf(column, neuron)];
    const [centre, value] = [turned(column, { x: target.x, y }), now.target(neuron)];
    const text = format(value, digits.value);
    const strength = column.style === "dots" ? 0.9 * clamp(value || 0, -1, 1) : 0;
    const tether = svg`<path class="tether ${carries ? "carrying" : ""}" d="M${to} ${y}H${from}${
      carries ? "m7 -6l-7 6l7 6" : ""
    }" />`;
    return svg`
      ${column.upright || column.style === "row" || column.pitch < STRIP_PITCH ? "" : tether}
      <g class="neuron target ${value < 0 ? "negative" : "positive"} ${column.pitch < STRIP_PITCH
        ? "thin"
        : ""} ${emphasis(thing)}"
        style=${shade(strength)} data-thing=${keyOf(thing)}
        role="button" tabindex=${column.count <= MOST_TAB_STOPS || !neuron ? 0 : -1} aria-label="${thingName(
          thing,
        )}: ${text}">
        ${box("", centre, width, height, height / 8)}
        ${column.font
          ? svg`<text x=${centre.x} y=${centre.y} font-size=${
            column.upright ? SMALL : column.font
          }>${text}</text>`
          : ""}
      </g>
    `;
  });
}

/** While training runs there are no targets on show, so the right class stands out by its name. */
function names() {
  const { names, upright } = layout.value;
  return names.map(({ x, y, text, anchor, neuron, isOutput }) => {
    const isClass = isOutput && !stepping.value && setup.value.task === "classes";
    const [isRight, isMarked] = [isClass && reading.value.target(neuron) === 1, isClass && plain.value];
    const left = x - (upright ? textWidth(text, SMALL) / 2 + 10 : 0);
    const remark = t("the right answer");
    const under = upright
      ? clamp(x, textWidth(remark, SMALL) / 2, layout.value.width - textWidth(remark, SMALL) / 2)
      : x;
    return svg`
      ${isMarked
        ? svg`<path d=${classMark(left + 8, y, 6.5, neuron)} style="fill: var(--class-${
          neuron % CLASS_COLOURS
        })" />`
        : ""}
      <text class="name ${isRight || plain.value ? "strong" : ""}" x=${x +
        (isMarked ? (upright ? 10 : 22) : 0)} y=${y}
        font-size=${SMALL} style="text-anchor: ${anchor}">${text}</text>
      ${isRight && plain.value
        ? svg`
          <text class="name" x=${under} y=${y + 22} font-size=${SMALL}
            style="text-anchor: ${anchor}">${remark}</text>
        `
        : ""}
    `;
  });
}

/** @param {Column} column */
function pictureFrames(column) {
  const [{ x, y }, side] = [pictureOf(column, 1), column.height];
  const frame = (/** @type {number} */ place) => box("frame", pictureOf(column, place), side, side, 4);
  const caption = svg`<text class="caption" x=${x} y=${y - side / 2 - 13} font-size=${SMALL}>${
    t("Pixel error")
  }</text>`;
  return [frame(0), showsPixelError.value ? [frame(1), column.upright ? "" : caption] : ""];
}
