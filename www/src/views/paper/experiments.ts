// What each figure computes. Every one is a few calls to `evaluate`.
import type { Candidate, EvaluateOptions, EvaluationResult, Similarity, Times } from "ejnr";
import type { Ratings } from "ejnr/worker";
import { percent } from "../../lib/format";
import { SIMILARITIES } from "../../lib/names";
import { repeat } from "../../lib/timing";
import type { Lab } from "../../state/job";
import { choiceSetting, numberSetting } from "../../state/url";
import { TABLE_2 } from "./published";

export const repeats = numberSetting("splits", 2, { min: 1, max: 10 });
export const sample = numberSetting("tested", 300, { min: 10, max: 100_000 });
export const seed = numberSetting("seed", 1, { min: 1, max: 1e9 });
export const likesK = numberSetting("fig3k", 150, { min: 1, max: 2000 });
export const contestK = numberSetting("fig8k", 200, { min: 1, max: 2000 });
export const thresholdKernel = choiceSetting("fig7", { bitset: "bitset", simd: "simd" });
export const neighborhood = choiceSetting("table2", {
  "per-item": "The K nearest who rated the item",
  "per-user": "One list of K for each user",
});

/** Whatever goes pair by pair is timed on at most this many test users. */
const SLOW_SAMPLE = 40;
/** A K that leaves nobody out. */
const EVERYONE = 1e6;

export interface Result extends EvaluationResult {
  protocol: string;
}

type Trial = Candidate & { label: string; options?: EvaluateOptions<Ratings> };

export interface Experiment {
  trials: Trial[];
  options: EvaluateOptions<Ratings>;
  /** The time that it is about, if any. Its trials are then repeated, and the median run counts. */
  timed?: keyof Times;
}

/** The seed is the same for each trial, and so are the splits. */
export async function* conduct(
  lab: Lab,
  { trials, options, timed }: Experiment,
): AsyncIterable<Result[]> {
  for (const [done, { options: own, ...candidate }] of trials.entries()) {
    const onProgress = lab.step(`Evaluating ${candidate.label}`, done, trials.length);
    const call = { ...options, ...own, methods: [candidate], onProgress };
    const evaluate = () => lab.engine.evaluate(lab.ratings, call);
    const runs = timed ? await repeat(evaluate, 400) : [await evaluate()];
    if (timed) runs.sort((a, b) => a.results[0].time[timed] - b.results[0].time[timed]);
    const { results, protocol } = runs[runs.length >> 1];
    yield results.map((result) => ({ ...result, index: done, protocol }));
  }
}

const common = () => ({ sample: sample.value, seed: seed.value });
const papers = (): EvaluateOptions<Ratings> => ({
  ...common(),
  split: { type: "paper", repeats: repeats.value },
  ranking: "held-out-only",
  fallback: false,
});
const once = (users: number): EvaluateOptions<Ratings> => ({
  ...papers(),
  split: { type: "paper", repeats: 1 },
  sample: Math.min(users, sample.value),
  ranking: "none",
});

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
    knn("pearson", { label: "Likes and dislikes", k: likesK.value, likesOnly: true }),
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
    knn(name, { k: TABLE_2.k, neighborhood: neighborhood.value }),
  ),
});

export const THRESHOLDS = [0, 0.002, 0.004, 0.006, 0.008, 0.01, 0.015, 0.02];

export const figure7 = (): Experiment => ({
  options: once(SLOW_SAMPLE),
  timed: "neighbors",
  trials: THRESHOLDS.map((densityThreshold) =>
    knn("ejnr", {
      label: `a threshold of ${percent(densityThreshold)}`,
      kernel: thresholdKernel.value,
      densityThreshold,
    }),
  ),
});

/** The paper gives bitsets to its own two measures, and merges lists for the rest. */
const asPublished = (trial: Trial): Trial =>
  trial.similarity
    ? { ...trial, kernel: trial.similarity.endsWith("jnr") ? "bitset" : "sparse" }
    : trial;

export const table8 = (): Experiment => ({
  options: once(SLOW_SAMPLE / 4),
  timed: "build",
  trials: contestants().map(asPublished),
});

export const figure8 = (): Experiment => ({
  options: once(SLOW_SAMPLE),
  timed: "neighbors",
  trials: contestants(contestK.value)
    .filter(({ similarity }) => similarity)
    .flatMap((trial) => [asPublished(trial), { ...trial, kernel: "columns" }]),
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
