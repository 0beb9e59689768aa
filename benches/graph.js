// The work that the neighbor graph's figures time, the same in Node and in a page.
import { configure, loadRatings, Recommender } from "../dist/index.js";
import { time } from "./timing.js";

function digest({ offsets, neighbors, similarities }) {
  const mix = (hash, word) => Math.imul(hash ^ word, 0x01000193);
  const arrays = [offsets, neighbors, new Uint32Array(similarities.buffer)];
  return arrays.reduce((hash, words) => words.reduce(mix, hash), 0);
}

/** Each variant's time to fit `user-knn` and find every row's top K. All must find the same lists. */
export async function timeGraphs(source, { of, k }, variants) {
  const loaded = {};
  const results = [];
  for (const { build = "simd", ...options } of variants) {
    configure({ build });
    loaded[build] ??= await loadRatings(source);
    let graph;
    const work = async () => {
      const model = await Recommender.fit(loaded[build], { method: "user-knn", ...options });
      graph = await model.neighborGraph({ k, of });
      model.dispose();
    };
    // Slow work is timed only once, and the first would pay for growing the memory that all use.
    if (results.length === 0) await work();
    const ms = await time(work);
    results.push({ ms, digest: digest(graph) });
  }
  if (new Set(results.map(({ digest }) => digest)).size > 1) throw new Error("the kernels differ");
  for (const ratings of Object.values(loaded)) ratings.dispose();
  return results.map(({ ms }) => ms);
}
