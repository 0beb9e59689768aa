// Made-up events with times, orders and a catalog.
export const DAY = 86_400_000;

/** `history("a b")` has a, and then b. */
export const history = (text) => text.split(" ").map((item, place) => ({ item, time: place + 1 }));

/** A user for each history, numbered from 0. */
export const sequences = (...texts) =>
  texts.flatMap((text, user) => history(text).map((event) => ({ user, ...event })));

/** A shop whose range moves on over 200 days. The last tenth of its catalog has never sold. */
export function randomShop(next, { users = 40, items = 80, orders = 300 } = {}) {
  const below = (count) => Math.floor(next() * count);
  const catalog = Array.from({ length: items }, (_, n) => ({
    id: `item ${n}`,
    title: `Color${below(6)} thing${n >> 2}`,
    tags: [`brand ${below(items / 8)}`],
  }));
  const rows = Array.from({ length: orders }, (_, order) => {
    const [user, age] = [`user ${below(users)}`, order / orders];
    const time = 1.6e12 + Math.round(200 * age * DAY);
    const inSeason = () => catalog[Math.floor(items * (0.6 * age + 0.3 * next()))].id;
    return Array.from({ length: 1 + below(6) }, () => ({ user, item: inSeason(), time, order }));
  });
  return { rows: rows.flat(), catalog };
}
