import { EjnrError } from "../error.js";
import { throwIfAborted } from "../task.js";
import { Channel } from "./channel.js";
import { Packer } from "./pack.js";
import type { Handle } from "./parcel.js";
import { spawn } from "./spawn.js";

/** What a call is made on, and the address of the page, from which relative ones are meant. */
export interface Target {
  /** A handle's id. With none, the package's exports. */
  id?: number;
  path: string[];
  base?: string;
}

type Method = (...args: unknown[]) => Promise<unknown>;

/** The page's end of one worker. */
export class Connection {
  readonly #thread = spawn((reason) => this.close(`the worker died: ${reason}`));
  readonly #ids = new WeakMap<object, number>();
  readonly #channel = new Channel(this.#thread, {
    owns: false,
    toHandle: (object) => {
      const id = this.#ids.get(object);
      return id === undefined ? undefined : { kind: "handle", id };
    },
    fromHandle: (handle) => this.#adopt(handle),
  });
  readonly #dropped = new FinalizationRegistry((id: number) =>
    this.#channel.ask("release", [id]).catch(() => {}),
  );

  /** Stand-ins for methods of handles. Each is given the handle, the method itself and its options. */
  overrides: Record<string, (handle: never, method: Method, options?: never) => Promise<unknown>> =
    {};

  get closed(): boolean {
    return this.#channel.closed;
  }

  /** Stops the worker, and rejects every pending and later call. */
  close(message: string): void {
    this.#channel.close(() => new EjnrError("worker-failed", message));
    this.#thread.terminate();
  }

  /** Calls the function at `path` among the package's exports, or a method of the handle `id`. */
  async call(path: string[], args: unknown[], id?: number): Promise<unknown> {
    const target: Target = {
      id,
      path,
      base: globalThis.document?.baseURI ?? globalThis.location?.href,
    };
    const packer = new Packer(this.#channel);
    try {
      const result = await this.#channel.ask("call", [target, ...args], packer);
      if (!packer.loans.failure) return result;
    } catch (error) {
      // The signal's reason has stayed on this side.
      if (error instanceof EjnrError && error.code === "aborted")
        throwIfAborted(packer.loans.signal);
      if (!packer.loans.failure) throw error;
    }
    throw packer.loans.failure.error;
  }

  /** Makes the page's stand-in for a handle. */
  #adopt({ id, fields, methods = [] }: Handle): object {
    const handle: Record<PropertyKey, unknown> = { ...fields };
    for (const name of methods) {
      // Naming `handle` keeps it from being collected while a method of it is held or running.
      const method: Method = (...args) => this.call([name], args, id).finally(() => handle);
      const override = this.overrides[name];
      handle[name] = override
        ? (options: never) => override(handle as never, method, options)
        : method;
    }
    const dispose = handle.dispose as () => Promise<void>;
    // A stopped worker has already freed everything.
    handle.dispose = async () => (this.closed ? undefined : dispose());
    handle[Symbol.asyncDispose] = handle.dispose;
    handle[Symbol.dispose] = handle.dispose;
    this.#ids.set(handle, id);
    this.#dropped.register(handle, id);
    return handle;
  }
}
