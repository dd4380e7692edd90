// Where the neurons go, and how much each column has room to say.

import { range } from "../base/arrays.js";
import { format } from "../base/numbers.js";
import { dataName } from "../step/names.js";
import { errorOf, letters } from "../step/notation.js";
import { shortened, textWidth } from "./text.js";

/**
 * @import { Reading } from "../step/reading.js"
 * @typedef {object} Column
 * @property {"stacked" | "row" | "dots" | "image"} style
 *   A neuron with its error above it, or beside it; neurons without numbers; or pixels.
 * @property {number} count
 * @property {number} x
 * @property {number} top
 * @property {number} pitch From one neuron to the next.
 * @property {number} width Of a neuron.
 * @property {number} height
 * @property {number} font
 * @property {{ width: number, height: number, font: number }} tag The label for a neuron's error.
 * @property {boolean} biasBelow Otherwise the bias is on show only until the error needs its room.
 * @typedef {object} Layout
 * @property {number} width
 * @property {number} height
 * @property {Column[]} columns
 * @property {number} spacing
 * @property {{ x: number, width: number } | null} target
 * @property {{ x: number, texts: string[] }} inputNames
 * @property {{ x: number, texts: string[] }} outputNames
 * @typedef {{ font: number, rows: boolean, gap: number }} Detail The gap is what it needs between columns.
 */

export const SMALL = 16;
export const TITLES = 40;
const [FOOTER, SIDE] = [34, 14];
/** Neurons closer together than this merge into a strip. */
export const STRIP_PITCH = 14;
/** Below this width, as on a phone, there is no room for names. */
const NARROW = 560;
const BIAS_PITCH = 112;
const MOST_NUMBERED = 14;

/** From the most to the least that the drawing can say. The first that fits is taken. */
const DETAILS = [
  { font: 24, rows: true, gap: 130 },
  { font: 20, rows: true, gap: 100 },
  { font: SMALL, rows: true, gap: 24 },
  { font: SMALL, rows: false, gap: 6 },
  { font: 0, rows: false, gap: 0 },
];

/**
 * @param {{ width: number, height: number }} size
 * @param {Reading} reading With nothing hidden, so that the layout holds still through a step.
 * @param {number | null} digits Null while training runs, when neurons are circles.
 * @returns {Layout}
 */
export function layOut(size, reading, digits) {
  let layout;
  for (const detail of DETAILS.filter(({ rows }) => digits || !rows)) {
    layout = arrange(size, reading, digits, detail);
    const { columns, spacing } = layout;

    if (
      columns.slice(1).every((next, left) =>
        reach(columns[left], 1) + reach(next, -1) + detail.gap <= spacing
      )
    ) break;
  }
  return /** @type {Layout} */ (layout);
}

/**
 * @param {Column} column
 * @param {number} neuron
 */
export function centreOf(column, neuron) {
  if (column.style !== "image") return { x: column.x, y: column.top + column.pitch * (neuron + 0.5) };
  const side = Math.sqrt(column.count);
  return { x: column.x, y: column.top + column.height * (Math.floor(neuron / side) + 0.5) / side };
}

/**
 * A neuron is a circle until it has a number to hold.
 * @param {Column} column
 */
export const restingWidth = ({ style, width, height }) => style === "dots" ? width : height;

/**
 * The middle of a neuron's tag, when that is so wide.
 * @param {Column} column
 * @param {number} neuron
 * @param {number} width
 */
export function tagOf(column, neuron, width = column.tag.width) {
  const { x, y } = centreOf(column, neuron);
  if (column.style === "stacked") return { x, y: y - (column.height + column.tag.height) / 2 - 3 };
  return { x: x + (column.width + width) / 2 + 4, y };
}

/**
 * @param {string} name
 * @param {string} value
 * @param {number} across The width of the drawing.
 */
export const tagText = (name, value, across) => `${name} ${across < NARROW ? "" : "= "}${value}`;

/**
 * How far a column extends to its left (−1) or right (1).
 * @param {Column} column
 * @param {number} side
 */
function reach({ style, width, tag }, side) {
  if (style === "stacked") return Math.max(width, tag.width) / 2;
  return width / 2 + (side > 0 && tag.width ? tag.width + 4 : 0);
}

/**
 * @param {{ width: number, height: number }} size
 * @param {Reading} reading
 * @param {number | null} digits
 * @param {Detail} detail
 * @returns {Layout}
 */
