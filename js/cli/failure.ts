// Errors in the command line's own terms: flags where the package names options.
import { EjnrError } from "../index.js";
import { columns, plain } from "./terminal.js";

/** A call of the command that makes no sense, whatever its files hold. */
export class UsageError extends Error {}

const kebab = (name: string) => name.replace(/[A-Z]/g, (capital) => `-${capital.toLowerCase()}`);

const flagOf = (option: string) =>
  option.startsWith("columns.")
    ? `--${option.slice("columns.".length)}-column`
    : `--${kebab(option)}`;

/** The package's advice, phrase by phrase. */
const PHRASES: [RegExp, string | ((all: string, name: string) => string)][] = [
  [/set columns\.(\w+) to false/g, "pass --ignore $1"],
  [/set dayFirst to true or false/g, "pass --day-first or --month-first"],
  [/than dayFirst says/g, "than the flag says"],
  [/set missing to "skip" or "like"/g, "pass --missing skip or --missing like"],
  [/set missing to "skip"/g, "pass --missing skip"],
  [/set unrated to /g, "pass --unrated="],
  [/state the scale/g, "state the scale with --scale"],
  [/pass it as delimiter/g, "pass it as --delimiter"],
  [/header: false/g, "--no-header"],
  [/epsilon:? (?:to )?Infinity/g, "--epsilon inf"],
  [/\[low, high\]/g, "LOW,HIGH"],
  [/^option "(\w+)"/g, (_, name) => flagOf(name)],
  [
    /^(epsilon|delta|scale|delimiter|count|sample|novelty|diversity|unrated)(?= must)/g,
    (_, name) => flagOf(name),
  ],
  [/\b(columns\.[a-z]+|minSupport|dayFirst)\b/g, (_, name) => flagOf(name)],
];

function inFlags({ message, options = [] }: EjnrError): string {
  const named = options.filter((option) => option.startsWith("columns.")).map(flagOf);
  const columnFlags = named.join(" and ") || "--user-column, --item-column or the like";
  return PHRASES.reduce(
    (text, [phrase, flag]) => text.replace(phrase, flag as string),
    message.replace("the columns option", columnFlags),
  );
}

/** What to print, and the status to exit with: 2 for a wrong call, and 1 for all else. */
export function explainFailure(error: unknown): { text: string; status: number } {
  if (!(error instanceof EjnrError)) {
    const message = error instanceof Error ? error.message : String(error);
    return { text: `error: ${plain(message)}`, status: error instanceof UsageError ? 2 : 1 };
  }
  const lines = [`error: ${plain(inFlags(error))}`];
  const { header, samples = [], options = [] } = error;
  if (header && options.some((option) => option.startsWith("columns"))) {
    const example = (at: number) => samples[0]?.[at]?.slice(0, 40) ?? "";
    const rows = header
      .slice(0, 80)
      .map((name, at) => [`${at + 1}`, name.slice(0, 40), example(at)]);
    lines.push("Its columns:", columns(rows, "r"));
  }
  return { text: lines.join("\n"), status: error.code === "invalid-option" ? 2 : 1 };
}
