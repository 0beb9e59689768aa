import type { PastEvent } from "ejnr";
import type { Recommender } from "ejnr/worker";
import { day } from "../../lib/day";
import { plural } from "../../lib/format";
import { hasDates } from "../../lib/words";
import type { Dataset } from "../../state/dataset";
import { largestPart, meaningOfLine } from "../../state/plain-words";
import { useAnswer } from "../../ui/hooks";
import { Ledger } from "../../ui/Ledger";
import { StarCount } from "../../ui/Stars";
import { Failure, Waiting } from "../../ui/Status";
import { usePaging } from "../../ui/Table";
import { Title } from "../../ui/Title";
import { distinct, nextAfter, type Step } from "./histories";

interface Props {
  data: Dataset;
  steps: Step[];
  model: Recommender;
  /** How many steps the recommender is told. */
  known: number;
  repeats: boolean;
}

async function pickAt({ data, steps, model, known, repeats }: Props, signal: AbortSignal) {
  const past = steps.slice(0, known).flat();
  const history = past.map(({ item, rating, time }) => ({ item, rating, time }));
  const exclude = data.films.secondListings;
  const had = repeats ? [] : past.map(({ item }) => item);
  const [list, popular] = await Promise.all([
    model.recommend(history, { repeats, exclude }),
    model.recommend([], { exclude: [...exclude, ...had] }),
  ]);
  const picks = [];
  for (const { item } of list) {
    signal.throwIfAborted();
    picks.push(await model.explain(history, item));
  }
  return { past: distinct(past.reverse()), picks, popular, next: nextAfter(steps, known) };
}

/** A history so far, the picks for it, and what really came next. */
export function Moment(props: Props) {
  const { data, known, repeats } = props;
  const { value, error } = useAnswer((signal) => pickAt(props, signal), [known, repeats]);
  if (error) return <Failure error={error}>Try someone else.</Failure>;
  if (!value) return <Waiting label="Picking" />;

  const { past, picks, popular, next } = value;
  const came = new Set(next.map(({ item }) => item));
  const hits = (list: { item: string }[]) => list.filter(({ item }) => came.has(item)).length;
  const placeOf = (id: string) => picks.findIndex(({ item }) => item === id) + 1;
  return (
    <>
      <p class="score" role="status">
        Of the {plural(next.length, data.films.noun)} that came next, the picks had{" "}
        <strong>{hits(picks)}</strong>. A list of what is popular had {hits(popular)}.
      </p>
      <div class="moment">
        <Events name="So far, the latest first" data={data} events={past} />
        <div>
          <h2 class="section-head">The picks</h2>
          <ol class="rows" aria-label="The picks">
            {picks.map((pick) => (
              <li key={pick.item}>
                <details>
                  <summary>
                    <Title film={data.films.get(pick.item)} />{" "}
                    {came.has(pick.item) && <span class="tag">came next</span>}
                    <span class="note">{largestPart(pick, data, "their")}</span>
                  </summary>
                  <Ledger
                    name="Score"
                    words={data.words}
                    whose="their"
                    parts={pick.scoreParts}
                    total={pick.score}
                    digits={3}
                    noteOn={(line) => meaningOfLine(line, pick.item, data)}
                  />
                </details>
              </li>
            ))}
          </ol>
        </div>
        <Events
          name="What really came next"
          data={data}
          events={next.toSorted((a, b) => (placeOf(a.item) || 99) - (placeOf(b.item) || 99))}
          placeOf={placeOf}
        />
      </div>
    </>
  );
}

interface EventsProps {
  name: string;
  data: Dataset;
  events: PastEvent[];
  /** An item's place among the picks, or 0. */
  placeOf?(item: string): number;
}

function Events({ name, data, events, placeOf }: EventsProps) {
  const { shown, more } = usePaging(events, 10);
  const isDated = hasDates(data.ratings.summary);
  return (
    <div>
      <h2 class="section-head">{name}</h2>
      <ol class="rows" aria-label={name}>
        {shown.map(({ item, rating, time }) => (
          <li key={item}>
            <div>
              <Title film={data.films.get(item)} />{" "}
              {!!placeOf?.(item) && <span class="tag">pick no. {placeOf(item)}</span>}
              <p class="note">{isDated && time && day(time)}</p>
            </div>
            {data.hasStars && <StarCount data={data} rating={rating} />}
          </li>
        ))}
      </ol>
      {more}
    </div>
  );
}
