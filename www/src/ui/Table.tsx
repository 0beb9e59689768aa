import { useSignal } from "@preact/signals";
import type { ComponentChildren, ComponentProps } from "preact";
import { count } from "../lib/format";

export interface Column<Row> {
  name: string;
  cell(row: Row): ComponentChildren;
  /** "number" aligns right; "wide" is left out on a phone. */
  class?: string;
}

interface Props<Row> {
  label: string;
  columns: Column<Row>[];
  rows: Row[];
  /** Show this many rows, and more on request. */
  limit?: number;
}

/** The first column names each row. */
export function Table<Row>({ label, columns, rows, limit = rows.length }: Props<Row>) {
  const { shown, more } = usePaging(rows, limit);
  return (
    <>
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: a keyboard must be able to scroll it */}
      <section class="table" aria-label={label} tabIndex={0}>
        <table>
          <thead>
            <tr>
              {columns.map((column) => (
                <th key={column.name} scope="col" class={column.class}>
                  {column.name}
                </th>
              ))}
            </tr>
          </thead>
          <tbody>
            {shown.map((row, place) => (
              <tr key={place}>
                <th scope="row">{columns[0].cell(row)}</th>
                {columns.slice(1).map((column) => (
                  <td key={column.name} class={column.class}>
                    {column.cell(row)}
                  </td>
                ))}
              </tr>
            ))}
          </tbody>
        </table>
      </section>
      {more}
    </>
  );
}

/** The first rows of a long list, and a button for more. */
export function usePaging<Row>(rows: Row[], limit: number) {
  const extra = useSignal(0);
  const shown = rows.slice(0, limit + extra.value);
  const showMore = () => {
    extra.value += 20;
  };
  const more = shown.length < rows.length && (
    <button type="button" class="quiet" onClick={showMore}>
      Show more of the {count(rows.length)}
    </button>
  );
  return { shown, more };
}

/** A share of a cell's width. The number that it pictures always stands beside it. */
export function Bar({ share, tone = "" }: { share: number; tone?: string }) {
  return <span class={`bar ${tone}`} style={{ "--share": Math.abs(share) || 0 }} />;
}

/** A number, and its bar. */
export function Measured({ children, ...bar }: ComponentProps<typeof Bar> & { children: string }) {
  return (
    <span class="measured">
      {children}
      <Bar {...bar} />
    </span>
  );
}
