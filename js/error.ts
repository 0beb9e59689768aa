import type { ErrorCode } from "./types.js";

/** Where data was refused, and what would settle it. Each is there where it applies. */
export interface ErrorFacts {
  /** Of a zip, the file within it. */
  file?: string;
  /** From 1. */
  line?: number;
  /** The column at fault, from 0. */
  column?: number;
  /** The value at fault. */
  value?: string;
  /** The file's header, or else its first row. */
  header?: string[];
  /** The first few rows below that. */
  samples?: string[][];
  /** The columns that may be the one in question, from 0. */
  candidates?: number[];
  /** The options that would settle it, such as "columns.user". */
  options?: string[];
}

/** A refused call. Whatever it was called on still works. */
export class EjnrError extends Error implements ErrorFacts {
  override readonly name = "EjnrError";
  /** Stable across releases, unlike the message. */
  readonly code: ErrorCode;
  declare readonly file?: string;
  declare readonly line?: number;
  declare readonly column?: number;
  declare readonly value?: string;
  declare readonly header?: string[];
  declare readonly samples?: string[][];
  declare readonly candidates?: number[];
  declare readonly options?: string[];

  constructor(code: ErrorCode, message: string, options?: ErrorOptions & { facts?: ErrorFacts }) {
    super(message, options);
    this.code = code;
    const facts = Object.entries(options?.facts ?? {}).filter(([, fact]) => fact !== undefined);
    Object.assign(this, Object.fromEntries(facts));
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
    const { code, message, facts } = thrown as EjnrError & { facts?: ErrorFacts };
    throw new EjnrError(code, message, { facts });
  }
}
