import type { ErrorCode } from "./types.js";

/** A refused call. Whatever it was called on still works. */
export class EjnrError extends Error {
  override readonly name = "EjnrError";
  /** Stable across releases, unlike the message. */
  readonly code: ErrorCode;

  constructor(code: ErrorCode, message: string, options?: ErrorOptions) {
    super(message, options);
    this.code = code;
  }
}

/** Calls into the engine, which throws plain `{ code, message }` objects. */
export function guard<T>(call: () => T): T {
  try {
    return call();
  } catch (thrown) {
    if (thrown instanceof WebAssembly.RuntimeError) {
      throw new EjnrError("engine-failed", `the engine stopped: ${thrown.message}`, {
        cause: thrown,
      });
    }
    if (thrown instanceof Error) throw thrown;
    const { code, message } = thrown as EjnrError;
    throw new EjnrError(code, message);
  }
}
