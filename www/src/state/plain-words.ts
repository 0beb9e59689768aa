// An explanation's terms as things that a person would say.
import type { Explanation } from "ejnr";
import { capitalized, count, listed, plural } from "../lib/format";
import { byKind, type Line, ownVotes } from "../lib/parts";
import type { Dataset } from "./dataset";
import type { Film } from "./films";

function inCommon(a: Film, b: Film) {
  const genres = a.genres.filter((genre) => b.genres.includes(genre));
  return genres.length > 0 ? listed(genres.slice(0, 3)) : "words or tags";
}

/** What a kind of term means for this item, naming the profile's item that weighs most in it. */
export function meaningOfLine(
  { kind, parts, value }: Line,
  item: string,
  { films, words }: Dataset,
) {
  const [id] = ownVotes(parts).keys();
  const own = films.get(id ?? item);
  const sentences: Record<string, string> = {
    item: `Often ${words.had} by the same ${words.people} as ${own.title}`,
    follows: `Often ${words.had} soon after ${own.title}`,
    basket: `Often in one order with ${own.title}`,
    catalog: `Shares ${inCommon(films.get(item), own)} with ${own.title}`,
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
      return meaningOfLine(lead, item, data) ?? lead.label;
  }
}
