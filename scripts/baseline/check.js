// Holds scripts, styles and markup to the oldest browsers in support.js.
//
//     deno task baseline [FILE or FOLDER]...
//
// Where the page works as well without a feature, say why on its line or the one above: `baseline-optional: why`.

import { readdirSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import * as esbuild from "esbuild";
import { inMarkup } from "./markup.js";
import { scriptReader } from "./scripts.js";
import { inStyles } from "./styles.js";
import { lacking, OLDEST } from "./support.js";

const TARGET = [`ios${OLDEST.safari_ios}`, `chrome${OLDEST.chrome}`, `firefox${OLDEST.firefox}`];

// A browser that lacks one of these ignores it, and nothing is lost that matters.
const HARMLESS = [
  /css\.properties\.cursor\b/, // no pointer on a phone
  /css\.properties\.font-family\./, // the next in the list is taken
  /css\.selectors\.-(webkit|moz)-/, // meant for one engine
  /html\.elements\.(link\.rel|meta\.name)\./, // hints, such as modulepreload
  /History\.\w+\.unused_parameter/,
  /signals-core\.module\.js: javascript\.builtins\.Symbol\.dispose/, // only offered, for `using`
];

/**
 * Syntax is too new where esbuild would have to write it otherwise for the oldest browsers.
 * @param {string} text
 */
async function newerSyntax(text) {
  const supported = {
    // iOS has it, with a bug that needs two importers of the module that waits.
    "top-level-await": true,
    // All have \p{…}; esbuild asks for the latest Unicode too.
    "regexp-unicode-property-escapes": true,
  };
  const [asWritten, lowered] = await Promise.all(
    ["esnext", TARGET].map(async (target) =>
      (await esbuild.transform(text, { target, supported })).code.split("\n")
    ),
  );
  const kept = new Set(lowered);
  return asWritten.find((line) => !kept.has(line))?.trim();
}

const paths = Deno.args.flatMap((path) =>
  statSync(path).isFile()
    ? path
    : readdirSync(path, { recursive: true }).map((name) => join(path, String(name))).sort()
).filter((path) => /\.(js|css|html)$/.test(path));
const inScript = scriptReader(paths.filter((path) => path.endsWith(".js")));

/**
 * @param {string} path
 * @param {string} text
 */
function usesIn(path, text) {
  if (path.endsWith(".js")) return inScript(path);
  if (path.endsWith(".css")) return inStyles(text);
  return inMarkup(text.replace(/\{\{.*?\}\}|\{%.*?%\}/gs, (jinja) => " ".repeat(jinja.length)));
}

const faults = new Set();
for (const path of paths) {
  const text = readFileSync(path, "utf8");
  const lines = text.split("\n");
  for (const { at, feature, prefix } of usesIn(path, text)) {
    const browsers = lacking(feature, prefix);
    if (!browsers.length || HARMLESS.some((pattern) => pattern.test(`${path}: ${feature}`))) continue;
    const line = text.slice(0, at).split("\n").length;
    if (`${lines[line - 2]}${lines[line - 1]}`.includes("baseline-optional: ")) continue;
    faults.add(`${path}:${line}: ${feature} is not in ${browsers.join(", ")}`);
  }
  const syntax = path.endsWith(".js") && await newerSyntax(text);
  if (syntax) faults.add(`${path}: this syntax is too new: ${syntax}`);
}
await esbuild.stop();
for (const fault of faults) console.log(fault);
Deno.exit(faults.size ? 1 : 0);
