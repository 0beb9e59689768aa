import type { Explanation } from "ejnr";
import type { Dataset } from "../../state/dataset";
import { explained, mainLineup, type Picks } from "../../state/lineups";
import { profile } from "../../state/profiles";
import { hrefOf } from "../../state/url";
import { Select } from "../../ui/controls";
import { useAnswer } from "../../ui/hooks";
import { ProfileSwitch } from "../../ui/ProfileSwitch";
import { Failure, Waiting } from "../../ui/Status";
import { Influence } from "./Influence";
import { Neighbors } from "./Neighbors";
import { Parts } from "./Parts";

export interface Case {
  picks: Picks;
  explanation: Explanation;
}

export function Why({ data }: { data: Dataset }) {
  const asked = explained.value?.data === data ? explained.value : undefined;
  const lineup = asked?.lineup.picks ? asked.lineup : mainLineup;
  const { picks } = lineup;
  const items = picks?.list.map((pick) => pick.item) ?? [];
  const item = items.find((id) => id === asked?.item) ?? items.at(0);

  const { value: found, error = lineup.error } = useAnswer(async () => {
    if (!picks || item === undefined) return undefined;
    const { model, rated, options } = picks;
    return { picks, explanation: await model.explain(rated, item, { novelty: options.novelty }) };
  }, [picks, item]);

  const back = <a href={hrefOf("for-you")}>For you</a>;
  return (
    <article class="article why">
      <header class="lede">
        <h1>Why {item === undefined ? "this pick" : data.films.get(item).title}?</h1>
        <p>
          A pick is a sum, and every term of it can be traced: to your own ratings, to the people
          who resemble you, and down to the bits that made them so.
        </p>
        <div class="controls">
          {item !== undefined && (
            <Select
              label="Pick"
              value={item}
              options={items.map((id, place) => [id, `${place + 1}. ${data.films.get(id).title}`])}
              onChange={(id) => {
                explained.value = { lineup, data, item: id };
              }}
            />
          )}
          {!picks?.standIn && <ProfileSwitch />}
        </div>
        {picks?.standIn && <p class="note">Here “you” are user {picks.standIn.user}.</p>}
        {picks?.group && (
          <p class="note">This is a pick for the group, as it looks to “{profile.value.name}”.</p>
        )}
      </header>
      {error ? (
        <Failure error={error}>Choose another method under {back}.</Failure>
      ) : picks && item === undefined ? (
        <p>There are no picks to explain. Widen the filters under {back}.</p>
      ) : !found ? (
        <Waiting label="Working it out" fraction={lineup.fitProgress.value} />
      ) : (
        <div key={found.explanation}>
          <Parts {...found} />
          {found.picks.rated.length === 0 ? (
            <p class="callout">
              With no ratings to go on, this is simply a popular choice. Rate one or two under{" "}
              {back}, and this page will show whose votes put a pick on your list.
            </p>
          ) : (
            <>
              <Influence {...found} />
              <Neighbors {...found} />
            </>
          )}
        </div>
      )}
    </article>
  );
}
