import type { Activity } from "ejnr";
import { capitalized, compact, count, short } from "../../lib/format";
import { median } from "../../lib/math";
import type { Dataset } from "../../state/dataset";
import { hrefOf } from "../../state/url";
import { Chart } from "../../ui/Chart";
import { useAnswer } from "../../ui/hooks";
import { Failure, Waiting } from "../../ui/Status";
import { Facts } from "./Facts";

interface Bin {
  label: string;
  count: number;
}

/** Bins that double in width, since a few rows have vastly more ratings than the rest. */
function byDoubling(rows: Activity[]): Bin[] {
  const counts = new Array<number>(32).fill(0);
  for (const { ratings } of rows) counts[31 - Math.clz32(ratings || 1)]++;
  const label = (power: number) => (power < 10 ? `${2 ** power}` : `${2 ** (power - 10)}k`);
  return counts
    .map((count, power) => ({ label: label(power), count }))
    .slice(counts.findIndex(Boolean), counts.findLastIndex(Boolean) + 1);
}

/** One bin for each value, or ten where the scale is continuous. */
function byValue(values: { rating: number; count: number }[], [low, high]: number[]): Bin[] {
  if (values.length <= 11)
    return values.map(({ rating, count }) => ({ label: short(rating), count }));
  const width = (high - low) / 10;
  const bins = Array.from({ length: 10 }, (_, i) => ({ label: short(low + i * width), count: 0 }));
  for (const { rating, count } of values)
    bins[Math.min(9, Math.floor((rating - low) / width))].count += count;
  return bins;
}

export function Shape({ data }: { data: Dataset }) {
  const { summary } = data.ratings;
  const { hasStars, words } = data;
  const { value, error } = useAnswer(
    () => Promise.all([data.ratings.histogram(), data.ratings.users()]),
    [data],
  );
  const typical = (rows: Activity[]) => count(median(rows.map((row) => row.ratings)));
  return (
    <section>
      <h2>The shape of {data.title}</h2>
      <Facts summary={summary} words={words} />
      <p>
        Density is the share of the table that is filled in; a recommender’s job is to guess the
        rest. <a href={hrefOf("for-you")}>See its picks</a>.
      </p>
      {error ? (
        <Failure error={error}>Open the dataset again.</Failure>
      ) : value ? (
        <div class="histograms">
          {hasStars && (
            <Histogram
              name="Ratings given"
              note="How often each value occurs"
              bins={byValue(value[0], summary.scale)}
            />
          )}
          <Histogram
            name={`${hasStars ? "Rating" : capitalized(words.item)}s per ${words.person}`}
            note={`The median is ${typical(value[1])}`}
            bins={byDoubling(value[1])}
          />
          <Histogram
            name={`${hasStars ? "Ratings" : capitalized(words.people)} per ${words.item}`}
            note={`The median is ${typical(data.films.all)}`}
            bins={byDoubling(data.films.all)}
          />
        </div>
      ) : (
        <Waiting label="Counting" />
      )}
    </section>
  );
}

function Histogram({ name, note, bins }: { name: string; note: string; bins: Bin[] }) {
  return (
    <figure>
      <figcaption>
        <strong>{name}</strong> <span class="note">{note}</span>
      </figcaption>
      <Chart
        label={`${name}. ${bins.map((bin) => `${bin.label}: ${count(bin.count)}`).join("; ")}`}
        draw={(Plot) => ({
          height: 170,
          marginLeft: 34,
          marginRight: 0,
          x: {
            type: "band",
            label: null,
            tickSize: 0,
            domain: bins.map((bin) => bin.label),
            ticks: bins.filter((_, i) => bins.length < 7 || i % 2).map((bin) => bin.label),
          },
          y: { label: null, ticks: 4, tickFormat: compact, tickSize: 0, grid: true },
          marks: [
            Plot.barY(bins, {
              x: "label",
              y: "count",
              fill: "var(--like)",
              title: (bin) => count(bin.count),
            }),
          ],
        })}
        inputs={[JSON.stringify(bins)]}
      />
    </figure>
  );
}
