import type { ComponentChildren } from "preact";
import { Bar, Table } from "../../ui/Table";
import { byMethod, type Result } from "./conduct";

interface Props<Row> {
  label: string;
  names: [string, string];
  /** A method's first row is under the first name. */
  rows: Row[];
  size(row: Row): number;
  show(row: Row): ComponentChildren;
}

/** Each method under two conditions, as bars on one scale. */
export function Paired<Row extends Result>({ label, names, rows, size, show }: Props<Row>) {
  const largest = Math.max(...rows.map(size));
  const cell = (row?: Row) =>
    row && (
      <span class="paired">
        <span>{show(row)}</span>
        <Bar share={size(row) / largest} tone={row.label.startsWith("EJNR") ? "" : "rival"} />
      </span>
    );
  return (
    <Table
      label={label}
      rows={byMethod(rows)}
      columns={[
        { name: "Method", cell: ([first]) => first.label },
        ...names.map((name, side) => ({ name, cell: (pair: Row[]) => cell(pair[side]) })),
      ]}
    />
  );
}
