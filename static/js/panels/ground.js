// The landscape's costs as contours, and where its points lie on the screen.

import { computed } from "@preact/signals-core";
import { range } from "../base/arrays.js";
import { measured } from "../base/reactive.js";
import { mix, palette } from "../base/theme.js";
import { dress, plotted, ticks } from "../charts/plot.js";
import { textWidth } from "../network/text.js";
import { part } from "../room/state.js";
import { signOf } from "../step/notation.js";

const CONTOURS = 14;
// Near a cost of 0 the logarithm falls without end, and would take all the contours for itself.
const DECADES = 5;

export const box = measured();
export const survey = part("landscape");

// As text, so that the contours are not drawn again while only the paths grow.
const groundKey = computed(() => {
  const { first, second, firsts, seconds, costs } = survey.value ?? {};
  return JSON.stringify([
    first,
    second,
    firsts?.[0],
    firsts?.at(-1),
    seconds?.[0],
    seconds?.at(-1),
    costs?.reduce((a, b) => a + b),
  ]);
});

/** For each axis: its values, as the notation signs them, and its ends. */
const axes = computed(() => {
  const ground = groundKey.value && survey.peek();
  if (!ground) return null;
  return [ground.firsts, ground.seconds].map((own, index) => {
    const sign = signOf("value", index ? ground.second : ground.first);
    const values = Array.from(own, (value) => sign * value);
    return { sign, values, low: Math.min(...values), high: Math.max(...values) };
  });
});

/** @type {(axis: { low: number, high: number }, room: number) => ReturnType<typeof ticks>} */
const ticksOf = ({ low, high }, room) => ticks(low, high, room / (high - low > 1e5 ? 110 : 70));

const margin = computed(() => {
  const texts = axes.value ? ticksOf(axes.value[1], box.size.value.height).ticktext : [];
  return { l: 14 + Math.max(24, ...texts.map((text) => textWidth(text, 16))), r: 12, t: 6, b: 26 };
});

/** Between the two parameters' values and the screen. */
export const frame = computed(() => {
  const { width, height } = box.size.value;
  if (!axes.value || !height) return null;
  const [[across, up], { l, r, t, b }] = [axes.value, margin.value];
  const area = {
    x: l,
    y: t,
    width: width - l - r,
    height: height - t - b,
  };
  /** @type {(axis: typeof up, value: number) => number} */
  const shareOf = ({ sign, low, high }, value) => (sign * value - low) / (high - low);
  /** @type {(axis: typeof up, share: number) => number} To as many digits as a click can tell. */
  const valueAt = ({ sign, low, high }, share) =>
    Number(
      (sign * (low + share * (high - low))).toFixed(Math.max(0, Math.ceil(2.5 - Math.log10(high - low)))),
    );
  return {
    area,
    /** @type {(first: number, second: number) => { x: number, y: number }} */
    pointOf: (first, second) => ({
      x: area.x + shareOf(across, first) * area.width,
      y: area.y + (1 - shareOf(up, second)) * area.height,
    }),
    /** @type {(x: number, y: number) => [number, number]} */
    valuesAt: (
      x,
      y,
    ) => [valueAt(across, (x - area.x) / area.width), valueAt(up, 1 - (y - area.y) / area.height)],
  };
});

export const contours = plotted(() => {
  const [size, { card, ink }] = [box.size.value, palette.value];
  const ground = axes.value && survey.peek();
  if (!ground || !axes.value || !size.height) return null;
  const [across, up] = axes.value;
  const highest = Math.max(1e-300, ...ground.costs);
  const floor = Math.max(ground.lowest[2], highest / 10 ** DECADES);
  const heights = Array.from(ground.costs, (cost) => Math.log10(Math.max(cost, floor)));
  const [bottom, top] = [Math.log10(floor), Math.log10(highest) + 1e-9];
  const gap = (top - bottom) / CONTOURS;
  /** @type {(own: typeof up, room: number) => object} */
  const axis = ({ low, high }, room) => ({
    range: [low, high],
    showgrid: false,
    zeroline: false,
    tickangle: 0,
    ticks: "",
    ...ticksOf({ low, high }, room),
  });
  const contour = {
    type: "contour",
    x: across.values,
    y: up.values,
    z: range(up.values.length).map((row) =>
      heights.slice(row * across.values.length, (row + 1) * across.values.length)
    ),
    showscale: false,
    contours: { start: bottom + gap, end: top, size: gap },
    line: { width: size.zoom, color: `rgb(${mix(card, ink, 0.42)})` },
    colorscale: [[0, card], [1, `rgb(${mix(card, ink, 0.26)})`]],
  };
  return {
    data: [/** @type {object} */ (contour)],
    layout: { ...dress(size, margin.value), xaxis: axis(across, size.width), yaxis: axis(up, size.height) },
  };
}, "contours");
