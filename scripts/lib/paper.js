// The paper's claims and values, and our verdicts, have one source, which the app reads too.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { root } from "./shell.js";

/** @type {typeof import("../../www/src/views/paper/paper.json", { with: { type: "json" } })} */
export const paper = JSON.parse(readFileSync(join(root, "www/src/views/paper/paper.json"), "utf8"));

export const PAGE = join(root, "docs/paper.md");

/** @param {unknown[]} cells */
const row = (cells) => `| ${cells.join(" | ")} |\n`;
/** @type {(header: string[], rows: unknown[][]) => string} */
const table = (header, rows) => [header, header.map(() => "---"), ...rows].map(row).join("");

const verdicts = table(
  ["where", "published", "our verdict"],
  paper.claims.map(({ figure, claim, publishedOn, verdict, finding, rerunOn }) => [
    figure,
    `${claim} *On ${publishedOn}.*`,
    `**${verdict}** ${finding} *On ${rerunOn}.*`,
  ]),
);

const trainingTimes = table(
  ["seconds", ...paper.table8.datasets],
  Object.entries(paper.table8.seconds).map(([method, seconds]) => [method, ...seconds]),
);

const { lowest, highest } = paper.figure5;

/** @type {[where: RegExp, text: string][]} */
const PASSAGES = [
  [/^\| where \|.*\n(\|.*\n)+/m, verdicts],
  [/^\| seconds \|.*\n(\|.*\n)+/m, trainingTimes],
  [/\*Published\*: .*/, `*Published*: ${lowest} at the lowest, ${highest} at the highest.`],
  ...Object.entries(paper.table2.mae).map(
    /** @returns {[RegExp, string]} */
    ([method, errors]) => [
      new RegExp(`^\\| ${method}, \\*published\\* .*\\n`, "m"),
      row([`${method}, *published*`, ...errors.map((error) => error.toFixed(3))]),
    ],
  ),
];

/**
 * The text of docs/paper.md, with every passage that comes from the source brought up to date.
 * @param {string} page
 */
export function withPaper(page) {
  return PASSAGES.reduce((text, [where, passage]) => {
    if (!where.test(text)) throw new Error(`docs/paper.md has nothing that matches ${where}`);
    return text.replace(where, () => passage);
  }, page);
}
