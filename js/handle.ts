import type { Engine } from "./engine.js";
import { EjnrError, guard } from "./error.js";

/** Something in wasm memory. If it is dropped without `dispose`, the glue code's finalizer frees it. */
export class Handle<Raw extends { free(): void }> {
  readonly engine: Engine;
  readonly #name: string;
  #raw: Raw | undefined;

  constructor(name: string, engine: Engine, raw: Raw) {
    this.#name = name;
    this.engine = engine;
    this.#raw = raw;
  }

  get disposed(): boolean {
    return this.#raw === undefined;
  }

  use<T>(call: (raw: Raw) => T): T {
    const raw = this.#raw;
    if (!raw) throw new EjnrError("disposed", `this ${this.#name} has been disposed`);
    return guard(() => call(raw));
  }

  /** Frees what is held, and holds `next` instead. */
  replace(next?: Raw): void {
    this.#raw?.free();
    this.#raw = next;
  }
}
