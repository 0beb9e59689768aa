// Where real ratings are: in EJNR_DATA if it is set, or else in a cache of downloads.
// Either is a folder with one subfolder (or zip) per dataset.
import { existsSync, mkdirSync, readdirSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { basename, join, resolve } from "node:path";
import { zipSync } from "fflate";
import { fetchDatasets } from "./download.js";
import { fail, root } from "./shell.js";
import { step } from "./step.js";

const { EJNR_DATA, EJNR_SOURCES } = process.env;
/** @type {import("./download.js").Sources} */
const sources = JSON.parse(
  readFileSync(resolve(root, EJNR_SOURCES || "scripts/sources.json"), "utf8"),
);

export const dataFolder = resolve(root, EJNR_DATA || ".cache/data");

/** Downloads what is missing, unless EJNR_DATA is set. */
export async function setUpData() {
  if (!EJNR_DATA) await fetchDatasets(sources, dataFolder);
  else if (!existsSync(dataFolder)) fail(`EJNR_DATA names ${dataFolder}, which does not exist`);
}

/**
 * The paths of the files directly inside a dataset's folder.
 * @param {string} name
 */
export function filesOf(name) {
  const names = readdirSync(join(dataFolder, name)).filter((file) => !file.startsWith("."));
  const paths = names.sort().map((file) => join(dataFolder, name, file));
  return paths.filter((path) => statSync(path).isFile());
}

/**
 * The path of a dataset as a zip, laid out as GroupLens's are.
 * @param {string} name
 */
export async function zipOf(name) {
  const folder = join(dataFolder, name);
  if (existsSync(`${folder}.zip`)) return `${folder}.zip`;
  const zips = join(root, ".cache/zips");
  const zip = join(zips, `${name}.zip`);
  await step(`zip: ${name}`, { inputs: [folder], outputs: [zip] }, () => {
    const entries = filesOf(name).map((path) => [basename(path), readFileSync(path)]);
    mkdirSync(zips, { recursive: true });
    writeFileSync(zip, zipSync({ [name]: Object.fromEntries(entries) }, { level: 4 }));
  });
  return zip;
}

/** The datasets on this machine, in the order of the sources list. It never downloads. */
export async function localDatasets({ redistributableOnly = false } = {}) {
  const present = (existsSync(dataFolder) ? readdirSync(dataFolder) : [])
    .filter((entry) => !entry.startsWith("."))
    .filter((entry) => entry.endsWith(".zip") || statSync(join(dataFolder, entry)).isDirectory())
    .map((entry) => basename(entry, ".zip"));
  const listed = new Map(sources.datasets.map((set) => [set.name, set]));

  const found = [];
  for (const name of new Set([...listed.keys(), ...present])) {
    const { title = name, redistributable = false } = listed.get(name) ?? {};
    if (!present.includes(name) || (redistributableOnly && !redistributable)) continue;
    found.push({ name, title, redistributable, zip: await zipOf(name) });
  }
  return found;
}
