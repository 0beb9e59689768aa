import { EjnrError, guard } from "./error.js";
import type { TaskOptions } from "./types.js";
import type { Task } from "./wasm/simd/ejnr.js";

/** One worker's part of a long call. */
export type Share = [index: number, of: number];

/** Lets input, painting and messages through. `setTimeout` would be clamped to 4 ms or more. */
export function nextTurn(): Promise<unknown> {
  return new Promise((resolve) => {
    if (globalThis.setImmediate) return void globalThis.setImmediate(resolve);
    const { port1, port2 } = new MessageChannel();
    port1.onmessage = () => resolve(port1.close());
    port2.postMessage(undefined);
  });
}

export function throwIfAborted(signal: AbortSignal | undefined): void {
  if (signal?.aborted)
    throw new EjnrError("aborted", "the call was aborted", { cause: signal.reason });
}

export function checkTaskOptions({ signal, onProgress }: TaskOptions): void {
  if (signal != null && typeof signal.aborted !== "boolean") {
    throw new EjnrError("invalid-option", 'option "signal" must be an AbortSignal');
  }
  if (onProgress != null && typeof onProgress !== "function") {
    throw new EjnrError("invalid-option", 'option "onProgress" must be a function');
  }
}

/**
 * Runs a long call in slices. `finish` gets its result in the same turn as the last slice, before
 * any other code can touch what the call was working on.
 */
export async function runTask<Raw, Result = Raw>(
  start: () => Task,
  options: TaskOptions,
  finish: (raw: Raw) => Result = (raw) => raw as unknown as Result,
): Promise<Result> {
  checkTaskOptions(options);
  const task = guard(start);
  try {
    for (;;) {
      throwIfAborted(options.signal);
      const raw: Raw | undefined = guard(() => task.resume());
      if (raw !== undefined) {
        const result = finish(raw);
        options.onProgress?.({ ...task.progress(), fraction: 1 });
        return result;
      }
      options.onProgress?.(task.progress());
      await nextTurn();
    }
  } finally {
    task.free();
  }
}
