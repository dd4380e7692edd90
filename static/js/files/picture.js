// The drawing as a file that needs nothing else. It is put together from what is on the page.

import { palette } from "../base/theme.js";
import { bands } from "../network/bands.js";
import { insets, paintInset } from "../network/insets.js";
import { drawingBox, layout } from "../network/scene.js";
import { bandStrokes, chevronStrokes, weightStrokes } from "../network/strokes.js";

const PNG_WIDTH = 2560;
const INSET_SHARPNESS = 4;
const FONTS = { Inter: "inter", "STIX Two Math": "stix-two-math" };
const SHAPE_STYLES = ["fill", "fill-opacity", "stroke", "stroke-width", "stroke-dasharray"];
const TEXT_STYLES = ["fill", "font-size", "font-weight", "text-anchor"];
const HALO_STYLES = ["stroke", "stroke-width", "stroke-linejoin", "paint-order"];
// From the middle of Inter's line to its baseline. Slide programs ignore `dominant-baseline`.
const BASELINE_EMS = 0.364;

/**
 * @param {string} tag
 * @param {Record<string, string | number>} attributes
 * @param {(Node | string)[]} children
 */
export function element(tag, attributes, children = []) {
  const made = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, String(value));
  made.append(...children);
  return made;
}

/** @type {(width: number, height: number) => CanvasRenderingContext2D} */
const newPen = (
  width,
  height,
) => /** @type {CanvasRenderingContext2D} */ (Object.assign(document.createElement("canvas"), {
  width,
  height,
})
  .getContext("2d"));

/**
 * A computed style in the older notation, which every program reads.
 * @param {string} value
 */
export function plain(value) {
  if (value === "rgba(0, 0, 0, 0)") return "none";
  const channels = value.match(/^color\(srgb (.*)\)$/)?.[1].split(" ", 3);
  return channels
    ? `rgb(${channels.map((each) => Math.round(255 * Number(each)))})`
    : value.replaceAll("px", "");
}

function edges() {
  const strokes = [...weightStrokes(), ...bands.value.flatMap(bandStrokes), ...chevronStrokes(0.5)];
  return element(
    "g",
    { fill: "none", ...(layout.value.upright ? { transform: "matrix(0 1 1 0 0 0)" } : {}) },
    strokes.map(({ path, colour, width, opacity, dashes }) =>
      element("path", {
        d: path,
        stroke: colour,
        "stroke-width": width.toFixed(2),
        "stroke-opacity": opacity.toFixed(2),
        ...(dashes?.length ? { "stroke-dasharray": dashes.join(" ") } : {}),
      })
    ),
  );
}

/**
 * The little bands of the legend.
 * @param {Element} drawing
 */
function swatches(drawing) {
  const [origin, { zoom }] = [
    drawing.querySelector(":scope > svg")?.getBoundingClientRect() ?? new DOMRect(),
    drawingBox.size.value,
  ];
  return Array.from(drawing.querySelectorAll(".key svg"), (swatch) => {
    const { x, y } = swatch.getBoundingClientRect();
    return element(
      "g",
      { transform: `translate(${(x - origin.x) / zoom} ${(y - origin.y) / zoom})` },
      Array.from(swatch.children, mark),
    );
  });
}

/** @param {import("../network/insets.js").Inset} inset */
function picture(inset) {
  const { x, y, side } = inset;
  const pixels = Math.ceil(INSET_SHARPNESS * side);
  const pen = newPen(pixels, pixels);
  paintInset(pen, { ...inset, x: pixels / 2, y: pixels / 2, side: pixels });
  return image(pen.canvas, { x: x - side / 2, y: y - side / 2, width: side, height: side });
}

/**
 * @param {HTMLCanvasElement} canvas
 * @param {Record<string, number>} place
 */
export function image(canvas, place) {
  const made = element("image", { ...place, preserveAspectRatio: "none" });
  made.setAttributeNS("http://www.w3.org/1999/xlink", "xlink:href", canvas.toDataURL());
  return made;
}

/**
 * A copy of a part of the live SVG, with its looks written out and nothing that is only for the page.
 * @param {Element} live
 * @returns {Element}
 */
export function mark(live) {
  const style = getComputedStyle(live);
  const geometry = Array.from(live.attributes).filter(({ name }) =>
    !/^(class|style|role|tabindex|aria-|data-)/.test(name)
  );
  const text = style.stroke === "none" ? TEXT_STYLES : [...TEXT_STYLES, ...HALO_STYLES];
  const looks = { g: [], text, tspan: TEXT_STYLES }[live.tagName] ?? SHAPE_STYLES;
  const copy = element(live.tagName, {
    ...Object.fromEntries(geometry.map(({ name, value }) => [name, value])),
    ...Object.fromEntries(looks.map((name) => [name, plain(style.getPropertyValue(name))])),
    ...(style.opacity === "1" ? {} : { opacity: style.opacity }),
  }, Array.from(live.childNodes).flatMap(contentOf));
  if (live.tagName === "text") {
    copy.setAttribute(
      "y",
      String(Number(live.getAttribute("y")) + BASELINE_EMS * parseFloat(style.fontSize)),
    );
  }
  return copy;
}

