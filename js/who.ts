// Whom a call is about, as the columns that the engine takes.
import { packRating, toId, toList } from "./arguments.js";
import { EjnrError } from "./error.js";
import { packTime } from "./time.js";
import type { Id, ProfileEntry, Who } from "./types.js";

/** An entry with no rating is a like, so one that has its rating under another name must not pass. */
function packRatingOf(entry: ProfileEntry): number {
  if (entry.rating === undefined) {
    for (const key in entry) {
      if (key !== "rating" && /^(ratings?|score|stars|overall)$/i.test(key)) {
        throw new EjnrError("invalid-argument", `an entry has "${key}"; did you mean "rating"?`);
      }
    }
  }
  return packRating(entry.rating);
}

export function itemsOf(profile: readonly ProfileEntry[]): string[] {
  return Array.from(toList(profile, "a profile"), (entry) => toId(entry?.item, "an entry's item"));
}

export function packWho(who: Who) {
  if (!Array.isArray(who))
    return { user: toId(who as Id, "a user"), items: [], ratings: [], times: [] };
  return {
    items: itemsOf(who),
    ratings: who.map(packRatingOf),
    times: who.map((entry) => packTime(entry.time)),
  };
}
