// The labels of the drawing, the most needed first. No two overlap: one that finds no room is left out.

import { computed } from "@preact/signals-core";
import { range, strongest } from "../base/arrays.js";
import { plain, stepping } from "../room/state.js";
import { phase, reading } from "../step/moment.js";
import { givenName } from "../step/notation.js";
import { phaseOf } from "../step/phases.js";
import { exists, sourceOf } from "../step/wiring.js";
import { keyOf, subject } from "../step/subject.js";
import { quantitiesUsed } from "../step/told.js";
import { bands, carriesErrors, messageOn } from "./bands.js";
import { centreOf, MOST_NUMBERED, SMALL, tagOf } from "./columns.js";
import { holdsName, isNamedOutside } from "./neurons.js";
import { atMargin, besideNeuron, fixedBoxes, onEdge, sized } from "./placement.js";
import { complete, edges, edgesShow, hasFewEdges, isDiscussed, layout } from "./scene.js";
import * as say from "./words.js";

/**
 * @import { Edge } from "./edges.js"
 * @import { Label } from "./placement.js"
 * @import { Words } from "./words.js"
 */

const MOST_ARROWS = 48;

/** The labels that have found room so far. */
class Sheet {
  fixed = fixedBoxes();
  /** @type {Label[]} */
  labels = [];

  /** @type {(kind: string, thing: Words["thing"]) => boolean} */
  has = (kind, thing) =>
    this.labels.some((label) => label.kind === kind && keyOf(label.thing) === keyOf(thing));

  /** @param {Words} words */
  beside(words) {
    const label = !this.has(words.kind, words.thing) && besideNeuron(words, [...this.fixed, ...this.labels]);
    if (label) this.labels.push(label);
  }

  /** @type {(edge: Edge, words: Words, liked: number) => boolean} Whether it found room. */
  on(edge, words, liked) {
    const taken = [...this.fixed, ...this.labels];
    const label = onEdge(words, edge, liked, taken) ?? onEdge({ ...words, font: SMALL }, edge, liked, taken);
    return Boolean(label && this.labels.push(label));
  }
}

export const labels = computed(() => {
  const sheet = new Sheet();
  sheet.labels.push(...inFixedPlaces());
  addFormula(sheet);
  if (!reading.value.updating) addLoose(sheet, "error");
  addNames(sheet);
  addHanded(sheet);
  if (stepping.value) { for (const index of range(reading.value.depth)) addOtherEdges(sheet, index + 1); }
  if (edgesShow.value === "changes") addArrows(sheet);
  if (edgesShow.value === "weights" || (stepping.value && say.isAsked())) addLoose(sheet, "bias");
  if (layout.value.upright && stepping.value) addTitles(sheet);
  return sheet.labels;
});

/** @param {number} layer */
const hasError = (layer) => layer > 0 && reading.value.phase >= phaseOf("backward", layer);

/** @param {number} layer */
const neuronsOf = (layer) => range(reading.value.sizes[layer]).map((neuron) => ({ layer, neuron }));

/** @returns {Label[]} */
function inFixedPlaces() {
  const { columns, spacing, width, upright } = layout.value;
  return columns.flatMap((column, layer) => {
    if (
      column.style === "dots" && !upright && (stepping.value || column.count > MOST_NUMBERED) && layer &&
      reading.value.knows(phaseOf("backward", layer))
    ) {
      const label = sized(say.sizeWords(layer, Math.min(spacing - 24, 2 * (width - column.x) - 24)), 20);
      return label.width < spacing
        ? { ...label, x: column.x, y: column.top + column.pitch * column.count + 12 }
        : [];
    }
    if (!column.tag.width) return [];
    const showsError = stepping.value ? hasError(layer) : edgesShow.value !== "weights";
    const hasBiasRoom = column.biasBelow || !showsError;
    return neuronsOf(layer).flatMap((place) => {
      const labels = [];
      const showsBias = hasBiasRoom && exists(place);
      if (showsError || (showsBias && column.style === "row")) {
        const words = showsError ? say.errorWords(place, column.tag.font) : say.biasWords(place, 0);
        const tag = sized(words, column.tag.height);
        labels.push({ ...tag, ...tagOf(column, place.neuron, tag.width) });
      }
      if (showsBias && column.style === "stacked") {
        const room = Math.min(spacing - 30, 2 * (width - column.x) - 20);
        const { x, y } = centreOf(column, place.neuron);
        labels.push({ ...sized(say.biasWords(place, room), 20), x, y: y + column.height / 2 + 12 });
      }
      return labels;
    });
  });
}

/** @type {(some: Edge[], few: number, valueOf: (edge: Edge) => number) => Edge[]} All of a few, or else three. */
const thinned = (some, few, valueOf) =>
  strongest(some.length, some.length <= few ? few : 3, (index) => valueOf(some[index])).map((index) =>
    some[index]
  );

/**
 * Each number of the formula on show that no neuron holds.
 * @param {Sheet} sheet
 */
