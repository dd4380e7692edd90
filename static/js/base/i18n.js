import { facts } from "./facts.js";
import { format, whole } from "./numbers.js";

/**
 * @param {string} text The English sentence, with {names} for its values.
 * @param {Record<string, string | number>} [values]
 */
export function t(text, values = {}) {
  const sentence = Object.hasOwn(facts.translations, text) ? facts.translations[text] : text;
  return sentence.replace(/\{(\w+)\}/g, (placeholder, name) => {
    const value = values[name] ?? placeholder;
    return typeof value === "string" ? value : Number.isSafeInteger(value) ? whole(value) : format(value, 4);
  });
}
