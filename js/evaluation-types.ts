import type { ModelOptions, TaskOptions } from "./types.js";
import type * as Engine from "./wasm/simd/ejnr.js";

export type {
  EvaluationResult,
  FoldResult,
  Measures,
  Ranking,
  SimilarityBin,
  Times,
} from "./wasm/simd/ejnr.js";

/** A method to evaluate: what `fit` takes, and a little more. */
export interface Candidate
  extends Omit<ModelOptions, "k" | "method">,
    Engine.Candidate,
    Engine.PublishOptions {
  /** `"published"` tries the model that `publish` makes, and takes that call's options. */
  method?: Engine.MethodName | "published";
}

/** Which ratings are held out. `Data` is the `Ratings` of "ejnr" or of "ejnr/worker". */
export type Split<Data> =
  | ({ type: "k-fold" } & Engine.KFold)
  | ({ type: "hold-out" } & Engine.HoldOut)
  | ({ type: "paper" } & Engine.Paper)
  | ({ type: "visitors" } & Engine.Visitors)
  | ({ type: "time" } & Engine.ByTime)
  | { type: "next-item" }
  | ({ type: "basket" } & Engine.Basket)
  /** Trains on all the ratings and tests on these, which must not repeat any of them. */
  | { type: "given"; test: Data };

export interface EvaluateOptions<Data> extends Engine.Plan, TaskOptions {
  /** All see the same folds. Default: the default model. */
  methods?: readonly Candidate[];
  /** Default: one hold-out of a fifth. */
  split?: Split<Data>;
}

export interface SplitOptions extends Engine.SplitOptions, TaskOptions {}

export interface Evaluation extends Engine.Evaluation {
  /** The peak size of the wasm memory, data included; with several workers, their sum. */
  memoryBytes: number;
}
