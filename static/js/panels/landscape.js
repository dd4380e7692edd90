// The mean cost over two parameters, with the paths that the runs took across it.

import { computed } from "@preact/signals-core";
import { html, svg } from "lit-html";
import { clamp, range } from "../base/arrays.js";
import { t } from "../base/i18n.js";
import { format } from "../base/numbers.js";
import { island, mounted } from "../base/reactive.js";
import { palette, theme } from "../base/theme.js";
import { legendOf, rivals, rivalsOn } from "../charts/rivals.js";
import { textWidth } from "../network/text.js";
import { look, send } from "../room/connection.js";
import { playing, selection, setup, view } from "../room/state.js";
import { keepStudying } from "../room/studies.js";
import { inPlainText, symbolOf } from "../step/notation.js";
import { keyOf } from "../step/subject.js";
import { exists, parametersInto } from "../step/wiring.js";
import { choice, jobProgress } from "../views/widgets.js";
import { box, contours, frame, survey } from "./ground.js";

/**
 * @import { Place } from "../step/reading.js"
 * @typedef {{ x: number, y: number }} Point
 */

const MOST_LISTED = 300;

const count = computed(() => {
  const { layers, wiring: { skips, absent } } = setup.value;
  return layers.slice(1).reduce(
    (sum, size, index) => sum + size * (layers[index] + 1),
    skips.length - absent.length,
  );
});

// The server picks the first pair, which then stays.
const pair = computed(() => view.value.axes ?? (survey.value && [survey.value.first, survey.value.second]));
const asking = keepStudying(
  () => ({ type: "landscape", first: pair.value?.[0], second: pair.value?.[1] }),
  () => rivals.value.map(({ slot, cost }) => [slot, cost[0]]),
  // With no other weights the ground stands still, and only the paths are new.
  () => count.value > 2 ? 400 : 60,
);

/** @param {Place} place */
const nameOf = (place) => inPlainText(symbolOf("value", place));

/** In a large network, the two on show and the selected one. */
function listed() {
  const { layers } = setup.value;
  const selected = selection.value?.layer && exists(selection.value)
    ? [{ layer: selection.value.layer, neuron: selection.value.neuron, source: selection.value.source }]
    : [];
  if (count.value > MOST_LISTED) return [...pair.value ?? [], ...selected];
  return layers.slice(1).flatMap((size, index) =>
    range(size).flatMap((neuron) => parametersInto({ layer: index + 1, neuron }))
  );
}

/** @param {number} coordinate A run that has flown far off is drawn only as far as a browser can. */
const drawable = (coordinate) => clamp(coordinate, -1e5, 1e5);

/** @param {Point[]} points */
const through = (points) => points.map(({ x, y }) => `${drawable(x)},${drawable(y)}`).join(" ");

/** @type {(points: Point[], colour: string, upTo: number, kind: string) => unknown} What lies ahead is faint. */
function trail(points, colour, upTo, kind) {
  const { x, y } = points[upTo];
  return svg`
    <g class="trail ${kind}" style="--hue: ${colour}">
      <polyline class=${playing.value ? "ahead" : ""} points=${through(points.slice(upTo))} />
      <polyline points=${through(points.slice(0, upTo + 1))} />
      <circle cx=${drawable(x)} cy=${drawable(y)} r="7" />
    </g>
  `;
}

