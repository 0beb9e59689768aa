// Fetches the datasets of a sources list (scripts/sources.json) into a folder, one subfolder each.
import { createHash } from "node:crypto";
import { existsSync } from "node:fs";
import { mkdir, mkdtemp, readdir, readFile, rename, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { basename, join } from "node:path";
import { unzipSync } from "fflate";
import { EnvHttpProxyAgent, fetch } from "undici";
import { attempt, which } from "./shell.js";

/**
 * @typedef {{ requirement: string, sha256: string, files: string[] }} Wheel
 * @typedef {{ url: string, sha256: string, wheel?: Wheel }} Origin
 * @typedef {{ name: string, title: string, redistributable?: boolean }} Dataset
 * @typedef {{ timeoutSeconds: number, datasets: (Dataset | (Dataset & Origin))[] }} Sources
 * @typedef {Promise<import("fflate").Unzipped>} Files
 */

/** @type {(bytes: Uint8Array, sha256: string) => Uint8Array} */
function verified(bytes, sha256) {
  const actual = createHash("sha256").update(bytes).digest("hex");
  if (actual !== sha256) throw new Error(`its checksum is ${actual}, not ${sha256}`);
  return bytes;
}

/**
 * Gives up on silence, not on slowness: each chunk restarts the clock.
 * @type {(dataset: Dataset & Origin, timeoutSeconds: number) => Files}
 */
async function download({ name, url, sha256 }, timeoutSeconds) {
  const controller = new AbortController();
  const silence = new Error(`no answer for ${timeoutSeconds} s`);
  const timer = setTimeout(() => controller.abort(silence), timeoutSeconds * 1000);
  // Node's own fetch ignores HTTPS_PROXY, HTTP_PROXY and NO_PROXY.
  const dispatcher = new EnvHttpProxyAgent();
  try {
    const response = await fetch(url, { signal: controller.signal, dispatcher });
    if (!response.ok || !response.body) throw new Error(`HTTP ${response.status}`);
    const chunks = [];
    let [received, reported] = [0, 0];
    for await (const chunk of response.body) {
      timer.refresh();
      chunks.push(chunk);
      received += chunk.length;
      if (received < reported + 1e6) continue;
      reported = received;
      console.error(`  ${name}: ${(received / 1e6).toFixed(1)} MB`);
    }
    return unzipSync(verified(Buffer.concat(chunks), sha256));
  } finally {
    clearTimeout(timer);
    await dispatcher.destroy();
  }
}

/** @param {Wheel} wheel */
async function extractFromWheel({ requirement, sha256, files }) {
  const python = which("python3", "python");
  if (!python) throw new Error("Python is missing: get it from https://www.python.org");
  const folder = await mkdtemp(join(tmpdir(), "ejnr-wheel-"));
  try {
    // A wheel is only unzipped, whereas pip would run the code of a source package.
    const pip = ["-m", "pip", "download", "--quiet", "--no-deps", "--only-binary=:all:"];
    if (!attempt(python, [...pip, "--dest", folder, requirement])) throw new Error("pip failed");
    const [wheel] = await readdir(folder);
    const bytes = verified(await readFile(join(folder, wheel)), sha256);
    return unzipSync(bytes, { filter: ({ name }) => files.includes(name) });
  } finally {
    await rm(folder, { recursive: true });
  }
}

/**
 * Fills `folder` whole or not at all.
 * @type {(folder: string, origin: string, getFiles: () => Files) => Promise<void>}
 */
async function fill(folder, origin, getFiles) {
  console.error(`> ${basename(folder)}, from ${origin}`);
  try {
    const files = Object.entries(await getFiles()).filter(([path]) => !path.endsWith("/"));
    const partial = join(folder, "..", `.${basename(folder)}`);
    await mkdir(partial, { recursive: true });
    for (const [path, bytes] of files) await writeFile(join(partial, basename(path)), bytes);
    await rm(folder, { recursive: true, force: true });
    await rename(partial, folder);
  } catch (error) {
    // All that fetch says itself is that it failed.
    const { cause, message } = /** @type {Error & { cause?: Error }} */ (error);
    console.error(`  ${origin} is unavailable: ${cause?.message || message}`);
  }
}

/**
 * Fetches what `cache` lacks. A dataset that cannot be had is reported and left out.
 * @type {(sources: Sources, cache: string) => Promise<void>}
 */
export async function fetchDatasets({ datasets, timeoutSeconds }, cache) {
  await mkdir(cache, { recursive: true });
  /** @param {string[]} path */
  const has = (...path) => existsSync(join(cache, ...path));
  const wanted = datasets
    .filter((set) => "url" in set)
    // A copy from a wheel lacks the standard folds, so the original is still worth another try.
    .filter(({ name, wheel }) => !has(name) || (wheel && has(name, basename(wheel.files[0]))));

  await Promise.all(
    wanted.map((set) => fill(join(cache, set.name), set.url, () => download(set, timeoutSeconds))),
  );
  for (const { name, wheel } of wanted) {
    if (!wheel || has(name)) continue;
    await fill(join(cache, name), wheel.requirement, () => extractFromWheel(wheel));
  }
}
