// A data set made by clicking points onto the plane.

import { signal } from "@preact/signals-core";
import { html } from "lit-html";
import { range } from "../base/arrays.js";
import { t } from "../base/i18n.js";
import { round } from "../base/numbers.js";
import { look, send } from "../room/connection.js";
import { part, say, setup } from "../room/state.js";
import { drawer } from "../views/drawer.js";
import { segments } from "../views/widgets.js";

/** @typedef {[x: number, y: number, answer: number]} Clicked */

const MOST_POINTS = 1000;
const ERASER = -1;
/** @type {Clicked[]} A data set cannot be empty, and these two span the plane. */
const FIRST = [[-2.2, -2.2, 0], [2.2, 2.2, 1]];

/** The class that a click adds, the eraser, or null while the pen is away. */
export const penClass = signal(/** @type {number | null} */ (null));

/** @returns {Clicked[] | null} The points so far, if this data is of the kind that can be clicked. */
function clicked() {
  const [points, { source, task, samples, test_samples, layers }] = [part("points").value, setup.value];
  const classed = task === "classes" || (task === "bits" && layers.at(-1) === 1);
  if (source !== "inline" || points?.dimensions !== 2 || !classed || test_samples || samples > MOST_POINTS) {
    return null;
  }
  const { x, y, answer } = points.training;
  return range(x.length).map((index) => [x[index], y[index], answer[index]]);
}

/** @param {Clicked[]} points */
function dataOf(points) {
  const classes = 1 + Math.max(...points.map(([, , answer]) => answer));
  const targets = points.map(([, , answer]) =>
    classes > 2 ? range(classes).map((each) => Number(each === answer)) : [answer]
  );
  const features = part("points").value?.dimensions === 2 ? setup.value.encoding.features : [];
  return /** @type {import("../protocol.d.ts").InlineData} */ ({
    inputs: points.map(([x, y]) => [x, y]),
    targets,
    features,
  });
}

/** @param {Clicked[]} points */
const use = (points) => send({ type: "choose_data", data: dataOf(points) });

export function drawnData() {
  const points = clicked();
  return points && dataOf(points);
}

export function beginDrawing() {
  use(FIRST);
  send({ type: "pace", pace: "epoch" });
  look({ panel: "prediction", selection: null });
  [penClass.value, drawer.value] = [0, null];
}

/**
 * @param {number} x
 * @param {number} y
 */
export function placePoint(x, y) {
  const [points, answer] = [clicked(), penClass.value];
  if (!points || answer === null) return void (penClass.value = null);
  if (answer === ERASER) {
    const distances = points.map(([across, up]) => Math.hypot(across - x, up - y));
    return points.length > 1
      ? use(points.toSpliced(distances.indexOf(Math.min(...distances)), 1))
      : undefined;
  }
  if (points.length >= MOST_POINTS) {
    return say(t("The plane holds at most {limit} points.", { limit: MOST_POINTS }));
  }
  // Just inside the frame, which would otherwise grow.
  use([...points, [round(0.98 * x, 3), round(0.98 * y, 3), answer]]);
}

export function penTools() {
  if (penClass.value === null || !clicked()) return "";
  /** @type {[number, string][]} */
  const tools = [[0, "A"], [1, "B"], [2, "C"], [ERASER, t("Erase")]];
  return html`<div class="actions pen">
    ${segments(t("What a click adds"), tools, penClass.value, (chosen) => penClass.value = chosen)}
    <button @click=${() => penClass.value = null}>${t("Done")}</button>
  </div>`;
}
