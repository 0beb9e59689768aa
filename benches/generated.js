import { appendFileSync } from "node:fs";
import { startWorker } from "ejnr/worker";
import { scratchFile } from "./harness.js";

/** Generates ratings of this shape, and returns their path as a CSV file in MovieLens's layout. */
export async function generatedCsv(shape) {
  const worker = startWorker();
  const { users, items, offsets, indices, values } = await (
    await worker.generateRatings(shape)
  ).toArrays();
  worker.terminate();

  const path = scratchFile("generated.csv", "userId,movieId,rating,timestamp\n");
  let lines = "";
  for (const [user, id] of users.entries()) {
    for (let n = offsets[user]; n < offsets[user + 1]; n++) {
      lines += `${id},${items[indices[n]]},${values[n]},${1e9 + n}\n`;
    }
    if (lines.length < 1e6 && user < users.length - 1) continue;
    appendFileSync(path, lines);
    lines = "";
  }
  return path;
}
