import { createHash } from "node:crypto";
import {
  existsSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  rmSync,
  statSync,
  writeFileSync,
} from "node:fs";
import { join, resolve } from "node:path";
import { root } from "./shell.js";

/** @type {(paths: string[], settings: unknown) => string} */
function digest(paths, settings) {
  const hash = createHash("sha256").update(JSON.stringify(settings));
  /** @param {string} path */
  const add = (path) => {
    if (!existsSync(path)) return;
    if (statSync(path).isFile()) hash.update(path).update(readFileSync(path));
    else for (const name of readdirSync(path).sort()) add(join(path, name));
  };
  for (const path of paths) add(resolve(root, path));
  return hash.digest("hex");
}

/**
 * Does `work`, unless its inputs, outputs and settings are just as its last success left them.
 * @param {string} name
 * @param {{ inputs: string[], outputs: string[], settings?: unknown }} state
 * @param {() => unknown} work
 */
export async function step(name, { inputs, outputs, settings = null }, work) {
  const stamps = join(root, ".cache/steps");
  const stamp = join(stamps, name.replaceAll(/\W+/g, "-"));
  // Inputs are read before the work, so that an edit made during it is noticed next time.
  const before = digest(inputs, settings);
  const state = () => before + digest(outputs, null);
  if (existsSync(stamp) && readFileSync(stamp, "utf8") === state()) return;

  console.error(`> ${name}`);
  rmSync(stamp, { force: true });
  await work();
  mkdirSync(stamps, { recursive: true });
  writeFileSync(stamp, state());
}
