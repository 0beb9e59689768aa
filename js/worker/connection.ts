import { EjnrError } from "../error.js";
import { throwIfAborted } from "../task.js";
import { expose, wrap } from "../vendor/comlink.js";
import {
  type HandleToken,
  type PageSide,
  type Reply,
  TAG,
  type Token,
  transform,
  type WorkerSide,
} from "./protocol.js";
import { spawn } from "./spawn.js";

/** A call that is under way. */
interface Call {
  id: number;
  settle: (reply: Reply) => void;
  /** Kept so that no handle among them is collected meanwhile. */
  args: unknown[];
  /** Undoes what was set up for its signal, callbacks and streams. */
  cleanUps: (() => unknown)[];
  signal?: AbortSignal;
  /** What its `onProgress` threw. */
  failure?: unknown;
}

/** The page's end of one worker. */
export class Connection {
  readonly #thread = spawn((reason) => this.close(`the worker died: ${reason}`));
  readonly #worker = wrap<WorkerSide>(this.#thread.endpoint);
  readonly #calls = new Set<Call>();
  /** The callbacks and stream readers that the worker may call, by id. */
  readonly #lent = new Map<number, (value?: unknown) => unknown>();
  readonly #handles = new WeakMap<object, number>();
  readonly #dropped = new FinalizationRegistry((id: number) => void this.#worker.release(id));
  #nextId = 0;
  #end: Reply | undefined;

  constructor() {
    const side: PageSide = {
      notify: (id, value) => void this.#lent.get(id)?.(value),
      read: async (id) =>
        (this.#lent.get(id)?.() ?? { done: true }) as ReturnType<PageSide["read"]>,
    };
    expose(side, this.#thread.endpoint);
    this.#thread.setBusy(false);
  }

  get closed(): boolean {
    return this.#end !== undefined;
  }

  /** Stops the worker, and rejects every pending and later call. */
  close(message: string): void {
    this.#end ??= { code: "worker-failed", message };
    this.#thread.terminate();
    for (const call of this.#calls) call.settle(this.#end);
  }

  async call(target: number, path: string[], args: unknown[]): Promise<unknown> {
    const call: Call = { id: this.#nextId++, settle() {}, args, cleanUps: [] };
    const reply = this.#end ?? (await this.#send(call, target, path));
    // Handles are made first, so that those of an abandoned result are collected.
    const value = "value" in reply && transform(reply.value, (object) => this.#adopt(object));
    if ("failure" in call) throw call.failure;
    if ("value" in reply) return value;
    if (reply.code === "aborted") throwIfAborted(call.signal);
    throw new EjnrError(reply.code, reply.message);
  }

  async #send(call: Call, target: number, path: string[]): Promise<Reply> {
    this.#calls.add(call);
    this.#thread.setBusy(true);
    try {
      return await new Promise((settle, reject) => {
        call.settle = settle;
        const args = transform(call.args, (object) => this.#tokenFor(object, call)) as unknown[];
        this.#worker.call(call.id, target, path, args).then(settle, reject);
      });
    } catch (error) {
      return { code: "invalid-argument", message: `an argument cannot go to a worker: ${error}` };
    } finally {
      for (const cleanUp of call.cleanUps) cleanUp();
      this.#calls.delete(call);
      this.#thread.setBusy(this.#calls.size > 0);
    }
  }

  #tokenFor(object: object, call: Call): Token | undefined {
    const handle = this.#handles.get(object);
    if (handle !== undefined) return { [TAG]: "handle", id: handle };
    if (object instanceof URL) return { [TAG]: "url", href: object.href };
    // Node clones a File as a Blob, which has no name.
    if (object instanceof File) {
      return { [TAG]: "file", blob: object, name: object.webkitRelativePath || object.name };
    }

    const abort = () => void this.#worker.abort(call.id);
    if (object instanceof AbortSignal) {
      call.signal = object;
      object.addEventListener("abort", abort);
      call.cleanUps.push(() => object.removeEventListener("abort", abort));
      return { [TAG]: "signal", aborted: object.aborted };
    }
    if (typeof object === "function") {
      const id = this.#lend(call, (value) => {
        try {
          object(value);
        } catch (error) {
          call.failure ??= error;
        }
      });
      return { [TAG]: "callback", id };
    }
    // Not every browser can transfer a stream, so the worker asks for each chunk.
    if (object instanceof ReadableStream) {
      const reader = object.getReader();
      call.cleanUps.push(() => reader.cancel().catch(() => {}));
      return { [TAG]: "stream", id: this.#lend(call, () => reader.read()) };
    }
    if (Symbol.asyncIterator in object) {
      const chunks = (object as AsyncIterable<unknown>)[Symbol.asyncIterator]();
      call.cleanUps.push(() => chunks.return?.().catch(() => {}));
      return { [TAG]: "stream", id: this.#lend(call, () => chunks.next()) };
    }
    if (object instanceof Response) {
      const body = object.body && this.#tokenFor(object.body, call);
      const { url, status, headers } = object;
      return { [TAG]: "response", body, url, status, headers: [...headers] };
    }
    return undefined;
  }

  #lend(call: Call, callback: (value?: unknown) => unknown): number {
    const id = this.#nextId++;
    this.#lent.set(id, callback);
    call.cleanUps.push(() => this.#lent.delete(id));
    return id;
  }

  /** Makes the page's stand-in for a handle. */
  #adopt(object: object): object | undefined {
    if (!(TAG in object)) return undefined;
    const { id, fields, methods } = object as HandleToken;
    const handle: Record<PropertyKey, unknown> = { ...fields };
    for (const name of methods) {
      // Naming `handle` keeps it from being collected while a method of it is held or running.
      handle[name] = (...args: unknown[]) => this.call(id, [name], args).finally(() => handle);
    }
    const dispose = handle.dispose as () => Promise<void>;
    // A stopped worker has already freed everything.
    handle.dispose = async () => (this.closed ? undefined : dispose());
    handle[Symbol.asyncDispose] = handle.dispose;
    handle[Symbol.dispose] = handle.dispose;
    this.#handles.set(handle, id);
    this.#dropped.register(handle, id);
    return handle;
  }
}