/**
 * @param {Node} node
 * @returns {(Element | string)[]}
 */
function contentOf(node) {
  if (node instanceof Element) return node.matches(".hint") ? [] : [mark(node)];
  return node instanceof Text && node.parentElement?.closest("text") ? [node.data] : [];
}

/**
 * @param {string} text
 * @param {DOMRect} box Where the browser put it.
 * @param {CSSStyleDeclaration} style
 * @param {DOMRect} origin
 */
export function lettering(text, { x, y, width, height }, { color, fontSize, fontWeight }, origin, zoom = 1) {
  const size = parseFloat(fontSize) / zoom;
  return element("text", {
    x: (x + width / 2 - origin.x) / zoom,
    y: (y + height / 2 - origin.y) / zoom + BASELINE_EMS * size,
    fill: plain(color),
    "font-size": size,
    "font-weight": fontWeight,
    "text-anchor": "middle",
  }, [text]);
}

/**
 * An HTML element's own text, line by line.
 * @param {Element} holder
 * @param {DOMRect} origin
 */
export const textsOf = (holder, origin, zoom = 1) =>
  Array.from(holder.childNodes).flatMap((node) => {
    if (!(node instanceof Text)) return [];
    /** @type {Range[]} */
    const lines = [];
    for (const { index, 0: word } of node.data.matchAll(/[^\s-]+-?|-/g)) {
      const [range, line] = [new Range(), lines.at(-1)];
      range.setStart(node, index);
      range.setEnd(node, index + word.length);
      const { y, width } = range.getBoundingClientRect();
      if (line?.getBoundingClientRect().y === y) line.setEnd(node, range.endOffset);
      else if (width) lines.push(range);
    }
    const style = getComputedStyle(holder);
    return lines.map((line) =>
      lettering(String(line).replace(/[ \n]+/g, " "), line.getBoundingClientRect(), style, origin, zoom)
    );
  });

/** @param {Element} drawing Its titles and its footer are HTML. */
function captions(drawing) {
  const origin = drawing.querySelector(":scope > svg")?.getBoundingClientRect() ?? new DOMRect();
  const holders = drawing.querySelectorAll(":is(.titles, .footer) :not(button, button *, select, option)");
  return Array.from(holders).flatMap((holder) => textsOf(holder, origin, drawingBox.size.value.zoom));
}

/** @param {[string, string]} font */
async function fontFace([family, file]) {
  const bytes = new Uint8Array(await (await fetch(`static/vendor/${file}.woff2`)).arrayBuffer());
  const source = `data:font/woff2;base64,${
    btoa(Array.from(bytes, (byte) => String.fromCharCode(byte)).join(""))
  }`;
  return `@font-face { font-family: "${family}"; font-weight: 400 700; src: url(${source}) }`;
}

export const fontFaces = () => Promise.all(Object.entries(FONTS).map(fontFace));

/** @type {(width: number, height: number, marks: (Element | string)[]) => Element} */
export const sheet = (width, height, marks) =>
  element("svg", {
    width,
    height,
    viewBox: `0 0 ${width} ${height}`,
    "font-family": "Inter, 'STIX Two Math', Arial, sans-serif",
    style: "font-variant-numeric: tabular-nums; white-space: pre",
  }, [element("rect", { width, height, fill: palette.value.card }), ...marks]);

export function drawingPicture() {
  const drawing = /** @type {Element} */ (document.querySelector(".drawing"));
  const { width, height } = drawingBox.size.value;
  return sheet(width, height, [
    edges(),
    ...insets.value.map(picture),
    ...Array.from(drawing.querySelectorAll(":scope > svg > *")).flatMap(contentOf),
    ...swatches(drawing),
    ...captions(drawing),
  ]);
}

/** @param {Element} whole */
export async function asSvg(whole) {
  whole.prepend(element("style", {}, await fontFaces()));
  // A column's name may hold control characters, which XML forbids.
  const text = new XMLSerializer().serializeToString(whole).replace(/\p{Cc}/gu, " ");
  return new Blob([text], { type: "image/svg+xml" });
}

/**
 * @param {Element} whole
 * @returns {Promise<Blob | null>}
 */
export async function asPng(whole) {
  const [width, height] = ["width", "height"].map((side) => Number(whole.getAttribute(side)));
  const drawn = Object.assign(new Image(), { src: URL.createObjectURL(await asSvg(whole)) });
  await drawn.decode();
  const pen = newPen(PNG_WIDTH, Math.round(PNG_WIDTH * height / width));
  pen.drawImage(drawn, 0, 0, pen.canvas.width, pen.canvas.height);
  URL.revokeObjectURL(drawn.src);
  return new Promise((resolve) => pen.canvas.toBlob(resolve));
}
