// Every call under a shrinking memory cap: it answers rightly or says "out-of-memory", and whatever
// it was called on goes on working.
import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { describe, test } from "node:test";
import { fileURLToPath } from "node:url";
import { crc32, gzipSync } from "node:zlib";
import { evaluate, generateRatings, loadRatings, Recommender, splitRatings } from "ejnr";
import { zipSync } from "fflate";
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
            lists: async () => (await model.recommendAll({ only: users.slice(0, 9) })).picks,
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
        const publish = () => model.publish({ epsilon: Infinity, minSupport: 2 });
        const bytes = publish();
        const published = await Recommender.load(bytes);
        const size = (made) => made.summary.ratings;
        const plan = { methods: [{ method: "item-knn" }], sample: 5 };
        for (const [name, call] of Object.entries({
          publish: () => crc32(publish()),
          "publish, private": () => model.publish({ epsilon: 100 }).length > 0,
          leftOut: () => model.leftOut(bytes),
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

  test("reading, and what is made of orders", async () => {
    const rows = Array.from({ length: 20_000 }, (_, n) => ({
      user: n % 3 ? `user ${n % 4999}` : undefined,
      item: `item ${n % 3001}`,
      count: (n % 7) - 1,
      time: 1e9 + ((n * 7919) % 1e5),
      order: `order ${n >> 1}`,
      title: `A title of some length, ${n % 9001}`,
    }));
    const catalog = rows
      .slice(0, 9000)
      .map((_, n) => ({ id: `item ${n + 2000}`, tags: [..."abc"] }));
    const day = (row) => `0${1 + (row.time % 9)}/02/2024`;
    const line = (row) => `${row.user ?? ""},${row.item},${row.count},${day(row)},"${row.title}"`;
    const csv = Buffer.from(
      `user,item,count,date,title\n${rows.map(line).join("\n")}\na,b,1,13/02/2024,`,
    );
    const wide = `user,${rows.map((_, n) => n)}\nann,5${",".repeat(19_999)}\nben${",4".repeat(20_000)}`;
    const files = {
      csv,
      zip: zipSync({ "a.csv": csv, "b.json": Buffer.from(JSON.stringify(catalog)) }),
      json: gzipSync(JSON.stringify(rows)),
      sheet: Buffer.from(`\ufeff${wide}`, "utf16le"),
    };
    const summary = (made) => made.summary;
    for (const [name, bytes] of Object.entries(files)) {
      await assertSurvives(() => briefly(loadRatings(bytes), summary), name);
    }
    const ratings = await loadRatings(rows, { catalog });
    const model = await Recommender.fit(ratings, { method: "popular" });
    const saved = model.save();
    for (const [name, call] of Object.entries({
      rows: () => briefly(loadRatings(rows, { catalog }), summary),
      without: () => briefly(ratings.without(["user 1"]), summary),
      toArrays: () => ratings.toArrays().items,
      items: () => ratings.items().length,
      historyOf: () => ratings.historyOf("user 1"),
      change: () =>
        briefly(Recommender.load(saved), async (loaded) => {
          for (let n = 1; n < 99; n++) loaded.rate(`user ${n}`, "item 1", n);
          await loaded.refresh();
          return crc32(loaded.save());
        }),
    })) {
      await assertSurvives(call, name);
    }
    assert.equal(crc32(await withRoom(200_000, () => model.save())), crc32(saved));
    for (const each of [ratings, model]) each.dispose();
  });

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
