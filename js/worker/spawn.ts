import { installedFolder } from "../assets.js";
import type { Endpoint } from "../vendor/comlink.js";

/** A browser's worker or Node's. */
export interface Thread {
  endpoint: Endpoint;
  /** Whether Node should wait for it before it exits. */
  setBusy(busy: boolean): void;
  terminate(): void;
}

export function spawn(onDeath: (reason: string) => void): Thread {
  const threads = globalThis.process?.getBuiltinModule?.("node:worker_threads");
  return threads && !globalThis.Worker ? inNode(threads, onDeath) : inBrowser(onDeath);
}

function inBrowser(onDeath: (reason: string) => void): Thread {
  const folder = installedFolder();
  const worker = folder
    ? new Worker(`${folder}worker/thread.js`, { type: "module" })
    : // Bundlers look for exactly this expression.
      new Worker(new URL("./thread.js", import.meta.url), { type: "module" });
  worker.onerror = (event) => onDeath(event.message || "its script did not load");
  return { endpoint: worker, setBusy() {}, terminate: () => worker.terminate() };
}

function inNode(
  threads: typeof import("node:worker_threads"),
  onDeath: (reason: string) => void,
): Thread {
  // Written so that bundlers do not ship the script a second time, as an asset.
  const here = import.meta.url;
  // The parent's flags, such as --input-type, are not meant for this script.
  const worker = new threads.Worker(new URL("./thread.js", here), { execArgv: [] });
  worker.on("error", (error) => onDeath(error.message));
  worker.on("exit", (status) => onDeath(`it exited with status ${status}`));

  const events = new EventTarget();
  worker.on("message", (data) => events.dispatchEvent(new MessageEvent("message", { data })));
  return {
    endpoint: Object.assign(events, {
      postMessage: (message: unknown) => worker.postMessage(message),
    }),
    setBusy: (busy) => (busy ? worker.ref() : worker.unref()),
    terminate: () => void worker.terminate(),
  };
}