function marks() {
  if (!survey.value || !frame.value) return "";
  const { path_firsts, path_seconds, lowest, has_minimum, epochs, first, second } = survey.value;
  const [{ area, pointOf, valuesAt }, { width, height, zoom }] = [frame.value, box.size.value];
  /** @type {(firsts: Float64Array, seconds: Float64Array) => Point[]} */
  const pointsOf = (firsts, seconds) => Array.from(firsts, (value, index) => pointOf(value, seconds[index]));
  const own = pointsOf(path_firsts, path_seconds);
  // Each rival's dot stands where that run was at the present epoch.
  const others = rivalsOn(survey.value.rivals).map(({ colour, path }) => {
    const upTo = Math.max(0, path.epochs.filter((at) => at <= epochs * (1 + 1e-6)).length - 1);
    return trail(pointsOf(path.values[0], path.values[1]), colour, upTo, "rival");
  });
  /** @type {(at: Point, text: string, side: number) => unknown} Above or below, and always inside. */
  const caption = ({ x, y }, text, side) => {
    const half = textWidth(text, 18) / 2 + 4;
    const fits = Math.abs(y + 36 * side - area.y - area.height / 2) < area.height / 2;
    return svg`<text x=${clamp(x, area.x + half, area.x + area.width - half)} y=${
      y + (fits ? 24 : -24) * side
    }>${text}</text>`;
  };
  const [start, minimum] = [own[0], pointOf(lowest[0], lowest[1])];
  const side = start.y < minimum.y ? 1 : -1;
  /** @param {MouseEvent & { currentTarget: Element }} event */
  function startHere({ clientX, clientY, currentTarget }) {
    const { left, top } = currentTarget.getBoundingClientRect();
    const values = valuesAt(area.x + (clientX - left) / zoom, area.y + (clientY - top) / zoom);
    send({ type: "start_at", axes: [first, second], values });
  }
  return html`<svg class="paths" viewBox="0 0 ${width} ${height}" role="img" aria-label=${
    t("Cost landscape")
  }>
    <svg x=${area.x} y=${area.y} width=${area.width} height=${area.height} viewBox=${
    Object.values(area).join(" ")
  }>
      ${others} ${trail(own, palette.value.ink, own.length - 1, "own")}
      <circle class="start" cx=${start.x} cy=${start.y} r="10" />
      ${
    has_minimum ? svg`<path class="minimum" d="M${minimum.x - 9} ${minimum.y - 9}l18 18m0 -18l-18 18" />` : ""
  }
    </svg>
    ${caption(start, t("start"), -side)}
    ${has_minimum ? caption(minimum, t("minimum {cost}", { cost: format(lowest[2], 2) }), side) : ""}
    <rect class="ground" x=${area.x} y=${area.y} width=${area.width} height=${area.height} @click=${startHere} />
  </svg>`;
}

const legend = () => legendOf(rivalsOn(survey.value?.rivals ?? []));

function pickers() {
  if (!pair.value) return "";
  const [places, both] = [listed(), pair.value];
  /** @type {(label: string, index: number) => unknown} */
  const picker = (label, index) => {
    const offered = new Map(
      places.filter((place) => keyOf(place) !== keyOf(both[1 - index])).map((place) => [keyOf(place), place]),
    );
    /** @param {string} name */
    function choose(name) {
      const place = /** @type {typeof both[0]} */ (offered.get(name));
      look({ axes: index ? [both[0], place] : [place, both[1]] });
    }
    return choice(
      label,
      Array.from(offered, ([name, place]) => [name, nameOf(place)]),
      keyOf(both[index]),
      choose,
    );
  };
  return html`→ ${picker(t("Horizontal axis"), 0)} ↑ ${picker(t("Vertical axis"), 1)}`;
}

function remark() {
  const subset = survey.value?.subset;
  return [
    count.value > 2 && t("A slice: all other weights stay as they are now."),
    theme.value === "dark" ? t("Lighter is higher.") : t("Darker is higher."),
    subset && t("From {count} samples.", { count: subset }),
    t("Click to start elsewhere."),
  ].filter(Boolean).join(" ");
}

const progress = () => jobProgress("landscape");

export const landscape = () =>
  html`
    <div class="plot" ${mounted(box.track)} ${mounted(asking)}>
      <div ${mounted(contours)}></div>
      ${island(marks)}
      <div class="floating late">${island(progress)}</div>
    </div>
    ${island(legend)}
    <div class="actions below">${island(pickers)} <p class="muted">${island(remark)}</p></div>
  `;
