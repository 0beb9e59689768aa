import { duration } from "../../lib/format";
import { usesNeighbors } from "../../lib/names";
import { evidence } from "../../lib/parts";
import { audience, standInError } from "../../state/audience";
import {
  compare,
  explained,
  type Lineup,
  nameOf,
  type Picks,
  secondLineup,
} from "../../state/lineups";
import { dismiss } from "../../state/tastes";
import { hrefOf } from "../../state/url";
import { ChoiceField, NumberField } from "../../ui/controls";
import { useSteadyFocus } from "../../ui/hooks";
import { Opinion, StarCount } from "../../ui/Stars";
import { Failure, Waiting } from "../../ui/Status";
import { Title } from "../../ui/Title";
import { AlikeTitle } from "./Alike";
import { useReasons } from "./reasons";

interface Props {
  name: string;
  lineup: Lineup;
  /** The list that this one may be compared with. */
  other: Lineup;
}

const JOINT = { average: "average", "least-misery": "lowest" };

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
      {standInError.value ? (
        <p class="note empty">Choose a user to see their picks.</p>
      ) : error ? (
        <Failure error={error}>Choose another method.</Failure>
      ) : picks ? (
        <Rows {...props} picks={picks} />
      ) : (
        <Waiting label="Learning from the data" fraction={lineup.fitProgress.value} />
      )}
      {!comparing && (
        <>
          <p class="note key">
            {picks?.data.hasStars &&
              `Beside each pick is the ${picks.strategy ? JOINT[picks.strategy] : ""} rating predicted for it, and how much evidence that rests on. `}
            {audience.value === "me" && "Choose any title for more like it."}
          </p>
          {method}
        </>
      )}
    </div>
  );
}

function headingOf(lineup: Lineup) {
  const { picks } = lineup;
  if (compare.value === "yes") return nameOf(lineup);
  if (picks?.standIn) return `Picks for user ${picks.standIn.user}`;
  if (picks?.strategy) return "Picks for all of you";
  if (!picks) return "Your picks";
  const rated = picks.people[0].rated.map(({ item }) => picks.data.films.get(item));
  if (rated.some((film) => film.ratings > 0)) return "Your picks";
  const verb = picks.data.words.verb.toLowerCase();
  return `Popular, until you ${verb} one${rated.length > 0 ? " that others have" : ""}`;
}

function Rows({ name, lineup, other, picks }: Props & { picks: Picks }) {
  const { data, list, standIn } = picks;
  const isMine = audience.value === "me";
  const reasons = useReasons(picks);
  const inOther = new Set(other.picks?.list.map(({ item }) => item));
  const truth = new Map(
    standIn?.heldOut.map(({ item, rating }) => [data.films.firstListing(item), rating]),
  );
  return (
    <>
      <ol
        class={picks.strategy ? "picks for-group" : "picks"}
        aria-label={name}
        ref={useSteadyFocus<HTMLOListElement>()}
      >
        {list.map(({ item, rating, reliability }) => {
          const film = data.films.get(item);
          const actual = truth.get(item);
          return (
            <li key={item}>
              <div class="what">
                {isMine ? <AlikeTitle data={data} film={film} /> : <Title film={film} />}
                {inOther.has(item) && <span class="tag">in both</span>}
                {actual !== undefined && (
                  <span class="tag">
                    {data.hasStars ? (
                      <>
                        they gave it <StarCount data={data} rating={actual} />
                      </>
                    ) : (
                      `they ${data.words.had} it`
                    )}
                  </span>
                )}
              </div>
              <p class="reason">{reasons.get(item)}</p>
              {data.hasStars && rating !== undefined && reliability !== undefined && (
                <p class="forecast">
                  <span class="unseen">Predicted </span>
                  <StarCount data={data} rating={rating} />{" "}
                  <span class="note">{evidence(reliability)}</span>
                </p>
              )}
              <div class="actions">
                {isMine && <Opinion data={data} film={film} />}
                <a
                  href={hrefOf("why")}
                  aria-label={`Why ${film.title}?`}
                  onClick={() => {
                    explained.value = {
                      data: data.id,
                      item,
                      inSecondList: lineup === secondLineup,
                    };
                  }}
                >
                  Why?
                </a>
                {isMine && (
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
        <p class="note empty">Nothing is left to pick. Widen the filters, or open more data.</p>
      )}
    </>
  );
}
