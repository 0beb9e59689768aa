import type { ModelOptions, TaskOptions } from "./types.js";

/** A method to evaluate: what `fit` takes, and a little more. */
export interface Candidate extends Omit<ModelOptions, "k"> {
  /** Names its results. Default: the method, with the similarity if it has one. */
  label?: string;
  /** A list is a sweep, which searches for each user's neighbors once. */
  k?: number | readonly number[];
  /** Default: "score" over the catalog, "rating" over held-out items. */
  rankBy?: "score" | "rating";
  /** Trains on likes instead of stars: each rating becomes the top or the bottom of the scale. */
  likesOnly?: boolean;
}

/** Which ratings are held out. `Data` is the `Ratings` of "ejnr" or of "ejnr/worker". */
export type Split<Data> =
  /** Every rating is held out once. Default: 5 folds. */
  | { type: "k-fold"; folds?: number }
  /** A share of all ratings. Defaults: 0.2, once. */
  | { type: "hold-out"; share?: number; repeats?: number }
  /** Trains on all the ratings and tests on these, which must not repeat any of them. */
  | { type: "given"; test: Data }
  /** The ratings that a share of the users gave to a share of the items. Defaults: 0.2, 0.2, 5 times. */
  | { type: "paper"; users?: number; items?: number; repeats?: number }
  /** A share of the users is never trained on, and each shows `given` ratings. Defaults: 5, 0.2, once. */
  | { type: "visitors"; given?: number; share?: number; repeats?: number };

/**
 * What a user's list is drawn from: every item they have not rated, or (as in the paper, and far
 * easier) only their held-out items. "none" makes no lists, and measures errors alone.
 */
export type Ranking = "whole-catalog" | "held-out-only" | "none";

export interface EvaluateOptions<Data> extends TaskOptions {
  /** All see the same folds. Default: the default model. */
  methods?: readonly Candidate[];
  /** Default: one hold-out of a fifth. */
  split?: Split<Data>;
  /** Seeds the split and the sample. Default: 1. */
  seed?: number;
  /** Tests at most this many users in each fold. Training still sees everyone. */
  sample?: number;
  /** Default: "whole-catalog". */
  ranking?: Ranking;
  /** N, the length of a list. A list of them is a sweep. Default: 10. */
  count?: number | readonly number[];
  /** Held-out ratings of at least this are relevant. Default: those that are likes. */
  relevantFrom?: number;
  /** With `false`, as in the paper, what no neighbor voted on is not predicted. Default: `true`. */
  fallback?: boolean;
  /** Default: errors are pooled over all ratings, and lists are averaged per user. */
  average?: "pooled" | "per-user";
  /** Ascending edges. Asks for `errorBySimilarity` from each "user-knn" method. */
  similarityBins?: readonly number[];
}

/** A measure is absent where it is undefined, as those of lists are under `ranking: "none"`. */
export interface Measures {
  mae?: number;
  rmse?: number;
  /** The share of held-out ratings predicted without the fallback. */
  coverage?: number;
  precision?: number;
  recall?: number;
  f1?: number;
  ndcg?: number;
  /** The share of the training items that appear in some list. */
  catalogCoverage?: number;
  /** The mean of −log₂(an item's share of the training ratings), over the listed items. */
  novelty?: number;
}

/** Milliseconds of work for a candidate's whole sweep, with pauses left out. */
export interface Times {
  /** Fitting the model. */
  build: number;
  /** Finding the test users' neighbors. */
  neighbors: number;
  /** Predicting and ranking. The paper's "prediction time" is this plus `neighbors`. */
  prediction: number;
}

export interface FoldResult extends Measures {
  /** How many users were tested. */
  users: number;
  /** How many of their ratings were held out. */
  ratings: number;
  time: Times;
}

/** How far a single user's rating lies from a test user's, among pairs this similar. */
export interface SimilarityBin {
  from: number;
  to: number;
  votes: number;
  mae?: number;
}

/** One candidate at one K and one N. Its own figures are the means over the folds. */
export interface EvaluationResult extends FoldResult {
  label: string;
  /** The candidate's place in `methods`. */
  index: number;
  /** Absent where the method has no K. */
  k?: number;
  count: number;
  ranking: Ranking;
  /** The standard deviation over the folds; empty if there is only one. */
  spread: Measures;
  folds: FoldResult[];
  errorBySimilarity?: SimilarityBin[];
}

export interface Evaluation {
  /** The split, sample, ranking and averaging in words, to print beside the figures. */
  protocol: string;
  /** By candidate, then K, then N. */
  results: EvaluationResult[];
  /** The peak size of the wasm memory, data included; with several workers, their sum. */
  memoryBytes: number;
}

/** For `splitRatings`, which gives the fold that a hold-out `evaluate` with this seed tests first. */
export interface SplitOptions {
  /** The share of the ratings that goes to `test`. Default: 0.2. */
  share?: number;
  /** Default: 1. */
  seed?: number;
}
