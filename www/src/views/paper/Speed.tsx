import { duration } from "../../lib/format";
import type { Dataset } from "../../state/dataset";
import { ChoiceField } from "../../ui/controls";
import { Table } from "../../ui/Table";
import { figure7, figure8, type Result, THRESHOLDS, table8, thresholdKernel } from "./experiments";
import { Figure } from "./Figure";
import { Lines } from "./Lines";
import { Paired } from "./Paired";
import { TABLE_8 } from "./published";

const perUser = ({ time, users }: Result) => (time.neighbors + time.prediction) / users;

export function Speed({ data }: { data: Dataset }) {
  return (
    <>
      <section>
        <h2>When bits are a waste</h2>
        <p>
          A row of bits is as long as the catalog, even for someone who rated ten films. So the
          paper sets a <strong>density threshold</strong>: people who rated a smaller share of the
          catalog are compared by walking their two short lists instead. Its published best for
          MovieLens 1M is 0.6%. The faster a device counts bits, the further left the best point
          lies.
        </p>
        <Figure
          data={data}
          name="Figure 7"
          title="Time to find one person’s neighbors, by the threshold."
          experiment={figure7()}
          controls={<ChoiceField label="Kernel" of={thresholdKernel} />}
        >
          {(results) => (
            <Lines
              zero
              x="Density threshold, %"
              y="Milliseconds"
              points={results.map(({ time, users }, i) => ({
                series: "Milliseconds",
                x: 100 * THRESHOLDS[i],
                y: time.neighbors / users,
              }))}
            />
          )}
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
        >
          {(results) => (
            <Table
              label="Training times"
              rows={results}
              columns={[
                { name: "Method", cell: (row) => row.label },
                { name: "Here", class: "number", cell: (row) => duration(row.time.build) },
                ...["100K", "1M"].map((size, i) => ({
                  name: `Published, ${size}`,
                  class: "number",
                  cell: (row: Result) => duration(1000 * TABLE_8[row.label][i]),
                })),
              ]}
            />
          )}
        </Figure>
        <p>
          At question time, the paper sets its bitsets against rivals that walk two lists for every
          pair of people. Any of them can do better by going through each film’s list of raters, so
          that contest is shown as well.
        </p>
        <Figure
          data={data}
          name="Figure 8"
          title="Time to predict for one person. Shorter is better."
          experiment={figure8()}
        >
          {(results) => (
            <Paired
              label="Prediction times"
              names={["As in the paper", "Through lists of raters"]}
              results={results}
              value={perUser}
              format={duration}
            />
          )}
        </Figure>
      </section>
    </>
  );
}
