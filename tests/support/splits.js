// The splits behind the quality benchmark. They hash ids, so any language can repeat them.
import { readFileSync } from "node:fs";
import { dataPath } from "./data.js";

export const FILES = {
  "ml-100k": "ml-100k/u.data",
  "ml-1m": "ml-1m/ratings.dat",
  "ml-latest-small": "ml-latest-small/ratings.csv",
  filmtrust: "filmtrust/ratings.txt",
  "amazon-digital-music": "amazon-digital-music/ratings.csv",
};

/** A dataset's rows. The last of a repeated pair wins. */
export function readRows(dataset) {
  const pairs = new Map();
  for (const line of readFileSync(dataPath(FILES[dataset]), "latin1").split("\n")) {
    const [user, item, text] = line.trim().split(/::|[\s,]/);
    const rating = Number.parseFloat(text);
    if (Number.isFinite(rating)) pairs.set(`${user} ${item}`, { user, item, rating });
  }
  return [...pairs.values()];
}

/** FNV-1a, then MurmurHash3's finalizer. */
export function hash(text) {
  let h = 0x811c9dc5;
  for (let i = 0; i < text.length; i++) h = Math.imul(h ^ text.charCodeAt(i), 0x01000193);
  h = Math.imul(h ^ (h >>> 16), 0x85ebca6b);
  h = Math.imul(h ^ (h >>> 13), 0xc2b2ae35);
  return (h ^ (h >>> 16)) >>> 0;
}

function fifth(rows, key) {
  const split = { train: [], test: [] };
  for (const row of rows) split[hash(key(row)) % 5 ? "train" : "test"].push(row);
  return split;
}

export function groupBy(rows, field) {
  const groups = new Map();
  for (const row of rows) {
    if (!groups.has(row[field])) groups.set(row[field], []);
    groups.get(row[field]).push(row);
  }
  return groups;
}

export const byUser = (rows) => groupBy(rows, "user");

/** Known users: a fifth of all ratings is held out. */
export const holdout = (rows, seed) => fifth(rows, ({ user, item }) => `${seed}|${user}|${item}`);

/** Visitors: a fifth of the users is left out of training, each with their ratings shuffled. */
export function visitors(rows, seed) {
  const { train, test } = fifth(rows, ({ user }) => `${seed}|${user}`);
  const order = ({ user, item }) => hash(`${seed}|${item}|${user}`);
  const shuffle = (profile) => profile.sort((a, b) => order(a) - order(b));
  return { train, profiles: Array.from(byUser(test).values(), shuffle) };
}
