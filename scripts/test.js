// `npm test [-- CHECK...]` runs every check, or those named.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, openSync, readdirSync, readFileSync } from "node:fs";
import { constants, setPriority } from "node:os";
import { join } from "node:path";
import { setUpBrowser } from "./lib/browsers.js";
import { dataFolder, setUpData } from "./lib/data.js";
import { installPackages } from "./lib/packages.js";
import { setUpRust, WASM_TARGET } from "./lib/rust.js";
import { attempt, fail, root, run } from "./lib/shell.js";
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
const UNOPTIMIZED = "profile.dev.package.ejnr.opt-level=0";
const wasm = ["--target", WASM_TARGET];

/** @typedef {Record<string, () => boolean | Promise<boolean>>} Checks */

/** @type {Checks} */
const ofCrate = {
  clippy: () =>
    all(
      cargo(["fmt", "--check"]),
      clippy(["--all-targets"]),
      cargo(["fmt", "--check", ...fuzz]),
      clippy([...fuzz, "--no-default-features", "--target-dir", "target"]),
      // Other flags would have every dependency checked again.
      ...["--all-targets", "--no-default-features"].map((what) =>
        clippy([...wasm, what], { RUSTFLAGS: builds.simd.rustflags }),
      ),
    ),
  native: () =>
    all(
      cargo(["test", "--quiet"]),
      cargo(["package", "--quiet", "--allow-dirty", "--config", UNOPTIMIZED]),
    ),
  wasm: () =>
    all(
      ...[builds.simd, builds.scalar].map(({ rustflags }) =>
        cargo(["test", ...wasm, "--test", "engine"], {
          RUSTFLAGS: rustflags,
          CARGO_TARGET_WASM32_UNKNOWN_UNKNOWN_RUNNER: "wasm-bindgen-test-runner",
        }),
      ),
    ),
};

/** @type {Checks} */
const ofPackage = {
  lint: () =>
    all(
      node("node_modules/@biomejs/biome/bin/biome", "check", "--error-on-warnings"),
      ...["www", "scripts", "examples"].map((project) =>
        node("node_modules/typescript/bin/tsc", "--project", project),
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

/**
 * Runs checks in a process of their own, which takes the processor time that the others leave.
 * Gives a function that waits for them, and prints what they said.
 * @param {string[]} names
 */
function inBackground(names) {
  const log = join(root, ".cache/crate-checks.log");
  mkdirSync(join(root, ".cache"), { recursive: true });
  const file = openSync(log, "w");
  const child = spawn(process.execPath, [process.argv[1], ...names], { stdio: [0, file, file] });
  if (child.pid) setPriority(child.pid, constants.priority.PRIORITY_BELOW_NORMAL);
  const exited = once(child, "exit");
  return async () => {
    const [status] = await exited;
    console.log(readFileSync(log, "utf8").trimEnd());
    return status === 0;
  };
}

const checks = { ...ofCrate, ...ofPackage };
const asked = process.argv.length > 2 ? process.argv.slice(2) : Object.keys(checks);
const unknown = asked.find((name) => !Object.hasOwn(checks, name));
if (unknown) fail(`there is no check "${unknown}"; there are ${Object.keys(checks).join(", ")}`);

setUpRust();
await setUpData();
// The Rust tests find the data by this, and no test downloads any.
process.env.EJNR_DATA = dataFolder;

const needPackage = asked.filter((name) => name in ofPackage);
const aside = needPackage.length > 0 ? asked.filter((name) => name in ofCrate) : [];
const passedAside = aside.length > 0 ? inBackground(aside) : async () => true;
if (needPackage.length > 0) {
  await setUpBrowser("chromium");
  await setUpBrowser("firefox");
  run("node", ["scripts/package.js"]);
}

const results = [];
for (const name of asked.filter((name) => !aside.includes(name))) {
  console.log(`\n> ${name}`);
  const start = performance.now();
  const passed = await checks[name]();
  results.push({ name, passed, seconds: Math.round((performance.now() - start) / 1000) });
}
console.log();
const othersPassed = await passedAside();
for (const { name, passed, seconds } of results) {
  console.log(`${passed ? "ok    " : "FAILED"} ${name} (${seconds} s)`);
}
process.exitCode = othersPassed && results.every(({ passed }) => passed) ? 0 : 1;
