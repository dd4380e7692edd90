// Every label of the drawing, and where it goes. No two overlap: one that finds no room is left out.

import { computed } from "@preact/signals-core";
import { range } from "../base/arrays.js";
import { format } from "../base/numbers.js";
import { stepping } from "../room/state.js";
import { phase, reading } from "../step/moment.js";
import { errorOf, letters } from "../step/notation.js";
import { errorPhase } from "../step/phases.js";
import { sourceOf } from "../step/reading.js";
import { keyOf, subject } from "../step/subject.js";
import { pointOn } from "./edges.js";
import { centreOf, SMALL, tagOf, tagText, TITLES } from "./layout.js";
import { messageOn } from "./pulses.js";
import { activeLayer, digits, edges, hasFewEdges, isDiscussed, layout } from "./scene.js";
import { textWidth } from "./text.js";

/**
 * @import { Edge } from "./edges.js"
 * @import { Place } from "../step/reading.js"
 * @import { Thing } from "../step/subject.js"
 * @typedef {{ x: number, y: number, width: number, height: number }} Box Its x and y are its middle.
 * @typedef {object} Words
 * @property {"error" | "handed" | "weight" | "bias" | "callout"} kind
 * @property {Thing} thing
 * @property {string[]} lines
 * @property {number} font
 * @property {number} value Its sign gives the label's look.
 * @property {boolean} [strong]
 * @typedef {Words & Box} Label
 */

const MOST_OF_A_NEURON = 4;
const SHARES = range(33).map((step) => 0.1 + step * 0.025);

/** @param {number} value */
const number = (value) => format(value, digits.value);

/** @param {Place} place */
function changeText(place) {
  const change = reading.value.change(place);
  return `Δ ${change > 0 ? "+" : ""}${number(change)}`;
}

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

/**
 * @param {Place} place
 * @param {number} font
 * @returns {Words}
 */
function errorWords(place, font) {
  const { name, value } = errorOf(reading.value, place);
  return {
    kind: "error",
    thing: place,
    lines: [tagText(name, number(value), stepping.value ? layout.value.width : 0)],
    font,
    value,
  };
}

/**
 * @param {Place} place
 * @param {number} font
 * @param {number} room
 * @returns {Words}
 */
function biasWords(place, font, room) {
  const now = reading.value;
  const changes = now.updating && now.training.train_biases;
  const text = tagText(
    letters.value.bias,
    number(changes ? now.updated(place) : now.value(place)),
    layout.value.width,
  );
  const longer = `${text}  (${changeText(place)})`;
  const line = changes && textWidth(longer, font) < room ? longer : text;
  return { kind: "bias", thing: { ...place, bias: true }, lines: [line], font, value: now.value(place) };
}

/**
 * @param {Edge} edge
 * @returns {Words}
 */
export function weightWords(edge) {
  const now = reading.value;
  const strong = isDiscussed(edge);
  const value = now.updating ? now.updated(edge) : now.value(edge);
  const lines = now.updating ? [number(value), changeText(edge)] : [number(value)];
  return {
    kind: "weight",
    thing: edge,
    lines,
    font: strong && layout.value.spacing > 240 ? 20 : SMALL,
    value,
    strong,
  };
}

/** @param {Edge} edge */
const changeWords = (edge) => ({ ...weightWords(edge), lines: [changeText(edge)] });

/**
 * For a neuron that has no room for numbers of its own.
 * @param {Thing} thing
 * @returns {Words}
 */
export function noteWords(thing) {
  const now = reading.value;
  const lines = [`${thing.layer ? letters.value.output : "x"} = ${number(now.a(thing))}`];
  if (thing.layer && now.phase >= errorPhase(thing.layer, now.depth)) {
    lines.push(...errorWords(thing, SMALL).lines);
  }
  return {
    kind: "callout",
    thing,
    lines: thing.bias ? biasWords(thing, SMALL, Infinity).lines : lines,
    font: SMALL,
    value: 0,
  };
}

/** @returns {Label[]} */
function neuronLabels() {
  const [now, { columns, spacing, width }] = [reading.value, layout.value];
  return columns.flatMap((column, layer) => {
    if (layer === 0 || column.style === "dots") return [];
    const begun = now.phase >= errorPhase(layer, now.depth);
    const hasError = stepping.value ? begun : now.knows(errorPhase(layer, now.depth));
    return range(column.count).flatMap((neuron) => {
      const place = { layer, neuron };
      const labels = [];
      if (hasError || (stepping.value && !column.biasBelow)) {
        const words = hasError ? errorWords(place, column.tag.font) : biasWords(place, SMALL, 0);
        const tag = sized(words, column.tag.height);
        labels.push({ ...tag, ...tagOf(column, neuron, tag.width) });
      }
      if (column.biasBelow) {
        const room = Math.min(spacing - 30, 2 * (width - column.x) - 20);
        const { x, y } = centreOf(column, neuron);
        labels.push({ ...sized(biasWords(place, SMALL, room), 20), x, y: y + column.height / 2 + 13 });
      }
      return labels;
    });
  });
}

