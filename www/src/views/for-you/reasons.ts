import type { Explanation, Vote } from "ejnr";
import { useEffect, useState } from "preact/hooks";
import { count, listed, plural } from "../../lib/format";
import { toStars } from "../../lib/stars";
import type { Picks } from "../../state/lineups";

/** About what fits on a line. */
const ROOM = 36;

function reasonFor({ item, scoreParts, source }: Explanation, { data, model, standIn }: Picks) {
  const votes = scoreParts.filter((part): part is Vote => "id" in part && part.value > 0);
  const own = votes.filter((vote) => vote.kind === "item").slice(0, 2);
  if (own.length > 0) {
    const titles = own.map((vote) => data.films.get(vote.id).title);
    const verb = own.every((vote) => vote.rating > model.settings.likeAbove) ? "liked" : "rated";
    const which = listed(titles).length <= ROOM ? listed(titles) : titles[0];
    return `Because ${standIn ? "they" : "you"} ${verb} ${which}`;
  }
  if (votes.length > 0)
    return `Liked by ${plural(votes.length, "person", "people")} with similar taste`;
  if (source === "factors") return "Fits the pattern of the ratings so far";
  const { likes, ratings } = data.films.get(item);
  return `Liked by ${count(likes)} of the ${plural(ratings, "person", "people")} who rated it`;
}

function groupReasons({ data, list, group = [] }: Picks) {
  const stars = (rating: number) => toStars(rating, data.scale).toFixed(1);
  return list.map(({ item, members = [] }) => {
    const guesses = members.map(({ rating }, i) => `${stars(rating)} for ${group[i]}`);
    return [item, listed(guesses)] as const;
  });
}

/** One line for each pick. They come after the list, one call at a time, so as never to delay the next list. */
export function useReasons(picks: Picks) {
  const [reasons, setReasons] = useState(new Map<string, string>());
  useEffect(() => {
    if (picks.group) return;
    let current = true;
    const explainAll = async () => {
      const next = new Map<string, string>();
      for (const { item } of picks.list) {
        const explanation = await picks.model.explain(picks.rated, item, {
          novelty: picks.options.novelty,
        });
        if (!current) return;
        next.set(item, reasonFor(explanation, picks));
      }
      setReasons(next);
    };
    // Only a model on its way out fails here, and the list goes with it.
    explainAll().catch((error) => error.code === "disposed" || reportError(error));
    return () => {
      current = false;
    };
  }, [picks]);
  return picks.group ? new Map(groupReasons(picks)) : reasons;
}
