// The longest that a call through the worker holds its caller, in Node and in a page.
import * as remote from "ejnr/worker";
import { inChromium, ms, table } from "../harness.js";

async function stalls(entry) {
  const { loadRatings, Recommender } = typeof entry === "string" ? await import(entry) : entry;
  const row = (n) => ({ user: n % 100_003, item: `item ${n % 5003}`, rating: 1 + (n % 5) });
  const rows = Array.from({ length: 1_000_000 }, (_, n) => row(n));
  const text = rows.map(({ user, item, rating }) => `${user},${item},${rating}\n`).join("");
  const bytes = new TextEncoder().encode(`user,item,rating\n${text.repeat(10)}`);
  const exclude = rows.map(({ item }) => item);
  const ratings = await loadRatings(rows);
  const model = await Recommender.fit(ratings, { method: "popular" });
  const calls = {
    "loadRatings, a million rows": () => loadRatings(rows),
    "loadRatings, the bytes of ten million": () => loadRatings(bytes),
    "recommend, a million ids to exclude": () => model.recommend("1", { exclude }),
    "users, 100,000 of them": () => ratings.users(),
  };

  const results = [];
  for (const [call, run] of Object.entries(calls)) {
    const start = performance.now();
    let [last, longest] = [start, 0];
    const tick = () => {
      longest = Math.max(longest, performance.now() - last);
      last = performance.now();
    };
    const timer = setInterval(tick, 1);
    await run();
    tick();
    clearInterval(timer);
    results.push({ call, time: last - start, longest });
  }
  return results;
}

const runs = [
  ["Node", await stalls(remote)],
  ["Chromium", await inChromium({}, stalls, "/dist/worker/index.js")],
];
table(
  "Calls through ejnr/worker on generated rows: the whole time, and the longest gap in the caller's timer",
  runs.flatMap(([host, results]) =>
    results.map(({ call, time, longest }) => ({
      host,
      call,
      time: ms(time),
      "longest gap": ms(longest),
    })),
  ),
);
