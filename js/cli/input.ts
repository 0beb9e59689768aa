// What a command's files turn out to be: data, or a stored model.
import { createReadStream, statSync } from "node:fs";
import { buffer } from "node:stream/consumers";
import { type FileSource, loadRatings, type Ratings, Recommender } from "../index.js";
import { UsageError } from "./failure.js";
import { loadOptions, type ReadFlags } from "./flags.js";
import { progress, warn } from "./terminal.js";

export type Input = { ratings: Ratings } | { model: Recommender; bytes: Uint8Array };

const STANDARD_INPUT = "-";

function toSource(file: string): FileSource {
  if (file !== STANDARD_INPUT) return file;
  if (process.stdin.isTTY) throw new UsageError("- is standard input, but nothing is piped in");
  return Object.assign(process.stdin, { path: "standard input" });
}

/** A stored model begins with its version, "EJNR" and its kind. */
const MODEL = /^.EJNR[SP]/s;

/** A pipe can be read only once, so the chunk that was looked at is put back in front. */
async function sniff(file: string): Promise<{ source: FileSource; isModel: boolean }> {
  const stats = file === STANDARD_INPUT ? undefined : statSync(file, { throwIfNoEntry: false });
  const isStream = file === STANDARD_INPUT || stats?.isDirectory() === false;
  if (!isStream) return { source: file, isModel: false };

  const stream = stats ? createReadStream(file) : (toSource(file) as NodeJS.ReadStream);
  const chunks = stream[Symbol.asyncIterator]();
  const { value: first = Buffer.alloc(0) } = await chunks.next();
  const isModel = MODEL.test(first.toString("latin1", 0, 6));
  if (stats?.isFile() && !isModel) {
    stream.destroy();
    return { source: file, isModel };
  }
  async function* whole() {
    yield first;
    yield* chunks;
  }
  return { source: Object.assign(whole(), { path: stats ? file : "standard input" }), isModel };
}

export async function readInput(files: string[], flags: ReadFlags): Promise<Input> {
  if ([...files, flags.catalog].filter((file) => file === STANDARD_INPUT).length > 1) {
    throw new UsageError("standard input can be read only once");
  }
  const sniffed = await Promise.all(files.map(sniff));
  const model = sniffed.findIndex(({ isModel }) => isModel);
  if (model >= 0) {
    if (files.length > 1 || flags.catalog) {
      throw new UsageError(`${files[model]} is a model, which takes no other file beside it`);
    }
    const bytes = await buffer(sniffed[0].source as AsyncIterable<Uint8Array>);
    return { model: await Recommender.load(bytes, progress("Loading")), bytes };
  }
  const catalog = flags.catalog === undefined ? {} : { catalog: toSource(flags.catalog) };
  const options = { ...loadOptions(flags), ...catalog, ...progress("Reading") };
  const sources = sniffed.map(({ source }) => source);
  const ratings = await loadRatings(sources, options);
  // The package lets this pass, since the name may be meant for a catalog.
  const { columns, catalog: described } = ratings.summary;
  if (flags.titleColumn !== undefined && !columns.title && described === 0) {
    warn("--title-column names no column, so no titles were read");
  }
  return { ratings };
}

export async function readData(files: string[], flags: ReadFlags): Promise<Ratings> {
  const input = await readInput(files, flags);
  if ("ratings" in input) return input.ratings;
  throw new UsageError(`${files[0]} is a model, but this command takes the data that it came from`);
}
