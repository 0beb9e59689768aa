// What each figure computes. Every one is a few calls to `evaluate`.
import type { Similarity, Summary } from "ejnr";
import { percent } from "../../lib/format";
import { SIMILARITIES } from "../../lib/names";
import { choiceSetting, numberSetting } from "../../state/url";
import type { Experiment, Options, Trial } from "./conduct";
import * as published from "./published";

export const repeats = numberSetting("splits", 2, { min: 1, max: 10 });
export const sample = numberSetting("tested", 300, { min: 10, max: 100_000 });
export const runs = numberSetting("runs", 5, { min: 2, max: 50 });
export const seed = numberSetting("seed", 1, { min: 1, max: 1e9 });
export const likesK = numberSetting("fig3k", 150, { min: 1, max: 2000 });
export const contestK = numberSetting("fig8k", 200, { min: 1, max: 2000 });
export const thresholdKernel = choiceSetting("fig7", { bitset: "bitset", simd: "simd" });
export const neighborhood = choiceSetting("table2", {
  "per-item": "The K nearest who rated the item",
  "per-user": "One list of K for each user",
});

/** A K that leaves nobody out. */
export const EVERYONE = 1e6;

const common = () => ({ sample: sample.value, seed: seed.value });
const papers = (): Options => ({
  ...common(),
  split: { type: "paper", repeats: repeats.value },
  ranking: "held-out-only",
  fallback: false,
});
const once = (users: number): Options => ({
  ...papers(),
  split: { type: "paper", repeats: 1 },
  sample: Math.min(users, sample.value),
  ranking: "none",
});

/** Pair by pair, one person's search reads all the data. So the more there is, the fewer are timed. */
const affordable = ({ ratings }: Summary, reads: number) =>
  Math.max(20, Math.round(reads / ratings));

const LENGTHS = Array.from({ length: 15 }, (_, i) => i + 1);

const knn = (similarity: Similarity, more?: Partial<Trial>): Trial => ({
  label: SIMILARITIES[similarity],
  method: "user-knn",
  aggregation: "weighted-mean",
  neighborhood: "per-user",
  similarity,
  ...more,
});

const contestants = (k?: number): Trial[] => [
  ...(["ejnr", "jnr", "jmsd", "singularities", "pip", "nhsm"] as const).map((name) =>
    knn(name, { k }),
  ),
  knn("spearman", { k, similarity: "spearman-unranked" }),
  { label: "PMF", method: "pmf" },
  // Rounded to whole stars, as by default, most of its predictions would tie.
  { label: "BNMF", method: "bnmf", binned: false },
];

export const figure3 = (): Experiment => ({
  options: { ...papers(), count: LENGTHS },
  trials: [
    knn("pearson", { label: "Likes", k: likesK.value, likesOnly: true }),
    knn("pearson", { label: "Stars", k: likesK.value }),
  ],
});

export const figure5 = (): Experiment => ({
  options: {
    ...papers(),
    ranking: "none",
    similarityBins: Array.from({ length: 21 }, (_, i) => i / 40),
  },
  trials: [knn("jaccard", { k: EVERYONE })],
});

export const table2 = (): Experiment => ({
  options: { ...papers(), ranking: "none" },
  trials: (["ejnr", "jnr"] as const).map((name) =>
    knn(name, { k: published.table2.k, neighborhood: neighborhood.value }),
  ),
});

const THRESHOLDS = [0, 0.002, 0.004, 0.006, 0.008, 0.01, 0.015, 0.02];

export const figure7 = (summary: Summary): Experiment => ({
  options: once(affordable(summary, 5e7)),
  timed: { clock: "search", runs: runs.value },
  trials: THRESHOLDS.map((densityThreshold) =>
    knn("ejnr", {
      label: `a threshold of ${percent(densityThreshold)}`,
      kernel: thresholdKernel.value,
      densityThreshold,
    }),
  ),
});

/** The paper gives bitsets to its own two measures, and merges lists for the rest. */
const pairByPair = (trial: Trial): Trial =>
  trial.similarity
    ? { ...trial, kernel: trial.similarity.endsWith("jnr") ? "bitset" : "sparse" }
    : trial;

/** Without ratings the other similarities have nothing to compare, and the models nothing to predict. */
const timeable = ({ kind }: Summary, k?: number) =>
  kind === "ratings" ? contestants(k) : [knn("ejnr", { k }), knn("jaccard", { k })];

export const table8 = (): Experiment => ({
  options: once(5),
  timed: { clock: "fit", runs: runs.value },
  trials: contestants().map(pairByPair),
});

export const figure8 = (summary: Summary): Experiment => ({
  options: once(affordable(summary, 1e7)),
  timed: { clock: "answer", runs: runs.value },
  trials: timeable(summary, 300).flatMap((trial) =>
    trial.similarity ? [pairByPair(trial), { ...trial, kernel: "columns" }] : [trial],
  ),
});

export const figures9to11 = (): Experiment => ({
  options: { ...papers(), count: LENGTHS },
  trials: contestants(contestK.value),
});

export const smartCat = (): Experiment => ({
  options: { ...common(), split: { type: "k-fold", folds: 10 }, ranking: "none", fallback: false },
  trials: (["user-knn", "item-knn"] as const).map((method) =>
    knn("centered-cosine", {
      label: method === "user-knn" ? "User-based" : "Item-based",
      method,
      aggregation: "deviation-from-mean",
      k: [100, 300, EVERYONE],
    }),
  ),
});

export const wholeCatalog = (): Experiment => ({
  options: { ...common(), split: { type: "hold-out", repeats: repeats.value } },
  trials: [
    knn("ejnr", { label: "EJNR, by predicted rating", k: 300, rankBy: "rating" }),
    knn("ejnr", { label: "EJNR, by summed votes", k: 300, rankBy: "score" }),
    { label: "Most popular", method: "popular", rankBy: "score" } as const,
    { label: "EJNR blend, this site’s default", method: "blend", rankBy: "score" } as const,
  ].flatMap((trial) =>
    (["held-out-only", "whole-catalog"] as const).map((ranking) => ({
      ...trial,
      options: { ranking },
    })),
  ),
});
