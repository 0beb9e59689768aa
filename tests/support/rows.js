/** `rows("a:x=5 b:x")` is a's 5 for x, and b's like of it. */
export const rows = (text) =>
  text
    .trim()
    .split(/\s+/)
    .map((entry) => {
      const [user, item, rating] = entry.split(/[:=]/);
      return rating === undefined ? { user, item } : { user, item, rating: Number(rating) };
    });

/** a and b agree, and c is their opposite. */
export const BASE = rows("a:x=5 a:y=1  b:x=5 b:y=1 b:p=5 b:q=1  c:x=1 c:y=5 c:p=1 c:q=5");

/** Numbers from 0 to 1, the same for the same seed (Park and Miller's generator). */
export function random(seed) {
  let state = seed;
  return () => {
    state = (state * 48271) % 0x7fffffff;
    return state / 0x7fffffff;
  };
}

/** Uniformly random ratings from 1 to 5. */
export function randomRows(length, users, items, next = random(1)) {
  const below = (limit) => Math.floor(next() * limit);
  return Array.from({ length }, () => ({
    user: below(users),
    item: below(items),
    rating: 1 + below(5),
  }));
}

/** `Map.groupBy`, which Node 20 lacks. */
export function groupBy(values, keyOf) {
  const groups = new Map();
  for (const value of values) {
    const key = keyOf(value);
    (groups.get(key) ?? groups.set(key, []).get(key)).push(value);
  }
  return groups;
}
