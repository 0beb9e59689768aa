// The worker: it holds the handles, and makes the calls that the page asks for.
import { resolveFrom } from "../address.js";
import { poolSteps } from "../evaluate.js";
import * as ejnr from "../index.js";
import { Channel, type Port } from "./channel.js";
import type { Target } from "./connection.js";

/** What lets go of each model that a pool is working on. */
const pins = new Map<number, () => void>();
const pinning = {
  pin(model: ejnr.Recommender) {
    pins.set(nextId, ejnr.Recommender.steps.pin(model));
    return nextId++;
  },
  unpin(id: number) {
    pins.get(id)?.();
    pins.delete(id);
  },
};

const exported = { ...ejnr, poolSteps: { ...poolSteps, ...ejnr.Recommender.steps, ...pinning } };
const held = new Map<number, ejnr.Ratings | ejnr.Recommender>();
let nextId = 0;

const parent = globalThis.process?.getBuiltinModule?.("node:worker_threads").parentPort;
const port: Port = parent
  ? {
      post: (message, transfer) => parent.postMessage(message, transfer),
      listen: (receive) => parent.on("message", receive),
    }
  : {
      post: (message, transfer) => postMessage(message, { transfer }),
      listen: (receive) => addEventListener("message", ({ data }) => receive(data)),
    };

const channel = new Channel(port, {
  owns: true,
  toHandle(object) {
    if (!(object instanceof ejnr.Ratings || object instanceof ejnr.Recommender)) return undefined;
    held.set(nextId, object);
    const names = Object.getOwnPropertyNames(Object.getPrototypeOf(object));
    const methods = names.filter((name) => name !== "constructor");
    return { kind: "handle", id: nextId++, fields: { ...object }, methods };
  },
  fromHandle: ({ id }) => held.get(id),
});

channel.lend(({ id, path, base }: Target, ...args: unknown[]) => {
  resolveFrom(base);
  const root = id === undefined ? exported : (held.get(id) as object);
  const owner = path.slice(0, -1).reduce((object, key) => Reflect.get(object, key), root);
  return Reflect.get(owner, path[path.length - 1]).apply(owner, args);
}, "call");

// Left to this thread's own collector, which cannot see wasm memory, it might never be freed.
channel.lend((id: number) => {
  held.get(id)?.dispose();
  held.delete(id);
}, "release");
