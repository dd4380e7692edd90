// Finds a free place for a label.

import { clamp, range } from "../base/arrays.js";
import { reading } from "../step/moment.js";
import { keyOf } from "../step/subject.js";
import { ownBands } from "./bands.js";
import { centreOf, PICTURE_GAP, SMALL, tagOf, turned, yOf } from "./columns.js";
import { pointOn } from "./edges.js";
import { edges, hasFewEdges, isDiscussed, layout } from "./scene.js";
import { textWidth, widest } from "./text.js";

/**
 * @import { Point } from "./columns.js"
 * @import { Edge } from "./edges.js"
 * @import { Words } from "./words.js"
 * @typedef {Point & { width: number, height: number }} Box Its x and y are its middle.
 * @typedef {Words & Box} Label
 */

/** Where along an edge a label may go. */
const SHARES = range(33).map((step) => 0.1 + step * 0.025);
/** What an arrow takes of its label. */
export const ARROW_ROOM = 18;

/** @param {Edge} edge */
const courseOf = (edge) => ownBands.value.get(keyOf(edge)) ?? edge;

/** @param {Words} words */
export function sized(
  words,
  height = words.lines.length * (words.font + 2) + (layout.value.upright ? 6 : 8),
) {
  if (!words.lines.length) return { ...words, width: ARROW_ROOM, height: 26 };
  const width = widest(words.lines, words.font) + (layout.value.upright ? 12 : 16) +
    (words.arrow ? ARROW_ROOM : 0);
  return { ...words, width: Math.max(width, Math.min(height, 30)), height };
}

/** @type {(one: Box, other: Box) => number} Negative where they overlap. */
export const gapBetween = (one, other) =>
  Math.max(
    Math.abs(one.x - other.x) - (one.width + other.width) / 2,
    Math.abs(one.y - other.y) - (one.height + other.height) / 2,
  );

/**
 * The best of some places that is free, and within the drawing.
 * @param {{ box: Label, penalty: number }[]} choices
 * @param {Box[]} taken
 */
function best(choices, taken) {
  const { width, top, bottom } = layout.value;
  return choices.sort((one, other) => one.penalty - other.penalty).map(({ box }) => box).find((box) =>
    box.x >= box.width / 2 && box.x <= width - box.width / 2 && box.y >= top + box.height / 2 &&
    box.y <= bottom - box.height / 2 && taken.every((other) => gapBetween(box, other) >= 2)
  );
}

/** @returns {Box[]} The neurons, their targets and their names. */
export function fixedBoxes() {
  const { columns, target, names } = layout.value;
  const last = columns[columns.length - 1];
  return [
    ...columns.flatMap((column) => {
      const { x, top, width, height, pitch, count, style, tag, upright } = column;
      if (style === "image" || style === "dots") {
        const length = style === "image" ? 2 * height + PICTURE_GAP : pitch * count;
        return {
          ...turned(column, { x, y: top + length / 2 }),
          width,
          height,
          [upright ? "width" : "height"]: length,
        };
      }
      // The tags' places stay free from the start, so that no label has to move when they appear.
      return range(count).flatMap((neuron) => [
        { ...centreOf(column, neuron), width, height },
        ...(tag.width ? [{ ...tagOf(column, neuron), width: tag.width, height: tag.height }] : []),
      ]);
    }),
    ...(target
      ? range(last.count).map((j) => ({ ...target, ...turned(last, { x: target.x, y: yOf(last, j) }) }))
      : []),
    ...names.map(({ x, y, text, anchor }) => {
      const width = textWidth(text, SMALL);
      return {
        x: x + (anchor === "start" ? width : anchor === "end" ? -width : 0) / 2,
        y,
        width,
        height: 20,
      };
    }),
  ];
}

/**
 * Puts a label on its edge, near the liked place, and away from the other edges.
 * One that is under discussion may also stand beside it.
 * @param {Words} words
 * @param {Edge} edge
 * @param {number} liked
 * @param {Box[]} taken
 */
