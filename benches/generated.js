import { appendFileSync } from "node:fs";
import { startWorker } from "ejnr/worker";
import { scratchFile } from "./harness.js";

/** The largest of the paper's Table 4. */
export const SHAPES = {
  "Amazon Music": { users: 332_083, items: 23_185, ratings: 1_014_484 },
  Netflix: { users: 24_222, items: 17_730, ratings: 4_774_504 },
  "ML-10M": { users: 69_878, items: 10_677, ratings: 9_621_849 },
  "ML-20M": { users: 138_493, items: 26_744, ratings: 19_188_554 },
};

/** Generates ratings of this shape, and returns their path as a CSV file in MovieLens's layout. */
export async function generatedCsv(shape, { times = true } = {}) {
  const worker = startWorker();
  const { users, items, offsets, indices, values } = await (
    await worker.generateRatings(shape)
  ).toArrays();
  worker.terminate();

  const path = scratchFile("generated.csv", `userId,movieId,rating${times ? ",timestamp" : ""}\n`);
  let lines = "";
  for (const [user, id] of users.entries()) {
    for (let n = offsets[user]; n < offsets[user + 1]; n++) {
      lines += `${id},${items[indices[n]]},${values[n]}${times ? `,${1e9 + n}` : ""}\n`;
    }
    if (lines.length < 1e6 && user < users.length - 1) continue;
    appendFileSync(path, lines);
    lines = "";
  }
  return path;
}
