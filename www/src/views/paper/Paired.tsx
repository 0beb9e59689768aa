import { Measured, Table } from "../../ui/Table";
import type { Result } from "./experiments";

interface Props {
  label: string;
  names: [string, string];
  /** Each method twice in a row. */
  results: Result[];
  value(result: Result): number;
  format(value: number): string;
}

/** Each method under two conditions, as bars on one scale. */
export function Paired({ label, names, results, value, format }: Props) {
  const largest = Math.max(...results.map(value));
  const pairs = results.flatMap((_, i) => (i % 2 ? [] : [results.slice(i, i + 2)]));
  const cell = (result?: Result) =>
    result && (
      <Measured
        share={value(result) / largest}
        tone={result.label.startsWith("EJNR") ? "" : "rival"}
      >
        {format(value(result))}
      </Measured>
    );
  return (
    <Table
      label={label}
      rows={pairs}
      columns={[
        { name: "Method", cell: ([first]) => first.label },
        ...names.map((name, side) => ({
          name,

          cell: (pair: Result[]) => cell(pair[side]),
        })),
      ]}
    />
  );
}
