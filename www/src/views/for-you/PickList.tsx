import { duration, percent } from "../../lib/format";
import { METHODS, usesNeighbors } from "../../lib/names";
import { audience, standIn } from "../../state/audience";
import { compare, explained, type Lineup, type Picks } from "../../state/lineups";
import { dismiss } from "../../state/tastes";
import { hrefOf } from "../../state/url";
import { ChoiceField, NumberField } from "../../ui/controls";
import { useSteadyFocus } from "../../ui/hooks";
import { StarCount, Stars } from "../../ui/Stars";
import { Failure, Waiting } from "../../ui/Status";
import { Title } from "../../ui/Title";
import { useReasons } from "./reasons";

interface Props {
  name: string;
  lineup: Lineup;
  /** The list that this one may be compared with. */
  other: Lineup;
}

export function PickList(props: Props) {
  const { name, lineup } = props;
  const { picks, error } = lineup;
  const comparing = compare.value === "yes";
  const method = (
    <fieldset class="controls method" aria-label={`Method for the ${name.toLowerCase()}`}>
      <ChoiceField label="Method" of={lineup.method} />
      {usesNeighbors(lineup.method.value) && (
        <>
          <ChoiceField label="Similarity" of={lineup.similarity} />
          <NumberField label="Neighbors" of={lineup.k} placeholder="auto" />
        </>
      )}
    </fieldset>
  );
  return (
    <div class="pick-list">
      {comparing && method}
      <div class="section-head">
        <h2>{headingOf(lineup)}</h2>
        {picks && <span class="note">updated in {duration(picks.ms)}</span>}
      </div>
      {error ? (
        <Failure error={error}>Choose another method.</Failure>
      ) : picks ? (
        <Rows {...props} picks={picks} />
      ) : audience.value === "user" && standIn.failed.value ? (
        <p class="note empty">Choose a user to see their picks.</p>
      ) : (
        <Waiting label="Learning from the ratings" fraction={lineup.fitProgress.value} />
      )}
      {!comparing && (
        <>
          <p class="note key">
            Beside each pick is the rating predicted for it, and how much evidence that rests on.
          </p>
          {method}
        </>
      )}
    </div>
  );
}

function headingOf({ picks, method }: Lineup) {
  if (compare.value === "yes") return METHODS[method.value];
  if (picks?.standIn) return `Picks for user ${picks.standIn.user}`;
  if (picks?.group) return "Picks for all of you";
  return picks?.rated.length === 0 ? "Popular, until you rate one" : "Your picks";
}

function Rows({ name, lineup, other, picks }: Props & { picks: Picks }) {
  const { data, list, standIn } = picks;
  const reasons = useReasons(picks);
  const inOther = new Set(other.picks?.list.map(({ item }) => item));
  const truth = new Map(standIn?.heldOut.map(({ item, rating }) => [item, rating]));
  return (
    <>
      <ol class="picks" aria-label={name} ref={useSteadyFocus<HTMLOListElement>()}>
        {list.map(({ item, rating, reliability }) => {
          const film = data.films.get(item);
          const actual = truth.get(item);
          return (
            <li key={item}>
              <div class="what">
                <Title film={film} />
                {inOther.has(item) && <span class="tag">in both</span>}
                {actual !== undefined && (
                  <span class="tag">
                    they gave it <StarCount data={data} rating={actual} />
                  </span>
                )}
              </div>
              <p class="reason">{reasons.get(item)}</p>
              <p class="forecast">
                <span class="unseen">Predicted </span>
                <StarCount data={data} rating={rating} />{" "}
                <span class="note">
                  {reliability > 0 ? `${percent(reliability)} reliable` : "a rough guess"}
                </span>
              </p>
              <div class="actions">
                {audience.value === "me" && <Stars data={data} film={film} />}

                <a
                  href={hrefOf("why")}
                  aria-label={`Why ${film.title}?`}
                  onClick={() => {
                    explained.value = { lineup, data, item };
                  }}
                >
                  Why?
                </a>
                {audience.value === "me" && (
                  <button
                    type="button"
                    class="quiet dismiss"
                    aria-label={`Dismiss ${film.title}`}
                    title="Dismiss"
                    onClick={() => dismiss(data, film)}
                  >
                    ×
                  </button>
                )}
              </div>
            </li>
          );
        })}
      </ol>
      {list.length === 0 && (
        <p class="note empty">
          Nothing is left to pick. Widen the genre or decade, or open more data.
        </p>
      )}
    </>
  );
}
