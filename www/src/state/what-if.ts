import type { Person, Picks } from "./lineups";

export const DEPTH = 100;

/** One person's own list, far down, as if they had never rated `left`. */
export async function listWithout({ model, options }: Picks, { rated }: Person, left?: string) {
  const rest = rated.filter(({ item }) => item !== left);
  const exclude = left === undefined ? options.exclude : [...options.exclude, left];
  const list = await model.recommend(rest, { ...options, exclude, count: DEPTH });
  /** From 1, and `Infinity` beyond `DEPTH`. */
  const placeOf = (item: string) => list.findIndex((pick) => pick.item === item) + 1 || Infinity;
  return { rest, list, placeOf };
}

export const placeName = (place: number) => (place > DEPTH ? `below no. ${DEPTH}` : `no. ${place}`);
