import { batch, effect, signal, untracked } from "@preact/signals";
import type { Progress, TaskOptions } from "ejnr";
import type { Ratings } from "ejnr/worker";
import { describe } from "../lib/format";
import { HALF_STARS, type Scale } from "../lib/stars";
import { meaningOf, WORDS, type Words } from "../lib/words";
import { engine } from "./engine";
import { Films } from "./films";
import { closeNotice, problem } from "./notices";
import { profilesRestored } from "./profiles";
import { generated, type Source, saved, sources } from "./sources";
import { preference } from "./storage";
import { textSetting } from "./url";

export interface Dataset extends Source {
  ratings: Ratings;
  films: Films;
  scale: Scale;
  /** Whether it holds verdicts. Counts and bare events do not, and are never shown as stars. */
  hasStars: boolean;
  words: Words;
}

export const dataset = signal<Dataset>();
export const loading = signal<{ label: string; fraction?: number }>();

const linked = textSetting("data");
const lastOpened = preference("dataset");
let current: AbortController | undefined;

export function cancelLoading() {
  current?.abort();
  loading.value = undefined;
}

const nextTask = () => new Promise((resolve) => setTimeout(resolve));

async function scaleOf(ratings: Ratings): Promise<Scale> {
  const {
    scale: [low, high],
    likeAbove,
  } = ratings.summary;
  return { low, high, likeAbove, ofHalfStars: await ratings.fromStars(HALF_STARS) };
}

/** Replaces the dataset only once the new one has been read in full, and says whether it did. */
export async function load(
  title: string,
  read: (options: TaskOptions) => Promise<Ratings>,
  adopt: (ratings: Ratings, hasTitles: boolean, signal: AbortSignal) => Promise<Source>,
) {
  current?.abort();
  current = new AbortController();
  const { signal } = current;
  const onProgress = ({ fraction }: Partial<Progress>) => {
    if (!signal.aborted) loading.value = { label: `Reading ${title}`, fraction };
  };
  onProgress({});
  try {
    const ratings = await read({ signal, onProgress });
    const [items, catalog, duplicates, scale] = await Promise.all([
      ratings.items(),
      ratings.catalog(),
      ratings.duplicateItems(),
      scaleOf(ratings),
    ]);
    const source = await adopt(ratings, catalog.length > 0, signal);
    const hasStars = ratings.summary.kind === "ratings";
    const words =
      WORDS[hasStars ? "ratings" : (source.meaning ?? meaningOf(source.title, ratings.summary))];
    // Receiving a catalog, indexing it and drawing the page would together hold up a key or a tap.
    await nextTask();
    const films = new Films(items, catalog, duplicates, words.item);
    await nextTask();
    if (signal.aborted) return ratings.dispose().then(() => false);
    const previous = dataset.peek();
    batch(() => {
      dataset.value = { ...source, ratings, scale, hasStars, words, films };
      closeNotice();
      linked.value = dataset.value.id;
      lastOpened.save(dataset.value.id);
    });
    previous?.ratings.dispose();
    return true;
  } catch (error) {
    if (signal.aborted) return false;
    problem.value = `${title} could not be opened. ${describe(error)} Try again, or choose other data.`;
    linked.value = dataset.peek()?.id ?? "";
    return false;
  } finally {
    if (!signal.aborted) loading.value = undefined;
  }
}

const open = (source: Source) =>
  load(
    source.title,
    (options) => source.read(engine, options),
    async () => source,
  );

/** Trying again ends the complaint about the last try. */
export function openSource(source: Source) {
  problem.value = undefined;
  return open(source);
}

function findLinked() {
  const source = sources.value.find(({ id }) => id === linked.value);
  if (linked.value && !source) {
    problem.value = `This link is for the dataset “${linked.value}”, which is not on this device. You can add it under Data.`;
  }
  return source;
}

/** Opens what the link names, or else what was open last, and then follows the link's changes. */
export async function openFirstDataset() {
  loading.value = { label: "Opening" };
  const [last] = await Promise.all([lastOpened.read(), saved.restored, profilesRestored]);
  const source = findLinked() ?? sources.value.find(({ id }) => id === last) ?? sources.value[0];
  await open(source);
  if (!dataset.value && source !== generated) await open(generated);

  effect(() => {
    if (linked.value === (dataset.peek()?.id ?? "")) return;
    const next = untracked(findLinked);
    if (next) untracked(() => openSource(next));
    else linked.value = dataset.peek()?.id ?? "";
  });
}
