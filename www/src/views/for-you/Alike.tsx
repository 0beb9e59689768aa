import { useEffect, useRef } from "preact/hooks";
import { capitalized, fixed } from "../../lib/format";
import { SIMILARITIES } from "../../lib/names";
import type { Dataset } from "../../state/dataset";
import type { Film } from "../../state/films";
import { remembered } from "../../state/history";
import { included, mainLineup } from "../../state/lineups";
import { taste } from "../../state/tastes";
import { useAnswer } from "../../ui/hooks";
import { Opinion } from "../../ui/Stars";
import { Failure, Waiting } from "../../ui/Status";
import { Title } from "../../ui/Title";

/** The item that the visitor wants more like. It tells of their taste, so it stays out of the URL. */
const asked = remembered<{ data: string; item: string } | null>("alike", null);
let isNewlyAsked = false;

export const exemplarIn = ({ id, films }: Dataset) =>
  asked.value?.data === id ? films.get(asked.value.item) : undefined;

/** A title that asks for more like it. */
export function AlikeTitle({ data, film }: { data: Dataset; film: Film }) {
  const ask = () => {
    isNewlyAsked = true;
    asked.value = { data: data.id, item: film.id };
  };
  return (
    <button
      type="button"
      class="alike"
      title="More like this"
      aria-label={`More like ${film.title} ${film.year ?? ""}`.trim()}
      onClick={ask}
    >
      <Title film={film} />
    </button>
  );
}

function close({ currentTarget }: Event) {
  // The button is about to go, and the picks will be here.
  (currentTarget as Element).closest<HTMLElement>(".lists")?.focus({ preventScroll: true });
  asked.value = null;
}

export function Alike({ data, film }: { data: Dataset; film: Film }) {
  const [fitted, include] = [mainLineup.fitted.value, included.value];
  const { value, error = mainLineup.error } = useAnswer(async () => {
    if (fitted?.data !== data) return undefined;
    const exclude = [...taste.peek().dismissed, ...data.films.secondListings];
    const list = await fitted.model.similarItems(film.id, { include, exclude });
    return { list, measure: SIMILARITIES[fitted.model.settings.similarity] };
  }, [fitted, include]);

  const heading = useRef<HTMLHeadingElement>(null);
  useEffect(() => {
    if (isNewlyAsked) heading.current?.focus();
    isNewlyAsked = false;
  }, [asked.value]);

  const { words, hasStars } = data;
  return (
    <div class="pick-list">
      <div class="section-head">
        <h2 ref={heading} tabIndex={-1}>
          More like {film.title}
        </h2>
        <button type="button" class="quiet" onClick={close}>
          Back to the picks
        </button>
      </div>
      {error ? (
        <Failure error={error}>Go back, and choose another.</Failure>
      ) : !value ? (
        <Waiting label="Comparing" fraction={mainLineup.fitProgress.value} />
      ) : value.list.length === 0 ? (
        <p class="note empty">Nothing here resembles it.</p>
      ) : (
        <ol class="picks" aria-label="More like it">
          {value.list.map(({ id, similarity, source }) => (
            <li key={id}>
              <div class="what">
                <AlikeTitle data={data} film={data.films.get(id)} />
              </div>
              <p class="reason">
                {source === "catalog"
                  ? "Has genres, tags or words in common"
                  : `${hasStars ? "Rated alike" : capitalized(words.had)} by the same ${words.people}: ${value.measure} ${fixed(similarity, 2)}`}
              </p>
              <div class="actions">
                <Opinion data={data} film={data.films.get(id)} />
              </div>
            </li>
          ))}
        </ol>
      )}
    </div>
  );
}
