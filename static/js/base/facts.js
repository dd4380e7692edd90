// What the server wrote into the page: the same for every room.

/**
 * @import { NamedDataOutput } from "../protocol.d.ts"
 * @typedef {{ what: string, figure: number, source: string, unit: string }} Published
 * @typedef {{ label: string, group: string, watch: string, published: Published | null }} Example
 * @typedef {{ default: number, least: number, most: number } | null} Setting
 * @typedef {{ size: Setting, noise: Setting, test_share: Setting, features: boolean }} DataSettings
 * @typedef {object} Facts
 * @property {"en" | "de" | "cs"} language
 * @property {"layers" | "neurons"} notation The language's own.
 * @property {Record<string, string>} translations
 * @property {[string, Example][]} examples
 * @property {[NamedDataOutput["name"], DataSettings][]} dataSets
 * @property {[NamedDataOutput["features"][number], string][]} features
 * @property {Record<"hiddenLayers" | "hiddenNeurons" | "pictureSide" | "tableBytes" | "fileBytes", number>} limits
 * @property {string | null} code The class code, on a pupil's page.
 */

/** @type {Facts} */
export const facts = JSON.parse(document.getElementById("facts")?.textContent ?? "{}");
