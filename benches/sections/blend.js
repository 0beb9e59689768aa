// How fast the default method fits ML-1M, answers, and takes in new ratings.
import { loadRatings, Recommender } from "ejnr";
import { holdout, readRows, visitors } from "../../tests/support/splits.js";
import { available, ms, peer, quantile, ratio, scratchFile, table, time } from "../harness.js";

/** The median and 99th percentile of `call`, once for each input, after a round to warm up. */
function latency(inputs, call) {
  const round = () =>
    inputs.map((input) => {
      const start = performance.now();
      call(input);
      return performance.now() - start;
    });
  round();
  const times = round();
  return { calls: times.length, p50: ms(quantile(times, 0.5)), p99: ms(quantile(times, 0.99)) };
}

async function fitting(rows) {
  const ratings = await loadRatings(rows);
  const ours = await time(async () => (await Recommender.fit(ratings)).dispose(), { budget: 3000 });
  const csv = rows.map(({ user, item, rating }) => `${user},${item},${rating}\n`).join("");
  const svd = await peer("svd", { path: scratchFile("ml-1m-train.csv", csv) });
  table("Fitting four fifths of ML-1M, from loaded ratings, on one thread", [
    { blend: ms(ours), "Surprise's SVD": ms(svd), "times as fast": ratio(svd / ours) },
  ]);
}

async function answering({ train, profiles }) {
  const model = await Recommender.fit(await loadRatings(train));
  const short = profiles.map((profile) => profile.slice(0, 20));
  // Hardly anyone has 2,000 ratings, so each long profile pools those of successive visitors.
  const long = short.slice(0, 200).map((_, first) => {
    const pooled = new Map();
    for (const row of profiles.slice(first, first + 200).flat()) {
      if (pooled.size < 2000) pooled.set(row.item, row);
    }
    return [...pooled.values()];
  });
  const items = [...new Set(train.map((row) => row.item))];
  table("One call on ML-1M. No list is for the same profile as the one before it", [
    { call: "top ten, 20 ratings", ...latency(short, (who) => model.recommend(who)) },
    { call: "top ten, 2,000 ratings", ...latency(long, (who) => model.recommend(who)) },
    { call: "predict, one user", ...latency(items, (item) => model.predict(train[0].user, item)) },
  ]);
}

async function changing({ train, profiles }) {
  const [ratings, added] = [await loadRatings(train), profiles.flat()];
  const results = [];
  for (const calls of [10_000, 20_000, 40_000]) {
    const model = await Recommender.fit(ratings);
    const rate = () => {
      for (const { user, item, rating } of added.slice(0, calls)) model.rate(user, item, rating);
    };
    const once = { budget: 0 };
    const [rating, refreshing] = [await time(rate, once), await time(() => model.refresh(), once)];
    results.push({ calls, rate: ms(rating), refresh: ms(refreshing) });
    model.dispose();
  }
  table(
    "New users' ratings added to ML-1M, one `rate` call each, and the `refresh` after",
    results,
  );
}

for (const dataset of available(["ml-1m"])) {
  const rows = readRows(dataset);
  await fitting(holdout(rows, 1).train);
  const guests = visitors(rows, 1);
  await answering(guests);
  await changing(guests);
}
