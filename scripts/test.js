// `npm test [-- CHECK...]` runs every check, or those named. It expects the package to be built.
import { readdirSync } from "node:fs";
import { join } from "node:path";
import { setUpBrowser } from "./lib/browsers.js";
import { dataFolder, setUpData } from "./lib/data.js";
import { installPackages } from "./lib/packages.js";
import { setUpRust, WASM_TARGET } from "./lib/rust.js";
import { attempt, fail, root } from "./lib/shell.js";
import { buildSite } from "./lib/site.js";
import { builds } from "./lib/wasm.js";

/** @type {(args: string[], env?: Record<string, string>) => boolean} */
const cargo = (args, env) => attempt("cargo", args, { env, stdio: "inherit" });
/** @param {string[]} args */
const node = (...args) => attempt("node", args, { stdio: "inherit" });
/** @param {boolean[]} results */
const all = (...results) => results.every(Boolean);

/** @type {(folder: string, ...flags: string[]) => boolean} */
function nodeTests(folder, ...flags) {
  const files = readdirSync(join(root, "tests", folder)).filter((f) => f.endsWith(".test.js"));
  const paths = files.map((file) => join("tests", folder, file));
  return node("--test", "--test-reporter=spec", ...flags, ...paths);
}

/** @type {(args: string[], env?: Record<string, string>) => boolean} */
const clippy = (args, env) => cargo(["clippy", "--quiet", ...args, "--", "-D", "warnings"], env);
const fuzz = ["--manifest-path", "fuzz/Cargo.toml"];
const wasm = ["--target", WASM_TARGET];

/** @type {Record<string, () => boolean | Promise<boolean>>} */
const checks = {
  lint: () =>
    all(
      node("node_modules/@biomejs/biome/bin/biome", "check", "--error-on-warnings"),
      node("node_modules/typescript/bin/tsc", "--project", "www"),
      node("node_modules/typescript/bin/tsc", "--project", "scripts"),
      node("node_modules/typescript/bin/tsc", "--project", "examples"),
      cargo(["fmt", "--check"]),
      clippy(["--all-targets"]),
      cargo(["fmt", "--check", ...fuzz]),
      clippy([...fuzz, "--no-default-features", "--target-dir", "target"]),
      clippy([...wasm, "--all-targets"], { RUSTFLAGS: builds.simd.rustflags }),
      clippy([...wasm, "--no-default-features"], { RUSTFLAGS: builds.serve.rustflags }),
    ),
  native: () => all(cargo(["test", "--quiet"]), cargo(["package", "--quiet", "--allow-dirty"])),
  wasm: () =>
    all(
      ...[builds.simd, builds.scalar].map(({ rustflags }) =>
        cargo(["test", ...wasm, "--test", "engine"], {
          RUSTFLAGS: rustflags,
          CARGO_TARGET_WASM32_UNKNOWN_UNKNOWN_RUNNER: "wasm-bindgen-test-runner",
        }),
      ),
    ),
  package: () => nodeTests("package"),
  tooling: () => nodeTests("tooling"),
  browser: async () => {
    await buildSite("local");
    return nodeTests("browser", "--test-concurrency=1");
  },
  consumers: async () => {
    await installPackages("Bun, Deno and workerd", "tests/consumers/runtimes");
    return nodeTests("consumers", "--test-concurrency=1");
  },
};

const asked = process.argv.length > 2 ? process.argv.slice(2) : Object.keys(checks);
const unknown = asked.find((name) => !Object.hasOwn(checks, name));
if (unknown) fail(`there is no check "${unknown}"; there are ${Object.keys(checks).join(", ")}`);

setUpRust();
await setUpData();
await setUpBrowser("chromium");
await setUpBrowser("firefox");
// The Rust tests find the data by this, and no test downloads any.
process.env.EJNR_DATA = dataFolder;

const results = [];
for (const name of asked) {
  console.log(`\n> ${name}`);
  const start = performance.now();
  const passed = await checks[name]();
  results.push({ name, passed, seconds: Math.round((performance.now() - start) / 1000) });
}
console.log();
for (const { name, passed, seconds } of results) {
  console.log(`${passed ? "ok    " : "FAILED"} ${name} (${seconds} s)`);
}
process.exitCode = results.every(({ passed }) => passed) ? 0 : 1;
