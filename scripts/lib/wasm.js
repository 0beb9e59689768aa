// Makes the builds that wasm-pack.toml declares.
import { cpSync } from "node:fs";
import { join } from "node:path";
import { readToml, setUpRust, WASM_TARGET } from "./rust.js";
import { root, run } from "./shell.js";
import { step } from "./step.js";

/** @typedef {{ rustflags: string, cargo?: string[] }} Build */

export const builds = /** @type {Record<string, Build>} */ (readToml("wasm-pack.toml").builds);

/** Still optimized, so that tests run at speed, but an edit rebuilds in seconds. */
const QUICK_PROFILE = {
  CARGO_PROFILE_RELEASE_INCREMENTAL: "true",
  CARGO_PROFILE_RELEASE_CODEGEN_UNITS: "64",
};

/** @param {string} name */
const folder = (name) => join(root, "dist/wasm", name);

/** @type {(name: string, quick: boolean) => void} */
function compile(name, quick) {
  const { rustflags, cargo = [] } = builds[name];
  const target = join(root, "target");
  setUpRust();
  run("cargo", ["build", "--lib", "--release", "--target", WASM_TARGET, ...cargo], {
    env: { RUSTFLAGS: rustflags, CARGO_TARGET_DIR: target, ...(quick && QUICK_PROFILE) },
  });
  const compiled = join(target, WASM_TARGET, "release/ejnr.wasm");
  // Function names are for the profiler.
  const strip = quick ? [] : ["--remove-name-section", "--remove-producers-section"];
  run("wasm-bindgen", [compiled, "--target", "web", "--out-dir", folder(name), ...strip]);
}

/**
 * Makes the named builds. The first stands in for those left out, so that every import resolves.
 * @param {string[]} names
 * @param {{ quick: boolean }} options
 */
export async function buildWasm(names, { quick }) {
  const inputs = ["src", "Cargo.toml", "Cargo.lock", "wasm-pack.toml", "scripts/lib/wasm.js"];
  for (const name of names) {
    const files = { inputs, outputs: [folder(name)], settings: { quick } };
    await step(`wasm: ${name}`, files, () => compile(name, quick));
  }
  for (const name of Object.keys(builds).filter((name) => !names.includes(name))) {
    cpSync(folder(names[0]), folder(name), { recursive: true });
  }
}
