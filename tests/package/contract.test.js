// What every method promises, on seeded random data of every kind.
import assert from "node:assert/strict";
import { describe, test } from "node:test";
import { loadRatings, Recommender } from "ejnr";
import { assertAddsUp, assertClose, itemsOf, shuffled } from "../support/models.js";
import { random, randomRows } from "../support/rows.js";

const MODELS = [
  { method: "blend" },
  { method: "blend", similarity: "jnr", k: 5 },
  { method: "user-knn" },
  { method: "user-knn", similarity: "jnr", aggregation: "deviation-from-mean", k: 5 },
  { method: "item-knn" },
  { method: "item-knn", aggregation: "weighted-mean", neighborhood: "per-item", k: 5 },
  { method: "user-knn", similarity: "pearson", neighborhood: "per-item", k: 5 },
  { method: "item-knn", similarity: "centered-cosine", aggregation: "deviation-from-mean" },
  { method: "blend", similarity: "pip" },
  { method: "pmf", factors: 9, iterations: 20 },
  { method: "bnmf", factors: 9, iterations: 20 },
  { method: "m-distance" },
  { method: "bias" },
  { method: "popular" },
  { method: "trending" },
];

/** How a rating from 1 to 5 reads on each scale. */
const SCALES = {
  stars: (stars) => stars,
  "half stars": (stars) => [0.5, 2, 3, 3.5, 5][stars - 1],
  "1 to 10": (stars) => 2 * stars,
  "-10 to 10": (stars) => 4.75 * (stars - 3),
  plays: (stars) => [1, 1, 2, 7, 400][stars - 1],
  purchases: () => undefined,
};
const ALL = { count: 1000 };

/** A dataset of each scale, dense or sparse, and people of every kind to ask about. */
async function* trials(options) {
  const next = random(7);
  for (const [name, onScale] of Object.entries(SCALES)) {
    if (name === "purchases" && /pearson|centered/.test(options.similarity)) continue;
    const drawn = randomRows(next() < 0.5 ? 70 : 400, 25, 30, next);
    const unique = new Map(drawn.map((row) => [`${row.user} ${row.item}`, row]));
    const rows = Array.from(unique.values(), (row) => ({ ...row, rating: onScale(row.rating) }));
    const ratings = await loadRatings(rows);
    const items = ratings.items().map((item) => item.id);
    const profile = (length, stars = () => 1 + Math.floor(next() * 5)) =>
      shuffled(items, next)
        .slice(0, length)
        .map((item) => ({ item, rating: onScale(stars()) }));
    const user = String(rows[0].user);
    const whos = [user, [], [{ item: items[0] }], profile(4, () => 1), profile(6), profile(1000)];
    const ratedBy = (who) => (who === user ? ratings.ratingsOf(user) : who);
    const model = await Recommender.fit(ratings, options);
    yield { name, rows, ratings, items, user, whos, ratedBy, model, next };
  }
}

/** Bare events have no predicted rating: `check` is for all other data. */
function assertRating(ratings, rating, check) {
  if (ratings.summary.kind === "events") assert.equal(rating, undefined);
  else check();
}

const lists = (model, whos) => whos.map((who) => model.recommend(who, ALL));

