import { duration } from "../../lib/format";
import { timingColumns } from "../../lib/timing";
import type { Dataset } from "../../state/dataset";
import { ChoiceField } from "../../ui/controls";
import { Table } from "../../ui/Table";
import { Time } from "../../ui/Time";
import { type Timed, timings } from "./conduct";
import { figure7, figure8, table8, thresholdKernel } from "./experiments";
import { Figure } from "./Figure";
import { Paired } from "./Paired";
import { MOVIELENS, trainingMs } from "./published";
import { Thresholds } from "./Thresholds";

export function Speed({ data }: { data: Dataset }) {
  const { summary } = data.ratings;
  return (
    <>
      <section>
        <h2>When bits are a waste</h2>
        <p>
          A row of bits is as long as the catalog, even for someone who rated ten films. So the
          paper sets a <strong>density threshold</strong>: people who rated a smaller share of the
          catalog are compared by walking their two short lists instead. The faster a device counts
          bits, the further left the best point lies.
        </p>
        <Figure
          data={data}
          name="Figure 7"
          title="Time to find one person’s neighbors, by the threshold."
          experiment={figure7(summary)}
          controls={<ChoiceField label="Kernel" of={thresholdKernel} />}
          needsNoRatings
          csv={(results) =>
            timings(results).map((row) => ({
              kernel: row.trial.kernel,
              densityThreshold: row.trial.densityThreshold,
              ...timingColumns(row, "PerPerson"),
            }))
          }
        >
          {(results, isDone) => <Thresholds rows={timings(results)} isDone={isDone} />}
        </Figure>
      </section>

      <section>
        <h2>Pay now or pay later</h2>
        <p>
          Methods such as PMF and BNMF study all the ratings first, and boil each person down to
          fifty numbers. They answer at once, but are slow to train and grow stale as ratings
          arrive. Neighbor methods train on next to nothing and do their work when asked. The paper
          offers EJNR as a middle way.
        </p>
        <Figure
          data={data}
          name="Table 8"
          title="Time to train. The published times are from Java, on other hardware."
          experiment={table8()}
          costly
          csv={(results) =>
            timings(results).map((row) => ({
              method: row.label,
              kernel: row.trial.kernel,
              ...timingColumns(row, "ToTrain"),
              publishedMsOnMl100k: trainingMs(row.label, "ML-100K"),
              publishedMsOnMl1m: trainingMs(row.label, "ML-1M"),
            }))
          }
        >
          {(results) => (
            <Table
              label="Training times"
              rows={timings(results)}
              columns={[
                { name: "Method", cell: (row) => row.label },
                { name: "This device", class: "number", cell: (row) => <Time {...row} /> },
                ...MOVIELENS.map((dataset) => ({
                  name: `Published, ${dataset}`,
                  class: "number",
                  cell: (row: Timed) => duration(trainingMs(row.label, dataset) ?? 0),
                })),
              ]}
            />
          )}
        </Figure>
        <p>
          At question time, the paper sets its bitsets against rivals that walk two lists for every
          pair of people. Any of them can do better by going through each film’s list of raters, so
          that contest is shown as well. PMF and BNMF search for nobody, and have one time each.
        </p>
        <Figure
          data={data}
          name="Figure 8"
          title="This device’s time to predict for one person, with 300 neighbors. Shorter is better."
          experiment={figure8(summary)}
          costly
          needsNoRatings
          csv={(results) =>
            timings(results).map((row) => ({
              method: row.label,
              kernel: row.trial.kernel ?? "none",
              k: row.k,
              ...timingColumns(row, "PerPerson"),
            }))
          }
        >
          {(results) => (
            <>
              <Paired
                label="Prediction times"
                names={["Pair by pair, or by model", "Through lists of raters"]}
                rows={timings(results)}
                size={(row) => row.ms}
                show={(row) => <Time {...row} />}
              />
              {!data.hasStars && (
                <p class="caption">
                  The paper’s rivals need ratings, so Jaccard stands in for them.
                </p>
              )}
            </>
          )}
        </Figure>
      </section>
    </>
  );
}
