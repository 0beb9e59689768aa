import type { PastEvent } from "ejnr";
import type { Recommender } from "ejnr/worker";
import type { Dataset } from "../../state/dataset";

/** What someone did at one instant, such as an order. */
export type Step = PastEvent[];

/** A history with fewer steps is hardly worth a replay. */
const ENOUGH_STEPS = 5;
/** How many people are looked at for one that has them. */
const TRIES = 60;
/** One rating is a small target, so what came next is whole steps up to this many items. */
const AHEAD = 5;
const MOST_STOPS = 100;

export async function stepsOf({ ratings }: Dataset, user: string): Promise<Step[]> {
  const byTime = Map.groupBy(await ratings.historyOf(user), ({ time }) => time?.getTime());
  return [...byTime.values()];
}

/**
 * Someone with a history to replay, and never chosen by how well it is foretold. `start`, from 0
 * to 1, is where to look among all people, from the least active to the most.
 */
export async function someone(data: Dataset, start: number) {
  const users = (await data.ratings.users()).sort((a, b) => a.ratings - b.ratings);
  const first = Math.floor(start * users.length);
  let best = { id: users[first].id, steps: 0 };
  for (let tried = 0; tried < Math.min(TRIES, users.length); tried++) {
    const { id } = users[(first + tried) % users.length];
    const steps = (await stepsOf(data, id)).length;
    if (steps > best.steps) best = { id, steps };
    if (steps >= ENOUGH_STEPS) break;
  }
  return best.id;
}

/** Each item once, where it came first. */
export const distinct = (events: PastEvent[]) =>
  [...Map.groupBy(events, ({ item }) => item).values()].map(([first]) => first);

export interface Replayed {
  data: Dataset;
  steps: Step[];
  /** It was fitted without this person. */
  model: Recommender;
  repeats: boolean;
}

/** How things stand once the recommender is told the first `known` steps. */
export async function stopAt({ data, steps, model, repeats }: Replayed, known: number) {
  const past = steps.slice(0, known).flat();
  const history = past.map(({ item, rating, time }) => ({ item, rating, time }));
  const exclude = data.films.secondListings;
  const had = repeats ? [] : past.map(({ item }) => item);
  const [picks, popular] = await Promise.all([
    model.recommend(history, { repeats, exclude }),
    model.recommend([], { exclude: [...exclude, ...had] }),
  ]);

  const ahead: PastEvent[] = [];
  for (const step of steps.slice(known)) if (ahead.length < AHEAD) ahead.push(...step);
  const came = new Set(ahead.map(({ item }) => item));
  const hitsOf = (list: typeof picks) => list.filter(({ item }) => came.has(item)).length;
  const hits = { picks: hitsOf(picks), popular: hitsOf(popular) };
  return { past, history, picks, next: distinct(ahead), came, hits };
}

/** One stop is mostly luck, so the hits are also added up over stops that are evenly spread. */
export async function tally(replayed: Replayed, signal: AbortSignal) {
  const last = replayed.steps.length - 1;
  const total = { stops: Math.min(last, MOST_STOPS), picks: 0, popular: 0 };
  for (let stop = 1; stop <= total.stops; stop++) {
    signal.throwIfAborted();
    const { hits } = await stopAt(replayed, Math.round((stop * last) / total.stops));
    total.picks += hits.picks;
    total.popular += hits.popular;
  }
  return total;
}