const PROMISES = {
  "a list holds every unrated item once, best first"({ model, ratings, items, whos, ratedBy }) {
    const [low, high] = ratings.summary.scale;
    for (const who of whos) {
      const picks = model.recommend(who, ALL);
      const rated = itemsOf(ratedBy(who));
      const unrated = items.filter((item) => !rated.includes(item));
      assert.deepEqual(itemsOf(picks).sort(), unrated.sort());
      const ranked = picks.toSorted((a, b) => b.score - a.score || a.item - b.item);
      assert.deepEqual(picks, ranked);
      for (const { score, rating, reliability } of picks) {
        assert.ok(Number.isFinite(score));
        assertRating(ratings, rating, () => assert.ok(low <= rating && rating <= high));
        assertRating(ratings, reliability, () => assert.ok(reliability >= 0 && reliability <= 1));
      }
    }
  },

  "a short list is a prefix, and filters come before the cut"({ model, whos, items }) {
    const some = items.filter((_, place) => place % 3 === 0);
    for (const who of whos) {
      const all = model.recommend(who, ALL);
      const only = (wanted) => all.filter((pick) => some.includes(pick.item) === wanted);
      assert.deepEqual(model.recommend(who), all.slice(0, 10));
      assert.deepEqual(model.recommend(who, { count: 0 }), []);
      assert.deepEqual(model.recommend(who, { include: some, count: 3 }), only(true).slice(0, 3));
      assert.deepEqual(model.recommend(who, { exclude: some }), only(false).slice(0, 10));
    }
  },

  async "the order of rows and of a profile never matters"({ model, rows, whos, next }, options) {
    const other = await Recommender.fit(await loadRatings(shuffled(rows, next)), options);
    const reversed = whos.map((who) => (Array.isArray(who) ? who.toReversed() : who));
    assert.deepEqual(lists(other, reversed), lists(model, whos));
  },

  "explanations add up to what recommend and predict give"({ model, ratings, whos, next }) {
    for (const who of whos) {
      const novelty = next() < 0.5 ? 0 : next();
      for (const pick of model.recommend(who, { ...ALL, novelty })) {
        const { scoreParts, ratingParts, ...figures } = model.explain(who, pick.item, { novelty });
        const { rating, reliability } = model.predict(who, pick.item);
        assert.deepEqual(figures, pick);
        assert.deepEqual([rating, reliability], [pick.rating, pick.reliability]);
        assertAddsUp(scoreParts, pick.score);
        assertRating(ratings, rating, () => assertAddsUp(ratingParts, rating));
      }
    }
  },

  "a vote shows the rating and the counts behind it"({ model, ratings, user }) {
    const liked = ({ item, rating }) => [item, rating > model.settings.likeAbove];
    const own = new Map(ratings.ratingsOf(user).map(liked));
    for (const { item } of model.recommend(user)) {
      const { scoreParts, ratingParts } = model.explain(user, item);
      for (const vote of [...scoreParts, ...ratingParts].filter((part) => "id" in part)) {
        const [voter, subject] = vote.kind === "item" ? [user, vote.id] : [vote.id, item];
        const theirs = ratings.ratingsOf(voter);
        assert.equal(vote.rating, theirs.find((row) => row.item === subject).rating);
        if (vote.kind === "item") continue;
        const shared = theirs.map(liked).filter(([id]) => own.has(id));
        const both = (like) => shared.filter(([id, it]) => it === like && own.get(id) === like);
        assert.notEqual(voter, user);
        assert.equal(vote.similarity, model.similarity(user, voter));
        assert.deepEqual(vote.overlap, {
          sharedLikes: both(true).length,
          sharedDislikes: both(false).length,
          disagreements: shared.length - both(true).length - both(false).length,
          union: own.size + theirs.length - shared.length,
        });
      }
    }
  },

  "what is unknown is named, marked or skipped"({ model, ratings, user, whos }) {
    const [profile, stranger] = [whos[4], { item: "stranger" }];
    assert.throws(() => model.recommend("nobody"), { code: "unknown-user", message: /nobody/ });
    assert.deepEqual(model.recommend([...profile, stranger]), model.recommend(profile));
    assert.deepEqual(model.unknownItems([...profile, stranger]), ["stranger"]);
    const { rating, reliability, source } = model.predict(user, "stranger");
    assert.equal(source, "unknown-item");
    assertRating(ratings, rating, () => {
      assert.equal(reliability, 0);
      assertAddsUp(model.explain(user, "stranger").ratingParts, rating);
    });
    for (const { source } of model.recommend([])) assert.match(source, /^(popular|bias)$/);
  },

  "a group's list is its members' lists, combined"({ model, ratings, whos }) {
    const group = [whos[0], whos[2], whos[4]];
    const strategies = {
      average: (values) => values.reduce((sum, value) => sum + value) / values.length,
      "least-misery": (values) => Math.min(...values),
    };
    const own = lists(model, group);
    const shared = itemsOf(own[0]).filter((id) => own.every((list) => itemsOf(list).includes(id)));
    for (const [strategy, combine] of Object.entries(strategies)) {
      const picks = model.recommendForGroup(group, { ...ALL, strategy });
      assert.deepEqual(itemsOf(picks).sort(), shared.sort());
      for (const { item, score, rating, members } of picks) {
        const share = (list) =>
          list.find((pick) => pick.item === item).score / (list[0].score > 0 ? list[0].score : 1);
        const predictions = group.map((who) => model.predict(who, item));
        assert.deepEqual(members, predictions);
        assertRating(ratings, rating, () =>
          assertClose(rating, combine(members.map((it) => it.rating))),
        );
        assertClose(score, combine(own.map(share)));
      }
    }
  },

  async "changes reach neighbors at once, and the rest on refresh"(trial, options) {
    const { model, ratings, rows, whos, user, next } = trial;
    const before = lists(model, whos);
    const changed = await Recommender.fit(ratings, options);
    const now = new Map(rows.map((row) => [`${row.user} ${row.item}`, row]));
    for (const [step, { user, item }] of randomRows(60, 30, 35, next).entries()) {
      const { rating } = rows[step % rows.length];
      changed.rate(user, item, rating);
      now.set(`${user} ${item}`, { user, item, rating });
      if (step % 10 === 0)
        assert.ok(changed.recommend(user).every((pick) => pick.item !== `${item}`));
    }
    for (const row of rows.filter((row) => row.user === 3 || row.item === 3).slice(1)) {
      assert.equal(changed.unrate(row.user, row.item), true);
      now.delete(`${row.user} ${row.item}`);
    }
    const fresh = await Recommender.fit(await loadRatings([...now.values()]), options);
    assert.deepEqual(changed.similarUsers(user, ALL), fresh.similarUsers(user, ALL));
    assert.deepEqual(changed.similarItems(rows[0].item), fresh.similarItems(rows[0].item));
    const loaded = await Recommender.load(changed.save());
    assert.deepEqual(lists(loaded, whos), lists(changed, whos), "saved between the two");
    await changed.refresh();
    for (const who of whos) {
      const expected = new Map(fresh.recommend(who, ALL).map((pick) => [pick.item, pick]));
      const picks = changed.recommend(who, ALL);
      assert.equal(picks.length, expected.size);
      for (const { item, score, rating } of picks) {
        assertClose(score, expected.get(item).score, 1e-4);
        assertRating(ratings, rating, () => assertClose(rating, expected.get(item).rating, 1e-4));
      }
    }
    assert.deepEqual(lists(model, whos), before, "another model on the same ratings");
  },
};

for (const options of MODELS) {
  describe(Object.values(options).join(", "), () => {
    for (const [promise, check] of Object.entries(PROMISES)) {
      test(promise, async () => {
        for await (const trial of trials(options)) {
          try {
            await check(trial, options);
          } catch (cause) {
            throw new Error(`broken on ${trial.name}`, { cause });
          }
        }
      });
    }
  });
}
