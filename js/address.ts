// Strings that name a file: the same in a page and in its worker, and never a file's own text.
import { EjnrError } from "./error.js";

let base: string | undefined;

/** In a worker, a relative address is meant from the page, and not from the worker's script. */
export function resolveFrom(page: string | undefined): void {
  base = page;
}

export const request = (address: string, signal?: AbortSignal) =>
  fetch(base ? new URL(address, base) : address, { signal });

/**
 * Refuses what looks like a file's text, before a page takes it for a relative address and so sends
 * it to the server. Where it could only be a path, just a line break gives it away.
 */
export function refuseText(text: string, isPath: boolean): void {
  const [path] = text.split(/[?#]/, 1);
  const isExplicit = isPath || /^(\.{0,2}\/|(https?|data|blob|file):)/i.test(text);
  const hasFields = /[,;|"{\t]|::/.test(path) || (path.includes(" ") && !/\.[a-z]\w*$/i.test(path));
  if (/[\n\r]/.test(text) || (hasFields && !isExplicit)) {
    throw new EjnrError(
      "invalid-argument",
      `a string is a URL or a path; pass a file's text as new Blob([text]), or begin an address with "./"`,
    );
  }
}
