/** Opaque text. The number 196 means "196". */
export type Id = string | number;

/** One rating of a profile. An entry with no rating is a like. */
export interface ProfileEntry {
  item: Id;
  rating?: number;
}

/** A known user's id, or a profile, which is never stored. */
export type Who = Id | readonly ProfileEntry[];

export interface RatingRow extends ProfileEntry {
  user: Id;
}

export interface Progress {
  /** What is being done, such as "reading" or "neighbors". */
  stage: string;
  /** How much of the whole call is done, from 0 to 1. Absent where the total is unknown. */
  fraction?: number;
}

/** Every long call takes these. */
export interface TaskOptions {
  signal?: AbortSignal;
  onProgress?: (progress: Progress) => void;
}

export interface Summary {
  ratings: number;
  users: number;
  items: number;
  scale: [low: number, high: number];
  /** Rows replaced by a later one for the same user and item. */
  duplicates: number;
}

export interface Item {
  id: string;
  /** Without the year. */
  title: string;
  year?: number;
  genres: string[];
}

/** A user's or an item's ratings, summed up. */
export interface Activity {
  id: string;
  ratings: number;
  /** How many of them are likes. */
  likes: number;
  mean: number;
}

/** User `u`'s ratings lie from `offsets[u]` to `offsets[u + 1]`; `indices` index `items`. */
export interface RatingArrays {
  users: string[];
  items: string[];
  offsets: Uint32Array;
  indices: Uint32Array;
  values: Float32Array;
}

export type Method =
  "blend" | "user-knn" | "item-knn" | "pmf" | "bnmf" | "m-distance" | "bias" | "popular";

export type Similarity =
  | "ejnr"
  | "jnr"
  | "jaccard"
  | "msd"
  | "jmsd"
  | "cjmsd"
  | "cosine"
  | "adjusted-cosine"
  | "centered-cosine"
  | "pearson"
  | "constrained-pearson"
  | "spearman"
  | "spearman-unranked"
  | "singularities"
  | "pip"
  | "nhsm"
  | "genetic";

export type Kernel = "auto" | "sparse" | "bitset" | "simd" | "columns";
export type Aggregation = "mean" | "weighted-mean" | "deviation-from-mean" | "residual";
export type Neighborhood = "per-user" | "per-item";

export interface ModelOptions {
  /** Default: "blend". */
  method?: Method;
  /** Default: "ejnr". */
  similarity?: Similarity;
  /** How many neighbors vote. Default: 300 for "blend", otherwise 100. */
  k?: number;
  /** How the neighbors' ratings become a prediction. Default: "residual". */
  aggregation?: Aggregation;
  /** One list of K for every prediction, or the K nearest among those who can vote on it. */
  neighborhood?: Neighborhood;
  /** Ratings above this are likes. The default follows the scale: 3 on 1–5. */
  likeAbove?: number;
  /**
   * How similarities are computed; the answers are the same. "sparse" merges two lists per pair,
   * "columns" goes through each item's raters, and "bitset" and "simd" are the paper's Algorithm 1.
   */
  kernel?: Kernel;
  /** Rows (for "columns": columns) at or below this share of filled cells stay sorted lists. */
  densityThreshold?: number;
  /** Seeds the methods that draw random numbers. Default: 1. */
  seed?: number;
  /** "pmf" and "bnmf": how many factors. Default: 50. */
  factors?: number;
  /** "pmf" and "bnmf": how many passes over the ratings. Default: 80. */
  iterations?: number;
  /** "pmf": whether it learns a mean and biases too. Default: `true`. */
  biases?: boolean;
  /** "pmf": λ. Default: 0.055. */
  regularization?: number;
  /** "pmf": η. Default: 0.01. */
  learningRate?: number;
  /** "bnmf": how far a user's groups overlap. Default: 0.8. */
  alpha?: number;
  /** "bnmf": how much evidence it takes to say that a group likes an item. Default: 5. */
  beta?: number;
  /** "bnmf": whether predictions fall in five equal bins. Default: only on a scale of 1–5. */
  binned?: boolean;
  /** "m-distance": items vote if their mean lies closer than this. Default: 0.3 on 1–5. */
  radius?: number;
  /** "genetic": five weights from −1 to 1, smallest difference first. Default: learned by `fit`. */
  geneticWeights?: readonly number[];
}

