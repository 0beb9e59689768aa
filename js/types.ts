// The engine's own types are generated from its Rust. Here are the facade's, and its refinements.
import type * as Engine from "./wasm/simd/ejnr.js";
import type { Id } from "./wasm/simd/ejnr.js";

export type {
  Activity,
  Aggregation,
  Contents,
  CountOptions,
  ExplainOptions,
  Guarantee,
  Id,
  Kernel,
  LeftOut,
  MethodName as Method,
  Neighborhood,
  Overlap,
  Prediction,
  PublishOptions,
  Request as RecommendOptions,
  Similar as Neighbor,
  Similarity,
  SimilarRequest as SimilarOptions,
  Source,
} from "./wasm/simd/ejnr.js";

/** One rating of a profile. An entry with no rating is a like. */
export interface ProfileEntry {
  item: Id;
  rating?: number;
  /** With times, a profile is a history: an item may recur, and the latest count most. */
  time?: Time;
}

/** A known user's id, or a profile, which is never stored. */
export type Who = Id | readonly ProfileEntry[];

/** A `Date`, ISO text (in UTC if it names no zone), or a number since 1970: seconds below 1e11. */
export type Time = Date | string | number;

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

/** User `u`'s ratings lie from `offsets[u]` to `offsets[u + 1]`; `indices` index `items`. */
export interface RatingArrays {
  users: string[];
  items: string[];
  offsets: Uint32Array;
  indices: Uint32Array;
  values: Float32Array;
}

/** Every method's options, side by side. Those of another method have no effect. */
export interface ModelOptions
  extends Engine.GeneralOptions,
    Engine.SearchOptions,
    Engine.MethodOptions {}

/** The options in force, with their defaults filled in. */
export type Settings = ModelOptions &
  Required<Pick<ModelOptions, "method" | "similarity" | "likeAbove">>;

export interface FitOptions extends ModelOptions, TaskOptions {}

export interface GroupOptions extends Engine.Request {
  /** Default: "average". */
  strategy?: Engine.Strategy;
}

export interface Recommendation extends Omit<Engine.Recommendation, "members"> {}

export interface GroupRecommendation
  extends Recommendation,
    Required<Pick<Engine.Recommendation, "members">> {}

/** A neighbor's vote, or that of an item in the profile. */
export interface Vote extends Engine.Part {
  kind: "neighbor" | "item" | "follows" | "basket" | "catalog";
  id: string;
  rating: number;
}

export interface Term extends Pick<Engine.Part, "value"> {
  kind: Exclude<Engine.PartKind, Vote["kind"]>;
}

export type Part = Vote | Term;

export interface Explanation extends Engine.Explanation {
  scoreParts: Part[];
  ratingParts: Part[];
}

export interface RecommendAllOptions extends Engine.Request, Engine.OnlyUsers, TaskOptions {}

/** User `u`'s picks lie from `offsets[u]` to `offsets[u + 1]`, best first, and index `items`. */
export interface Lists {
  users: string[];
  items: string[];
  offsets: Uint32Array;
  picks: Uint32Array;
  scores: Float64Array;
}

export interface GraphOptions extends Engine.GraphOptions, TaskOptions {}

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
  Engine.Code | "fetch-failed" | "aborted" | "disposed" | "engine-failed" | "worker-failed";
