// What the server wrote into the page: the same for every room.

/**
 * @import { NamedDataOutput, Setup, Training, View } from "../protocol.d.ts"
 * @typedef {{ what: string, figure: number, source: string, unit: string }} Published
 * @typedef {{ label: string, group: string, line: string, watch: string, published: Published | null }} Example
 * @typedef {{ default: number, least: number, most: number } | null} Setting
 * @typedef {{ size: Setting, noise: Setting, test_share: Setting, features: boolean }} DataSettings
 * @typedef {import("../step/reading.js").Name} Name
 * @typedef {{ label: string, letter: string, definition: number | any[], flatBelow: number }} Activation
 * @typedef {NonNullable<View["notation"]>} NotationName
 * @typedef {object} Notation As bpengine/step/notations.py has it, in this language.
 * @property {string} label
 * @property {Record<Name, string>} symbols
 * @property {"delta" | "arriving"} error
 * @property {Partial<Record<Name, string>>} meanings
 * @property {Name | null} borrowed
 * @property {string | null} input
 * @property {boolean} numbered
 * @property {Name[]} negated
 * @property {string | null} function
 * @property {string} bias
 * @property {string} sample
 * @typedef {"hiddenLayers" | "hiddenNeurons" | "typedNeurons" | "typedSamples" | "nameCharacters"
 *   | "pictureSide" | "tableBytes" | "fileBytes"} Limit
 * @typedef {object} Facts
 * @property {Record<NotationName, Notation>} notations
 * @property {NotationName[]} notationNames In the order in which they are offered.
 * @property {Name[]} signed What has the opposite sign for a threshold.
 * @property {Record<Setup["activations"][number], Activation>} activations
 * @property {Record<Training["cost"], string>} costs Their labels.
 * @property {Record<Training["optimizer"], { label: string, hasMomentum: boolean }>} optimisers
 * @property {Record<Setup["init"]["kind"], string>} starts The labels of the ways to draw starting weights.
 * @property {"en" | "de" | "cs"} language
 * @property {NotationName} notation The language's own.
 * @property {Record<string, string>} translations
 * @property {[string, Example][]} examples
 * @property {[NamedDataOutput["name"], DataSettings][]} dataSets
 * @property {[NamedDataOutput["features"][number], string][]} features
 * @property {Record<Limit, number>} limits
 * @property {string | null} [publicUrl] Where links are to point, if not to this page.
 * @property {{ engine: string, bytes: number }} [site] In the edition without a server: where its engine lies, and its size.
 * @property {string | null} code The class code, on a pupil's page.
 */

/** @type {Facts} */
export const facts = JSON.parse(document.getElementById("facts")?.textContent ?? "{}");

/** @type {<Key extends string>(table: Record<Key, unknown>) => Key[]} */
export const keysOf = Object.keys;
