import "../../styles/replay.css";
import type { Recommender } from "ejnr/worker";
import { useState } from "preact/hooks";
import { day } from "../../lib/day";
import { count } from "../../lib/format";
import { clamp } from "../../lib/math";
import { hasDates } from "../../lib/words";
import { userSetting } from "../../state/audience";
import type { Dataset } from "../../state/dataset";
import { engine } from "../../state/engine";
import { hrefOf } from "../../state/url";
import { useAnswer } from "../../ui/hooks";
import { Failure, Waiting } from "../../ui/Status";
import { UserField } from "../../ui/UserField";
import { type Step, someone, stepsOf } from "./histories";
import { Moment } from "./Moment";

export function Replay({ data }: { data: Dataset }) {
  const [first, last] = data.ratings.summary.times ?? [];
  return (
    <article class="replay">
      <header class="lede">
        <h1>What came next?</h1>
        <p>
          Stop one {data.words.person}’s history at any point. The recommender, which has never seen
          them, gets the part so far. Then compare its picks with what they really did.
        </p>
      </header>
      {first === last ? (
        <p class="callout">
          {data.title} does not say when anything happened. Open data with a column of times under{" "}
          <a href={hrefOf("data")}>Data</a>.
        </p>
      ) : (
        <Person data={data} />
      )}
    </article>
  );
}

function Person({ data }: { data: Dataset }) {
  const asked = userSetting.value;
  const { value, error } = useAnswer(
    async (signal) => {
      const user = asked || (await someone(data, 0.75));
      const steps = await stepsOf(data, user);
      const others = await data.ratings.without([user]);
      const model = await engine.Recommender.fit(others, { signal }).finally(() =>
        others.dispose(),
      );
      if (signal.aborted) model.dispose();
      else signal.addEventListener("abort", () => model.dispose());
      return { data, user, steps, model, signal, asked };
    },
    [data, asked],
  );
  const shown = value?.asked === asked && !value.signal.aborted ? value : undefined;
  return (
    <>
      <UserField shown={shown?.user} another={() => someone(data, 0.5 + Math.random() / 2)} />
      {error ? (
        <Failure error={error}>Try another id, or press “Someone else”.</Failure>
      ) : !shown ? (
        <Waiting label="Learning from everyone else" />
      ) : shown.steps.length < 2 ? (
        <p class="callout">All that user {shown.user} did was at one moment. Try someone else.</p>
      ) : (
        <Timeline key={shown.model} {...shown} />
      )}
    </>
  );
}

function Timeline({ data, steps, model }: { data: Dataset; steps: Step[]; model: Recommender }) {
  const last = steps.length - 1;
  const [known, setKnown] = useState(Math.floor((2 * steps.length) / 3));
  const [repeats, setRepeats] = useState(!data.hasStars && data.ratings.summary.duplicates > 0);
  const { time } = steps[known - 1][0];
  const date = time && hasDates(data.ratings.summary) ? `, ${day(time)}` : "";
  const moment = `After step ${count(known)} of ${count(steps.length)}${date}`;
  const stepper = (name: string, by: number) => (
    <button type="button" onClick={() => setKnown((now) => clamp(now + by, 1, last))}>
      {name}
    </button>
  );
  return (
    <>
      <div class="controls timeline">
        <label class="field slider">
          {moment}
          <input
            type="range"
            min={1}
            max={last}
            value={known}
            aria-valuetext={moment}
            onInput={(event) => setKnown(event.currentTarget.valueAsNumber)}
          />
        </label>
        {stepper("Earlier", -1)}
        {stepper("Later", 1)}
        {!data.hasStars && (
          <label class="toggle">
            <input type="checkbox" checked={repeats} onChange={() => setRepeats(!repeats)} />
            Allow repeats
          </label>
        )}
      </div>
      <Moment {...{ data, steps, model, known, repeats }} />
      <p class="note">
        The recommender has learned from everyone else’s whole history, their later events too. So
        this shows how it thinks, and is no fair test of a forecast.
      </p>
    </>
  );
}
