// Every kind of file source, as a name and a stream of bytes.
import { refuseText, request } from "./address.js";
import { isBytes, toBytes } from "./arguments.js";
import { EjnrError } from "./error.js";
import type { FileSource, Files } from "./reading-types.js";
import { isRecord } from "./rows.js";

/** A file that is opened only if the reader wants it. */
export interface Input {
  name: string;
  /** In bytes. A download's is known once it has begun, if at all. */
  size?: number;
  pieces(signal: AbortSignal | undefined): AsyncIterable<unknown> | Iterable<unknown>;
}

/** Absent in browsers. Unlike an import, this is invisible to bundlers. */
const nodeFiles = () => globalThis.process?.getBuiltinModule?.("node:fs");

export async function toInputs(files: Files): Promise<Input[]> {
  const isList = Array.isArray(files) || (globalThis.FileList && files instanceof FileList);
  const sources = isList ? Array.from(files as ArrayLike<FileSource>) : [files as FileSource];
  const unnamed = (place: number) => (sources.length > 1 ? `file ${place + 1}` : "the file");
  return (await Promise.all(sources.map((source, at) => inputsOf(source, unnamed(at))))).flat();
}

async function inputsOf(source: FileSource, name: string): Promise<Input | Input[]> {
  if (typeof source === "string" || source instanceof URL) return locate(source);
  if (isBytes(source)) return { name, size: source.byteLength, pieces: () => [source] };
  if (source instanceof Blob) {
    const file = source as File;
    const pieces = (signal?: AbortSignal) => read(file.stream(), signal);
    return { name: file.webkitRelativePath || file.name || name, size: file.size, pieces };
  }
  if (source instanceof Response) return download(source.url || name, () => source);
  if (source instanceof ReadableStream) return { name, pieces: (signal) => read(source, signal) };
  if (Object(source) === source) {
    if ("bytes" in source && isBytes(source.bytes)) {
      return inputsOf(source.bytes, String(source.name ?? name));
    }
    if (Symbol.asyncIterator in source) {
      const pieces = (signal?: AbortSignal) => read(toStream(source), signal);
      return { name: "path" in source ? String(source.path) : name, pieces };
    }
  }
  throw new EjnrError(
    "invalid-argument",
    `${name} must be bytes, a Blob, { name, bytes }, a Response, a stream, a URL or a path`,
  );
}

async function locate(place: string | URL): Promise<Input | Input[]> {
  const text = String(place);
  const fs = nodeFiles();
  if (typeof place === "string") refuseText(text, fs !== undefined);
  if (!fs || /^(https?|data|blob):/i.test(text)) {
    return download(text, (signal) => request(text, signal));
  }
  const [path, url] = [process.getBuiltinModule("node:path"), process.getBuiltinModule("node:url")];
  try {
    const root = text.startsWith("file:") ? url.fileURLToPath(text) : text;
    const isFolder = (await fs.promises.stat(root)).isDirectory();
    const inside = isFolder ? await fs.promises.readdir(root, { recursive: true }) : [""];
    return inside.sort().flatMap((file) => {
      const name = path.join(root, file);
      const stats = fs.statSync(name);
      const size = stats.isFile() ? stats.size : undefined;
      const pieces = () => fs.createReadStream(name, { highWaterMark: 1 << 20 });
      return stats.isDirectory() ? [] : { name, size, pieces };
    });
  } catch (cause) {
    throw unreadable(text, cause);
  }
}

function download(url: string, request: (signal?: AbortSignal) => Promise<Response> | Response) {
  const input: Input = {
    // A query may hold a token, and a data URL is the whole file.
    name: url.startsWith("data:") ? "the data URL" : url.replace(/[?#].*/, ""),
    async *pieces(signal) {
      const response = await request(signal);
      if (!response.ok) {
        await response.body?.cancel();
        throw new Error(`HTTP status ${response.status}`);
      }
      const length = response.headers.get("content-length");
      if (length && !response.headers.has("content-encoding")) input.size = Number(length);
      if (response.body) yield* read(response.body, signal);
    },
  };
  return input;
}

/** `ReadableStream.from`, which few browsers have. */
function toStream(source: AsyncIterable<unknown>): ReadableStream<unknown> {
  const iterator = source[Symbol.asyncIterator]();
  return new ReadableStream({
    async pull(controller) {
      const next = await iterator.next();
      if (next.done) controller.close();
      else controller.enqueue(next.value);
    },
    cancel: async () => void (await iterator.return?.()),
  });
}

/** Unlike iterating the stream, this works in Safari, and ends at an abort even if it has stalled. */
async function* read(stream: ReadableStream<unknown>, signal: AbortSignal | undefined) {
  signal?.throwIfAborted();
  const reader = stream.getReader();
  const cancel = () => void reader.cancel().catch(() => {});
  signal?.addEventListener("abort", cancel);
  try {
    for (let next = await reader.read(); !next.done; next = await reader.read()) yield next.value;
  } finally {
    signal?.removeEventListener("abort", cancel);
    cancel();
  }
}

/** An input's bytes, in pieces of at most `most`; or its rows, if it is a stream of those. */
export async function* piecesOf(input: Input, most: number, signal: AbortSignal | undefined) {
  try {
    for await (const piece of input.pieces(signal)) {
      if (isRecord(piece)) {
        yield { row: piece };
        continue;
      }
      const bytes =
        typeof piece === "string" ? new TextEncoder().encode(piece) : toBytes(piece, "each chunk");
      for (let at = 0; at < bytes.length; at += most) yield bytes.subarray(at, at + most);
    }
  } catch (cause) {
    if (!signal?.aborted) throw unreadable(input.name, cause);
  }
}

function unreadable(name: string, cause: unknown): EjnrError {
  const reason = cause instanceof Error ? cause.message : cause;
  return new EjnrError("fetch-failed", `${name} could not be read: ${reason}`, { cause });
}
