import { EjnrError } from "./error.js";
import type { EngineInfo, EngineOptions } from "./types.js";
import { simd } from "./vendor/wasm-feature-detect.js";
import type * as Bindings from "./wasm/simd/ejnr.js";

/** One wasm instance. */
export interface Engine {
  build: EngineInfo["build"];
  bindings: typeof Bindings;
  memory: WebAssembly.Memory;
}

// Literal paths, so that bundlers find the files.
const BUILDS = {
  simd: {
    glue: () => import("./wasm/simd/ejnr.js"),
    url: () => new URL("./wasm/simd/ejnr_bg.wasm", import.meta.url),
  },
  scalar: {
    glue: () => import("./wasm/scalar/ejnr.js"),
    url: () => new URL("./wasm/scalar/ejnr_bg.wasm", import.meta.url),
  },
};

let configured: EngineOptions = {};
const engines = new Map<string, Promise<Engine>>();

/** Chooses the wasm build for what is loaded from now on. Existing handles keep theirs. */
export function configure(options: EngineOptions): void {
  configured = { ...options };
}

export async function engine(): Promise<Engine> {
  const { build: wanted = "auto", wasm } = configured;
  const build = wanted !== "auto" ? wanted : (await simd()) ? "simd" : "scalar";
  const started = engines.get(build) ?? start(build, wasm);
  engines.set(build, started);
  return started;
}

export async function engineInfo(): Promise<EngineInfo> {
  const { build, memory } = await engine();
  return { build, memoryBytes: memory.buffer.byteLength };
}

async function start(build: Engine["build"], wasm: EngineOptions["wasm"]): Promise<Engine> {
  try {
    const bindings = await BUILDS[build].glue();
    const source = wasm ?? BUILDS[build].url();
    const local = source instanceof URL && source.protocol === "file:";
    const files = globalThis.process?.getBuiltinModule?.("node:fs/promises");
    const { memory } = await bindings.default({
      module_or_path: local ? files.readFile(source) : source,
    });
    return { build, bindings, memory };
  } catch (cause) {
    engines.delete(build);
    throw new EjnrError("engine-failed", `the engine did not load: ${cause}`, { cause });
  }
}
