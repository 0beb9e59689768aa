import type { PastEvent } from "ejnr";
import { day } from "../../lib/day";
import { count, plural } from "../../lib/format";
import { hasDates } from "../../lib/words";
import type { Dataset } from "../../state/dataset";
import { largestPart, meaningOfLine } from "../../state/plain-words";
import { useAnswer } from "../../ui/hooks";
import { Ledger } from "../../ui/Ledger";
import { StarCount } from "../../ui/Stars";
import { Failure, Waiting } from "../../ui/Status";
import { usePaging } from "../../ui/Table";
import { Title } from "../../ui/Title";
import { distinct, type Replayed, stopAt, tally } from "./histories";

interface Props extends Replayed {
  /** How many steps the recommender is told. */
  known: number;
}

async function explainedStop(props: Props, signal: AbortSignal) {
  const stop = await stopAt(props, props.known);
  const picks = [];
  for (const { item } of stop.picks) {
    signal.throwIfAborted();
    picks.push(await props.model.explain(stop.history, item));
  }
  return { ...stop, picks, past: distinct(stop.past.toReversed()) };
}

/** A history so far, the picks for it, and what really came next. */
export function Moment(props: Props) {
  const { data, known, repeats } = props;
  const { value, error } = useAnswer((signal) => explainedStop(props, signal), [known, repeats]);
  const { value: total } = useAnswer((signal) => tally(props, signal), [repeats]);
  if (error) return <Failure error={error}>Try someone else.</Failure>;
  if (!value) return <Waiting label="Picking" />;

  const { past, picks, next, came, hits } = value;
  const placeOf = (id: string) => picks.findIndex(({ item }) => item === id) + 1;
  return (
    <>
      <p class="score" role="status">
        Of the {plural(next.length, data.films.noun)} that came next, the picks had{" "}
        <strong>{hits.picks}</strong>. A list of what is popular had {hits.popular}.
      </p>
      <p class="caption">
        {total
          ? `Over ${plural(total.stops, "stop")} along this history, the picks had ${count(total.picks)} of what came next, and the popular list ${count(total.popular)}.`
          : "Adding up the whole history…"}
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
