// Finds a free place for a label.

import { range } from "../base/arrays.js";
import { reading } from "../step/moment.js";
import { pointOn } from "./edges.js";
import { centreOf, SMALL, tagOf, TITLES } from "./layout.js";
import { edges, hasFewEdges, isDiscussed, layout } from "./scene.js";
import { textWidth } from "./text.js";

/**
 * @import { Edge } from "./edges.js"
 * @import { Words } from "./words.js"
 * @typedef {{ x: number, y: number, width: number, height: number }} Box Its x and y are its middle.
 * @typedef {Words & Box} Label
 */

/** Where along an edge a label may go. */
const SHARES = range(33).map((step) => 0.1 + step * 0.025);

/**
 * @param {Words} words
 * @param {number} [height]
 */
export function sized(words, height = words.lines.length * (words.font + 2) + 8) {
  const width = Math.max(...words.lines.map((line) => textWidth(line, words.font))) + 16;
  return { ...words, width: Math.max(width, Math.min(height, 30)), height };
}

/**
 * @param {Box} one
 * @param {Box} other
 */
const overlap = (one, other) =>
  Math.abs(one.x - other.x) < (one.width + other.width) / 2 + 2 &&
  Math.abs(one.y - other.y) < (one.height + other.height) / 2 + 2;

/** @returns {Box[]} */
export function neuronBoxes() {
  return layout.value.columns.flatMap((column, layer) => {
    const { x, top, width, height, pitch, count, style, tag } = column;
    if (style === "image") return [{ x, y: layout.value.height / 2, width, height: layout.value.height }];
    if (style === "dots") {
      return [{
        x: x + tag.width / 2,
        y: top + pitch * count / 2,
        width: width + tag.width,
        height: pitch * count,
      }];
    }
    // The tags' places stay free from the start, so that no label has to move when they appear.
    return range(count).flatMap((neuron) => [
      { ...centreOf(column, neuron), width, height },
      ...(layer ? [{ ...tagOf(column, neuron), width: tag.width, height: tag.height }] : []),
    ]);
  });
}

/**
 * Puts a label on its edge, near the liked place, and away from the other edges.
 * @param {Words} words
 * @param {Edge} edge
 * @param {number} liked
 * @param {Box[]} taken
 * @returns {Label | undefined}
 */
export function onEdge(words, edge, liked, taken) {
  const label = sized(words);
  // Among many edges, only those that stand out can be mistaken for this one.
  const isRival = (/** @type {Edge} */ other) =>
    hasFewEdges(edge.layer) || isDiscussed(other) || (reading.value.updating && other.neuron === edge.neuron);
  const others = edges.value.filter((other) =>
    other.layer === edge.layer && other !== edge && isRival(other)
  );
  // Where there is room, a pulse's number stands beside its path.
  const beside = words.kind === "handed" && words.font > SMALL ? label.height / 2 + 16 : 0;
  const choices = SHARES.flatMap((share) =>
    (beside ? [-beside, beside] : [0]).map((offset) => {
      const { x, y } = pointOn(edge, share);
      const distances = others.map((other) => Math.abs(pointOn(other, share).y - y - offset));
      const crowding = distances.reduce(
        (sum, distance) => sum + Math.max(0, 1 - distance / (label.height + 30)),
        0,
      );
      return {
        box: { ...label, x, y: y + offset },
        penalty: 0.6 * Math.abs(share - liked) + crowding / Math.max(1, others.length / 6),
      };
    })
  );
  const free = choices.filter(({ box }) => !taken.some((other) => overlap(box, other)));
  return free.sort((one, other) => one.penalty - other.penalty)[0]?.box;
}

/**
 * @param {Words} words
 * @param {Box[]} taken
 * @returns {Label | undefined}
 */
export function besideNeuron(words, taken) {
  const [{ columns, width, target }, note] = [layout.value, sized(words)];
  const column = columns[words.thing.layer];
  const y = Math.max(TITLES + note.height / 2, centreOf(column, words.thing.neuron).y);
  const [across, end] = [(column.width + note.width) / 2 + 8, target ? target.x - target.width / 2 : width];
  const below = {
    x: Math.min(column.x, width - note.width / 2 - 4),
    y: y + (column.height + note.height) / 2 + 12,
  };
  const beside = [{ x: column.x - across, y }, { x: column.x + across + column.tag.width, y }]
    .filter(({ x }) => x > note.width / 2 && x < end - note.width / 2);
  return [...beside, ...(column.count === 1 ? [below] : [])].map((at) => ({ ...note, ...at }))
    .find((label) => !taken.some((box) => overlap(label, box)));
}
