import { request } from "./address.js";
import { toOptions } from "./arguments.js";
import { wasmUrl } from "./assets.js";
import { EjnrError } from "./error.js";
import type { EngineInfo, EngineOptions } from "./types.js";
import { simd as hasSimd } from "./vendor/wasm-feature-detect.js";
import * as scalar from "./wasm/scalar/ejnr.js";
import * as serve from "./wasm/serve/ejnr.js";
import * as simd from "./wasm/simd/ejnr.js";

type Build = EngineInfo["build"] | "serve";

/** One wasm instance. */
export interface Engine {
  bindings: typeof simd;
  memory: WebAssembly.Memory;
}

// The glue is imported statically because not every bundler can split a worker into chunks.
const BINDINGS = { simd, scalar, serve: serve as unknown as typeof simd };

let configured: EngineOptions = {};
const engines = new Map<Build, Promise<Engine>>();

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

async function chosenBuild(): Promise<EngineInfo["build"]> {
  const { build = "auto" } = configured;
  return build !== "auto" ? build : (await hasSimd()) ? "simd" : "scalar";
}

export async function engine(): Promise<Engine> {
  return started(await chosenBuild());
}

/** For a published model, the small build that only serves, unless another is there or asked for. */
export function engineFor(model: Uint8Array): Promise<Engine> {
  const { build = "auto" } = configured;
  const isPublished = new TextDecoder().decode(model.subarray(1, 6)) === "EJNRP";
  const hasFull = engines.has("simd") || engines.has("scalar");
  return isPublished && build === "auto" && !hasFull ? started("serve") : engine();
}

function started(build: Build): Promise<Engine> {
  const starting = engines.get(build) ?? start(build, configured.wasm);
  engines.set(build, starting);
  // A failure is not remembered, so a call after the network is back can succeed.
  starting.catch(() => engines.delete(build));
  return starting;
}

/** Which build is in use, and how much memory it holds. Loads it if need be. */
export async function engineInfo(): Promise<EngineInfo> {
  const build = await chosenBuild();
  const { memory } = await started(build);
  return { build, memoryBytes: memory.buffer.byteLength };
}

function ownFile(build: Build): URL {
  try {
    return wasmUrl(build);
  } catch (cause) {
    // Cloudflare's workerd, for one, gives a module no address.
    const advice = 'import "ejnr/simd.wasm", and pass it to configure({ build: "simd", wasm })';
    throw new EjnrError("engine-failed", `the engine's file cannot be found here: ${advice}`, {
      cause,
    });
  }
}

async function start(build: Build, given: EngineOptions["wasm"]): Promise<Engine> {
  const wasm = given ?? ownFile(build);
  const bindings = BINDINGS[build];
  const isAddress = typeof wasm === "string" || wasm instanceof URL;
  try {
    const { memory } = await bindings.default({ module_or_path: isAddress ? open(wasm) : wasm });
    return { bindings, memory };
  } catch (cause) {
    const message = `the engine did not load from ${isAddress ? wasm : "the given bytes"}: ${cause}`;
    throw new EjnrError("engine-failed", message, { cause });
  }
}

/** Node's `fetch` reads no files. Its module is got by a call, which bundlers leave alone. */
function open(address: string | URL) {
  const files = globalThis.process?.getBuiltinModule?.("node:fs/promises");
  const text = String(address);
  if (!files || /^(https?|data|blob):/.test(text)) return request(text);
  return files.readFile(text.startsWith("file:") ? new URL(text) : text);
}
