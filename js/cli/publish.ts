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
import { type Contents, type LeftOut, Recommender } from "../index.js";
import { describeData, describePublished } from "./describe.js";
import { UsageError } from "./failure.js";
import {
  addPrivacyFlags,
  type PrivacyFlags,
  publishOptions,
  type ReadFlags,
  readingCommand,
} from "./flags.js";
import { readData } from "./input.js";
import { number, percent, progress, report, section } from "./terminal.js";

interface Flags extends ReadFlags, PrivacyFlags {
  out: string;
}

const STANDARD_OUTPUT = "-";
const SPENDING = "Each file that you give out spends privacy anew, so publish seldom.";
const DATA_FILE = /\.(csv|tsv|jsonl?|gz|zip|xlsx?)$/i;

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
    const published = (await Recommender.load(bytes)).published as Contents;
    const leftOut = fitted.leftOut(bytes);
    if (out === STANDARD_OUTPUT) process.stdout.write(bytes);
    else replaceFile(out, bytes);

    const { summary } = ratings;
    const place = out === STANDARD_OUTPUT ? "standard output" : out;
    const text = () => [
      describeData(summary),
      describePublished(`The model, in ${place}`, published, bytes.length),
      describeLeftOut(leftOut),
      ...(published.guarantee ? [SPENDING] : []),
    ];
    const result = { out, bytes: bytes.length, summary, published, leftOut };
    report(json, result, text, out === STANDARD_OUTPUT ? process.stderr : process.stdout);
  });

function describeLeftOut({ items, titles, share }: LeftOut): string {
  if (items.length + titles.length === 0) return "No item or title was left out.";
  return section("Left out, since too few people have them (--json lists the ids)", {
    Items:
      items.length > 0 && `${number(items.length)}, which are ${percent(share)} of what people had`,
    Titles: titles.length > 0 && `${number(titles.length)}, of items that are kept`,
    Remedy: "list them in a --catalog, which is public and so is kept whole",
  });
}

/** Before the work, so that a slip costs neither the wait nor the data. */
function checkDestination(out: string, inputs: (string | undefined)[]): void {
  if (out === STANDARD_OUTPUT) {
    if (process.stdout.isTTY)
      throw new UsageError("--out - would print a binary file to the terminal");
    return;
  }
  const old = existsSync(out) && statSync(out);
  const canBeFile = old ? old.isFile() : /[^/\\]$/.test(out);
  if (!canBeFile) throw new UsageError(`--out must name a file, and "${out}" is none`);
  if (!old) return;
  const isOut = (file?: string) =>
    file && existsSync(file) && realpathSync(file) === realpathSync(out);
  // With `--out *.csv`, the shell makes the first export the destination and no input.
  if (inputs.some(isOut) || DATA_FILE.test(out)) {
    throw new UsageError(`--out would overwrite ${out}, which holds data`);
  }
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
