import assert from "node:assert/strict";
import { loadRatings } from "ejnr";

/** The URL of a sample file. */
export const input = (name) => new URL(`../fixtures/inputs/${name}`, import.meta.url);

export const file = (content, name = "data.csv") => ({ name, bytes: Buffer.from(content) });

/** Every rating, in id order, as in "a:x=5 b:x=1". */
export const spelled = (ratings) =>
  ratings
    .users()
    .flatMap(({ id }) => ratings.ratingsOf(id).map(({ item, rating }) => `${id}:${item}=${rating}`))
    .join(" ");

export const read = async (content, options) => spelled(await loadRatings(file(content), options));

export const refuses = (call, code, message) =>
  assert.rejects(call, { name: "EjnrError", code, message });

/** Asserts that an object has these fields, whatever else it has. */
export function assertFields(object, fields, message) {
  const own = Object.keys(fields).map((name) => [name, object[name]]);
  assert.deepEqual(Object.fromEntries(own), fields, message);
}