/** @returns {Box[]} */
function neuronBoxes() {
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
function onEdge(words, edge, liked, taken) {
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
 * The numbers of a discussed neuron or bias that has no label, beside it.
 * @param {Thing} thing
 * @param {Label[]} placed
 * @param {Box[]} obstacles
 */
function callout(thing, placed, obstacles) {
  const { columns, width, target } = layout.value;
  const column = columns[thing.layer];
  const labelled = thing.bias
    ? placed.some((label) => keyOf(label.thing) === keyOf(thing))
    : column.style !== "dots";
  if (thing.source != null || thing.target || labelled) return;
  const note = sized(noteWords(thing));
  const y = Math.max(TITLES + note.height / 2, centreOf(column, thing.neuron).y);
  const [across, end] = [(column.width + note.width) / 2 + 8, target ? target.x - target.width / 2 : width];
  const below = {
    x: Math.min(column.x, width - note.width / 2 - 4),
    y: y + (column.height + note.height) / 2 + 12,
  };
  const beside = [{ x: column.x - across, y }, { x: column.x + across + column.tag.width, y }]
    .filter(({ x }) => x > note.width / 2 && x < end - note.width / 2);
  return [...beside, ...(column.count === 1 ? [below] : [])].map((at) => ({ ...note, ...at }))
    .find((label) => ![...obstacles, ...placed].some((box) => overlap(label, box)));
}

/** @type {import("@preact/signals-core").ReadonlySignal<Label[]>} */
export const labels = computed(() => {
  const now = reading.value;
  const placed = neuronLabels();
  const obstacles = neuronBoxes();
  const thing = subject.value?.thing;

  /** @type {(words: Words, edge: Edge, liked: number) => boolean} */
  const place = (words, edge, liked) => {
    const taken = [...obstacles, ...placed];
    const label = onEdge(words, edge, liked, taken) ?? onEdge({ ...words, font: SMALL }, edge, liked, taken);
    return Boolean(label && placed.push(label));
  };

  const note = thing && callout(thing, placed, obstacles);
  if (note) placed.push(note);

  // While a δ is being asked for, the products would do the class's work.
  const isHeldBack = (/** @type {Edge} */ edge) => Number.isNaN(now.complete.delta(sourceOf(edge)));
  const discussed = edges.value.filter(isDiscussed);
  const carried = stepping.value && phase.value.kind === "backward"
    ? discussed.filter((edge) => edge.layer === activeLayer.value && !isHeldBack(edge))
    : [];
  const byStrength = (/** @type {Edge[]} */ some, /** @type {(edge: Edge) => number} */ valueOf) =>
    some.toSorted((one, other) => Math.abs(valueOf(other)) - Math.abs(valueOf(one))).slice(
      0,
      some.length > MOST_OF_A_NEURON ? 3 : undefined,
    );
  for (const edge of byStrength(carried, (edge) => messageOn(now, edge))) {
    const value = messageOn(now, edge);
    const roomy = carried.length <= 3 && layout.value.spacing > 300;
    const lines = [roomy ? `← ${number(value)}` : number(value)];
    place({ kind: "handed", thing: edge, lines, font: roomy ? 24 : SMALL, value }, edge, 0.4);
  }
  const weighed = carried.length > MOST_OF_A_NEURON ? [] : discussed;
  for (const edge of byStrength(weighed, (edge) => now.value(edge))) place(weightWords(edge), edge, 0.75);
  if (!stepping.value) return placed;

  for (const layer of range(now.depth).map((index) => index + 1)) {
    const rest = edges.value.filter((edge) => edge.layer === layer && !discussed.includes(edge));
    const before = placed.length;
    /** @param {(edge: Edge) => Words} wordsOf */
    const placeAll = (wordsOf) => {
      const fitted = rest.every((edge) => place(wordsOf(edge), edge, 0.72));
      if (!fitted) placed.length = before;
      return fitted;
    };
    if (hasFewEdges(layer) && (placeAll(weightWords) || (now.updating && placeAll(changeWords)))) continue;
    if (now.updating && thing?.layer === layer) {
      const its = rest.filter((edge) => edge.neuron === thing.neuron);
      const named = its.length < 2 * MOST_OF_A_NEURON ? its : byStrength(its, (edge) => now.change(edge));
      for (const edge of named) place(changeWords(edge), edge, 0.2);
    }
  }
  return placed;
});
