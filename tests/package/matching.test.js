// A person's rating of one work must never land on another.
import assert from "node:assert/strict";
import { test } from "node:test";
import { importProfile, loadRatings } from "ejnr";
import { dataPath, needs } from "../support/data.js";
import { file, refuses } from "../support/files.js";

const TITLES = `inception::Inception (2010)
  clueless::Clueless (1995)
  fear::Fear (1996)
  kombat::Mortal Kombat (1995)
  amy::Chasing Amy (1997)
  amy2::Chasing Amy (1997)
  emma::Emma (1996)
  emma2::Emma (1996)
  dune::Dune (2021)
  list::List, The (1993)
  matrix::Matrix, The (1999)`;
const LINKS = "movieId,imdbId\nmatrix,0133093\nemma,0116191\nemma2,0118308\n";
const films = (options, rows = "a,fear,4\na,amy2,5") =>
  loadRatings([file(rows), file(TITLES, "movies.dat"), file(LINKS)], options);
const csv = (header, rows, name) => file([header, ...rows].join("\n"), name);
const letterboxd = (...rows) => csv("Name,Year,Letterboxd URI,Rating", rows);
const imdb = (...rows) => csv("Const,Your Rating,Title,Title Type,Year", rows);

/** Imports, and checks that the stored films find the same items again. */
async function imported(source) {
  const ratings = await films({ scale: [0.5, 5] });
  const result = await importProfile(source, ratings);
  const stored = JSON.parse(JSON.stringify(result.films));
  assert.deepEqual(
    ratings.matchItems(stored),
    result.films.map(({ item }) => item),
  );
  return result;
}
const verdicts = async (source) =>
  (await imported(source)).profile.map(({ item, rating }) => `${item}=${rating}`).join(" ");

test("the best match takes an item, in whichever order the rows come", async () => {
  for (const [rows, expected] of [
    [["Inception: The Cobol Job,2010,a,2", "Inception,2010,b,5"], "inception=5"],
    [["Clueless,1996,a,1", "Clueless,1995,b,5"], "clueless=5"],
    [["The Fear,1996,a,1", "Fear,1996,b,5"], "fear=5"],
    [["Clueless,1994,a,1", "Clueless,1996,b,5"], ""],
    [["Fear,1996,a,1", "Fear,1996,b,5"], ""],
  ]) {
    assert.equal(await verdicts(letterboxd(...rows)), expected);
    assert.equal(await verdicts(letterboxd(...rows.toReversed())), expected);
  }
});

test("another work of a similar name matches nothing, even alone", async () => {
  const ratings = await films();
  for (const [title, year, id] of [
    ["Inception: The Cobol Job", 2010],
    ["Mortal Kombat: The Journey Begins", 1995],
    ["Fear, The", 1995],
    ["Schindler's List", 1993],
    ["Dune: Part Two", 2021],
    ["Dune: Part One", 2021, "dune"],
    ["Fear", 1995, "fear"],
  ]) {
    assert.deepEqual(ratings.matchItems([{ title, year }]), [id], title);
  }
});

test("one film in two spellings finds its item twice", async () => {
  const twice = [{ title: "Matrix, The (1999)" }, { title: "The Matrix", year: 1999, id: 7 }];
  assert.deepEqual((await films()).matchItems(twice), ["matrix", "matrix"]);
});

test("a diary's entries for one film meet, however its title is typed", async () => {
  const rows = ["Fear,1996,4,2024-05-01", "FEAR.,1996,1,2020-01-01"];
  assert.equal(await verdicts(csv("Title,Year,Rating,WatchedDate", rows)), "fear=4");
});

test("a different IMDb id is a different work", async () => {
  assert.equal(await verdicts(imdb("tt0274085,2,The Matrix,Movie,1999")), "");
  assert.equal(await verdicts(imdb("tt0118308,8,Emma,TV Movie,1996")), "emma2=4");
});

test("of two works with one title and year, the title means only a far better known one", async () => {
  const emma = [{ title: "Emma", year: 1996 }];
  const raters = (count) =>
    Array.from({ length: count }, (_, user) => `u${user},emma,4`).join("\n");
  assert.deepEqual((await films({}, raters(9))).matchItems(emma), [undefined]);
  assert.deepEqual((await films({}, raters(10))).matchItems(emma), ["emma"]);
});

test("a series or a game does not rate the film, in any of IMDb's languages", async () => {
  const others =
    "TV Series|Video Game|Videospiel|Jeu vidéo|Videojuego|Videogioco|Série de TV|वीडियो गेम";
  for (const kind of others.split("|")) {
    assert.equal(await verdicts(imdb(`tt1,2,Clueless,${kind},1995`)), "", kind);
  }
  for (const kind of "Movie|Feature Film|Fernsehfilm|Película|Filme|Vidéo|फ़िल्म|".split("|")) {
    assert.equal(await verdicts(imdb(`tt1,2,Clueless,${kind},1995`)), "clueless=1", kind);
  }
  const both = imdb("tt0115137,2,Clueless,TV Series,1996", "tt0112697,10,Clueless,Movie,1995");
  assert.equal(await verdicts(both), "clueless=5");
});

