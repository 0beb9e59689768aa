// The contract suite checks that each method answers alike after `save` and `load`.
import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { test } from "node:test";
import { crc32 } from "node:zlib";
import { generateRatings, Recommender } from "ejnr";
import { refuses } from "../support/files.js";
import { fit, profile } from "../support/models.js";
import { BASE } from "../support/rows.js";
import { answersOf, STORED_MODELS, STORED_ROWS } from "../support/stored.js";

const FOLDER = new URL("../fixtures/stored/", import.meta.url);

test("the files of every version so far still load", async () => {
  const names = readdirSync(FOLDER);
  const [version] = (await fit(BASE)).save();
  assert.ok(names.includes(`v${version}-blend.ejnr`), "run tests/support/write-stored.js");
  for (const name of names) {
    const bytes = readFileSync(new URL(name, FOLDER));
    const model = await Recommender.load(bytes);
    const picks = model.recommend(profile("x=5 y=1"), { include: ["p", "q"] });
    assert.deepEqual(
      picks.map(({ item }) => item),
      ["p", "q"],
      name,
    );
    if (bytes[0] === version) assert.deepEqual(Buffer.from(model.save()), bytes, name);
  }
});

const stored = (name) => readFileSync(new URL(`${name}.ejnr`, FOLDER));
const released = readFileSync(new URL("../v1-answers.jsonl", FOLDER), "utf8").trim().split("\n");

test("version 1's blend learns again from the ratings that it holds", async () => {
  const fresh = await fit(`${STORED_ROWS} a:new=2`);
  const model = await Recommender.load(stored("v1-blend"));
  const scored = (each) => answersOf(each).recommend.map(({ item, score }) => [item, score]);
  for (const each of [model, await Recommender.load(model.save())]) {
    assert.deepEqual(scored(each), scored(fresh));
    assert.deepEqual(each.similarUsers("a"), fresh.similarUsers("a"));
    assert.deepEqual(each.settings, fresh.settings);
  }
});

for (const { name, settings, answers } of released.map((line) => JSON.parse(line))) {
  if (name === "blend") continue;
  test(`version 1 gives the answers that its release gave, also once saved again: ${name}`, async () => {
    const model = await Recommender.load(stored(`v1-${name}`));
    for (const each of [model, await Recommender.load(model.save())]) {
      assert.deepEqual(answersOf(each), answers);
      const given = Object.keys(STORED_MODELS[name] ?? {});
      for (const key of [...given, "method", "similarity", "likeAbove", "geneticWeights"]) {
        assert.deepEqual(each.settings[key], settings[key], key);
      }
    }
  });
}

test("version 1's catalog survives the migration", async () => {
  const saved = Buffer.from((await Recommender.load(stored("v1-plays"))).save());
  for (const text of ["Zoë's Première", "Drama", "Comedy", "unrated", "Unseen"]) {
    assert.ok(saved.includes(text), text);
  }
});

test("a section that a later release adds is passed over", async () => {
  for (const name of ["v2-pmf", "v2-published"]) {
    const section = Buffer.from("\x05later\x03abc");
    const bytes = Buffer.concat([stored(name).subarray(0, -4), section, Buffer.alloc(4)]);
    bytes.writeUInt32LE(bytes.length - 14, 6);
    bytes.writeUInt32LE(crc32(bytes.subarray(0, -4)), bytes.length - 4);
    const [later, plain] = [await Recommender.load(bytes), await Recommender.load(stored(name))];
    assert.deepEqual(answersOf(later), answersOf(plain));
  }
});

test("a loaded model goes on as the saved one does, new and emptied ids included", async () => {
  const model = await Recommender.fit(
    await generateRatings({ users: 60, items: 40, ratings: 900 }),
  );
  for (const id of ["zoë", "0", "61", "007"]) model.rate(id, id, 4.25);
  model.unrate("61", "61");
  const loaded = await Recommender.load(model.save());
  assert.deepEqual(loaded.save(), model.save());
  for (const each of [model, loaded]) {
    for (const user of ["zoë", "0", "61", "5", "00"]) each.rate(user, "3", 5);
  }
  assert.deepEqual(loaded.settings, model.settings);
  assert.deepEqual(loaded.explain("zoë", "0"), model.explain("zoë", "0"));
  assert.deepEqual(await loaded.neighborGraph(), await model.neighborGraph());
  assert.deepEqual(loaded.recommend("61"), model.recommend("61"));
});

test("the id of someone whose ratings were all removed is not saved", async () => {
  const model = await fit([...BASE, { user: "forgotten", item: "x", rating: 5 }]);
  assert.ok(Buffer.from(model.save()).includes("forgotten"));
  model.unrate("forgotten", "x");
  assert.ok(!Buffer.from(model.save()).includes("forgotten"));
  assert.deepEqual((await Recommender.load(model.save())).recommend("a"), model.recommend("a"));
});

test("a model that has lost all its ratings can be saved", async () => {
  const model = await fit("a:x=5");
  model.unrate("a", "x");
  assert.deepEqual((await Recommender.load(model.save())).recommend([]), []);
});

test("a rating takes under two bytes", async () => {
  const ratings = await generateRatings({ users: 1000, items: 500, ratings: 100_000 });
  const model = await Recommender.fit(ratings, { method: "user-knn" });
  assert.ok(model.save().length < 2 * ratings.summary.ratings);
});

test("a cut, corrupt, newer or foreign file is refused by name", async () => {
  const model = await fit(BASE);
  for (const bytes of [model.save(), model.publish({ epsilon: Infinity, minSupport: 1 })]) {
    await refuses(Recommender.load(bytes.subarray(0, -1)), "invalid-model", /cut short/);
    await refuses(Recommender.load(bytes.with(30, ~bytes[30])), "invalid-model", /corrupt/);
    await refuses(Recommender.load(Uint8Array.of(...bytes, 0)), "invalid-model", /corrupt/);
    await refuses(Recommender.load(bytes.with(0, 200)), "newer-format", /format 200/);
    await Recommender.load(bytes.buffer);
  }
  await refuses(Recommender.load(Buffer.from("<!DOCTYPE html>")), "invalid-model", /not a model/);
  await refuses(Recommender.load(new Uint8Array()), "invalid-model", /not a model/);
  await refuses(Recommender.load("model.ejnr"), "invalid-argument", /must be bytes/);
});
