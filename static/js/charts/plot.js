// Plotly, loaded once a chart is on screen, and dressed like the rest of the page.

import { effect, signal } from "@preact/signals-core";
import { clamp, range } from "../base/arrays.js";
import { format, whole } from "../base/numbers.js";
import { palette } from "../base/theme.js";
import { shortened, textWidth } from "../network/text.js";

/**
 * @import { Data, Layout } from "plotly.js"
 * @typedef {{ data: Data[], layout: Partial<Layout> }} Figure
 * @typedef {{ name: string, x: Float64Array | number[], y: Float64Array | number[], colour: string, style?: "dash" | "dots" }} Line
 * @typedef {{ width: number, height: number, zoom: number }} Size
 */

// The network is drawn, and answers the first key, before this large script is parsed.
const LOAD_AFTER_MS = 400;
const LINE_HEIGHT = 19;

/** @param {string} name Of a script in static/vendor/. */
function build(name) {
  const plotly = signal(/** @type {typeof import("plotly.js") | null} */ (null));
  const onload = () => plotly.value = /** @type {any} */ (window).Plotly;
  const script = Object.assign(document.createElement("script"), { src: `static/vendor/${name}.js`, onload });
  return {
    plotly,
    load: () => setTimeout(() => script.isConnected || document.head.append(script), LOAD_AFTER_MS),
  };
}

// The whole of Plotly holds up a page for about a second, and only contours need it.
const BUILDS = { lines: build("plotly-basic"), contours: build("plotly") };

/**
 * For `mounted`.
 * @param {() => Figure | null} figure
 * @param {keyof typeof BUILDS} kind
 */
export const plotted = (figure, kind = "lines") => (/** @type {HTMLElement} */ element) => {
  const { plotly, load } = BUILDS[kind];
  load();
  const config = /** @type {object} */ ({ staticPlot: true, showSendToCloud: false });
  /** @type {Promise<unknown> | undefined} */
  let drawn;
  const stop = effect(() => {
    const shown = plotly.value && figure();
    element.style.visibility = shown ? "" : "hidden";
    if (shown) drawn = plotly.value?.react(element, shown.data, shown.layout, config);
  });
  return () => (stop(), drawn?.then(() => plotly.peek()?.purge(element)));
};

/**
 * @param {Size} size
 * @param {{ l: number, r: number, t: number, b: number }} margin
 * @returns {Partial<Layout>}
 */
export function dress({ width, height, zoom }, { l, r, t, b }) {
  return {
    width: width * zoom,
    height: height * zoom,
    margin: { l: l * zoom, r: r * zoom, t: t * zoom, b: b * zoom, pad: 4 * zoom },
    font: { family: "Inter, sans-serif", size: 16 * zoom, color: palette.value.muted },
    paper_bgcolor: "transparent",
    plot_bgcolor: "transparent",
    showlegend: false,
  };
}

/**
 * Round values between two others.
 * @param {number} low
 * @param {number} high
 * @param {number} most
 */
export function ticks(low, high, most) {
  const rough = (high - low) / Math.max(1, most);
  const step =
    [1, 2, 5, 10].map((factor) => factor * 10 ** Math.floor(Math.log10(rough))).find((each) =>
      each >= rough
    ) ?? 1;
  const first = Math.ceil(low / step);
  const tickvals = range(clamp(Math.floor(high / step + 1e-9) - first + 1, 0, 20)).map((index) =>
    (first + index) * step
  );
  return {
    tickvals,
    ticktext: tickvals.map((value) => step >= 1 && Math.abs(value) < 1e6 ? whole(value) : format(value, 6)),
  };
}

/**
 * @param {Line[]} lines
 * @param {boolean} log
 * @param {number} most
 */
function verticalAxis(lines, log, most) {
  const values = lines.filter(({ style }) => style !== "dots").flatMap(({ y }) =>
    Array.from(y, (value) => log ? Math.log10(value) : value)
  );
  const finite = values.filter(Number.isFinite);
  const [low, high] = finite.length ? [Math.min(...finite), Math.max(...finite)] : [-1, 0];
  if (!log) {
    const margin = (high - low) / 10 || 0.5;
    return { range: [low - margin, high + margin], ...ticks(low - margin, high + margin, most) };
  }
  // Within two powers of ten, those alone would leave most of the chart empty.
  if (high - low < 2 && Math.abs(high) < 300) {
    const rounds = range(15).map((index) =>
      [1, 2, 5][index % 3] * 10 ** (Math.floor(low) - 1 + Math.floor(index / 3))
    );
    const [first, last] = [
      rounds.filter((each) => each < 10 ** low).length - 1,
      rounds.findIndex((each) => each > 10 ** high),
    ];
    const stride = Math.ceil((last - first) / Math.max(1, most));
    const tickvals = rounds.slice(first, last + 1).reverse().filter((_, index) => index % stride === 0);
    return {
      range: [Math.log10(rounds[first]) - 0.02, Math.log10(rounds[last]) + 0.02],
      tickvals,
      ticktext: tickvals.map((value) => format(value, 1)),
    };
  }
  const top = Math.min(308, Math.ceil(high));
  const bottom = Math.min(top - 1, Math.floor(low));
  const stride = Math.ceil((top - bottom) / Math.max(1, most));
  const tickvals = range(Math.floor((top - bottom) / stride) + 1).map((index) =>
    10 ** (top - index * stride)
  );
  return {
    range: [bottom - (top - bottom) / 50, top + (top - bottom) / 50],
    tickvals,
    ticktext: tickvals.map((value) => format(value, 1)),
  };
}

