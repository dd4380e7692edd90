// Joins the page's modules and style sheets into a few files, in static/vendor/page/. A browser takes longer to
// fetch a hundred small files than to draw the network.
//
// Every module keeps its address and its exports. Those that a page starts with only point into the shared files.

import { globSync, mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { relative, resolve } from "node:path";
import { nodeResolve } from "@rollup/plugin-node-resolve";
import { rollup } from "rollup";
import { minify } from "terser";

const [SCRIPTS, STYLES, OUT] = ["static/js", "static/css", "static/vendor/page"];
const PAGES = ["main", "pupil", "files/stage"].map((name) => resolve(SCRIPTS, `${name}.js`));
// It is no module, as any browser must be able to read it.
const START = "start.js";

/** @param {string} path */
const nameOf = (path) => relative(SCRIPTS, path).replaceAll("\\", "/").replace(/\.js$/, "");

/** @type {import("rollup").GetManualChunk} One file for the modules that the very same pages start with. */
function fileOf(module, { getModuleInfo }) {
  const importers = new Set(getModuleInfo(module)?.importers);
  for (const each of importers) getModuleInfo(each)?.importers.forEach((importer) => importers.add(importer));
  const pages = PAGES.filter((page) => importers.has(page));
  return pages.length ? `shared/${pages.map((page) => nameOf(page).split("/").pop()).join("-")}` : null;
}

const modules = globSync(`${SCRIPTS}/**/*.js`).filter((path) =>
  nameOf(path) !== nameOf(`${SCRIPTS}/${START}`)
);
const bundle = await rollup({
  input: Object.fromEntries(modules.sort().map((path) => [nameOf(path), path])),
  preserveEntrySignatures: "strict",
  plugins: [nodeResolve({ browser: true }), {
    name: "minify",
    // Names stay, so that an error can be traced.
    renderChunk: async (code) => (await minify(code, { module: true, compress: false, mangle: false })).code,
  }],
});
rmSync(OUT, { recursive: true, force: true });
const { output } = await bundle.write({
  dir: `${OUT}/js`,
  chunkFileNames: "[name].js",
  manualChunks: fileOf,
  minifyInternalExports: false,
});
writeFileSync(`${OUT}/js/${START}`, readFileSync(`${SCRIPTS}/${START}`));

const imports = output.flatMap((file) => file.type === "chunk" ? [[file.fileName, file.imports]] : []);
writeFileSync(`${OUT}/imports.json`, JSON.stringify(Object.fromEntries(imports)));

/** @type {(name: string) => string} */
const sheet = (name) =>
  readFileSync(`${STYLES}/${name}`, "utf8").replace(/@import "(.+)";/g, (_, imported) => sheet(imported));
mkdirSync(`${OUT}/css`);
writeFileSync(`${OUT}/css/page.css`, sheet("page.css"));
