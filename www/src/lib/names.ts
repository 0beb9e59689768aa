import type { Method, Similarity } from "ejnr";

export const METHODS: Record<Method, string> = {
  blend: "Blend",
  "user-knn": "Similar people",
  "item-knn": "Similar items",
  pmf: "PMF",
  bnmf: "BNMF",
  "m-distance": "M-distance",
  bias: "Averages only",
  popular: "Most popular",
  trending: "Popular now",
};

export const SIMILARITIES: Record<Similarity, string> = {
  ejnr: "EJNR",
  jnr: "JNR",
  jaccard: "Jaccard",
  msd: "MSD",
  jmsd: "JMSD",
  cjmsd: "CJMSD",
  cosine: "Cosine",
  "adjusted-cosine": "Adjusted cosine",
  "centered-cosine": "Centered cosine",
  pearson: "Pearson",
  "constrained-pearson": "Constrained Pearson",
  spearman: "Spearman",
  "spearman-unranked": "Spearman, unranked",
  singularities: "Singularities",
  pip: "PIP",
  nhsm: "NHSM",
  genetic: "Genetic",
};

export const usesNeighbors = (method: Method) => method === "blend" || method.endsWith("-knn");