/**
 * Lines over the epochs, each named at its end. Also says where the plot lies within the chart.
 * @param {Size} size
 * @param {Line[]} lines
 * @param {{ log: boolean, now: number, unit: string, mark?: { x: number, y: number, text: string } }} options
 */
export function lineChart(size, lines, { log, now, unit, mark }) {
  const { line: grid, muted, ink, card } = palette.value;
  const [top, bottom] = [10, 26];
  const rise = size.height - top - bottom;
  const yaxis = verticalAxis(lines, log, Math.floor(rise / 30));
  const named = size.width > 380
    ? lines.filter(({ name }) => name).slice(0, Math.floor(rise / LINE_HEIGHT) + 1)
      .map((line) => ({ ...line, name: shortened(line.name, 16, 0.4 * size.width) }))
    : [];
  const left = 10 + Math.max(30, ...yaxis.ticktext.map((text) => textWidth(text, 16)));
  const right = named.length ? 8 + Math.max(100, ...named.map(({ name }) => textWidth(name, 16))) : 24;
  const end = Math.max(...lines.map(({ x }) => x[x.length - 1] ?? 0)) || 1;

  const [low, high] = yaxis.range;
  const ends = named.map((line) => {
    const last = line.y[line.y.length - 1];
    return { line, height: clamp(((log ? Math.log10(last) : last) - low) / (high - low) || 0, 0, 1) * rise };
  }).sort((one, other) => one.height - other.height);
  // Names that would overlap move apart: upwards first, and then back down from the top.
  ends.forEach((each, index) =>
    each.height = Math.max(each.height, (ends[index - 1]?.height ?? 4 - LINE_HEIGHT) + LINE_HEIGHT)
  );
  ends.reverse().forEach((each, index) =>
    each.height = Math.min(each.height, (ends[index - 1]?.height ?? rise + LINE_HEIGHT) - LINE_HEIGHT)
  );
  /** @type {(text: string, height: number, colour: string, shift: number) => object} */
  const label = (text, height, color, shift) => ({
    text,
    font: { color },
    x: 1,
    y: height / rise,
    xref: "paper",
    yref: "paper",
    xanchor: "left",
    yanchor: "middle",
    xshift: shift * size.zoom,
    showarrow: false,
  });

  /** @type {(own: NonNullable<typeof mark>) => object} */
  const marked = ({ x, y, text }) => {
    const height = log ? Math.log10(y) : y;
    return {
      text: `<b>${text}</b>`,
      font: { color: ink },
      bgcolor: card,
      arrowcolor: ink,
      arrowhead: 6,
      arrowwidth: 2 * size.zoom,
      x,
      y: height,
      xanchor: x < end / 2 ? "left" : "right",
      ax: 0,
      ay: (height > (low + high) / 2 ? 34 : -34) * size.zoom,
    };
  };

  /** @type {Figure} */
  const figure = {
    data: lines.map(({ name, x, y, colour, style }) => ({
      name,
      cliponaxis: style === "dots",
      x: Array.from(x),
      y: Array.from(y),
      mode: style === "dots" || x.length === 1 ? "markers" : "lines",
      marker: {
        color: colour,
        size: (style === "dots" ? 3.5 : 8) * size.zoom,
        opacity: style === "dots" ? 0.45 : 1,
      },
      line: { color: colour, width: 3 * size.zoom, dash: style === "dash" ? "dot" : "solid" },
    })),
    layout: {
      ...dress(size, { l: left, r: right, t: top, b: bottom }),
      xaxis: {
        range: [0, end],
        showgrid: false,
        zeroline: false,
        tickangle: 0,
        ...ticks(0, end, (size.width - left - right) / 95),
      },
      yaxis: { type: log ? "log" : "linear", gridcolor: grid, zeroline: false, ...yaxis },
      annotations: [
        ...ends.map(({ line, height }) => label(`<b>${line.name}</b>`, height, line.colour, 4)),
        ...(mark ? [marked(mark)] : []),
        ...(named.length ? [label(unit, -14, muted, 40)] : []),
      ],
      shapes: now < end * 0.995 && now > 0
        ? [{ type: "line", x0: now, x1: now, yref: "paper", y0: 0, y1: 1, line: { color: muted, width: 2 } }]
        : [],
    },
  };
  return { figure, left, right, end };
}
