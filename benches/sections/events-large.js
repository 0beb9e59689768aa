// The peak memory of loading and fitting ML-20M's shape, with and without times and orders.
import { startWorker } from "ejnr/worker";
import { megabytes, table } from "../harness.js";

const SHAPE = { users: 138_493, items: 26_744, ratings: 19_188_554 };
const TWENTY_YEARS = 630_000_000;
/** What follows the rating in line `n` of a user's. An order has four lines. */
const EXTRAS = {
  "": () => "",
  ",time": (user, n) => `,${8e8 + ((Math.imul(user + n, 2654435761) >>> 0) % TWENTY_YEARS)}`,
  ",time,order_id": (user, n) => `${EXTRAS[",time"](user, n >> 2)},${user}-${n >> 2}`,
};

const generator = startWorker();
const { offsets, indices, values } = await (await generator.generateRatings(SHAPE)).toArrays();
generator.terminate();

async function* csv(names, extra) {
  yield `user,item,rating${names}\n`;
  let lines = "";
  for (let user = 0; user < SHAPE.users; user++) {
    for (let at = offsets[user]; at < offsets[user + 1]; at++) {
      lines += `${user},${indices[at]},${values[at]}${extra(user, at - offsets[user])}\n`;
    }
    if (lines.length < 1e6 && user < SHAPE.users - 1) continue;
    yield lines;
    lines = "";
  }
}

const rows = [];
for (const [names, extra] of Object.entries(EXTRAS)) {
  const worker = startWorker();
  const peak = async () => megabytes((await worker.engineInfo()).memoryBytes);
  const ratings = await worker.loadRatings(csv(names, extra));
  const loadRatings = await peak();
  await worker.Recommender.fit(ratings);
  rows.push({ columns: `user,item,rating${names}`, loadRatings, fit: await peak() });
  worker.terminate();
}
table("Peak wasm memory on generated ratings of ML-20M's shape, read as CSV", rows);
