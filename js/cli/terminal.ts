// What is printed. Titles, ids and headers are other people's text, and must stay text.
import type { Progress } from "../index.js";
import { Table } from "../vendor/command-line.js";

/** Without the characters that would move the cursor, recolor the terminal or reverse the line. */
export const plain = (text: string) => text.replace(/[\p{Cc}\u202a-\u202e\u2066-\u2069]+/gu, " ");

export const number = (value: number) => value.toLocaleString("en");

export const counted = (count: number, one: string, many = `${one}s`) =>
  `${number(count)} ${count === 1 ? one : many}`;

export const percent = (share: number) =>
  share.toLocaleString("en", { style: "percent", maximumSignificantDigits: 2 });

/** `JSON.stringify` escapes the first 32 control characters, but a terminal obeys more. */
export const toJson = (value: unknown, indent = 2) =>
  JSON.stringify(value, undefined, indent).replace(
    /[\u007f-\u009f\u202a-\u202e\u2066-\u2069]/g,
    (control) => `\\u${control.charCodeAt(0).toString(16).padStart(4, "0")}`,
  );

const RULES = ["top", "bottom", "mid"].flatMap((rule) => [rule, `${rule}-mid`]);
const EDGES = ["left", "right"].flatMap((edge) => [
  edge,
  `${edge}-mid`,
  `top-${edge}`,
  `bottom-${edge}`,
]);
const NO_LINES = Object.fromEntries([...RULES, ...EDGES, "middle"].map((line) => [line, ""]));

/** Indented columns. `aligns` has an "l" or an "r" for each. */
export function columns(rows: string[][], aligns = ""): string {
  const table = new Table({
    chars: NO_LINES,
    colAligns: Array.from(aligns, (align) => (align === "r" ? "right" : "left")),
    style: { border: [], "padding-left": 2, "padding-right": 0 },
  });
  for (const row of rows) table.push(row.map(plain));
  return table.toString().replace(/ +$/gm, "");
}

/** A heading over labelled lines. Those with nothing to say are left out. */
export function section(heading: string, entries: Record<string, string | string[] | false>) {
  const rows = Object.entries(entries).flatMap(([label, lines]) =>
    [lines || []].flat().map((line, at) => [at === 0 ? label : "", line]),
  );
  return `${plain(heading)}\n${columns(rows)}`;
}

/** Prints a command's result, as JSON or as paragraphs for people. */
export function report(
  json: boolean | undefined,
  result: unknown,
  text: () => string[],
  to: NodeJS.WriteStream = process.stdout,
) {
  clearProgress();
  to.write(`${json ? toJson(result) : text().join("\n\n")}\n`);
}

export function warn(message: string): void {
  clearProgress();
  console.error(`warning: ${plain(message)}`);
}

const showsProgress = process.stderr.isTTY && process.env.TERM !== "dumb";
let shown = "";

function show(line: string): void {
  if (!showsProgress || line === shown) return;
  shown = line;
  process.stderr.cursorTo(0);
  process.stderr.write(line);
  process.stderr.clearLine(1);
}

/** Names a step on a terminal, and gives the option that keeps its line up to date. */
export function progress(step: string) {
  show(`${step}…`);
  const onProgress = ({ fraction }: Progress) =>
    show(fraction === undefined ? `${step}…` : `${step}… ${Math.floor(100 * fraction)}%`);
  return { onProgress };
}

export const clearProgress = () => show("");
