// Numbers as the page's language writes them, and as people type them.

import { facts } from "./facts.js";

const DECIMAL_MARK = (0.5).toLocaleString(facts.language)[1];
// “1,000” and “1.000” would read as 1 in one of the other languages, so four digits stay together.
const WHOLE = new Intl.NumberFormat(facts.language, { useGrouping: "min2", maximumFractionDigits: 0 });

/**
 * Rounds to significant digits, but never the whole part of an everyday number.
 * @param {number} value
 * @param {number} digits
 */
export function round(value, digits) {
  const size = Math.abs(value);
  return size >= 10 ** digits && size < 1e6 ? Math.round(value) : Number(value.toPrecision(digits));
}

/**
 * NaN stands for a value that is not known yet, or held back.
 * @param {number} value
 * @param {number} digits
 */
export function format(value, digits) {
  if (Number.isNaN(value)) return "?";
  const sign = value < 0 ? "−" : "";
  const size = Math.abs(round(value, digits));
  if (size === Infinity) return `${sign}∞`;
  if (size === 0 || (size >= 1e-4 && size < 1e6)) return sign + String(size).replace(".", DECIMAL_MARK);
  const [mantissa, exponent] = size.toExponential().split("e");
  const power = `10${superscript(Number(exponent))}`;
  return sign + (mantissa === "1" ? power : `${mantissa.replace(".", DECIMAL_MARK)}×${power}`);
}

/** @param {number} value */
export const whole = (value) => WHOLE.format(value).replace("-", "−");

/**
 * Rounds down, so that 100% means all.
 * @param {number} share
 */
export function percent(share, decimals = 1) {
  const steps = 10 ** (decimals + 2);
  return (Math.floor(share * steps + 1e-6) / steps).toLocaleString(facts.language, {
    style: "percent",
    maximumFractionDigits: decimals,
  });
}

/** @param {number} value */
export const superscript = (value) =>
  String(value).replace(/./g, (sign) => "⁰¹²³⁴⁵⁶⁷⁸⁹"[Number(sign)] ?? "⁻");

/** @param {number} value */
export const subscript = (value) => String(value).replace(/\d/g, (digit) => "₀₁₂₃₄₅₆₇₈₉"[Number(digit)]);

/**
 * A number as the start of an edit: short, and readable by `parse`.
 * @param {number} value
 */
export const typeable = (value) => String(round(value, 10)).replace(".", DECIMAL_MARK);

/**
 * Reads a decimal point or comma, an exponent, and fractions such as 1/3.
 * @param {string} text
 * @returns {number | null}
 */
export function parse(text) {
  const parts = text.replace(/[−–]/g, "-").replaceAll(",", ".").split("/").map((part) => part.trim());
  if (parts.length > 2 || !parts.every((part) => /^[+-]?(\d+\.?\d*|\.\d+)(e[+-]?\d+)?$/i.test(part))) {
    return null;
  }
  const value = Number(parts[0]) / Number(parts[1] ?? 1);
  return Number.isFinite(value) ? value : null;
}

/**
 * Reads a count. Here a point, comma or space between groups of three can only separate thousands.
 * @param {string} text
 */
export function parseCount(text) {
  const grouped = /^\d{1,3}([.,\s]\d{3})+$/.test(text.trim());
  const value = parse(grouped ? text.replace(/[.,\s]/g, "") : text);
  return Number.isSafeInteger(value) ? value : null;
}
