import type { Ratings, Recommender } from "../index.js";
import { describeData, describePublished, kilobytes } from "./describe.js";
import { type ReadFlags, readingCommand } from "./flags.js";
import { readInput } from "./input.js";
import { columns, number, report, section } from "./terminal.js";

export const inspectCommand = readingCommand("inspect", "data, or one model", () => {})
  .description("describe a data file or a model")
  .action(async (files: string[], flags: ReadFlags) => {
    const input = await readInput(files, flags);
    if ("ratings" in input) inspectData(input.ratings, flags);
    else inspectModel(input.model, input.bytes.length, flags);
  });

/** The top items show at a glance whether the right column was read, and what is no product. */
function inspectData(ratings: Ratings, { json }: ReadFlags): void {
  const { summary } = ratings;
  const all = ratings.items().sort((a, b) => b.ratings - a.ratings);
  const top = all
    .slice(0, 5)
    .map(({ id, ratings: people }) => ({ id, title: ratings.item(id)?.title, people }));
  const rows = top.map(({ id, title = "", people }) => [number(people), id, title]);
  report(json, { type: "data", summary, top }, () => [
    describeData(summary),
    `The items that most people have\n${columns(rows, "r")}`,
  ]);
}

function inspectModel(model: Recommender, bytes: number, { json }: ReadFlags): void {
  const { published, settings } = model;
  if (published) {
    const text = () => [describePublished("A published model", published, bytes)];
    report(json, { type: "published", bytes, ...published }, text);
    return;
  }
  report(json, { type: "saved", bytes, settings }, () => [
    section("A saved model", {
      Size: kilobytes(bytes),
      Settings: Object.entries(settings)
        .map((entry) => entry.join(": "))
        .join(", "),
      Privacy: "NONE: it holds every person's id and rows, so do not ship it",
    }),
  ]);
}
