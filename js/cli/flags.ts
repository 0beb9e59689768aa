// The flags that several commands share, and the options that they stand for.
import type { LoadOptions, PublishOptions } from "../index.js";
import { Command, InvalidArgumentError, Option } from "../vendor/command-line.js";

const FIELDS = {
  user: "who: a customer's id or email",
  item: "what: a product's id",
  rating: "a rating",
  count: "a quantity, or a number of plays",
  time: "when",
  order: "the order or session",
  title: "the item's title",
};
type Field = keyof typeof FIELDS;

export interface ReadFlags
  extends Pick<
      LoadOptions,
      "scale" | "delimiter" | "header" | "missing" | "unrated" | "dayFirst" | "literalIds"
    >,
    Partial<Record<`${Field}Column`, string | number>> {
  catalog?: string;
  ignore?: Field[];
  monthFirst?: boolean;
  json?: boolean;
}

export type PrivacyFlags = Pick<PublishOptions, "epsilon" | "delta" | "minSupport">;

export function toNumber(text: string): number {
  const value = /^inf(inity)?$/i.test(text) ? Infinity : text.trim() ? Number(text) : Number.NaN;
  if (Number.isNaN(value)) throw new InvalidArgumentError("It must be a number.");
  return value;
}

export function toCount(text: string): number {
  if (!/^[1-9]\d{0,8}$/.test(text))
    throw new InvalidArgumentError("It must be a whole number from 1.");
  return Number(text);
}

/** For a flag that may be given several times. */
export const repeated =
  <T>(parse: (text: string) => T) =>
  (text: string, earlier: T[] = []) => [...earlier, parse(text)];

/** Messages count columns from 1, and so does a flag. */
const toColumn = (text: string) => (/^\d+$/.test(text) ? toCount(text) - 1 : text);

function toScale(text: string): number[] {
  const ends = text.split(",");
  if (ends.length !== 2) throw new InvalidArgumentError("It must be two numbers, such as 1,5.");
  return ends.map(toNumber);
}

function toField(text: string): string {
  const fields = Object.keys(FIELDS).filter((field) => field !== "item");
  if (!fields.includes(text))
    throw new InvalidArgumentError(`It must be one of ${fields.join(", ")}.`);
  return text;
}

/** A command that reads files. Its own flags come first in its help. */
export function readingCommand(name: string, files: string, addFlags: (command: Command) => void) {
  const command = new Command(name).argument("<FILE...>", `${files}; - is standard input`);
  addFlags(command);
  command
    .option("--catalog <FILE>", "your public list of items: an id, and a title, genres or tags")
    .option("--json", "print the result as JSON")
    .optionsGroup("Where a file does not speak for itself (COLUMN is a name, or a place from 1):");
  for (const [field, meaning] of Object.entries(FIELDS)) {
    command.option(`--${field}-column <COLUMN>`, meaning, toColumn);
  }
  const missing = new Option("--missing <WHAT>", "for a row that lacks a value");
  return command
    .option("--ignore <FIELD>", "leave a field unread, such as time or rating", repeated(toField))
    .option("--scale <LOW,HIGH>", "the lowest and highest rating", toScale)
    .option("--unrated <VALUE>", 'the rating that means "had but not rated"', toNumber)
    .addOption(missing.choices(["error", "skip", "like"]))
    .addOption(new Option("--day-first", "02/01 is in January").conflicts("monthFirst"))
    .option("--month-first", "02/01 is in February")
    .option("--literal-ids", "take ids such as 9.78E+12 or Total as they stand")
    .option("--delimiter <CHARACTER>", "what parts the fields", (text) => text.replace("\\t", "\t"))
    .option("--header", "the first row names the columns")
    .option("--no-header", "the first row is data");
}

export function addPrivacyFlags(command: Command): Command {
  return command
    .option(
      "--epsilon <N>",
      "less is more private; inf is exact, for public data (default: 8)",
      toNumber,
    )
    .option("--delta <P>", "the chance that the guarantee fails (default: 1e-7)", toNumber)
    .option("--min-support <N>", "the fewest people that an item must have", toCount);
}

/** Without the entries that are `undefined`. */
export const given = <T extends object>(options: T) =>
  Object.fromEntries(Object.entries(options).filter(([, value]) => value !== undefined)) as T;

export const publishOptions = ({ epsilon, delta, minSupport }: PrivacyFlags) =>
  given({ epsilon, delta, minSupport });

export function loadOptions(flags: ReadFlags): LoadOptions {
  const { scale, delimiter, header, missing, unrated, literalIds, ignore = [] } = flags;
  const column = (field: Field) => (ignore.includes(field) ? false : flags[`${field}Column`]);
  const fields = Object.keys(FIELDS) as Field[];
  const columns = given(Object.fromEntries(fields.map((field) => [field, column(field)])));
  const dayFirst = flags.monthFirst ? false : flags.dayFirst;
  return given({ scale, delimiter, header, missing, unrated, dayFirst, literalIds, columns });
}
