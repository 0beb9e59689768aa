// Finds the Rust tools that a wasm build needs, installing into .tools what is missing.
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { parse } from "smol-toml";
import { fail, output, prependPath, root, run, which } from "./shell.js";

export const WASM_TARGET = "wasm32-unknown-unknown";
const CONDA_RUST = "1.96";
const tools = join(root, ".tools");

/** @type {(path: string) => Record<string, unknown>} */
export const readToml = (path) => parse(readFileSync(join(root, path), "utf8"));

function hasWasmTarget() {
  const library = output("rustc", ["--print", "target-libdir", "--target", WASM_TARGET]);
  return library !== undefined && existsSync(library);
}

function installWasmTarget() {
  console.error(`> Rust's ${WASM_TARGET} target`);
  if (output("rustup", ["target", "add", WASM_TARGET]) !== undefined) return;
  if (which("micromamba")) {
    console.error(`  rustup could not add it, so Rust ${CONDA_RUST} comes from conda-forge`);
    const packages = [`rust=${CONDA_RUST}`, `rust-std-${WASM_TARGET}=${CONDA_RUST}`];
    const prefix = join(tools, "rust");
    run("micromamba", ["create", "-qy", "-p", prefix, "-c", "conda-forge", ...packages]);
  } else if (which("rustc")) {
    fail(`Rust cannot build WebAssembly yet: run "rustup target add ${WASM_TARGET}"`);
  } else {
    fail("Rust is missing: get it from https://rustup.rs");
  }
}

/** Puts on PATH a Rust that targets wasm, and the wasm-bindgen CLI that matches Cargo.lock. */
export function setUpRust() {
  prependPath(join(tools, "rust/bin"));
  prependPath(join(tools, "bin"));
  if (!hasWasmTarget()) installWasmTarget();

  const locked = /** @type {{ name: string, version: string }[]} */ (
    readToml("Cargo.lock").package
  );
  const version = locked.find(({ name }) => name === "wasm-bindgen")?.version;
  if (output("wasm-bindgen", ["--version"])?.split(" ")[1] === version) return;
  console.error(`> wasm-bindgen ${version}`);
  // A debug build compiles minutes sooner, and costs a second or two at each use.
  const crate = `wasm-bindgen-cli@${version}`;
  run("cargo", ["install", "--quiet", "--locked", "--debug", "--root", tools, crate], {
    env: { CARGO_PROFILE_DEV_DEBUG: "false" },
  });
}
