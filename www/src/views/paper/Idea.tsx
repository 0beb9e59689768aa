import type { SimilarityBin } from "ejnr";
import { fixed, listed } from "../../lib/format";
import { sum } from "../../lib/math";
import type { Dataset } from "../../state/dataset";
import { ChoiceField, NumberField } from "../../ui/controls";
import { figure3, figure5, likesK, neighborhood, table2 } from "./experiments";
import { Figure } from "./Figure";
import { Lines, PUBLISHED } from "./Lines";
import { TABLE_2 } from "./published";

/** Leaves out the bins that hold too few of the comparisons to mean much. */
function wellFilled(bins: SimilarityBin[]) {
  const total = sum(bins.map((bin) => bin.votes));
  return bins.filter((bin) => bin.votes >= total / 200);
}

const publishedErrors = (["ejnr", "jnr"] as const).flatMap((name) =>
  TABLE_2.k.map((x, i) => ({ series: name.toUpperCase() + PUBLISHED, x, y: TABLE_2[name][i] })),
);

export function Idea({ data }: { data: Dataset }) {
  return (
    <>
      <section>
        <h2>Are stars worth keeping?</h2>
        <p>
          To test a recommender, hide some ratings and see whether it finds them. Have it choose a
          few of a person’s hidden films: <strong>precision</strong> is the share of its choices
          that they liked, and <strong>recall</strong> the share of their likes that it chose.
          Longer lists trade the first for the second. If the two curves below lie close together,
          little was lost with the stars.
        </p>
        <Figure
          data={data}
          name="Figure 3"
          title="Pearson correlation on stars, and on likes alone, for lists of 1 to 15."
          experiment={figure3()}
          controls={<NumberField label="Neighbors, K" of={likesK} />}
        >
          {(results) => (
            <Lines
              x="Recall"
              y="Precision"
              points={results.map(({ label, recall = 0, precision }) => ({
                series: label,
                x: recall,
                y: precision,
              }))}
            />
          )}
        </Figure>
      </section>

      <section>
        <h2>What you chose to watch says a lot</h2>
        <p>
          EJNR divides by everything either person rated, so it rewards having seen the same films,
          whatever the verdict. That overlap alone is the <strong>Jaccard index</strong>. The
          published finding is that it foretells agreement: the error falls from 1.18 stars between
          the least overlapping people to 0.87 between the most.
        </p>
        <Figure
          data={data}
          name="Figure 5"
          title="How far one person’s rating lies from another’s, by their overlap. The rarest overlaps are left out."
          experiment={figure5()}
        >
          {([{ errorBySimilarity = [] }]) => (
            <Lines
              x="Jaccard index"
              y="Mean difference"
              points={wellFilled(errorBySimilarity).map(({ from, to, mae }) => ({
                series: "Mean difference",
                x: (from + to) / 2,
                y: mae,
              }))}
            />
          )}
        </Figure>
      </section>

      <section>
        <h2>Ignoring the quarrels</h2>
        <p>
          The authors began with JNR, which subtracts a point for each disagreement. Leaving that
          out gave EJNR, the E being for efficient: a published saving of about 27% in time, for
          almost no change in the <strong>mean absolute error</strong> of its predictions. This
          engine gets both from the same two counts, so here only the error is in question. The
          paper does not say how it chose the K neighbors who vote; try both readings.
        </p>
        <Figure
          data={data}
          name="Table 2"
          title="Error by the number of neighbors. The published lines are for MovieLens 1M."
          experiment={table2()}
          controls={<ChoiceField label="Who votes" of={neighborhood} />}
        >
          {(results) => (
            <>
              <Lines
                x="Neighbors, K"
                y="Mean absolute error"
                points={[
                  ...results.map(({ label, k = 0, mae }) => ({ series: label, x: k, y: mae })),
                  ...publishedErrors,
                ]}
              />
              <p class="caption">
                A rating that no neighbor can vote on goes unpredicted, which flatters the error. At
                the largest K,{" "}
                {listed(
                  results
                    .filter(({ k }) => k === TABLE_2.k.at(-1))
                    .map(
                      ({ label, coverage = 0 }) =>
                        `${label} predicted ${fixed(100 * coverage, 1)}%`,
                    ),
                )}
                .
              </p>
            </>
          )}
        </Figure>
      </section>
    </>
  );
}
