// The protocol and the contestants of Zhu, Hurtado, Bobadilla and Ortega (2018).
import { paper } from "../scripts/lib/paper.js";

const { thresholds } = paper;

/** Its Table 6: K, the least relevant rating, and μ. The sample and Amazon's μ are ours. */
export const DATASETS = {
  "ml-100k": { k: 300, densityThreshold: thresholds["ML-100K"], relevantFrom: 4 },
  "ml-1m": { k: 300, densityThreshold: thresholds["ML-1M"], relevantFrom: 4 },
  filmtrust: { k: 300, densityThreshold: thresholds.FilmTrust, relevantFrom: 3 },
  jester: {
    k: 30,
    densityThreshold: thresholds.Jester,
    relevantFrom: 3.5,
    likeAbove: 3,
    sample: 100,
  },
  "amazon-digital-music": { k: 300, densityThreshold: 0.008, relevantFrom: 4 },
};

export const PROTOCOL = { split: { type: "paper" }, ranking: "held-out-only", fallback: false };

export const knn = (similarity, more) => ({
  label: similarity,
  method: "user-knn",
  similarity,
  aggregation: "weighted-mean",
  ...more,
});

export const SIMILARITIES = [
  "ejnr",
  "jnr",
  "jaccard",
  "msd",
  "jmsd",
  "cjmsd",
  "cosine",
  "adjusted-cosine",
  "centered-cosine",
  "pearson",
  "constrained-pearson",
  "spearman",
  "spearman-unranked",
  "singularities",
  "pip",
  "nhsm",
  "genetic",
];

/** The CF4J of the paper's time did not bin BNMF's predictions. */
export const MODELS = [
  { method: "pmf" },
  { method: "bnmf", binned: false },
  { method: "m-distance" },
];

export const fixed = (value) => value?.toFixed(3);
