// The worker: it holds the handles, and makes the calls that the page asks for.
import { poolSteps } from "../evaluate.js";
import * as ejnr from "../index.js";
import { type Endpoint, expose, transfer, wrap } from "../vendor/comlink.js";
import {
  type HandleToken,
  PACKAGE,
  type PageSide,
  TAG,
  type Token,
  transform,
  type WorkerSide,
} from "./protocol.js";

const threads = globalThis.process?.getBuiltinModule?.("node:worker_threads");
const endpoint = (threads?.parentPort ?? globalThis) as Endpoint;
const page = wrap<PageSide>(endpoint);

const held = new Map<number, object>([[PACKAGE, { ...ejnr, poolSteps }]]);
const running = new Map<number, AbortController>();
let nextHandle = PACKAGE + 1;

function revive(token: Token, controller: AbortController): unknown {
  switch (token[TAG]) {
    case "handle":
      return held.get(token.id);
    case "callback":
      return (value: unknown) => void page.notify(token.id, value);
    case "signal":
      if (token.aborted) controller.abort();
      return controller.signal;
    case "url":
      return new URL(token.href);
    case "file":
      return new File([token.blob], token.name);
    case "stream":
      return new ReadableStream({
        async pull(stream) {
          const { done, value } = await page.read(token.id);
          done ? stream.close() : stream.enqueue(value);
        },
      });
    case "response": {
      const body = token.body && revive(token.body as Token, controller);
      const response = new Response(body as ReadableStream | null, token);
      return Object.defineProperty(response, "url", { value: token.url });
    }
  }
}

function hold(handle: object): HandleToken {
  held.set(nextHandle, handle);
  const names = Object.getOwnPropertyNames(Object.getPrototypeOf(handle));
  const methods = names.filter((name) => name !== "constructor");
  return { [TAG]: "handle", id: nextHandle++, fields: { ...handle }, methods };
}

function reply(result: unknown) {
  const buffers = new Set<ArrayBuffer>();
  const value = transform(result, (object) => {
    if (ArrayBuffer.isView(object)) buffers.add(object.buffer as ArrayBuffer);
    return object instanceof ejnr.Ratings || object instanceof ejnr.Recommender
      ? hold(object)
      : undefined;
  });
  return transfer({ value }, [...buffers]);
}

const side: WorkerSide = {
  async call(call, target, path, args) {
    const controller = new AbortController();
    running.set(call, controller);
    try {
      const owner = path
        .slice(0, -1)
        .reduce((o, key) => Reflect.get(o, key), held.get(target) ?? {});
      const method = Reflect.get(owner, path.at(-1) ?? "");
      const revived = transform(args, (object) => revive(object as Token, controller));
      return reply(await method.apply(owner, revived));
    } catch (error) {
      if (error instanceof ejnr.EjnrError) return { code: error.code, message: error.message };
      return { code: "worker-failed", message: String(error) };
    } finally {
      running.delete(call);
    }
  },

  abort: (call) => running.get(call)?.abort(),

  release(handle) {
    // Left to this thread's own collector, which cannot see wasm memory, it might never be freed.
    (held.get(handle) as ejnr.Ratings).dispose();
    held.delete(handle);
  },
};

expose(side, endpoint);
