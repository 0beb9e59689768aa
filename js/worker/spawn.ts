import { installedFolder } from "../assets.js";
import type { Port } from "./channel.js";

/** A browser's worker or Node's. */
export interface Thread extends Port {
  terminate(): void;
}

export function spawn(onDeath: (reason: string) => void): Thread {
  const threads = globalThis.process?.getBuiltinModule?.("node:worker_threads");
  // Bun and Deno have both kinds, and can exit beside an idle one only if it is Node's kind.
  const isPage = globalThis.Worker && globalThis.document;
  return threads && !isPage ? inNode(threads, onDeath) : inBrowser(onDeath);
}

function inBrowser(onDeath: (reason: string) => void): Thread {
  const folder = installedFolder();
  const worker = folder
    ? new Worker(`${folder}worker/thread.js`, { type: "module" })
    : // Bundlers look for exactly this expression.
      new Worker(new URL("./thread.js", import.meta.url), { type: "module" });
  worker.onerror = (event) => onDeath(event.message || "its script did not load");
  return {
    post: (message, transfer) => worker.postMessage(message, transfer),
    listen: (receive) => worker.addEventListener("message", ({ data }) => receive(data)),
    terminate: () => worker.terminate(),
  };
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
  return {
    post: (message, transfer) => worker.postMessage(message, transfer),
    listen: (receive) => worker.on("message", receive),
    setBusy: (busy) => (busy ? worker.ref() : worker.unref()),
    terminate: () => void worker.terminate(),
  };
}
