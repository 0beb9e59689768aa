import { computed, signal, useSignal } from "@preact/signals";
import { useEffect, useMemo } from "preact/hooks";
import { plural } from "../../lib/format";
import type { Dataset } from "../../state/dataset";
import type { Film } from "../../state/films";
import { profile } from "../../state/profiles";
import { ProfileSwitch } from "../../ui/ProfileSwitch";
import { usePaging } from "../../ui/Table";
import { RatingList } from "./RatingList";

const AT_ONCE = 6;

/** It outlasts the view, so that Back finds the page as it was. The next person starts afresh. */
const query = signal("");
computed(() => profile.value.id).subscribe(() => {
  query.value = "";
});

/** A search box, over films to start with. */
export function Rate({ data }: { data: Dataset }) {
  const { films } = data;
  const { verb, starters } = data.words;
  const page = useSignal(0);
  const divisive = useMemo(() => films.divisive(), [films]);
  // Early, so that the first key does not have to wait for the index.
  useEffect(() => void films.prepareSearch(), [films]);
  const words = query.value.trim();
  const found = useMemo(() => (words ? films.search(words) : []), [films, words]);
  const start = (page.value % Math.ceil(divisive.length / AT_ONCE)) * AT_ONCE;

  return (
    <section aria-label={`${verb} ${films.noun}s`}>
      <ProfileSwitch />
      <input
        type="search"
        class="search"
        aria-label="Search titles"
        placeholder={`Search ${plural(films.all.length, films.noun)}`}
        maxLength={100}
        value={query}
        onInput={(event) => {
          query.value = event.currentTarget.value;
        }}
      />
      <div class="section-head">
        <h2>{words ? "Matches" : starters}</h2>
        {!words && divisive.length > AT_ONCE && (
          <button type="button" class="quiet" onClick={() => page.value++}>
            Show others
          </button>
        )}
      </div>
      {words ? (
        <Matches key={words} data={data} films={found} />
      ) : (
        <RatingList
          name={`Suggestions to ${verb.toLowerCase()}`}
          data={data}
          films={divisive.slice(start, start + AT_ONCE)}
        />
      )}
      <p class="note" role="status">
        {words && found.length === 0 && `Nothing in ${data.title} matches. Try fewer words.`}
      </p>
    </section>
  );
}

function Matches({ data, films }: { data: Dataset; films: Film[] }) {
  const { shown, more } = usePaging(films, AT_ONCE);
  return (
    <>
      <RatingList name="Search results" data={data} films={shown} />
      {more}
    </>
  );
}
