import { standInError } from "../../state/audience";
import type { Dataset } from "../../state/dataset";
import { compare, explained, mainLineup, secondLineup } from "../../state/lineups";
import { profile } from "../../state/profiles";
import { hrefOf } from "../../state/url";
import { Select } from "../../ui/controls";
import { useAnswer } from "../../ui/hooks";
import { ProfileSwitch } from "../../ui/ProfileSwitch";
import { Failure, Waiting } from "../../ui/Status";
import type { Case } from "./case";
import { Influence } from "./Influence";
import { Neighbors } from "./Neighbors";
import { Parts } from "./Parts";
import { Together } from "./Together";

const Back = () => <a href={hrefOf("for-you")}>For you</a>;

export function Why({ data }: { data: Dataset }) {
  const asked = explained.value?.data === data.id ? explained.value : undefined;
  const inSecondList = compare.value === "yes" && !!asked?.inSecondList;
  const lineup = inSecondList ? secondLineup : mainLineup;
  const { picks } = lineup;
  const items = picks?.list.map((pick) => pick.item) ?? [];
  const item = items.find((id) => id === asked?.item) ?? items.at(0);
  const member = asked?.member ?? profile.value.id;
  const person = picks?.people.find(({ id }) => id === member) ?? picks?.people[0];

  const { value: found, error = lineup.error } = useAnswer(async () => {
    if (!picks || !person || item === undefined) return undefined;
    const { novelty } = picks.options;
    return {
      picks,
      person,
      explanation: await picks.model.explain(person.rated, item, { novelty }),
    };
  }, [picks, person, item]);

  const ask = (next: { item: string; member?: string }) => {
    explained.value = { ...asked, data: data.id, inSecondList, ...next };
  };
  return (
    <article class="article why">
      <header class="lede">
        <h1>Why {item === undefined ? "this pick" : data.films.get(item).title}?</h1>
        <p>
          A pick is a sum, and every term of it can be traced: to your own {data.words.profile}, to
          the {data.words.people} who resemble you, and down to the bits that made them so.
        </p>
        <div class="controls">
          {item !== undefined && (
            <Select
              label="Pick"
              value={item}
              options={items.map((id, place) => [id, `${place + 1}. ${data.films.get(id).title}`])}
              onChange={(id) => ask({ item: id })}
            />
          )}
          {picks && !picks.standIn && !picks.strategy && <ProfileSwitch />}
        </div>
        {picks?.standIn && <p class="note">Here “you” are user {picks.standIn.user}.</p>}
      </header>
      {error ? (
        <Failure error={error}>
          Choose another {standInError.value ? "user" : "method"} under <Back />.
        </Failure>
      ) : picks && item === undefined ? (
        <p>
          There are no picks to explain. Widen the filters under <Back />.
        </p>
      ) : !found ? (
        <Waiting label="Working it out" fraction={lineup.fitProgress.value} />
      ) : (
        <>
          {found.picks.strategy && (
            <Group
              {...found}
              onMember={(id) => ask({ item: found.explanation.item, member: id })}
            />
          )}
          <Personal key={found.explanation} {...found} />
        </>
      )}
    </article>
  );
}

function Group({
  picks,
  person,
  explanation: { item },
  onMember,
}: Case & { onMember(id: string): void }) {
  return (
    <>
      <Together picks={picks} item={item} />
      <div class="callout">
        <div class="controls">
          <Select
            label="Member"
            value={person.id}
            options={picks.people.map(({ id, name }) => [id, name])}
            onChange={onMember}
          />
        </div>
        <p>
          From here on, “you” are “{person.name}”, and scores and places are those of your own list.
        </p>
      </div>
    </>
  );
}

function Personal(found: Case) {
  const { verb } = found.picks.data.words;
  return (
    <>
      <Parts {...found} />
      {found.person.rated.length === 0 ? (
        <p class="callout">
          With nothing to go on, this is simply a popular choice. {verb} one or two under <Back />,
          and this page will show whose votes put a pick on your list.
        </p>
      ) : (
        <>
          <Influence {...found} />
          <Neighbors {...found} />
        </>
      )}
    </>
  );
}
