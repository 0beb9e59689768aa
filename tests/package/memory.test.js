// Every call under a shrinking memory cap: it answers rightly or says "out-of-memory", and whatever
// it was called on goes on working.
import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { describe, test } from "node:test";
import { fileURLToPath } from "node:url";
import { crc32 } from "node:zlib";
import { evaluate, generateRatings, Recommender, splitRatings } from "ejnr";
import { sweep, withRoom } from "../support/memory.js";

const CAP = `--wasm-max-mem-pages=${16 * 96}`;
/** How much the room shrinks at each step. Set it to 0.98 after a change to what is allocated. */
const factor = Number(process.env.EJNR_SWEEP ?? 0.7);

/** Many users and few items, and the reverse, so that each kind of scratch space is the largest. */
const SHAPES = {
  tall: { users: 12_000, items: 300, ratings: 40_000 },
  wide: { users: 2000, items: 8000, ratings: 24_000 },
};
const METHODS = [
  {},
  { method: "user-knn", k: Infinity, similarity: "spearman" },
  { method: "user-knn", kernel: "simd" },
  { method: "item-knn", similarity: "pip", neighborhood: "per-item" },
  { method: "pmf", iterations: 1 },
  { method: "bnmf", iterations: 1 },
  { method: "m-distance" },
];

/** Uses what a call made, and frees it. */
async function briefly(making, use) {
  const made = await making;
  try {
    return await use(made);
  } finally {
    made.dispose();
  }
}

async function assertSurvives(call, name) {
  const { answered, refused } = await sweep(async () => call(), { factor });
  assert.ok(answered > 0 && refused > 0, `${name}: ${answered} answered, ${refused} refused`);
}

function queries(model, items) {
  const long = items.slice(0, 1000).map((item) => ({ item }));
  const [visitor, all] = [long.slice(0, 5), { count: Infinity }];
  return {
    recommend: () => model.recommend(visitor, { count: 30, novelty: 0.5, include: items }),
    "a long profile": () => model.predict(long, items.at(-1)),
    explain: () => model.explain(visitor, items.at(-1)).score,
    group: () => model.recommendForGroup(long.slice(0, 8).map((entry) => [entry])),
    similarItems: () => model.similarItems(items[0], all).length,
  };
}

function sweeps() {
  for (const [name, shape] of Object.entries(SHAPES)) {
    describe(name, async () => {
      const ratings = await generateRatings(shape);
      const { users, items } = ratings.toArrays();

      for (const options of METHODS) {
        test(`a model's calls: ${JSON.stringify(options)}`, async () => {
          const model = await Recommender.fit(ratings, options);
          const saved = model.save();
          const first = (made) => made.predict(users[0], items[0]);
          for (const [name, call] of Object.entries({
            fit: () => briefly(Recommender.fit(ratings, options), first),
            load: () => briefly(Recommender.load(saved), first),
            ...queries(model, items),
            similarUsers: () => model.similarUsers(users[0], { count: Infinity }).length,
            graph: async () => (await model.neighborGraph({ only: users.slice(0, 9) })).offsets,
            change: () =>
              briefly(Recommender.load(saved), (loaded) => {
                first(loaded);
                for (let n = 0; n < 130; n++) loaded.rate(`new ${n}`, items[0], 5);
                loaded.unrate(users[0], items[0]);
                return first(loaded);
              }),
          })) {
            await assertSurvives(call, name);
          }
          assert.equal(crc32(await withRoom(200_000, () => model.save())), crc32(saved));
          model.dispose();
        });
      }

      test("the other calls", async () => {
        const model = await Recommender.fit(ratings, { method: "user-knn" });
        const publish = () => model.publish({ minSupport: 2 });
        const bytes = publish();
        const published = await Recommender.load(bytes);
        const size = (made) => made.summary.ratings;
        const plan = { methods: [{ method: "item-knn" }], sample: 5 };
        for (const [name, call] of Object.entries({
          publish: () => crc32(publish()),
          "load, published": () => briefly(Recommender.load(bytes), (it) => it.recommend([])),
          ...queries(
            published,
            published.recommend([], { count: 300 }).map(({ item }) => item),
          ),
          graph: async () => crc32((await model.neighborGraph({ k: 20, of: "items" })).neighbors),
          refresh: () => model.refresh(),
          evaluate: async () => (await evaluate(ratings, plan)).results[0].mae,
          generate: () => briefly(generateRatings(shape), size),
          without: () => briefly(ratings.without(users.slice(1000)), size),
          users: () => ratings.users().length,
          async split() {
            const { train, test } = await splitRatings(ratings);
            return briefly(test, () => briefly(train, size));
          },
        })) {
          await assertSurvives(call, name);
        }
        for (const each of [model, published]) each.dispose();
      });
    });
  }

  test("a model that `rate` has filled the memory with still answers, saves and is freed", async () => {
    const model = await Recommender.fit(await generateRatings(SHAPES.tall));
    let rated = 0;
    const saved = await withRoom(8 << 20, () => {
      const rateOn = () => {
        for (; ; rated++) model.rate(`user ${rated}`, `${1 + (rated % 300)}`, 5);
      };
      assert.throws(rateOn, { code: "out-of-memory" });
      assert.equal(model.recommend("user 0").length, 10);
      const bytes = model.save();
      model.dispose();
      return bytes;
    });
    const loaded = await Recommender.load(saved);
    assert.ok(rated > 1000);
    assert.equal(loaded.recommend(`user ${rated - 1}`).length, 10);
    assert.throws(() => loaded.recommend(`user ${rated}`), { code: "unknown-user" });
  });
}

if (process.execArgv.includes(CAP)) {
  sweeps();
} else {
  test("every call survives running out of memory", () => {
    const { NODE_TEST_CONTEXT: _, ...env } = process.env;
    const flags = [CAP, "--test-reporter=spec", fileURLToPath(import.meta.url)];
    const { status, stdout } = spawnSync(process.execPath, flags, { env, encoding: "utf8" });
    assert.equal(status, 0, stdout);
  });
}
