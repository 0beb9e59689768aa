import { useState } from "preact/hooks";
import { type Gain, gainsBetween, guess } from "../../lib/attack";
import { fixed, listed, signed } from "../../lib/format";
import { clamp } from "../../lib/math";
import type { Dataset } from "../../state/dataset";
import { newId } from "../../state/storage";
import { Chart } from "../../ui/Chart";
import { Failure, Waiting } from "../../ui/Status";
import { nameOf, releaseOf, useWork, withModel } from "./work";

const SUSPECTS = 60;
const BASKET = 5;

interface Newcomer {
  id: string;
  basket: string[];
  /** The best known items, among which the basket is known to lie. */
  suspects: string[];
}

function makeUp({ films }: Dataset): Newcomer {
  const suspects = films.all.slice(0, SUSPECTS).map(({ id }) => id);
  const left = [...suspects];
  const length = clamp(Math.floor(left.length / 4), 1, BASKET);
  const draw = () => left.splice(Math.floor(Math.random() * left.length), 1)[0];
  return { id: newId(), basket: Array.from({ length }, draw), suspects };
}

export function Attack({ data, epsilon }: { data: Dataset; epsilon: number }) {
  const [newcomer, setNewcomer] = useState<Newcomer>();
  const { person, had } = data.words;
  return (
    <section>
      <h2>What the noise hides</h2>
      <p>
        Say you publish today, one new {person} comes, and you publish again tomorrow. Anyone can
        keep both files, and subtract the count that each holds for every item.
      </p>
      <figure class="figure attack" aria-label="Two releases compared">
        <div class="controls">
          <button type="button" onClick={() => setNewcomer(makeUp(data))}>
            {newcomer ? "Make up another" : `Add a made-up ${person}`}
          </button>
        </div>
        {newcomer ? (
          <>
            <p>
              <span class="dislike">The made-up {person}</span> {had}{" "}
              {listed(newcomer.basket.map((id) => data.films.get(id).title))}.
            </p>
            <Difference data={data} newcomer={newcomer} epsilon={Infinity} />
            <Difference data={data} newcomer={newcomer} epsilon={epsilon} />
            <figcaption class="note">
              Each bar is one of the {newcomer.suspects.length} best known items, and shows
              tomorrow’s count less today’s. Guessing blindly would get{" "}
              {fixed(newcomer.basket.length ** 2 / newcomer.suspects.length, 1)} right on average.
            </figcaption>
          </>
        ) : (
          <figcaption class="note">
            This makes four real files: two exact and two private. Your data stays as it is.
          </figcaption>
        )}
      </figure>
    </section>
  );
}

interface Props {
  data: Dataset;
  newcomer: Newcomer;
  epsilon: number;
}

async function compare({ data, newcomer: { id, basket, suspects }, epsilon }: Props) {
  const before = await releaseOf(data, epsilon);
  const after = await withModel(data, async (model) => {
    for (const item of basket) await model.rate(id, item);
    return model.publish({ epsilon });
  });
  return gainsBetween(before.bytes, after, suspects);
}

function Difference(props: Props) {
  const { data, newcomer, epsilon } = props;
  const { value: gains, error } = useWork(data, `gains ${newcomer.id} ${epsilon}`, () =>
    compare(props),
  );
  const { basket } = newcomer;
  const isTheirs = ({ item }: Gain) => basket.includes(item);
  const found = gains && guess(gains, basket.length).filter((item) => basket.includes(item)).length;
  const reach = Math.max(1, ...(gains ?? []).map(({ gain }) => Math.abs(gain)));
  return (
    <div class="difference">
      <p role="status">
        <strong>{nameOf(epsilon)}.</strong>{" "}
        {gains &&
          `Of the ${basket.length} highest bars, ${found} ${found === 1 ? "is" : "are"} theirs.`}
      </p>
      {error ? (
        <Failure
          error={error.code === "no-ratings" ? "There is too little data for such a file" : error}
        >
          Try a larger dataset.
        </Failure>
      ) : !gains ? (
        <Waiting label="Publishing twice" />
      ) : (
        <Chart
          label={`Their items change by ${listed(gains.filter(isTheirs).map(({ gain }) => signed(gain, 0)))}, and no item by more than ${reach}.`}
          draw={(Plot) => ({
            height: 150,
            marginLeft: 32,
            marginRight: 0,
            x: { type: "band", axis: null, domain: newcomer.suspects, padding: 0.25 },
            y: {
              label: null,
              domain: [-reach, reach],
              ticks: [-reach, 0, reach],
              tickFormat: (gain: number) => signed(gain, 0),
              tickSize: 0,
              grid: true,
            },
            marks: [
              Plot.ruleY([0], { stroke: "var(--edge)" }),
              Plot.barY(gains, {
                x: "item",
                y: "gain",
                fill: (each) => (isTheirs(each) ? "var(--dislike)" : "var(--series-7)"),
                title: ({ item, gain }) => `${data.films.get(item).title}: ${signed(gain, 0)}`,
              }),
              // A bar of no height would leave its item unmarked.
              Plot.dot(gains.filter(isTheirs), { x: "item", y: "gain", fill: "var(--dislike)" }),
            ],
          })}
          inputs={[gains]}
        />
      )}
    </div>
  );
}