export function onEdge(words, edge, liked, taken) {
  const label = sized(words);
  // Among many edges, only those that stand out can be mistaken for this one.
  const isRival = (/** @type {Edge} */ other) =>
    hasFewEdges(edge.layer) || isDiscussed(other) || (reading.value.updating && other.neuron === edge.neuron);
  const others = edges.value.filter((other) =>
    other.layer === edge.layer && other !== edge && isRival(other) && other.x0 === edge.x0
  ).map(courseOf);
  const breadth = turned(layout.value, { x: label.width, y: label.height }).y;
  const offsets = isDiscussed(edge) || (layout.value.upright && words.lines.length)
    ? [0, -0.4, 0.4, -0.65, 0.65]
    : [0];
  const course = courseOf(edge);
  const choices = SHARES.flatMap((share) => {
    const [{ x, y }, heights] = [pointOn(course, share), others.map((other) => pointOn(other, share).y)];
    return offsets.map((offset) => {
      const crowding = heights.reduce(
        (sum, height) => sum + Math.max(0, 1 - Math.abs(height - y - offset * breadth) / (breadth + 30)),
        0,
      );
      return {
        box: { ...label, ...turned(layout.value, { x, y: y + offset * breadth }) },
        penalty: 0.6 * Math.abs(share - liked) + crowding / Math.max(1, others.length / 6) + Math.abs(offset),
      };
    });
  });
  return best(choices, taken);
}

/**
 * Puts a label as close to its neuron as it can, nearer to it than to the next, and off the edges that are discussed.
 * @param {Words} words
 * @param {Box[]} taken
 */
export function besideNeuron(words, taken) {
  const [{ columns, width }, label] = [layout.value, sized(words)];
  const { layer, neuron } = words.thing;
  const column = columns[layer];
  const boxOf = (/** @type {number} */ at) => ({
    ...centreOf(column, at),
    width: column.width,
    height: column.height,
  });
  const [own, neighbours] = [
    boxOf(neuron),
    [neuron - 1, neuron + 1].filter((at) => at >= 0 && at < column.count),
  ];
  const [across, down] = [(own.width + label.width) / 2 + 3, (own.height + label.height) / 2 + 3];
  const lit = edges.value.filter(isDiscussed).slice(0, 6).flatMap((edge) =>
    [0.15, 0.3, 0.5, 0.7, 0.85].map((share) => ({
      ...turned(column, pointOn(courseOf(edge), share)),
      width: 8,
      height: 8,
    }))
  );
  const choices = [-1, -0.8, -0.5, 0, 0.5, 0.8, 1].flatMap((side) =>
    [0, -0.35, 0.35, -0.7, 0.7, -1, 1, -1.4, 1.4, -1.8, 1.8].map((level) => {
      const x = clamp(own.x + side * across, label.width / 2 + 1, width - label.width / 2 - 1);
      const box = { ...label, x, y: own.y + level * down };
      const distance = (/** @type {Box} */ to) =>
        gapBetween(box, to) + Math.hypot(box.x - to.x, box.y - to.y) / 8;
      const isAmbiguous = column.style !== "dots" &&
        neighbours.some((at) => distance(boxOf(at)) < distance(own) + 4);
      const covered = lit.filter((point) => gapBetween(box, point) < 0).length;
      // Upright, the bands run between the neurons, and the margins are free.
      const inwards = column.upright ? (width / 2 - Math.abs(x - width / 2)) / 5 : 0;
      return {
        box,
        penalty: inwards + distance(own) + 9 * Math.abs(level) + 14 * covered + 200 * Number(isAmbiguous),
      };
    })
  );
  return best(choices.filter(({ penalty }) => penalty < 200), taken);
}

/** @type {(words: Words, taken: Box[]) => Label | undefined} Left of an upright layer, or a little above. */
export function atMargin(words, taken) {
  const [label, { x: y }] = [sized(words, 20), layout.value.columns[words.thing.layer]];
  return best(
    [0, 24].map((rise) => ({ box: { ...label, x: label.width / 2 + 1, y: y - rise }, penalty: rise })),
    taken,
  );
}
