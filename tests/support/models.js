import assert from "node:assert/strict";
import { loadRatings, Recommender } from "ejnr";
import { rows } from "./rows.js";

/** A model of rows, or of their short form: "a:x=5 b:x". */
export async function fit(data, options) {
  return Recommender.fit(await loadRatings(typeof data === "string" ? rows(data) : data), options);
}

/** `profile("x=5 y")` rates x 5, and likes y. */
export const profile = (text) =>
  rows(text.replace(/\S+/g, "me:$&")).map(({ user: _, ...entry }) => entry);

export const itemsOf = (entries) => entries.map((entry) => entry.item);

export const shuffled = (values, next) =>
  values
    .map((value) => [next(), value])
    .sort(([a], [b]) => a - b)
    .map(([, value]) => value);

/** The tolerance is relative above 1. */
export function assertClose(actual, expected, tolerance = 1e-9) {
  const limit = tolerance * Math.max(1, Math.abs(expected));
  assert.ok(Math.abs(actual - expected) <= limit, `${actual} is not ${expected}`);
}

export function assertAddsUp(parts, total) {
  const sizes = parts.map((part) => Math.abs(part.value));
  assert.deepEqual(
    sizes,
    sizes.toSorted((a, b) => b - a),
  );
  assertClose(
    parts.reduce((sum, part) => sum + part.value, 0),
    total,
  );
}
