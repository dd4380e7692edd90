// Edges, bands and chevrons as plain strokes, which a canvas paints and an exported picture lists.

import { clamp, largest, range } from "../base/arrays.js";
import { mix, palette, presenting } from "../base/theme.js";
import { part, setup, stepping } from "../room/state.js";
import { Reading } from "../step/reading.js";
import { keyOf, pointed } from "../step/subject.js";
import { isFrozen, sourceOf } from "../step/wiring.js";
import { bands, carriesErrors } from "./bands.js";
import { pathOf, pointOn } from "./edges.js";
import { complete, edges, edgesShow, isDiscussed } from "./scene.js";

/**
 * @import { Edge } from "./edges.js"
 * @typedef {{ path: string, colour: string, width: number, opacity: number, dashes?: number[] }} Stroke
 * @typedef {typeof bands.value[0]} Band
 */

// Beyond this many edges, their widths follow the step on show and not every frame.
const LIVE_EDGES = 400;
const RIM = 1.2;
const FROZEN = [9, 7];
const [MOST_MARKED, NARROWEST_MARKED, CHEVRON_GAP] = [40, 5, 62];

/** @returns {Stroke[]} Widths are on one scale across all layers. Beside anything else, weights are hairlines. */
export function weightStrokes() {
  const [count, { positive, negative, muted, ink }] = [edges.value.length, palette.value];
  const isShown = edgesShow.value === "weights";
  const live = isShown && !stepping.value && count <= LIVE_EDGES;
  const source = live ? new Reading(setup.value, part("step").value, Infinity, true) : complete.value;
  const scale = Math.max(1.5, largest(edges.value.map((edge) => source.value(edge))));
  const widest = clamp(70 / Math.sqrt(count), 2.2, 9);
  const haze = clamp(12 / Math.sqrt(count), 0.45, 1) * (presenting.value ? 1.3 : 1);
  const isCut = (/** @type {Edge} */ edge) =>
    stepping.value && [edge, sourceOf(edge)].some((end) => complete.value.mask(end) === 0);
  return edges.value.map((edge) => {
    const weight = source.value(edge);
    const size = Math.min(1.3, Math.abs(weight) / scale);
    const [isPointed, lit] = [keyOf(edge) === pointed.value, isDiscussed(edge)];
    const shape = { path: pathOf(edge), dashes: isFrozen(edge) ? FROZEN : [] };
    if (isCut(edge) && !isPointed && !lit) return { ...shape, colour: muted, width: 1, opacity: 0.1 };
    if (isShown || isPointed) {
      const width = widest / 4.5 + widest * size + (isPointed ? 2 : 0);
      return {
        ...shape,
        colour: weight >= 0 ? positive : negative,
        width,
        opacity: lit || isPointed ? 1 : 0.62 * haze,
      };
    }
    if (lit && edgesShow.value === "changes") return { ...shape, colour: ink, width: 3.5, opacity: 1 };
    return {
      ...shape,
      colour: muted,
      width: count > 40 ? 1 : 1 + size,
      opacity: (count > 200 ? 0.13 : count > 40 ? 0.2 : 0.34) * haze,
    };
  }).sort((one, other) => one.opacity - other.opacity);
}

/** @param {Band} band */
const hueOf = ({ value }) =>
  palette.value[carriesErrors.value ? "error" : value < 0 ? "negative" : "positive"];

/** @type {(band: Band, strength: number) => string} */
const tint = (band, strength) =>
  `rgb(${mix(palette.value.card, hueOf(band), strength * (band.dimmed ? 0.42 : 1))})`;

/**
 * Filled is positive, and hollow negative.
 * @param {Band} band
 * @returns {Stroke[]}
 */
export function bandStrokes(band) {
  const { width, value, dimmed } = band;
  const path = pathOf(band);
  if (value > 0 || width < 3 * RIM) {
    const opacity = (dimmed ? 0.34 : 0.8) * Math.min(1, width) * (value < 0 ? 0.7 : 1);
    return [{ path, colour: hueOf(band), width: Math.max(1, width), opacity }];
  }
  return [
    { path, colour: tint(band, 1), width, opacity: 1 },
    { path, colour: tint(band, 0.17), width: width - 2 * RIM, opacity: 1 },
  ];
}

/**
 * They point the way that a band's value takes.
 * @param {number} drift They have moved on by so many gaps.
 * @returns {Stroke[]}
 */
export function chevronStrokes(drift) {
  const marked = bands.value.filter(({ width, growing }) => width >= NARROWEST_MARKED && !growing);
  const way = carriesErrors.value ? -1 : 1;
  return marked.sort((one, other) => other.width - one.width).slice(0, MOST_MARKED).map((band) => {
    const count = Math.max(1, Math.round(Math.hypot(band.x1 - band.x0, band.y1 - band.y0) / CHEVRON_GAP));
    const arm = Math.min(6, band.width * 0.27);
    const path = range(count).map((index) => {
      const share = 0.5 + way * ((index + drift % 1) / count - 0.5);
      const [{ x, y }, ahead] = [pointOn(band, share), pointOn(band, share + way * 0.01)];
      const length = Math.hypot(ahead.x - x, ahead.y - y) / arm;
      const [dx, dy] = [(ahead.x - x) / length, (ahead.y - y) / length];
      return `M${x - dx / 2 - dy} ${y - dy / 2 + dx}L${x + dx / 2} ${y + dy / 2}L${x - dx / 2 + dy} ${
        y - dy / 2 - dx
      }`;
    }).join("");
    const colour = band.value > 0 ? palette.value.card : tint(band, 1);
    return { path, colour, width: clamp(arm / 2.2, 1.2, 2.6), opacity: 1 };
  });
}