/** A model's options, with the defaults that every model has filled in. */
export type Settings = ModelOptions &
  Required<Pick<ModelOptions, "method" | "similarity" | "likeAbove">>;

export interface FitOptions extends ModelOptions, TaskOptions {}

export interface PublishOptions {
  /** How many people must have rated an item, or both of two linked items. Default: 5. */
  minSupport?: number;
}

export interface CountOptions {
  /** Default: 10. */
  count?: number;
}

export interface ExplainOptions {
  /** From 0 (the default: familiar picks) to 1 (obscure ones). */
  novelty?: number;
}

export interface RecommendOptions extends CountOptions, ExplainOptions {
  /** Recommend only among these. */
  include?: readonly Id[];
  exclude?: readonly Id[];
  /** "rating" is the paper's ranking, which over a whole catalog finds only obscure items. */
  rankBy?: "score" | "rating";
}

export interface GroupOptions extends RecommendOptions {
  /** Default: "average". */
  strategy?: "average" | "least-misery";
}

/** Where a figure comes from. The first two are evidence about this person, the rest fallbacks. */
export type Source = "neighbors" | "factors" | "popular" | "bias" | "unknown-item";

export interface Prediction {
  rating: number;
  /** From 0 to 1; errors fall as it rises. */
  reliability: number;
  source: Source;
}

export interface Recommendation extends Prediction {
  item: string;
  /** What the list is ranked by. Comparable within one list only. */
  score: number;
}

export interface GroupRecommendation extends Recommendation {
  /** Each member's prediction, in the order they were given. */
  members: Prediction[];
}

/** The counts behind an EJNR, which is (sharedLikes + sharedDislikes) / union. */
export interface Overlap {
  sharedLikes: number;
  sharedDislikes: number;
  disagreements: number;
  union: number;
}

/** A neighbor's vote, or that of an item in the profile. */
export interface Vote {
  kind: "neighbor" | "item";
  value: number;
  /** The neighbor's id, or that of the profile's item. */
  id: string;
  /** The neighbor's rating of the explained item, or the profile's rating of its own item. */
  rating: number;
  /** Of the neighbor to the profile, or of the two items. Absent in a published model. */
  similarity?: number;
  overlap?: Overlap;
}

export interface Term {
  kind: "mean" | "user-bias" | "item-bias" | "popularity" | "factors" | "novelty" | "clipping";
  value: number;
}

export type Part = Vote | Term;

export interface Explanation extends Recommendation {
  /** Their values add up to `score`. Largest first. */
  scoreParts: Part[];
  /** Their values add up to `rating`. Largest first. */
  ratingParts: Part[];
}

export interface Neighbor {
  id: string;
  similarity: number;
}

export interface GraphOptions extends TaskOptions {
  /** Default: the model's K. */
  k?: number;
  /** Default: "users". */
  of?: "users" | "items";
  /** Compute the rows of just these ids, in this order. `ids` still lists everyone. */
  only?: readonly Id[];
}

/** Row `r`'s neighbors lie from `offsets[r]` to `offsets[r + 1]`, best first, and index `ids`. */
export interface NeighborGraph {
  ids: string[];
  offsets: Uint32Array;
  neighbors: Uint32Array;
  similarities: Float32Array;
}

export interface EngineOptions {
  /** Default: "auto", which is "simd" wherever the runtime has it. */
  build?: "auto" | "simd" | "scalar";
  /** That build's `.wasm` file, for hosts that do not serve it from beside the JavaScript. */
  wasm?: string | URL | BufferSource | WebAssembly.Module;
}

export interface EngineInfo {
  build: "simd" | "scalar";
  /** The size of the wasm memory, which is its peak: it never shrinks. */
  memoryBytes: number;
}

export type ErrorCode =
  | "invalid-argument"
  | "invalid-option"
  | "invalid-rating"
  | "invalid-file"
  | "invalid-model"
  | "newer-format"
  | "no-ratings"
  | "unknown-user"
  | "unknown-item"
  | "unsupported"
  | "limit-exceeded"
  | "out-of-memory"
  | "fetch-failed"
  | "aborted"
  | "busy"
  | "disposed"
  | "engine-failed"
  | "worker-failed";
