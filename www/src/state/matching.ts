// Which item of the open dataset each mark is about. Datasets number their films differently, so
// marks that were made elsewhere go to the engine's matcher.
import { asyncComputed, computed } from "@preact/signals";
import { readable } from "../lib/titles";
import { type Dataset, dataset } from "./dataset";
import { type Mark, marks } from "./marks";

/** An id is trusted in the numbering that it came from, or under the title that it had there. */
function keepsItsId({ item, title, year, dataset: numbering }: Mark, data: Dataset) {
  if (item === undefined || !data.films.has(item)) return false;
  const film = data.films.get(item);
  if (numbering === data.numbering) return !year || !film.year || year === film.year;
  return title !== undefined && title === film.fullTitle && year === film.year;
}

const nameOf = ({ title = "", year }: Mark) => readable(title, year);

/**
 * One person's marks from one source are all different works, so they are matched together: an item
 * goes to the best of them only.
 */
function batchesOf(titled: Mark[], data: Dataset) {
  const batches = Map.groupBy(titled, (mark) => JSON.stringify([mark.profile, mark.dataset]));
  return [...batches.values()]
    .filter((batch) => batch.some((mark) => !keepsItsId(mark, data)))
    .map((batch) => {
      if (batch[0].dataset !== "") return { batch, rivals: [] };
      // Version 0.1 kept what an import could not match apart, with no source and no ids. A series
      // among those has to lose to the film of its name.
      const names = new Set(batch.map(nameOf));
      const isRival = (mark: Mark) =>
        mark.profile === batch[0].profile && mark.dataset !== "" && names.has(nameOf(mark));
      return { batch, rivals: titled.filter(isRival) };
    });
}

type Answer = Promise<[mark: string, item: string | undefined][]>;

async function match(batch: Mark[], rivals: Mark[], data: Dataset): Answer {
  const films = [...batch, ...rivals].map(({ title = "", ...mark }) => ({
    ...mark,
    title,
    id: mark.item,
  }));
  const items = await data.ratings.matchItems(films);
  return batch.map((mark, i) => [mark.id, items[i]]);
}

/** The last batches and their answers, so that a new rating has no import matched again. */
let last: { data?: Dataset; answers: Map<string, Answer> } = { answers: new Map() };

const questions = computed(() => {
  const data = dataset.value;
  if (!data) return last;
  const known = last.data === data ? last.answers : undefined;
  const titled = marks.all.filter((mark) => mark.title !== undefined);
  const answers = new Map<string, Answer>();
  for (const { batch, rivals } of batchesOf(titled, data)) {
    const key = [...batch, ...rivals].map((mark) => mark.id).join();
    answers.set(key, known?.get(key) ?? match(batch, rivals, data));
  }
  const isSame = known?.size === answers.size && [...answers.keys()].every((key) => known.has(key));
  if (!isSame) last = { data, answers };
  return last;
});

const matches = asyncComputed(async () => {
  const { data, answers } = questions.value;
  return { data, items: new Map((await Promise.all(answers.values())).flat()) };
});

/** Until the matcher has answered, `matches` holds the ids of the dataset before. */
const matched = computed(() =>
  matches.value?.data === dataset.value ? matches.value?.items : undefined,
);

/** Whether the marks have been looked up in the open dataset, or never will be. */
export const isMatched = computed(() => matched.value !== undefined || matches.failed.value);

export function itemOf(mark: Mark, data: Dataset) {
  const item = keepsItsId(mark, data) ? mark.item : matched.value?.get(mark.id);
  return item === undefined ? undefined : data.films.firstListing(item);
}

/** Whether it is certain that the open dataset lacks a mark's film. */
export const isElsewhere = (mark: Mark, data: Dataset) =>
  itemOf(mark, data) === undefined && (mark.title === undefined || !!matched.value?.has(mark.id));
