// Times each public call, through "ejnr" or "ejnr/worker", in Node or in a page.
import { time } from "./timing.js";

const PROFILES = 50;

/** Up to `count` entries of a list, evenly spaced. */
function spaced(list, count) {
  const length = Math.min(count, list.length);
  return Array.from({ length }, (_, n) => list[Math.floor((n * list.length) / length)]);
}

/**
 * Each call's time, and the wasm memory after it. Memory never shrinks, so in a new instance that
 * is the peak so far. `only` names the calls to time, and `options` are those of the fit.
 */
export async function timeCalls(ejnr, source, { only, options } = {}) {
  const { loadRatings, Recommender, evaluate, engineInfo } = ejnr;
  let ratings, model, saved, published, served, users, items, profiles;
  /** Queries are too quick for a page's clock, so a batch is timed, and each is for someone new. */
  const perProfile = async (query) =>
    (await time(async () => {
      for (const [n, profile] of profiles.entries()) await query(profile, items[n % items.length]);
    })) / profiles.length;

  const calls = {
    async read() {
      const ms = await time(async () => {
        await ratings?.dispose();
        ratings = await loadRatings(source);
      });
      users = (await ratings.users()).map(({ id }) => id);
      items = spaced(await ratings.items(), PROFILES).map(({ id }) => id);
      const rows = await Promise.all(spaced(users, PROFILES).map((id) => ratings.historyOf(id)));
      profiles = rows.map((row) =>
        spaced(row, 20).map(({ item, rating, time }) => ({ item, rating, time })),
      );
      return ms;
    },
    fit: () =>
      time(async () => {
        await model?.dispose();
        model = await Recommender.fit(ratings, options);
      }),
    recommend: () => perProfile((profile) => model.recommend(profile)),
    group: () => perProfile((profile) => model.recommendForGroup([profile, profiles[0]])),
    recommendAll: () => time(() => model.recommendAll({ only: spaced(users, 1000) })),
    predict: () => perProfile((profile, item) => model.predict(profile, item)),
    explain: () => perProfile((profile, item) => model.explain(profile, item)),
    similarItems: () => perProfile((_, item) => model.similarItems(item)),
    graph: () => time(() => model.neighborGraph({ k: 300, only: spaced(users, 10_000) })),
    evaluate: () => time(() => evaluate(ratings, { methods: [{ ...options }], sample: 1000 })),
    save: () =>
      time(async () => {
        saved = await model.save();
      }),
    publish: () =>
      time(async () => {
        published = await model.publish();
      }),
    "load, published": () =>
      time(async () => {
        await served?.dispose();
        served = await Recommender.load(published);
      }),
    "recommend, published": () => perProfile((profile) => served.recommend(profile)),
    load: () =>
      time(async () => {
        await model.dispose();
        model = await Recommender.load(saved);
      }),
    rate() {
      let newcomers = 0;
      return perProfile((_, item) => model.rate(`new ${newcomers++}`, item));
    },
  };

  const results = {};
  for (const [name, call] of Object.entries(calls)) {
    if (only && !only.includes(name)) continue;
    results[name] = { ms: await call(), bytes: (await engineInfo()).memoryBytes };
  }
  return results;
}
