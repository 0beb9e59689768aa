import {
  existsSync,
  mkdirSync,
  realpathSync,
  renameSync,
  rmSync,
  statSync,
  writeFileSync,
} from "node:fs";
import { dirname } from "node:path";
import { Recommender } from "../index.js";
import { describeData, describePublished, type Published } from "./describe.js";
import { UsageError } from "./failure.js";
import {
  addPrivacyFlags,
  type PrivacyFlags,
  publishOptions,
  type ReadFlags,
  readingCommand,
} from "./flags.js";
import { readData } from "./input.js";
import { counted, percent, progress, report, section } from "./terminal.js";

interface Flags extends ReadFlags, PrivacyFlags {
  out: string;
}

const STANDARD_OUTPUT = "-";

export const publishCommand = readingCommand("publish", "orders, plays or ratings", (command) =>
  addPrivacyFlags(
    command.requiredOption("-o, --out <MODEL>", "the file to write; - is standard output"),
  ),
)
  .description("write a private model that is safe to ship to browsers")
  .action(async (files: string[], flags: Flags) => {
    const { out, json } = flags;
    checkDestination(out, [...files, flags.catalog]);
    const ratings = await readData(files, flags);
    // What is published is learned anew whichever method was fitted, so the quickest will do.
    const fitted = await Recommender.fit(ratings, { method: "popular" });
    progress("Learning");
    const bytes = fitted.publish(publishOptions(flags));
    const published = (await Recommender.load(bytes)).published as Published;
    const leftOut = fitted.leftOut(bytes);
    if (out === STANDARD_OUTPUT) process.stdout.write(bytes);
    else replaceFile(out, bytes);

    const { summary } = ratings;
    const { items, titles, share } = leftOut;
    const text = () => [
      describeData(summary),
      describePublished(
        `The model, in ${out === STANDARD_OUTPUT ? "standard output" : out}`,
        published,
        bytes.length,
      ),
      section("Left out, since too few people have them", {
        Items:
          items.length > 0
            ? `${counted(items.length, "item")}, with ${percent(share)} of what people had`
            : "none",
        Titles: titles.length > 0 && counted(titles.length, "title"),
        Remedy:
          items.length + titles.length > 0 &&
          "items and titles that --catalog lists are public, and are all kept; --json lists the ids",
      }),
      ...(published.guarantee
        ? ["Each release spends privacy anew, so publish no more often than you need to."]
        : []),
    ];
    const result = { out, bytes: bytes.length, summary, published, leftOut };
    report(json, result, text, out === STANDARD_OUTPUT ? process.stderr : process.stdout);
  });

/** Before the work, so that a slip costs neither the wait nor the data. */
function checkDestination(out: string, inputs: (string | undefined)[]): void {
  if (out === STANDARD_OUTPUT) {
    if (process.stdout.isTTY)
      throw new UsageError("--out - would print a binary file to the terminal");
    return;
  }
  if (out === "") throw new UsageError("--out must name a file");
  if (!existsSync(out)) return;
  if (!statSync(out).isFile()) throw new UsageError(`--out must name a file, and ${out} is none`);
  const isOut = (file?: string) =>
    file && existsSync(file) && realpathSync(file) === realpathSync(out);
  if (inputs.some(isOut)) throw new UsageError(`--out would overwrite ${out}, which is an input`);
}

/** Whoever reads the file meanwhile, or after a crash, gets the whole of the old or of the new. */
function replaceFile(out: string, bytes: Uint8Array): void {
  const [path, mode] = existsSync(out) ? [realpathSync(out), statSync(out).mode] : [out];
  const partial = `${path}.${process.pid}.partial`;
  try {
    mkdirSync(dirname(path), { recursive: true });
    writeFileSync(partial, bytes, { mode, flush: true });
    renameSync(partial, path);
  } catch (cause) {
    if (existsSync(partial)) rmSync(partial);
    throw new Error(`${out} could not be written: ${(cause as Error).message}`, { cause });
  }
}
