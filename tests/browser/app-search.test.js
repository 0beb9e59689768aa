// The app's search, on real catalogs. It needs no page, so it is bundled and run here.
import assert from "node:assert/strict";
import { test } from "node:test";
import { loadRatings } from "ejnr";
import { importFromApp } from "../support/app-modules.js";
import { dataPath, needs } from "../support/data.js";

const { Films } = await importFromApp("state/films.ts");

/** As many as the page shows at first. */
const SHOWN = 6;

async function filmsOf(name) {
  const ratings = await loadRatings(dataPath(name));
  return new Films(ratings.items(), ratings.catalog(), ratings.duplicateItems());
}

/** Each takes a title, the place of one of its letters, and another letter. */
const SLIPS = {
  wrong: (text, at, letter) => text.slice(0, at) + letter + text.slice(at + 1),
  missing: (text, at) => text.slice(0, at) + text.slice(at + 1),
  extra: (text, at, letter) => text.slice(0, at) + letter + text.slice(at),
  swapped: (text, at) => text.slice(0, at) + (text[at + 1] ?? "") + text[at] + text.slice(at + 2),
  "no spaces": (text) => text.replace(/[^\p{L}\d]/gu, ""),
  "no punctuation": (text) => text.replace(/[^\p{L}\d ]/gu, ""),
};

for (const name of ["ml-latest-small", "ml-100k"]) {
  test(`one slip still finds ${name}'s 100 most rated films`, needs(name), async () => {
    const films = await filmsOf(name);
    for (const [kind, slip] of Object.entries(SLIPS)) {
      const missed = films.all.slice(0, 100).flatMap((film, i) => {
        const title = film.title.toLowerCase();
        // Every first letter, where a slip is hardest to forgive, and one more place in each title.
        const typed = [0, (7 * i + 1) % title.length].map((at) =>
          slip(title, at, "abcdefghijklmnopqrstuvwxyz"[(11 * i + at) % 26]),
        );
        const id = films.firstListing(film.id);
        const finds = (query) =>
          films
            .search(query)
            .slice(0, SHOWN)
            .some((found) => found.id === id);
        return [...new Set(typed)].filter((query) => !finds(query));
      });
      assert.ok(missed.length <= 3, `${kind}: ${missed.join(", ")}`);
    }
  });
}

test("what people type finds what they mean first", needs("ml-latest-small"), async () => {
  const films = await filmsOf("ml-latest-small");
  for (const [query, title] of Object.entries({
    "finding nimo": "Finding Nemo",
    "fight clab": "Fight Club",
    "jurrasic park": "Jurassic Park",
    spiderman: "Spider-Man",
    starwars: "Star Wars: Episode IV - A New Hope",
    "la confidential": "L.A. Confidential",
    "godfather part 2": "The Godfather: Part II",
    "godfather 2": "The Godfather: Part II",
    "E.T.": "E.T. the Extra-Terrestrial",
    "fiction pulp": "Pulp Fiction",
    "wallace and gromit wrong": "Wallace & Gromit: The Wrong Trousers",
    "blade runer 1982": "Blade Runner",
    se7en: "Seven",
    amélie: "Amelie",
    matr: "The Matrix",
    her: "Her",
  })) {
    assert.equal(films.search(query)[0]?.title, title, query);
  }
  for (const query of ["", "?!", "qqqq("]) assert.deepEqual(films.search(query), []);
});
