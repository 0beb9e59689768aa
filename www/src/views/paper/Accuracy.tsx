import { duration } from "../../lib/format";
import type { Dataset } from "../../state/dataset";
import { choiceSetting } from "../../state/url";
import { NumberField, Segments } from "../../ui/controls";
import { Table } from "../../ui/Table";
import { contestK, figures9to11, type Result, smartCat } from "./experiments";
import { Figure } from "./Figure";
import { Lines } from "./Lines";

const measure = choiceSetting("measure", {
  precision: "Precision",
  recall: "Recall",
  ndcg: "nDCG",
});

export function Accuracy({ data }: { data: Dataset }) {
  return (
    <>
      <section>
        <h2>Does speed cost accuracy?</h2>
        <p>
          The paper’s claim is that EJNR does as well as the slower similarities or better, while
          the trained models do best of all. Beside precision and recall it uses{" "}
          <strong>nDCG</strong>, which gives more credit for a good pick the higher it stands in the
          list.
        </p>
        <Figure
          data={data}
          name="Figures 9 to 11"
          title="Accuracy by the length of the list. Higher is better."
          experiment={figures9to11()}
          controls={<NumberField label="Neighbors, K" of={contestK} />}
          costly
        >
          {(results) => (
            <>
              <Segments label="Measure" of={measure} />
              <Lines
                x="Length of the list"
                y={measure.options[measure.value]}
                points={results.map((result) => ({
                  series: result.label,
                  x: result.count,
                  y: result[measure.value],
                }))}
              />
            </>
          )}
        </Figure>
      </section>

      <section>
        <h2>Similar people, or similar films?</h2>
        <p>
          Turn the table on its side, and the same method finds films like the ones you rated. A
          2017 post by SmartCat, “Improved R implementation of collaborative filtering”, compared
          the two with a centered cosine and ten folds. Its measure is <strong>RMSE</strong>, an
          average error that weighs large misses more.
        </p>
        <Figure
          data={data}
          name="SmartCat’s test"
          title="RMSE by the number of neighbors. Lower is better."
          experiment={smartCat()}
          costly
        >
          {(results) => (
            <Table
              label="User-based against item-based"
              rows={[0, 1]
                .map((index) => results.filter((result) => result.index === index))
                .filter((sweep) => sweep.length > 0)}
              columns={[
                { name: "Method", cell: ([first]) => first.label },
                ...["K = 100", "K = 300", "All"].map((name, i) => ({
                  name,
                  class: "number",
                  cell: (sweep: Result[]) => sweep[i]?.rmse?.toFixed(3) ?? "–",
                })),
                {
                  name: "Per fold",
                  class: "number",
                  cell: ([{ time }]) => duration(time.build + time.neighbors + time.prediction),
                },
              ]}
            />
          )}
        </Figure>
      </section>
    </>
  );
}
