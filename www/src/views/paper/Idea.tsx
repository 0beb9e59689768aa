import type { Dataset } from "../../state/dataset";
import { ChoiceField, NumberField } from "../../ui/controls";
import { Errors } from "./Errors";
import { figure3, figure5, likesK, neighborhood, table2 } from "./experiments";
import { Figure } from "./Figure";
import { Lines, Numbers } from "./Lines";
import { byLength, lengthsCsv } from "./lengths";
import { Overlap } from "./Overlap";
import { errorOf } from "./published";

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
          csv={lengthsCsv}
        >
          {(results) => (
            <>
              <Lines
                x="Recall"
                y="Precision"
                points={results.map(({ label, recall = 0, precision }) => ({
                  series: label,
                  x: recall,
                  y: precision,
                }))}
              />
              <p class="caption">
                Each dot is a length of the list, from 1 at the left to 15 at the right.
              </p>
              <Numbers {...byLength(results, ["precision", "recall"])} />
            </>
          )}
        </Figure>
      </section>

      <section>
        <h2>What you chose to watch says a lot</h2>
        <p>
          EJNR divides by everything either person rated, so it rewards having seen the same films,
          whatever the verdict. That overlap alone is the <strong>Jaccard index</strong>. The
          paper’s case for it is that people who overlap more also rate more alike.
        </p>
        <Figure
          data={data}
          name="Figure 5"
          title="How far one person’s rating lies from another’s, by their overlap. The rarest overlaps are left out."
          experiment={figure5()}
          csv={([{ errorBySimilarity = [] }]) =>
            errorBySimilarity.map(({ from, to, votes, mae }) => ({
              jaccardFrom: from,
              jaccardTo: to,
              comparisons: votes,
              meanDifference: mae,
            }))
          }
        >
          {([{ errorBySimilarity = [] }]) => <Overlap bins={errorBySimilarity} />}
        </Figure>
      </section>

      <section>
        <h2>Ignoring the quarrels</h2>
        <p>
          The authors began with JNR, and its count of disagreements. Leaving those out gave EJNR,
          the E being for efficient, and was meant to save time without adding to the{" "}
          <strong>mean absolute error</strong> of its predictions. The paper does not say how it
          chose the K neighbors who vote; try both readings.
        </p>
        <Figure
          data={data}
          name="Table 2"
          title="Error by the number of neighbors. The published lines are for MovieLens 1M."
          experiment={table2()}
          controls={<ChoiceField label="Who votes" of={neighborhood} />}
          csv={(results) =>
            results.map(({ label, trial, k, mae, coverage }) => ({
              method: label,
              neighborhood: trial.neighborhood,
              k,
              mae,
              coverage,
              publishedMaeOnMl1m: errorOf(label, k),
            }))
          }
        >
          {(results) => <Errors results={results} />}
        </Figure>
      </section>
    </>
  );
}
