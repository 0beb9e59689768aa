import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { importProfile, loadRatings } from "ejnr";
import { zipSync } from "fflate";
import { dataPath, needs } from "../support/data.js";
import { file, input, refuses } from "../support/files.js";

const TITLES = `godfather::Godfather, The (1972)
  seven::Seven (Se7en) (1995)
  psycho::Psycho (1960)
  remake::Psycho (1998)
  fargo::Fargo (1996)
  alien::Alien (1979)
  hope::Star Wars: Episode IV - A New Hope (1977)
  amelie::Amelie (Fabuleux destin d'Amélie Poulain, Le) (2001)
  monkeys::Twelve Monkeys (1995)
  bill1::Kill Bill: Vol. 1 (2003)
  bill2::Kill Bill: Vol. 2 (2003)
  bad::Breaking Bad (2008)
  story::Histoire de jouets (1995)`;
const films = (options) => {
  const links = file("movieId,imdbId\nstory,0114709\n");
  return loadRatings([file("a,fargo,4"), file(TITLES, "movies.dat"), links], options);
};
/** What an import says of the dataset's items. */
const matches = ({ films, ...rest }) => rest;
const spelled = ({ profile }) => profile.map(({ item, rating }) => `${item}=${rating}`).join(" ");

test("titles match however they are spelled, and a guess is no match", async () => {
  const ratings = await films();
  for (const [title, year, id] of [
    ["The Godfather", 1972, "godfather"],
    ["the godfather (1972)", undefined, "godfather"],
    ["The Godfather Part II", 1972, undefined],
    ["Se7en", 1995, "seven"],
    ["Psycho", 1960, "psycho"],
    ["Psycho", 1999, "remake"],
    ["Psycho", 1980, undefined],
    ["Psycho", undefined, undefined],
    ["Aliens", 1979, undefined],
    ["Star Wars", 1977, "hope"],
    ["Star Wars", 1978, undefined],
    ["Amélie".normalize("NFD"), 2001, "amelie"],
    ["Le Fabuleux Destin d’Amélie Poulain", 2001, "amelie"],
    ["12 Monkeys", 1995, "monkeys"],
    ["Kill Bill", 2003, undefined],
    ["", undefined, undefined],
  ]) {
    assert.deepEqual(ratings.matchItems([{ title, year }]), [id], `${title} ${year}`);
  }
  assert.throws(() => ratings.matchItems(["Fargo"]), { code: "invalid-argument" });
});

test("IMDb's ids come before titles, and a series is not the film of its name", async () => {
  const imported = await importProfile(input("imdb-ratings.csv"), await films());
  assert.equal(spelled(imported), "story=3.5");
  assert.deepEqual(imported.unmatched.at(-1), { title: "Breaking Bad", year: 2008, rating: 4.5 });
});

test("in a diary the latest viewing wins, and one with no rating is no like", async () => {
  const [header, ...rows] = readFileSync(input("letterboxd-diary.csv"), "utf8").trim().split("\n");
  for (const order of [rows, rows.toReversed()]) {
    const imported = await importProfile(file([header, ...order].join("\n")), await films());
    assert.deepEqual(matches(imported), {
      profile: [{ item: "fargo", rating: 4.5 }],
      unmatched: [],
      watched: ["alien"],
    });
  }
});

test("Letterboxd's zip gives ratings and likes, and nothing deleted or wished for", async () => {
  const list = (row, more = "") => Buffer.from(`Date,Name,Year,Letterboxd URI${more}\n,${row}\n`);
  const zip = zipSync({
    "profile.csv": Buffer.from("Date Joined,Username\n2020-01-01,someone\n"),
    "ratings.csv": list("Fargo,1996,,2", ",Rating"),
    "diary.csv": readFileSync(input("letterboxd-diary.csv")),
    "watchlist.csv": list("Psycho,1960,"),
    "likes/films.csv": list("Se7en,1995,"),
    "deleted/diary.csv": list("Psycho,1998,,5", ",Rating"),
  });
  assert.deepEqual(matches(await importProfile(zip, await films())), {
    profile: [{ item: "seven" }, { item: "fargo", rating: 2 }],
    unmatched: [],
    watched: ["alien"],
  });
});

