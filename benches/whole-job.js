// The job that people really run, the same in Node and in a page: fit, then list for everyone.
import { loadRatings, Recommender } from "../dist/index.js";
import { quantile, time } from "./timing.js";

/** For each method, the milliseconds to fit, to list for all, and to answer one `recommend`. */
export async function timeWholeJob(source, methods) {
  const ratings = await loadRatings(source);
  const users = ratings.users().map(({ id }) => id);
  const results = {};
  for (const method of methods) {
    const runs = [];
    let model;
    // Lists are timed straight after their own fit, so that nothing is kept from an earlier run.
    await time(
      async () => {
        model?.dispose();
        const start = performance.now();
        model = await Recommender.fit(ratings, { method });
        const fitted = performance.now();
        await model.recommendAll();
        runs.push({ fit: fitted - start, lists: performance.now() - fitted });
      },
      { budget: 4000 },
    );
    const counted = runs.length > 1 ? runs.slice(1) : runs;
    const median = (part) =>
      quantile(
        counted.map((run) => run[part]),
        0.5,
      );
    const some = users.filter((_, n) => n % Math.ceil(users.length / 200) === 0);
    const each = await time(() => some.map((user) => model.recommend(user)));
    results[method] = { fit: median("fit"), lists: median("lists"), one: each / some.length };
    model.dispose();
  }
  ratings.dispose();
  return results;
}
