import { useState } from "preact/hooks";
import type { Dataset } from "../../state/dataset";
import { taste } from "../../state/tastes";
import { hrefOf, textSetting } from "../../state/url";
import { Failure, Waiting } from "../../ui/Status";
import { Attack } from "./Attack";
import { Download } from "./Download";
import { Quality } from "./Quality";
import { TryIt } from "./TryIt";
import { nameOf, releaseOf, useWork } from "./work";

const STOPS = [0.5, 1, 2, 4, 8, 16, 32, Infinity];
const DEFAULT = 8;
const setting = textSetting("epsilon");

function startingItems({ films, scale }: Dataset) {
  const liked = taste.peek().rated.filter(({ rating }) => rating > scale.likeAbove);
  return liked.length > 0 ? liked.slice(0, 5).map(({ item }) => item) : [films.all[0].id];
}

export function Publish({ data }: { data: Dataset }) {
  const epsilon = STOPS.find((stop) => String(stop) === setting.value) ?? DEFAULT;
  const [items, setItems] = useState(() => startingItems(data));
  const { value: release, error } = useWork(data, `file ${epsilon}`, () =>
    releaseOf(data, epsilon),
  );
  const { person, people } = data.words;
  const waiting = error ? (
    error.code === "no-ratings" ? (
      <Failure error={`Too few ${people} have the same items for a file to name any.`}>
        Add a file of titles under <a href={hrefOf("data")}>Data</a>, which makes the items public,
        or bring more data.
      </Failure>
    ) : (
      <Failure error={error}>Try another epsilon, or less data.</Failure>
    )
  ) : (
    !release && <Waiting label="Making the file" />
  );
  return (
    <article class="article publish">
      <header class="lede">
        <h1>Ship the picks, not the {people}.</h1>
        <p>
          Turn {data.title} into one small file that recommends in any visitor’s browser. Noise
          hides each {person} in it. It is made on this device, and nothing leaves it.
        </p>
      </header>
      <Epsilon value={epsilon} />
      <section>
        <h2>What privacy costs</h2>
        <p>
          <strong>Epsilon</strong> limits how far any one {person}, with all of their rows, can sway
          the file. Less of it means more noise, and the fewer {people} there are, the more that
          hurts the picks.
        </p>
        <Quality data={data} epsilon={epsilon} />
      </section>
      <section>
        <h2>Try the file</h2>
        <TryIt data={data} release={release} items={items} onChange={setItems}>
          {waiting}
        </TryIt>
      </section>
      {!error && (
        <section>
          <h2>Take it with you</h2>
          <Download data={data} release={release} items={items} />
        </section>
      )}
      <Attack data={data} epsilon={epsilon === Infinity ? DEFAULT : epsilon} />
    </article>
  );
}

function Epsilon({ value }: { value: number }) {
  return (
    <div class="epsilon">
      <strong aria-hidden="true">{nameOf(value)}</strong>
      <div class="field slider">
        <input
          type="range"
          aria-label="Epsilon"
          aria-valuetext={nameOf(value)}
          min={0}
          max={STOPS.length - 1}
          value={STOPS.indexOf(value)}
          onInput={({ currentTarget }) => {
            const next = STOPS[currentTarget.valueAsNumber];
            setting.value = next === DEFAULT ? "" : String(next);
          }}
        />
        <span>
          <span>More private</span> <span>Better picks</span>
        </span>
      </div>
    </div>
  );
}
