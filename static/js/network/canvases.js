// Paints what is too plentiful or too quick for SVG: edges, pictures and pulses.

import { effect } from "@preact/signals-core";
import { palette, reducedMotion } from "../base/theme.js";
import { depth } from "../room/state.js";
import { arrived, momentKey, phase, progress, TRAVEL_SHARE } from "../step/moment.js";
import { pathOf } from "./edges.js";
import { insets, paintInset } from "./insets.js";
import { cleared } from "./pictures.js";
import { pulsesAt } from "./pulses.js";
import { drawingBox, strokes } from "./scene.js";

/** @import { Pulse } from "./pulses.js" */

const MOST_TAILS = 120;

/**
 * Paints now, and again in every frame for as long as `moving` is true. Returns how to stop.
 * @param {(share: number) => void} paint
 * @param {boolean} moving
 */
function animate(paint, moving) {
  let request = 0;
  const frame = () => {
    paint(progress());
    if (moving) request = requestAnimationFrame(frame);
  };
  frame();
  return () => cancelAnimationFrame(request);
}

/** @param {HTMLCanvasElement} canvas */
export const paintEdges = (canvas) =>
  effect(() => {
    const updating = phase.value.kind === "update";
    return animate((share) => {
      const pen = cleared(canvas, drawingBox.size.value);
      const drawn = strokes(updating ? share : 0).sort((one, other) => one.opacity - other.opacity);
      for (const { edge, positive, width, opacity } of drawn) {
        pen.strokeStyle = positive ? palette.value.positive : palette.value.negative;
        pen.lineWidth = width;
        pen.globalAlpha = opacity;
        pen.stroke(new Path2D(pathOf(edge)));
      }
    }, updating && !arrived.value);
  });

/** @param {HTMLCanvasElement} canvas */
export const paintInsets = (canvas) =>
  effect(() => {
    const pen = cleared(canvas, drawingBox.size.value);
    for (const inset of insets.value) paintInset(pen, inset);
  });

/** @param {HTMLCanvasElement} canvas */
export const paintPulses = (canvas) =>
  effect(() => {
    const moving = Boolean(momentKey.value) && !arrived.value;
    return animate((share) => {
      const pen = cleared(canvas, drawingBox.size.value);
      // Without motion, the errors stand still just after setting out.
      const still = reducedMotion.value && phase.value.kind === "backward" && phase.value.layer < depth.value;
      const pulses = still ? pulsesAt.value(TRAVEL_SHARE / 4) : moving ? pulsesAt.value(share) : [];
      for (const pulse of pulses) if (pulse.radius > 0.3) paintPulse(pen, pulse, pulses.length <= MOST_TAILS);
    }, moving);
  });

/**
 * Filled is positive, and hollow negative.
 * @param {CanvasRenderingContext2D} pen
 * @param {Pulse} pulse
 * @param {boolean} withTail
 */
function paintPulse(pen, { x, y, value, radius, error, faint, tail }, withTail) {
  const colours = palette.value;
  const colour = error ? colours.error : value >= 0 ? colours.positive : colours.negative;
  const opacity = faint ? 0.5 : 1;
  pen.fillStyle = pen.strokeStyle = colour;
  if (tail && withTail) {
    const angle = Math.atan2(tail.y - y, tail.x - x);
    pen.globalAlpha = 0.25 * opacity;
    pen.beginPath();
    pen.arc(x, y, radius, angle + Math.PI / 2, angle - Math.PI / 2);
    pen.lineTo(tail.x + radius * Math.cos(angle), tail.y + radius * Math.sin(angle));
    pen.fill();
  }
  const rim = Math.min(3, radius / 2);
  pen.globalAlpha = opacity;
  pen.beginPath();
  pen.arc(x, y, value < 0 ? radius - rim / 2 : radius, 0, 2 * Math.PI);
  if (value < 0) pen.fillStyle = colours.card;
  pen.fill();
  pen.lineWidth = rim;
  if (value < 0) pen.stroke();
}
