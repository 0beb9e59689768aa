import type { Explanation } from "ejnr";
import { useEffect, useState } from "preact/hooks";
import { listed } from "../../lib/format";
import { ownVotes } from "../../lib/parts";
import { toStars } from "../../lib/stars";
import type { Picks } from "../../state/lineups";
import { largestPart, popularityOf } from "../../state/plain-words";
import { listWithout } from "../../state/what-if";

/** About what fits on a line. */
const ROOM = 30;

/**
 * Returns what finds the ratings that a pick is owed to. A vote does not show that, since a rating
 * also chooses the neighbors. Leaving it out does: the pick has to fall off the list, and far.
 */
function causeFinder(picks: Picks) {
  const lists = new Map<string, ReturnType<typeof listWithout>>();
  return async ({ item, scoreParts }: Explanation, place: number) => {
    const votes = [...ownVotes(scoreParts)].filter(([, value]) => value > 0);
    const causes = [];
    for (const [id] of votes.slice(0, 2)) {
      const list = lists.get(id) ?? listWithout(picks, picks.people[0], id);
      lists.set(id, list);
      if ((await list).placeOf(item) > Math.max(picks.list.length, 2 * place)) causes.push(id);
    }
    return causes;
  };
}

function because(causes: string[], { data, model, standIn, people: [{ rated }] }: Picks) {
  const titles = causes.map((id) => data.films.get(id).title);
  const given = rated.filter(({ item }) => causes.includes(item));
  const isLiked = given.every(({ rating }) => rating > model.settings.likeAbove);
  const { had, done } = data.words;
  const verb = (data.hasStars ? isLiked : standIn) ? had : done.toLowerCase();
  const which = listed(titles).length <= ROOM ? listed(titles) : titles[0];
  return `Because ${standIn ? "they" : "you"} ${verb} ${which}`;
}

function groupReasons({ data, list, people }: Picks) {
  const stars = (rating: number) => toStars(rating, data.scale).toFixed(1);
  return list.map(({ item, members = [] }) => {
    if (!data.hasStars) return [item, popularityOf(item, data)] as const;
    const guesses = members.flatMap(({ rating }, i) =>
      rating === undefined ? [] : `${stars(rating)} for ${people[i].name}`,
    );
    return [item, listed(guesses)] as const;
  });
}

/** One line for each pick. They come after the list, one call at a time, so as never to delay the next list. */
export function useReasons(picks: Picks) {
  const [reasons, setReasons] = useState({ picks, byItem: new Map<string, string>() });
  useEffect(() => {
    if (picks.strategy) return;
    let current = true;
    const explainAll = async () => {
      const { model, people, options } = picks;
      const [byItem, causesOf] = [new Map<string, string>(), causeFinder(picks)];
      for (const [i, { item }] of picks.list.entries()) {
        const found = await model.explain(people[0].rated, item, { novelty: options.novelty });
        if (!current) return;
        const causes = await causesOf(found, i + 1);
        if (!current) return;
        const whose = picks.standIn ? "their" : "your";
        byItem.set(
          item,
          causes.length > 0 ? because(causes, picks) : largestPart(found, picks.data, whose),
        );
        setReasons({ picks, byItem });
      }
    };
    // Only a model on its way out fails here, and the list goes with it.
    explainAll().catch((error) => error.code === "disposed" || reportError(error));
    return () => {
      current = false;
    };
  }, [picks]);
  if (picks.strategy) return new Map(groupReasons(picks));
  // The reasons for the list before may name a rating that is gone.
  return reasons.picks === picks ? reasons.byItem : new Map<string, string>();
}
