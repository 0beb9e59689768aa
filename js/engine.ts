import { toOptions } from "./arguments.js";
import { wasmUrl } from "./assets.js";
import { EjnrError } from "./error.js";
import type { EngineInfo, EngineOptions } from "./types.js";
import { simd as hasSimd } from "./vendor/wasm-feature-detect.js";
import * as scalar from "./wasm/scalar/ejnr.js";
import * as simd from "./wasm/simd/ejnr.js";

/** One wasm instance. */
export interface Engine {
  build: EngineInfo["build"];
  bindings: typeof simd;
  memory: WebAssembly.Memory;
}

// The glue is imported statically because not every bundler can split a worker into chunks.
const BINDINGS = { simd, scalar };

let configured: EngineOptions = {};
const engines = new Map<Engine["build"], Promise<Engine>>();

/** Chooses the wasm build for what is loaded from now on. Existing handles keep theirs. */
export function configure(options?: EngineOptions): void {
  const { build = "auto", wasm, ...rest } = toOptions(options);
  const refusal = (message: string) => new EjnrError("invalid-option", message);
  const [unknown] = Object.keys(rest);
  if (unknown) throw refusal(`unknown option "${unknown}"; the options are "build" and "wasm"`);
  if (!["auto", "simd", "scalar"].includes(build)) {
    throw refusal('option "build" must be "auto", "simd" or "scalar"');
  }
  if (wasm && build === "auto") throw refusal('option "wasm" needs "build" to say which it is');
  configured = { build, wasm };
}

export async function engine(): Promise<Engine> {
  const { build: wanted = "auto", wasm } = configured;
  const build = wanted !== "auto" ? wanted : (await hasSimd()) ? "simd" : "scalar";
  const started = engines.get(build) ?? start(build, wasm ?? wasmUrl(build));
  engines.set(build, started);
  // A failure is not remembered, so a call after the network is back can succeed.
  started.catch(() => engines.delete(build));
  return started;
}

/** Which build is in use, and how much memory it holds. Loads it if need be. */
export async function engineInfo(): Promise<EngineInfo> {
  const { build, memory } = await engine();
  return { build, memoryBytes: memory.buffer.byteLength };
}

async function start(
  build: Engine["build"],
  wasm: Required<EngineOptions>["wasm"],
): Promise<Engine> {
  const bindings = BINDINGS[build];
  const isAddress = typeof wasm === "string" || wasm instanceof URL;
  try {
    const { memory } = await bindings.default({ module_or_path: isAddress ? open(wasm) : wasm });
    return { build, bindings, memory };
  } catch (cause) {
    const message = `the engine did not load from ${isAddress ? wasm : "the given bytes"}: ${cause}`;
    throw new EjnrError("engine-failed", message, { cause });
  }
}

/** Node's `fetch` reads no files. Its module is got by a call, which bundlers leave alone. */
function open(address: string | URL) {
  const files = globalThis.process?.getBuiltinModule?.("node:fs/promises");
  const text = String(address);
  if (!files || /^(https?|data|blob):/.test(text)) return fetch(text);
  return files.readFile(text.startsWith("file:") ? new URL(text) : text);
}
