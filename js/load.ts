import { packRating, toId, toList } from "./arguments.js";
import { engine } from "./engine.js";
import { guard } from "./error.js";
import { Ratings } from "./ratings.js";
import type { RatingRow } from "./types.js";

export async function loadRatings(source: readonly RatingRow[]): Promise<Ratings> {
  const rows = toList(source, "the source");
  const users = rows.map((row) => toId(row?.user, "a row's user"));
  const items = rows.map((row) => toId(row.item, "a row's item"));
  const ratings = Float32Array.from(rows, (row) => packRating(row.rating));
  const loaded = await engine();
  return new Ratings(
    loaded,
    guard(() => loaded.bindings.ratingsFromRows(users, items, ratings)),
  );
}