function arrange({ width, height }, reading, digits, detail) {
  const room = Math.max(60, height - TITLES - FOOTER);
  const columns = reading.sizes.map((_, layer) => sizeColumn(reading, layer, room, width, digits, detail));
  const [first, last] = [columns[0], columns[reading.depth]];
  // Equally many inputs line up with the next layer, if they then stay above the footer.
  const lowest = centreOf(columns[1], first.count - 1).y + first.height / 2;
  if (first.count === columns[1].count && lowest <= TITLES + room + 4) first.top = columns[1].top;
  const { input_names, output_names, task, source } = reading.setup;
  const named = output_names.length > 1 ? task === "classes" && output_names[0] !== "y₁" : source === "table";
  const inputs = names(input_names, first, width);
  const outputs = names(named ? output_names : [], last, width);
  const targetWidth = digits ? sizeTarget(reading, last, digits) : 0;
  const side = width < NARROW ? 6 : SIDE;
  const left = Math.max(40, side + inputs.width + first.width / 2);
  const tether = width < NARROW ? 10 : width < 1100 ? 36 : 80;
  const beside = last.style === "stacked" ? last.width / 2 : reach(last, 1);
  const beyond = Math.max(reach(last, 1), beside + (digits ? tether + targetWidth : 0));
  const right = width - Math.max(46, side + outputs.width + beyond);
  // A wide screen gets margins, and not ever longer edges.
  const spacing = Math.min(460, (right - left) / reading.depth);
  const start = (left + right - spacing * reading.depth) / 2;
  columns.forEach((column, layer) => column.x = start + layer * spacing);
  return {
    width,
    height,
    columns,
    spacing,
    target: digits ? { x: last.x + beyond - targetWidth / 2, width: targetWidth } : null,
    inputNames: { x: first.x - first.width / 2 - 8, texts: inputs.texts },
    outputNames: { x: last.x + beyond + 8, texts: outputs.texts },
  };
}

/**
 * @param {string[]} all
 * @param {Column} column
 * @param {number} width
 */
function names(all, column, width) {
  const texts = column.pitch < 19 || width < NARROW
    ? []
    : all.map((name) => shortened(dataName(name), SMALL, width / 4.8));
  return { texts, width: texts.length ? 8 + widest(texts, SMALL) : 0 };
}

/**
 * @param {string[]} texts
 * @param {number} font
 */
const widest = (texts, font) => Math.max(...texts.map((text) => textWidth(text, font)));

/**
 * @param {Reading} reading
 * @param {Column} last
 * @param {number} digits
 */
function sizeTarget(reading, last, digits) {
  if (last.style === "dots") return last.width;
  const texts = range(last.count).map((neuron) => format(reading.target(neuron), digits));
  return Math.max(Math.min(64, last.height, last.font * 2.6), widest(texts, last.font) + 16);
}

/**
 * @param {Reading} reading
 * @param {number} layer
 * @param {number} room The height for all its neurons.
 * @param {number} across The width of the drawing.
 * @param {number | null} digits
 * @param {Detail} detail
 * @returns {Column}
 */
function sizeColumn(reading, layer, room, across, digits, detail) {
  const count = reading.sizes[layer];
  // Where biases and tags share the gaps, the last bias needs a line of its own.
  const spare = digits && layer && count <= 5 && room / count < BIAS_PITCH ? 18 : 0;
  const pitch = Math.min(digits ? 184 : 124, (room - spare) / count);
  const plain = {
    count,
    x: 0,
    pitch,
    top: TITLES + (room - spare - pitch * count) / 2,
    biasBelow: false,
    font: 0,
  };
  const noTag = { width: 0, height: 0, font: 0 };
  if (layer === 0 && reading.setup.image_side) {
    const side = Math.min(140, room / 2 - 22, across / 6);
    return {
      ...plain,
      style: "image",
      top: TITLES + room / 2 - side - 20,
      width: side,
      height: side,
      tag: noTag,
    };
  }
  const stacked = pitch >= (layer ? 66 : 30);
  if (!detail.font || count > MOST_NUMBERED || !(stacked || (pitch >= 28 && (detail.rows || !layer)))) {
    const height = Math.min(
      44,
      across / reading.sizes.length / 3.2,
      pitch < STRIP_PITCH ? pitch : pitch * 0.86,
    );
    const mark = { ...noTag, width: layer ? Math.max(10, layer === reading.depth ? 36 : height / 2) : 0 };
    return { ...plain, style: "dots", width: Math.max(height, 14), height, tag: mark };
  }

  const tagFont = Math.min(detail.font, pitch >= 80 ? 24 : pitch >= 72 ? 20 : SMALL);
  const tagHeight = layer ? tagFont + (pitch >= 130 ? 12 : 8) : 0;
  const isOutput = layer === reading.depth;
  const biasBelow = layer > 0 && pitch >= BIAS_PITCH && Boolean(digits || isOutput);
  const around = stacked ? tagHeight + (biasBelow ? 22 : 0) + 9 : 4;
  const height = Math.min(
    across / 8,
    digits && count < 4 ? detail.font * 3.8 : digits ? 56 : 64,
    pitch - around,
  );
  const font = Math.min(detail.font, height >= 38 ? 24 : height >= 30 ? 20 : SMALL);

  const places = range(count).map((neuron) => ({ layer, neuron }));
  const values = digits ? places.map((place) => format(reading.a(place), digits)) : [];
  const tags = !layer ? [""] : !digits ? ["δ −0.0×10⁻¹⁰"] : places.flatMap((place) => {
    const { name, value } = errorOf(reading, place);
    const bias = biasBelow ? [] : [tagText(letters.value.bias, format(reading.value(place), digits), across)];
    return [tagText(name, format(value, digits), across), ...bias];
  });
  return {
    ...plain,
    style: stacked ? "stacked" : "row",
    top: plain.top + (stacked ? (tagHeight - (biasBelow ? 22 : 0)) / 2 : 0),
    width: Math.max(height, widest(values, font) + 18),
    height,
    font,
    tag: layer ? { width: widest(tags, tagFont) + 18, height: tagHeight, font: tagFont } : noTag,
    biasBelow,
  };
}
