// Tells whether some files are a dataset that was dropped before, or a later state of it. Its items
// then keep their ids, and with them the reader's ratings.
import type { Ratings } from "ejnr/worker";

/** One of a dataset's ratings. It is hashed, since it is kept when the files have been removed. */
export interface Probe {
  user: number;
  item: number;
  rating: number;
}

const PROBES = 64;

/** FNV-1a. */
const hash = (text: string) =>
  [...text].reduce((sum, letter) => Math.imul(sum ^ letter.charCodeAt(0), 0x01000193), 0x811c9dc5);

const spread = <T>(all: T[], count: number) => {
  const taken = Math.min(count, all.length);
  return Array.from({ length: taken }, (_, i) => all[Math.floor(((i + 0.5) * all.length) / taken)]);
};

/** A few ratings from all over a dataset. */
export async function probesOf(ratings: Ratings): Promise<Probe[]> {
  const users = spread(await ratings.users(), PROBES);
  const each = Math.floor(PROBES / users.length);
  const rows = await Promise.all(users.map(({ id }) => ratings.ratingsOf(id)));
  return rows.flatMap((row, i) =>
    spread(row, each).map(({ item, rating }) => ({
      user: hash(users[i].id),
      item: hash(item),
      rating,
    })),
  );
}

/** Unrelated data may number its users and items alike, but then it rates them otherwise. */
const MOST = 0.7;

/** Returns what tells whether `ratings` go on from the dataset that gave some probes. */
export async function continuation(ratings: Ratings) {
  const [users, items] = await Promise.all([ratings.users(), ratings.items()]);
  const userIds = new Map(users.map(({ id }) => [hash(id), id]));
  const itemHashes = new Set(items.map(({ id }) => hash(id)));
  const hasNamedItems = items.some(({ id }) => !/^\d+$/.test(id));

  const holds = async (probe: Probe) => {
    const user = userIds.get(probe.user);
    const row = user === undefined ? [] : await ratings.ratingsOf(user);
    const found = row.find(({ item }) => hash(item) === probe.item);
    // Counts grow from one export to the next.
    const grows = ratings.summary.kind !== "ratings";
    return !!found && (grows ? found.rating >= probe.rating : found.rating === probe.rating);
  };
  const most = (found: boolean[]) => found.filter(Boolean).length > MOST * found.length;

  return async (probes: Probe[], sameFileName: boolean) =>
    // Next month's orders share no row with this month's, but they name the same products.
    (sameFileName && hasNamedItems && most(probes.map(({ item }) => itemHashes.has(item)))) ||
    most(await Promise.all(probes.map(holds)));
}
