// The tables and downloads of the figures that go by the length of the list.
import type { Column } from "../../ui/Table";
import { byTrial, type Result } from "./conduct";
import { measures } from "./Lines";

export const MEASURES = { precision: "Precision", recall: "Recall", ndcg: "nDCG" };
export type Measure = keyof typeof MEASURES;

/** A row for each length, and a column for each of these measures of each method. */
export function byLength(results: Result[], shown: Measure[]) {
  const methods = byTrial(results);
  const columns: Column<number>[] = shown.flatMap((measure) =>
    methods.map((rows) =>
      measures(
        shown.length > 1 ? `${MEASURES[measure]}, ${rows[0].label.toLowerCase()}` : rows[0].label,
        (length: number) => rows.find(({ count }) => count === length)?.[measure],
      ),
    ),
  );
  return {
    label: "Accuracy by the length of the list",
    rows: methods[0].map(({ count }) => count),
    columns: [{ name: "Length", cell: String }, ...columns],
  };
}

export const lengthsCsv = (results: Result[]) =>
  results.map(({ label, k, count, precision, recall, ndcg }) => ({
    method: label,
    k,
    listLength: count,
    precision,
    recall,
    ndcg,
  }));
