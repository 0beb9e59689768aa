import { startWorker } from "ejnr/worker";
import { choiceSetting } from "./url";

export const build = choiceSetting("build", { auto: "Fastest available", scalar: "Without SIMD" });

/** The thread that answers the page. Races and figures get threads of their own. */
export const engine = startWorker({ build: build.value });

export type Engine = typeof engine;
