// A long, seeded run of mixed calls on one model.
import assert from "node:assert/strict";
import { engineInfo, loadRatings, Recommender } from "ejnr";
import { random, randomRows } from "./rows.js";

const [USERS, ITEMS] = [120, 50];

/** By id, since a model keeps the place of a user whose last rating is gone. */
async function neighborLists(model, of) {
  const { ids, offsets, neighbors, similarities } = await model.neighborGraph({ k: 30, of });
  const lists = ids.map((id, row) => {
    const places = Array.from(
      { length: offsets[row + 1] - offsets[row] },
      (_, n) => offsets[row] + n,
    );
    return [id, places.map((n) => [ids[neighbors[n]], similarities[n]])];
  });
  return new Map(lists.filter(([, list]) => list.length > 0));
}

async function fit(rows) {
  const ratings = await loadRatings([...rows]);
  return Recommender.fit(ratings).finally(() => ratings.dispose());
}

/** Throws unless the neighbors end as a fresh fit's. Returns the wasm memory after each quarter. */
export async function soak(calls) {
  const next = random(7);
  const pick = (list) => list[Math.floor(next() * list.length)];
  const key = ({ user, item }) => `${user} ${item}`;
  // Half of the users and items first appear during the run.
  const truth = new Map(randomRows(2000, USERS / 2, ITEMS / 2, next).map((row) => [key(row), row]));
  let model = await fit(truth.values());

  const bad = [
    ["invalid-rating", ({ user, item }) => model.rate(user, item, 6)],
    ["invalid-rating", ({ item }) => model.recommend([{ item, rating: Number.NaN }])],
    ["unknown-user", () => model.recommend("nobody")],
    ["invalid-option", () => model.recommend([], { cuont: 1 })],
    ["invalid-argument", ({ item }) => model.rate(null, item, 3)],
  ];
  const frequent = [
    (row) => {
      model.rate(row.user, row.item, row.rating);
      truth.set(key(row), row);
    },
    (row) => assert.equal(model.unrate(row.user, row.item), truth.delete(key(row))),
    ({ item, rating }) => assert.equal(model.recommend([{ item, rating }]).length, 10),
    (row) => {
      const [code, call] = pick(bad);
      assert.throws(() => call(row), { code });
    },
  ];
  const rare = [
    async () => {
      const saved = model.save();
      model.dispose();
      await assert.rejects(Recommender.load(saved.subarray(0, -1)), { code: "invalid-model" });
      model = await Recommender.load(saved);
    },
    async () => {
      const controller = new AbortController();
      const options = { signal: controller.signal, onProgress: () => controller.abort() };
      // A call that fits in one slice ends before its signal is seen.
      const call = pick([() => model.refresh(options), () => model.neighborGraph(options)]);
      await call().catch((error) => assert.equal(error.code, "aborted"));
      await assert.rejects(call(), { code: "aborted" });
    },
  ];

  const memory = [];
  for (let call = 1; call <= calls; call++) {
    if (next() < 0.001) await pick(rare)();
    else pick(frequent)(randomRows(1, USERS, ITEMS, next)[0]);
    if (call % (calls / 4) === 0) memory.push((await engineInfo()).memoryBytes);
  }

  const fresh = await fit(truth.values());
  for (const of of ["users", "items"]) {
    assert.deepEqual(await neighborLists(model, of), await neighborLists(fresh, of));
  }
  return memory;
}