test("a watchlist's films are not seen, whatever its name", async () => {
  const ratings = await films();
  await refuses(importProfile(imdb("tt1,,Fear,Movie,1996"), ratings), "no-ratings", /watchlist/);
  const partly = await imported(imdb("tt1,,Fear,Movie,1996", "tt2,8,Dune,Movie,2021"));
  assert.deepEqual([partly.profile, partly.watched], [[{ item: "dune", rating: 4 }], []]);

  const list = (name) => csv("Date,Name,Year,Letterboxd URI", [",Fear,1996,a"], name);
  await refuses(importProfile(list("watchlist (1).csv"), ratings), "no-ratings", /watchlist/);
  await refuses(importProfile(list("later.csv"), ratings), "invalid-file", /name it watched.csv/);
  assert.deepEqual((await imported(list("watched (1).csv"))).watched, ["fear"]);
  assert.deepEqual((await imported(list("films (1).csv"))).profile, [{ item: "fear" }]);
  assert.deepEqual(
    (await imported([list("watchlist (1).csv"), letterboxd("Dune,2021,b,4")])).watched,
    [],
  );
});

test("reads Letterboxd's import layout, IMDb's old one and the app's own", async () => {
  for (const [header, row] of [
    ["Title,Year,Rating10", "Fear,1996,7"],
    ["Title,Year,Rating", '"Fear",1996,3.5'],
    ["imdbID,Title,Rating,WatchedDate", "tt0116287,Fear,3.5,2020-01-01"],
    [
      "position,const,Title,Title type,You rated,IMDb Rating,Year",
      "1,tt1,Fear,Feature Film,7,6.2,1996",
    ],
  ]) {
    assert.equal(await verdicts(csv(header, [row])), "fear=3.5", header);
  }
  const outOfTen = csv("Title,Year,Rating", ["Fear,1996,7"]);
  await refuses(importProfile(outOfTen, await films()), "invalid-file", /Rating10/);
});

test("films keep their own stars and ids on any scale, which one formula converts", async () => {
  const source = () =>
    imdb("tt0133093,7,The Matrix,Movie,1999", "tt0115137,2,Clueless,TV Series,1996");
  for (const ratings of [
    await films({ scale: [0.5, 4] }, "a,fear,4"),
    await films({ scale: [-10, 10] }),
    await films({}, "user,item,quantity\na,fear,40"),
  ]) {
    const { films, profile, unmatched } = await importProfile(source(), ratings);
    assert.deepEqual(films, [
      { title: "The Matrix", year: 1999, imdb: "tt0133093", stars: 3.5, item: "matrix" },
      { title: "Clueless", year: 1996, imdb: "tt0115137", isFilm: false, stars: 1 },
    ]);
    assert.deepEqual(ratings.fromStars([3.5, 1]), [profile[0].rating, unmatched[0].rating]);
    assert.throws(() => ratings.fromStars([7]), { code: "invalid-rating" });
  }
});

test("a film that the catalog lists twice is rated once, and its twin is watched", async () => {
  assert.deepEqual((await films()).duplicateItems(), [["amy2", "amy"]]);
  const { profile, watched } = await imported(letterboxd("Chasing Amy,1997,a,5"));
  assert.deepEqual([profile, watched], [[{ item: "amy2", rating: 5 }], ["amy"]]);
});

test("finds films that MovieLens spells in its own way", needs("ml-latest-small"), async () => {
  const ratings = await loadRatings(dataPath("ml-latest-small"));
  for (const [title, year, id] of [
    ["Life of Brian", 1979, "1080"],
    ["Three Colours: Blue", 1993, "307"],
    ["Gone in Sixty Seconds", 2000, "3717"],
    ["Guardians of the Galaxy Vol. 2", 2017, "122918"],
    ["Avengers: Infinity War", 2018, "122912"],
    ["Léon".normalize("NFD"), 1994, "293"],
    ["Léon: The Professional".normalize("NFD"), 1994, "293"],
    ["Interview with the Vampire", 1994, "253"],
    ["Dr. Strangelove", 1964, "750"],
  ]) {
    assert.deepEqual(ratings.matchItems([{ title, year }]), [id], title);
  }
});

const RELEASES = ["ml-100k", "ml-1m", "ml-latest-small"];
test(
  "a film's own id finds it only in a catalog that shares the ids",
  needs(...RELEASES),
  async () => {
    const [first, old, later] = await Promise.all(
      RELEASES.map((name) => loadRatings(dataPath(name))),
    );
    const shared = old.catalog().filter(({ id }) => later.item(id));
    const ids = shared.map(({ id }) => id);
    assert.deepEqual(later.matchItems(shared), ids);

    // ML-100K numbers its films in its own way, so its ids must change nothing.
    const byTitle = first.catalog().map(({ title, year }) => ({ title, year }));
    assert.deepEqual(old.matchItems(first.catalog()), old.matchItems(byTitle));
    assert.ok(first.duplicateItems().some((ids) => ids.toSorted().join() === "246,268"));
  },
);
