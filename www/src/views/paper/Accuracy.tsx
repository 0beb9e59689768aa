import type { Dataset } from "../../state/dataset";
import { choiceSetting } from "../../state/url";
import { NumberField, Segments } from "../../ui/controls";
import { Table } from "../../ui/Table";
import { measured } from "../../ui/Time";
import { byTrial, type Result } from "./conduct";
import { contestK, EVERYONE, figures9to11, smartCat } from "./experiments";
import { Figure } from "./Figure";
import { Gaps } from "./Gaps";
import { measures, Numbers } from "./Lines";
import { byLength, lengthsCsv, MEASURES } from "./lengths";

const measure = choiceSetting("measure", MEASURES);

export function Accuracy({ data }: { data: Dataset }) {
  return (
    <>
      <section>
        <h2>Does speed cost accuracy?</h2>
        <p>
          The paper sets EJNR against the slower similarities and the trained models. Beside
          precision and recall it uses <strong>nDCG</strong>, which gives more credit for a good
          pick the higher it stands in the list.
        </p>
        <Figure
          data={data}
          name="Figures 9 to 11"
          title="Accuracy by the length of the list. Higher is better."
          experiment={figures9to11()}
          controls={<NumberField label="Neighbors, K" of={contestK} />}
          costly
          csv={lengthsCsv}
        >
          {(results) => (
            <>
              <Segments label="Measure" of={measure} />
              <Gaps results={results} measure={measure.value} name={MEASURES[measure.value]} />
              <Numbers {...byLength(results, [measure.value])} />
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
          csv={(results) =>
            results.map(({ label, k, rmse, coverage }) => ({
              method: label,
              k: k === EVERYONE ? "all" : k,
              rmse,
              coverage,
            }))
          }
        >
          {(results) => (
            <Table
              label="User-based against item-based"
              rows={byTrial(results)}
              columns={[
                { name: "Method", cell: ([first]) => first.label },
                ...["K\u00a0100", "K\u00a0300", "All"].map((name, at) =>
                  measures(name, (sweep: Result[]) => sweep[at].rmse),
                ),
                {
                  name: "Per fold",
                  class: "number",
                  cell: ([{ time }]) => measured(time.build + time.neighbors + time.prediction),
                },
              ]}
            />
          )}
        </Figure>
      </section>
    </>
  );
}
