// Only compiled: the published types must serve a strict project that has no Node types.
import { loadRatings, type Recommendation, Recommender } from "ejnr";
import * as worker from "ejnr/worker";

const here = await Recommender.fit(await loadRatings([{ user: 1, item: 2 }]));
const there = await worker.Recommender.fit(await worker.loadRatings([{ user: 1, item: 2 }]));
export const picks: Recommendation[][] = [here.recommend(1), await there.recommend(1)];

// @ts-expect-error: a worker's answers are promises.
export const early: Recommendation[] = there.recommend(1);
// @ts-expect-error: there is no such option.
here.recommend(1, { cuont: 3 });
