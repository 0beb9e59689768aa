/// <reference lib="esnext.disposable" preserve="true" />
export { configure, engineInfo } from "./engine.js";
export { EjnrError, type ErrorFacts } from "./error.js";
export { evaluate, splitRatings } from "./evaluate.js";
export type * from "./evaluation-types.js";
export { generateRatings, importProfile, loadRatings } from "./load.js";
export { Ratings } from "./ratings.js";
export type * from "./reading-types.js";
export { Recommender } from "./recommender.js";
export type * from "./types.js";
