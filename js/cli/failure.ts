// Errors in the command line's own terms: flags where the package names options.
import { EjnrError } from "../index.js";
import { columns, plain } from "./terminal.js";

/** A call of the command that makes no sense, whatever its files hold. */
export class UsageError extends Error {}

/**
 * The package's advice, and the command line's. Only whole phrases are matched, since a message also
 * quotes file names and cells, and those must come through as they are.
 */
const PHRASES: [string | RegExp, string][] = [
  ["say which with the columns option", "say which with --user-column and --item-column"],
  ["its place with the columns option", "its place, as in --item-column 3"],
  ["give user, item and rating in columns", "give --user-column, --item-column and the rest"],
  [
    /name (its user or its order|the field that holds one) in columns/,
    "pass --user-column or --order-column",
  ],
  // One --item-column could not name both the data's column and the catalog's.
  ["give those as columns.item and columns.title", 'rename those "id" and "title"'],
  ["name it as columns.count", "name it as --count-column"],
  ["as columns.rating if", "as --rating-column if"],
  [/set columns\.(\w+) to false/, "pass --ignore $1"],
  ["set header to true or false", "pass --header or --no-header"],
  ["pass header: false", "pass --no-header"],
  ["pass it as delimiter", "pass it as --delimiter"],
  ["set dayFirst to true or false", "pass --day-first or --month-first"],
  ["set literalIds", "pass --literal-ids"],
  ["than dayFirst says", "than --day-first or --month-first says"],
  ['set missing to "skip" or "like"', "pass --missing skip or --missing like"],
  ['set missing to "skip"', "pass --missing skip"],
  [/set unrated to (\S+;.*) state the scale/, "pass --unrated=$1 pass --scale LOW,HIGH"],
  ["must be [low, high] with low below high", "must be LOW,HIGH, with LOW below HIGH"],
  ["a catalog (loadRatings' catalog option)", "a --catalog"],
  ["set epsilon to Infinity", "pass --epsilon inf"],
  ["or Infinity for data", "or inf for data"],
  [
    "minSupport asks for: lower it, or give a catalog",
    "--min-support asks for: lower it, or give a --catalog",
  ],
  [/^there are no ratings/, "there are no orders, plays or ratings"],
  [/^(?:option ")?(\w+)"? must /, "--$1 must "],
];

export function inFlags(message: string): string {
  const reworded = PHRASES.reduce((text, [old, mine]) => text.replace(old, mine), message);
  // The package counts places from 0, and the flags from 1.
  return plain(reworded.replace(/(?<=no column is at place )\d+$/, (at) => `${Number(at) + 1}`));
}

const MOST_COLUMNS = 80;
const cut = (cell = "") => cell.slice(0, 40);

/** A file's columns with an example of each, where choosing among them is the way out. */
function columnsToChoose({ header, samples = [], options = [] }: EjnrError): string[] {
  if (!header || !options.some((option) => option.startsWith("columns"))) return [];
  const rows = header.map((name, at) => [`${at + 1}`, cut(name), cut(samples[0]?.[at])]);
  return ["Its columns:", columns(rows.slice(0, MOST_COLUMNS), "r")];
}

/** What to print, and the status to exit with: 2 for a wrong call, and 1 for all else. */
export function explainFailure(error: unknown): { text: string; status: number } {
  if (error instanceof EjnrError) {
    const text = [`error: ${inFlags(error.message)}`, ...columnsToChoose(error)].join("\n");
    return { text, status: error.code === "invalid-option" ? 2 : 1 };
  }
  const message = error instanceof Error ? error.message : String(error);
  return { text: `error: ${plain(message)}`, status: error instanceof UsageError ? 2 : 1 };
}