test("stars move to the dataset's scale, where likes stay likes", async () => {
  const rows = ["Fargo,1996,,0.5", "Alien,1979,,3", "Se7en,1995,,3.5", "Psycho,1960,,5"];
  const stars = file(["Name,Year,Letterboxd URI,Rating", ...rows].join("\n"));
  for (const [scale, expected] of [
    [[1, 5], "1 3 3.5 5"],
    [[0.5, 4], "0.5 3 3.25 4"],
    [[1, 10], "1 6 7 10"],
    [[-10, 10], "-10 0 2.5 10"],
  ]) {
    const { profile } = await importProfile(stars, await films({ scale }));
    assert.equal(profile.map(({ rating }) => rating).join(" "), expected);
  }
});

test("movielens.org's ids count only where the titles bear them out", async () => {
  const own = file("movie_id,rating,title\n1,4,Alien (1979)\n2,3,Fargo (1996)\n3,5,Renamed (1990)");
  const dataset = (titles) => loadRatings([file("a,1,4"), file(titles, "movies.dat")]);
  const same = await dataset("1::Alien (1979)\n2::Fargo (1996)\n3::Old name (1990)");
  const other = await dataset("2::Alien (1979)\n1::Fargo (1996)\n3::Another film (1990)");
  assert.equal(spelled(await importProfile(own, same)), "1=4 2=3 3=5");
  assert.equal(spelled(await importProfile(own, other)), "2=4 1=3");
});

test("refuses what is not one person's export", async () => {
  const ratings = await films();
  await refuses(importProfile(input("purchases.csv"), ratings), "invalid-file", /Letterboxd, IMDb/);
  const off = file("Name,Letterboxd URI,Rating\nFargo,,9\n");
  await refuses(importProfile(off, ratings), "invalid-file", /line 2: "9" .* off the site's scale/);
  await refuses(importProfile(off, {}), "invalid-argument", /Ratings/);
});

const PROFILES = {
  "ml-100k": ["127=5 177=4.5 55=4 11=4 254=1 185=4.5", "64=5 1=3.5", "1=3.5 56=5"],
  "ml-1m": ["858=5 1201=4.5 293=4 47=4 1562=1 1219=4.5", "318=5 1=3.5 2571=2", "1=3.5 296=5"],
  "ml-latest-small": [
    "858=5 1201=4.5 293=4 47=4 1562=0.5 1219=4.5",
    "318=5 1=3.5 2571=2",
    "1=3.5 296=5",
  ],
};
for (const [name, expected] of Object.entries(PROFILES)) {
  test(`each site's export finds its films in ${name}`, needs(name), async () => {
    const ratings = await loadRatings(dataPath(name));
    const exports = ["letterboxd-ratings.csv", "imdb-ratings.csv", "movielens-export.csv"];
    const imported = await Promise.all(exports.map((each) => importProfile(input(each), ratings)));
    assert.deepEqual(imported.map(spelled), expected);
    assert.deepEqual(imported[0].unmatched, [{ title: "Past Lives", year: 2023, rating: 4 }]);
  });
}

// The two releases share their ids, though many titles were rewritten between them.
test(
  "ML-1M's titles find the same films in a later catalog",
  needs("ml-1m", "ml-latest-small"),
  async () => {
    const [old, later] = await Promise.all(
      ["ml-1m", "ml-latest-small"].map((name) => loadRatings(dataPath(name))),
    );
    const shared = old.catalog().filter(({ id }) => later.item(id));
    const found = later.matchItems(shared.map(({ title, year }) => ({ title, year })));
    const right = found.filter((id, at) => id === shared[at].id).length;
    const wrong = found.filter(Boolean).length - right;
    assert.ok(
      right > 0.98 * shared.length && wrong < 0.002 * shared.length,
      `${right} right and ${wrong} wrong of ${shared.length}`,
    );
  },
);
