import type { Candidate, Kind, Method, Similarity, Times } from "ejnr";
import { median } from "../../lib/math";
import { METHODS, SIMILARITIES } from "../../lib/names";
import { repeat, type Timing, timingOf } from "../../lib/timing";
import type { Lab } from "../../state/job";

/** Pair by pair is slow and finds the same neighbors, so it is timed on this many users only. */
export const PAIRWISE_SAMPLE = 20;

export interface MethodResult {
  name: string;
  /** Whether it rests on EJNR. */
  ours: boolean;
  fitMs: number;
  /** Times for one user: their neighbors, found both ways, and their whole answer. */
  lists?: Timing;
  pairwise?: Timing;
  answer: Timing;
  users: number;
  mae?: number;
  ndcg?: number;
}

const model = (method: Method): Candidate => ({ label: METHODS[method], method });
const knn = (similarity: Similarity): Candidate => ({
  label: SIMILARITIES[similarity],
  method: "user-knn",
  similarity,
  kernel: "columns",
});

const [ejnr, ...baselines] = (Object.keys(SIMILARITIES) as Similarity[])
  // That one only reproduces a quirk of the paper's framework.
  .filter((similarity) => similarity !== "spearman-unranked")
  .map(knn);
const blend = { ...model("blend"), label: "EJNR blend" };
const WITH_RATINGS = [
  ejnr,
  blend,
  ...baselines,
  ...(["popular", "bias", "m-distance", "pmf"] as const).map(model),
  { ...model("bnmf"), binned: false },
];

/** The rest compare ratings or predict them, which means nothing for purchases or plays. */
const WITHOUT_RATINGS = [ejnr, blend, knn("jaccard"), model("item-knn"), model("popular")];

const CANDIDATES: Record<Kind, Candidate[]> = {
  ratings: WITH_RATINGS,
  counts: WITHOUT_RATINGS,
  // On bare events the cosine is the binary one.
  events: [...WITHOUT_RATINGS, knn("cosine")],
};

export async function* raceMethods(lab: Lab, sample: number): AsyncIterable<MethodResult[]> {
  const candidates = CANDIDATES[lab.ratings.summary.kind];
  const { train, test } = await lab.engine.splitRatings(lab.ratings);
  const measure = async (candidate: Candidate, sample: number) => {
    const runs = await repeat(async () => {
      const options = { methods: [candidate], split: { type: "given", test }, sample } as const;
      return (await lab.engine.evaluate(train, options)).results[0];
    });
    const { users, mae, ndcg } = runs[0];
    const perUser = (ms: (time: Times) => number) =>
      timingOf(runs.map(({ time }) => ms(time) / users));
    const fitMs = median(runs.map(({ time }) => time.build));
    return {
      users,
      mae,
      ndcg,
      fitMs,
      search: perUser((time) => time.neighbors),
      answer: perUser((time) => time.neighbors + time.prediction),
    };
  };

  // The browser optimizes wasm only once it has run a while, which must not count against the first.
  await measure(ejnr, sample);
  for (const [done, candidate] of candidates.entries()) {
    const { label: name = "", similarity } = candidate;
    lab.step(`Timing ${name}`, done, candidates.length);
    const { search, ...result } = await measure(candidate, sample);
    const bothWays = similarity && {
      lists: search,
      pairwise: (await measure({ ...candidate, kernel: "sparse" }, PAIRWISE_SAMPLE)).search,
    };
    yield [{ name, ours: name.startsWith("EJNR"), ...result, ...bothWays }];
  }
}
