// The splits in time behind the peers' figures in fixtures/peer-timed.json. Each gives `train` rows,
// and cases of a `profile` and the `wanted` items.
import { readFileSync } from "node:fs";
import { gunzipSync } from "node:zlib";
import { dataPath } from "./data.js";
import { byUser, groupBy } from "./splits.js";

const DAY = 86_400_000;
const lines = (bytes) => bytes.toString("latin1").trim().split(/\r?\n/);

/** Each dataset's events, and its catalog. */
export const SEQUENCES = {
  "amazon-beauty": ["events.csv", "catalog.csv"],
  "amazon-sports": ["events.csv", "catalog.csv"],
  lastfm: ["events.csv", "catalog.csv"],
  "ml-100k": ["u.data", "u.item"],
  "ml-latest-small": ["ratings.csv", "movies.csv"],
};
export const ORDERS = "online-retail/orders.csv.gz";

export const catalogFile = (name) => readFileSync(dataPath(`${name}/${SEQUENCES[name][1]}`));

/**
 * Leave-last-out: fit on all but each user's last two events, and rank the last among all items not
 * yet had. With `tuning`, rank the last but one. Ratings are not used, and times become places, in
 * the file's order where they tie.
 */
export function nextItem(name, { tuning = false } = {}) {
  const events = lines(readFileSync(dataPath(`${name}/${SEQUENCES[name][0]}`)))
    .map((line) => line.split(/[\t,]/))
    .map((cells) => ({ user: cells[0], item: cells[1], time: Number(cells.at(-1)) }))
    .filter(({ time }) => time >= 0);
  const histories = Array.from(byUser(events).values(), (own) =>
    own.sort((a, b) => a.time - b.time).map((event, place) => ({ ...event, time: place + 1 })),
  );
  const shown = tuning ? -2 : -1;
  return {
    train: histories.flatMap((own) => own.slice(0, -2)),
    cases: histories.map((own) => ({
      profile: own.slice(0, shown).map(({ item, time }) => ({ item, time })),
      wanted: [own.at(shown).item],
    })),
  };
}

/** Online Retail's sales of goods. A guest is a new person in each order. */
function sales() {
  const fields = /^([^,]*),(\d{5}[^,]*),"?(.*?)"?,(\d+),([^,]*),([\d.]+),([^,]*),[^,]*$/;
  return lines(gunzipSync(readFileSync(dataPath(ORDERS)))).flatMap((line) => {
    const [, order, item, title, count, date, price, customer] = fields.exec(line) ?? [];
    if (!(price > 0)) return [];
    const [user, time] = [customer || `guest-${order}`, Date.parse(`${date.replace(" ", "T")}Z`)];
    return { user, item: item.toUpperCase(), order, time, count: Number(count), title };
  });
}

/** Fit on the sales before `day`, and test on the next fourteen days. */
export function shop(day) {
  const [all, cut] = [sales(), Date.parse(day)];
  const before = all.filter(({ time }) => time < cut);
  const after = all.filter(({ time }) => time >= cut && time < cut + 14 * DAY);
  const items = (rows) => [...new Set(rows.map(({ item }) => item))];

  const draw = ({ order, item }) =>
    Math.imul(Number.parseInt(item, 10) ^ Math.imul(order, 40503), 2654435761) >>> 0;
  const baskets = Array.from(groupBy(after, "order").values(), (rows) =>
    items(rows.sort((a, b) => draw(a) - draw(b))),
  );
  const given = (count) =>
    baskets
      .filter(({ length }) => length > count && length <= 100)
      .map((basket) => ({
        profile: basket.slice(0, count).map((item) => ({ item })),
        wanted: basket.slice(count),
      }));

  const past = byUser(before);
  const again = [...byUser(after)]
    .filter(([user]) => past.has(user))
    .map(([user, rows]) => ({
      profile: past.get(user).map(({ item, time }) => ({ item, time })),
      wanted: items(rows),
    }));
  const fresh = again
    .map(({ profile, wanted }) => {
      const had = new Set(items(profile));
      return { profile, wanted: wanted.filter((item) => !had.has(item)) };
    })
    .filter(({ wanted }) => wanted.length > 0);

  return {
    train: before.map(({ title: _, ...row }) => row),
    catalog: [...new Map(before.map(({ item, title }) => [item, { id: item, title }])).values()],
    cases: {
      "basket-1": given(1),
      "basket-3": given(3),
      "new-to-them": fresh,
      "with-repeats": again,
    },
  };
}
