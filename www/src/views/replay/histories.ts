import type { PastEvent } from "ejnr";
import type { Dataset } from "../../state/dataset";

/** What someone did at one instant, such as an order. */
export type Step = PastEvent[];

/** A history with fewer steps is hardly worth a replay. */
const ENOUGH_STEPS = 5;
/** How many people are looked at for one that has them. */
const TRIES = 60;
/** One rating is a small target, so what came next is whole steps up to this many items. */
const AHEAD = 5;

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

/** The events that follow the first `known` steps. */
export function nextAfter(steps: Step[], known: number) {
  const events: PastEvent[] = [];
  for (const step of steps.slice(known)) if (events.length < AHEAD) events.push(...step);
  return distinct(events);
}
