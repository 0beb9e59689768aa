// An explanation's terms as things that a person would say.
import type { Explanation } from "ejnr";
import { capitalized, count, listed, plural } from "../lib/format";
import { byKind, type Line, ownVotes } from "../lib/parts";
import type { Dataset } from "./dataset";
import type { Film } from "./films";

function inCommon(a: Film, b: Film, isBrief: boolean) {
  const genres = a.genres.filter((genre) => b.genres.includes(genre));
  if (genres.length === 0) return "words or tags";
  return isBrief && genres.length > 1 ? "genres" : listed(genres.slice(0, 3));
}

/** What a kind of term means for this item, naming the profile's item that weighs most in it. */
export function meaningOfLine(
  { kind, parts, value }: Line,
  item: string,
  { films, words }: Dataset,
  isBrief = false,
) {
  const [id] = ownVotes(parts).keys();
  const own = films.get(id ?? item);
  const sentences: Record<string, string> = {
    item: `${capitalized(words.had)} by ${words.people} who ${words.had} ${own.title}`,
    follows: `Others ${words.had} it soon after ${own.title}`,
    basket: `Others ordered it with ${own.title}`,
    catalog: `Shares ${inCommon(films.get(item), own, isBrief)} with ${own.title}`,
    repeat: "Had before, and may be due again",
    trend: `${value > 0 ? "More" : "Less"} popular now than it used to be`,
  };
  return sentences[kind] as string | undefined;
}

export function popularityOf(item: string, { films, words, hasStars }: Dataset) {
  const { likes, ratings } = films.get(item);
  const people = plural(ratings, words.person, words.people);
  return hasStars
    ? `Liked by ${count(likes)} of the ${people} who rated it`
    : `${people} ${words.had} it`;
}

/** These are the same for every item, or only scale the rest. */
const NO_CAUSES = ["mean", "user-bias", "novelty", "trend"];

/** The largest part of a score, in a line. `whose` profile it is: "your" or "their". */
export function largestPart({ item, scoreParts }: Explanation, data: Dataset, whose: string) {
  const { words } = data;
  const lead = byKind(scoreParts, words)
    .filter(({ kind }) => !NO_CAUSES.includes(kind))
    .sort((a, b) => b.value - a.value)
    .at(0);
  const voters = lead?.parts.filter((part) => part.value > 0).length;
  if (!lead || !voters || ["popularity", "item-bias"].includes(lead.kind)) {
    return popularityOf(item, data);
  }
  switch (lead.kind) {
    case "neighbor":
      return `${capitalized(words.had)} by ${plural(voters, words.person, words.people)} with similar taste`;
    case "item":
      return `Goes with ${count(voters)} of ${whose} ${words.entry}s`;
    case "factors":
      return `Fits the pattern of ${whose} ${words.profile} so far`;
    default:
      return meaningOfLine(lead, item, data, true) ?? lead.label;
  }
}