function addFormula(sheet) {
  const [now, thing, { columns }] = [reading.value, subject.value?.thing, layout.value];
  if (!thing || thing.target) return;
  const used = quantitiesUsed.value.filter(({ name, place }) =>
    (place.layer || name === "arriving") && columns[place.layer].style !== "dots"
  );
  if (columns[thing.layer].style === "dots" && thing.source == null) sheet.beside(say.calloutWords(thing));
  else if (thing.bias) sheet.beside(say.biasWords(thing, 0));
  const discussed = thinned(
    edges.value.filter(isDiscussed),
    6,
    (edge) =>
      now.value(edge) * ((subject.value?.topic === "error" ? now.delta(edge) : now.input(edge)) || 1e-9),
  );
  const [errors, notes] = [true, false].map((isError) =>
    used.filter(({ name, place }) => isError === (place.layer > 0 && name === say.errorNameOf(place.layer)))
  );
  if (stepping.value) {
    for (const { place } of errors) if (hasError(place.layer)) sheet.beside(say.errorWords(place, SMALL));
  }
  for (const edge of discussed) sheet.on(edge, say.weightWords(edge), carriesErrors.value ? 0.5 : 0.4);
  // While a value is being asked for, these would do the class's work.
  if (!stepping.value || say.isAsked()) return;
  for (const { name, place } of notes) {
    if (name === "value" && place.source == null) sheet.beside(say.biasWords(place, 0));
    else if (
      ["z", "mask", "slope", "arriving"].includes(name) &&
      now.phase >= phaseOf(name === "arriving" ? "backward" : "forward", place.layer || 1)
    ) {
      sheet.beside(say.noteWords(name, place));
    }
  }
}

/** @type {(sheet: Sheet, kind: "error" | "bias") => void} For neurons that have no place for these. */
function addLoose(sheet, kind) {
  layout.value.columns.forEach(({ style, count }, layer) => {
    const isWanted = kind === "bias"
      ? layer > 0
      : hasError(layer) && (stepping.value || (layer === reading.value.depth && count < 3));
    if (style !== "loose" || !isWanted || plain.value || count > 3) return;
    for (const place of neuronsOf(layer).filter((place) => kind === "error" || exists(place))) {
      sheet.beside(kind === "bias" ? say.biasWords(place, 0) : say.errorWords(place, SMALL));
    }
  });
}

/** @param {Sheet} sheet Of the neurons that have no room for their own. */
function addNames(sheet) {
  layout.value.columns.forEach((column, layer) => {
    if (plain.value || column.count > MOST_NUMBERED || isNamedOutside(layer)) return;
    for (const place of neuronsOf(layer)) {
      if (givenName(place) && !holdsName(column, place)) sheet.beside(say.nameWords(place));
    }
  });
}

/** @param {Sheet} sheet */
function addHanded(sheet) {
  const [now, { spacing, upright }] = [reading.value, layout.value];
  if (!stepping.value || phase.value.kind !== "backward" || !carriesErrors.value || upright) return;
  const carrying = edges.value.filter((edge) =>
    isDiscussed(edge) && (sourceOf(edge).layer || 1) === phase.value.layer &&
    subject.value?.topic === "error" &&
    !Number.isNaN(now.complete.arriving(sourceOf(edge)))
  );
  for (const edge of thinned(carrying, 4, (edge) => messageOn(now, edge))) {
    sheet.on(edge, say.handedWords(edge, carrying.length <= 3 && spacing > 300), 0.3);
  }
}

/**
 * Every weight into a layer, or none. On a phone they would hide the bands that a phase is about.
 * @param {Sheet} sheet
 * @param {number} layer
 */
function addOtherEdges(sheet, layer) {
  const before = sheet.labels.length;
  const rest = edges.value.filter((edge) => edge.layer === layer && !isDiscussed(edge));
  const isCrowded = layout.value.upright && bands.value.length > 0 && phase.value.kind !== "cost" &&
    !say.isAsked();
  if (!hasFewEdges(layer) || isCrowded) return;
  if (!rest.every((edge) => sheet.on(edge, say.weightWords(edge), edge.via ? 0.4 : 0.72))) {
    sheet.labels.length = before;
  }
}

/** @param {Sheet} sheet */
function addTitles(sheet) {
  for (const layer of range(reading.value.depth + 1)) {
    const title = atMargin(say.titleWords(layer), [...sheet.fixed, ...sheet.labels]);
    if (title) sheet.labels.push(title);
  }
}

/** @param {Sheet} sheet */
function addArrows(sheet) {
  const bare = edges.value.filter((edge) => !sheet.has("weight", edge));
  for (const index of strongest(bare.length, MOST_ARROWS, (at) => complete.value.change(bare[at]))) {
    const words = say.arrowWords(bare[index]);
    if (words.arrow) sheet.on(bare[index], words, 0.3 + 0.4 * (index % 3) / 2);
  }
}
