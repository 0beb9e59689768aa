import type { Summary } from "ejnr";
import { day } from "../../lib/day";
import { capitalized, count, percent, plural, short } from "../../lib/format";
import { hasDates, type Words } from "../../lib/words";

/** What a dataset holds, and what became of its rows. */
export function Facts({ summary, words }: { summary: Summary; words: Words }) {
  const { kind, ratings, rows, users, items, orders, scale, times } = summary;
  const { guests, returns, duplicates, leftOut, likeAbove } = summary;
  const isRated = kind === "ratings";
  const facts = {
    [isRated ? "Ratings" : "Rows"]: count(isRated ? ratings : rows),
    [capitalized(words.people)]: count(users),
    [`${capitalized(words.item)}s`]: count(items),
    ...(orders > 0 && { Orders: count(orders) }),
    Density: percent(ratings / (users * items)),
    ...(isRated && { Scale: scale.map(short).join(" to ") }),
  };
  const notes = [
    isRated && `A rating above ${short(likeAbove)} is a like.`,
    times && hasDates(summary) && `It runs from ${times.map(day).join(" to ")}.`,
    guests > 0 &&
      `${plural(guests, "row names", "rows name")} nobody, so each such order counts as one ${words.person}.`,
    returns > 0 &&
      `${plural(returns, "return is", "returns are")} taken off what was ${words.had}.`,
    duplicates > 0 &&
      (isRated
        ? `${plural(duplicates, "repeated rating")} gave way to a later one.`
        : `${plural(duplicates, "row is", "rows are")} of something ${words.had} again.`),
    leftOut > 0 && `${plural(leftOut, "row was", "rows were")} left out.`,
  ];
  return (
    <>
      <dl class="facts">
        {Object.entries(facts).map(([name, fact]) => (
          <div key={name}>
            <dt>{name}</dt>
            <dd>{fact}</dd>
          </div>
        ))}
      </dl>
      <p class="note">{notes.filter(Boolean).join(" ")}</p>
    </>
  );
}
