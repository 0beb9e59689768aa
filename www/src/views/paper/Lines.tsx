import type { Markish } from "@observablehq/plot";
import type { ComponentProps } from "preact";
import { Chart, type Plot } from "../../ui/Chart";
import { type Column, Table } from "../../ui/Table";

export interface Point {
  series: string;
  x: number;
  y?: number;
}

interface Props {
  points: Point[];
  x: string;
  y: string;
  /** Start the vertical axis at zero. */
  zero?: boolean;
  /** Marks that lie under the lines. They may change only when the points do. */
  backdrop?(Plot: Plot): Markish[];
}

export const PUBLISHED = ", published";
const unique = <T,>(values: T[]) => [...new Set(values)];

/** A line for each of a few series. A published one is dashed, in the color of its rerun. */
export function Lines({ points, x, y, zero, backdrop }: Props) {
  const names = unique(points.map((point) => point.series));
  const hues = unique(names.map((name) => name.replace(PUBLISHED, "")));
  const color = (name: string) => `var(--series-${hues.indexOf(name.replace(PUBLISHED, "")) + 1})`;
  const line = (Plot: Plot, name: string) =>
    Plot.lineY(
      points.filter((point) => point.series === name),
      {
        x: "x",
        y: "y",
        stroke: color(name),
        strokeWidth: name === names[0] ? 2.5 : 1.5,
        ...(name.endsWith(PUBLISHED) ? { strokeDasharray: "4 4" } : { marker: "dot" }),
      },
    );
  return (
    <>
      {names.length > 1 && (
        <ul class="legend">
          {names.map((name) => (
            <li
              key={name}
              class={name.endsWith(PUBLISHED) ? "dashed" : ""}
              style={{ "--hue": color(name) }}
            >
              {name}
            </li>
          ))}
        </ul>
      )}
      <Chart
        label={`${y} against ${x}. The numbers follow.`}
        inputs={[JSON.stringify(points)]}
        draw={(Plot, width) => ({
          height: 280,
          marginTop: 30,
          marginBottom: 40,
          marginLeft: 44,
          marginRight: 8,
          x: { label: x, labelArrow: false, ticks: Math.min(8, width / 70), inset: 6 },
          y: { label: y, labelArrow: false, ticks: 5, tickSize: 0, grid: true, nice: true, zero },
          marks: [backdrop?.(Plot), names.toReversed().map((name) => line(Plot, name))],
        })}
      />
    </>
  );
}

/** What a chart shows, as a table. */
export function Numbers<Row>(table: ComponentProps<typeof Table<Row>>) {
  return (
    <details>
      <summary>The numbers</summary>
      <Table {...table} />
    </details>
  );
}

/** A column of measures such as errors. */
export const measures = <Row,>(
  name: string,
  of: (row: Row) => number | undefined,
): Column<Row> => ({
  name,
  class: "number",
  cell: (row) => of(row)?.toFixed(3) ?? "–",
});
