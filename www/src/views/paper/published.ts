// The values in paper.json are those of Zhu, Hurtado, Bobadilla and Ortega (2018), and are shown only
// as "published". The verdicts beside them are ours. scripts/paper.js copies both into docs/paper.md.
import paper from "./paper.json";

export const { claims, figure4, figure5, table2, thresholds } = paper;

/** The datasets of the paper that a reader is likely to have open. */
export const MOVIELENS = ["ML-100K", "ML-1M"] as const;

type ByMethod = Partial<Record<string, number[]>>;

/** Table 2, on ML-1M. */
export const errorOf = (method: string, k = 0) =>
  (table2.mae as ByMethod)[method]?.[table2.k.indexOf(k)];

/** Table 8. */
export function trainingMs(method: string, dataset: string) {
  const { seconds, datasets } = paper.table8;
  const taken = (seconds as ByMethod)[method]?.[datasets.indexOf(dataset)];
  return taken && Math.round(10_000 * taken) / 10;
}
