// Whether a fan of one narrow genre gets films of that genre.

import { readFileSync } from "node:fs";
import { loadRatings, Recommender } from "ejnr";
import { mean } from "../../tests/support/measures.js";
import { available, dataPath, table, zipOf } from "../harness.js";

/** A genre is narrow if it has at most this share of the films. */
const NARROW = 0.11;
/** Each fan likes three of a genre's most liked films: these places, and the next four sets of them. */
const FANS = [0, 1, 2, 3, 4].map((first) => [first, first + 5, first + 10]);

for (const dataset of available(["ml-latest-small"])) {
  const ratings = await loadRatings(readFileSync(await zipOf(dataset)));
  const bare = await loadRatings(readFileSync(dataPath(`${dataset}/ratings.csv`)));
  const [withCatalog, without] = [await Recommender.fit(ratings), await Recommender.fit(bare)];
  const films = ratings
    .items()
    .sort((a, b) => b.likes - a.likes)
    .map(({ id }) => ratings.item(id));

  const results = [...new Set(films.flatMap((film) => film.genres))].sort().flatMap((genre) => {
    const own = films.filter((film) => film.genres.includes(genre)).map((film) => film.id);
    if (own.length > NARROW * films.length || own.length < 50) return [];
    const share = (model, timeOf = () => undefined) =>
      mean(
        FANS.flatMap((places) => {
          const profile = places.map((at, step) => ({
            item: own[at],
            rating: 5,
            time: timeOf(step),
          }));
          return model.recommend(profile).map((pick) => own.includes(pick.item));
        }),
      );
    const history = share(withCatalog, (step) => step + 1);
    return {
      genre,
      "no catalog": share(without),
      catalog: share(withCatalog),
      "as a history": history,
    };
  });

  const columns = Object.keys(results[0]).slice(1);
  const row = (genre, of) => ({
    genre,
    ...Object.fromEntries(columns.map((name) => [name, `${Math.round(100 * of(name))}%`])),
  });
  table("ml-latest-small: the share of the top ten that is of a fan's genre", [
    ...results.map((result) => row(result.genre, (name) => result[name])),
    row("mean", (name) => mean(results.map((result) => result[name]))),
  ]);
}
