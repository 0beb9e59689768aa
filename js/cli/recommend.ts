import { once } from "node:events";
import {
  type ProfileEntry,
  type Ratings,
  Recommender,
  type RecommendOptions,
  type Who,
} from "../index.js";
import { InvalidArgumentError, Option, Papa } from "../vendor/command-line.js";
import { UsageError } from "./failure.js";
import { given, type ReadFlags, readingCommand, repeated, toCount, toNumber } from "./flags.js";
import { readInput } from "./input.js";
import { reasonFor } from "./reason.js";
import { clearProgress, columns, plain, progress, report, toJson, warn } from "./terminal.js";

interface Flags
  extends ReadFlags,
    Pick<RecommendOptions, "count" | "repeats" | "diversity" | "novelty" | "exclude"> {
  user?: string;
  item?: ProfileEntry[];
  rated?: ProfileEntry[];
  all?: boolean;
}

type TitleOf = (id: string) => string | undefined;

function toRated(text: string): ProfileEntry {
  const at = text.lastIndexOf("=");
  if (at < 1) throw new InvalidArgumentError("It must be an id and a rating, such as 50=4.5.");
  return { item: text.slice(0, at), rating: toNumber(text.slice(at + 1)) };
}

export const recommendCommand = readingCommand("recommend", "data, or one model", (command) =>
  command
    .addOption(
      new Option("--user <ID>", "for this person in the data").conflicts(["item", "rated"]),
    )
    .option(
      "--item <ID>",
      "for someone who has this item; repeat it for a basket",
      repeated((item) => ({ item })),
    )
    .option(
      "--rated <ID=RATING>",
      "for someone who rated this item so; may be repeated",
      repeated(toRated),
    )
    .addOption(
      new Option("--all", "for everyone in the data, as CSV").conflicts(["user", "item", "rated"]),
    )
    .option("-n, --count <N>", "the length of a list", toCount, 10)
    .option("--repeats", "let items that they already have come back")
    .option("--diversity <N>", "from 0 to 1: fewer near-duplicates", toNumber)
    .option("--novelty <N>", "from 0 to 1: less familiar items", toNumber)
    .option("--exclude <ID>", "never list this item; may be repeated", repeated(String)),
)
  .description("print picks with their reasons, or everyone's as CSV")
  .action(async (files: string[], flags: Flags) => {
    const input = await readInput(files, flags);
    const model =
      "model" in input ? input.model : await Recommender.fit(input.ratings, progress("Learning"));
    if (model.published && (flags.all || flags.user !== undefined)) {
      const flag = flags.all ? "--all" : "--user";
      throw new UsageError(
        `a published model knows no people: give ${flag} the data, or use --item`,
      );
    }
    const catalog: Pick<Ratings, "item"> = "ratings" in input ? input.ratings : model;
    const titleOf: TitleOf = (id) => {
      const { title, year } = catalog.item(id) ?? {};
      return title && year ? `${title} (${year})` : title || undefined;
    };
    const { count, repeats, diversity, novelty, exclude } = flags;
    const options = given({ count, repeats, diversity, novelty, exclude });
    if ("ratings" in input && flags.user !== undefined) checkUser(input.ratings, flags.user);
    if (flags.all) await printEveryone(model, options, titleOf, flags.json);
    else printOne(model, flags.user ?? profileOf(model, flags), options, titleOf, flags.json);
  });

/** An example shows what the usual slip is: an export may write 17850 as 17850.0. */
function checkUser(ratings: Ratings, user: string): void {
  const users = ratings.users();
  if (users.some(({ id }) => id === user)) return;
  throw new Error(`there is no user "${user}"; the data has ids such as "${users[0].id}"`);
}

/** The package skips ids that it does not know, which here would pass for a poor result. */
function profileOf(model: Recommender, { item = [], rated = [] }: Flags): ProfileEntry[] {
  const profile = [...item, ...rated];
  const unknown = model.unknownItems(profile);
  const message = `the model has no item ${unknown.map((id) => JSON.stringify(id)).join(", ")}`;
  if (unknown.length === 0) return profile;
  if (profile.every(({ item }) => unknown.includes(String(item)))) throw new Error(message);
  warn(message);
  return profile;
}

function printOne(
  model: Recommender,
  who: Who,
  options: RecommendOptions,
  titleOf: TitleOf,
  json?: boolean,
) {
  const picks = model.recommend(who, options).map((pick) => {
    const reason = reasonFor(model.explain(who, pick.item), (id) => titleOf(id) ?? id);
    return { ...pick, title: titleOf(pick.item), reason };
  });
  const rows = picks.map(({ item, title = "", reason }, at) => [`${at + 1}`, item, title, reason]);
  report(json, picks, () => [
    picks.length > 0 ? columns(rows, "r") : "There is nothing to recommend.",
  ]);
}

async function printEveryone(
  model: Recommender,
  options: RecommendOptions,
  titleOf: TitleOf,
  json?: boolean,
) {
  const lists = await model.recommendAll({ ...options, ...progress("Recommending") });
  const { users, items, offsets, picks, scores } = lists;
  const titles = items.map(titleOf);
  const listOf = (row: number) =>
    Array.from(picks.subarray(offsets[row], offsets[row + 1]), (place, at) => ({
      item: items[place],
      title: titles[place],
      score: Number(scores[offsets[row] + at].toPrecision(7)),
    }));
  const write = (text: string) => process.stdout.write(text) || once(process.stdout, "drain");

  clearProgress();
  await write(json ? "[\n" : "user,rank,item,title,score\n");
  for (const [row, user] of users.entries()) {
    const list = listOf(row);
    if (json) {
      await write(`${toJson({ user, picks: list }, 0)}${row + 1 < users.length ? "," : ""}\n`);
    } else if (list.length > 0) {
      const rows = list.map(({ item, title = "", score }, at) => [
        plain(user),
        at + 1,
        plain(item),
        plain(title),
        score,
      ]);
      // A spreadsheet would run a cell that begins as a formula does.
      await write(`${Papa.unparse(rows, { escapeFormulae: /^\s*[=+\-@]/, newline: "\n" })}\n`);
    }
  }
  if (json) await write("]\n");
}
