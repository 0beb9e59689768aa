// Where ratings can come from: the site, the reader's own files, or the generator.
import { computed } from "@preact/signals";
import type { TaskOptions } from "ejnr";
import type { Ratings } from "ejnr/worker";
import { unusedName } from "../lib/format";
import { type Engine, engine } from "./engine";
import { continuation, type Probe, probesOf } from "./lineage";
import { newId, Table } from "./storage";

/** Set by the build. */
declare const SITE_DATASETS: { name: string; title: string; url: string }[];

export interface Source {
  id: string;
  title: string;
  /** Sources share it if they give their items the same ids. */
  numbering: string;
  origin: "site" | "device" | "generated";
  read(engine: Engine, options?: TaskOptions): Promise<Ratings>;
}

interface Saved {
  id: string;
  title: string;
  /** None once it is removed. The rest stays, so that ratings find their way back with the files. */
  files: File[];
  numbering?: string;
  probes?: Probe[];
}

/** Sets that a site may not carry, and that are known by their size when a reader brings them. */
export const GROUPLENS = [
  { id: "ml-100k", title: "MovieLens 100K", ratings: 100_000, users: 943, items: 1682 },
  { id: "ml-1m", title: "MovieLens 1M", ratings: 1_000_209, users: 6040, items: 3706 },
];

export const saved = new Table<Saved>("datasets");

const onSite = SITE_DATASETS.map(
  ({ name, title, url }): Source => ({
    id: name,
    numbering: name,
    title,
    origin: "site",
    read: (engine, options) => engine.loadRatings(new URL(url, location.href).href, options),
  }),
);

export const onDevice = ({ id, title, files, numbering = id }: Saved): Source => ({
  id,
  numbering,
  title,
  origin: "device",
  read: (engine, options) => engine.loadRatings(files, options),
});

export const generated: Source = {
  id: "generated",
  numbering: "generated",
  title: "Generated data",
  origin: "generated",
  read: (engine) => engine.generateRatings({ users: 2000, items: 1200, ratings: 150_000, seed: 1 }),
};

const kept = computed(() => saved.all.filter(({ files }) => files.length > 0));

export const sources = computed(() => [
  ...onSite.filter(({ id }) => !kept.value.some((set) => set.id === id)),
  ...kept.value.map(onDevice),
  generated,
]);

export async function removeSaved(id: string) {
  const set = saved.rows.value.get(id);
  const probes = set && (await probesFor(set));
  const put = kept.value
    .filter((each) => each.id === id)
    .map((each) => ({ ...each, files: [], probes }));
  return saved.write({ put });
}

/** Version 0.1 saved none. */
async function probesFor({ probes, files }: Saved) {
  if (probes || files.length === 0) return probes;
  // Files that can no longer be read must not hold up their removal, or new ones.
  const ratings = await engine.loadRatings(files).catch(() => undefined);
  return ratings && probesOf(ratings).finally(() => ratings.dispose());
}

async function areSameFiles(some: File[], others: File[]) {
  const bySize = (files: File[]) => files.toSorted((a, b) => a.size - b.size);
  const sizes = (files: File[]) =>
    bySize(files)
      .map((file) => file.size)
      .join();
  if (sizes(some) !== sizes(others)) return false;
  const bytes = (files: File[]) => new Blob(bySize(files)).arrayBuffer();
  return indexedDB.cmp(await bytes(some), await bytes(others)) === 0;
}

/** The saved dataset that these ratings go on from. */
async function predecessor(ratings: Ratings, name: string) {
  const continues = await continuation(ratings);
  for (const set of saved.all) {
    const probes = await probesFor(set);
    if (probes && (await continues(probes, set.title === name))) return set;
  }
  return undefined;
}

/**
 * What to save some files as. They never replace other files: a later state of a dataset is saved
 * beside it, and shares its numbering.
 */
export async function identify(
  files: File[],
  ratings: Ratings,
  hasTitles: boolean,
): Promise<Saved> {
  const probes = await probesOf(ratings);
  for (const set of kept.value) {
    if (await areSameFiles(set.files, files).catch(() => false)) return { ...set, files, probes };
  }

  const { summary } = ratings;
  const known = GROUPLENS.find(
    (set) =>
      set.ratings === summary.ratings && set.users === summary.users && set.items === summary.items,
  );
  if (known && hasTitles && !kept.value.some(({ id }) => id === known.id)) {
    return { id: known.id, title: known.title, files, probes };
  }

  const { name } = files.reduce((a, b) => (b.size > a.size ? b : a));
  const earlier = known ? undefined : await predecessor(ratings, name);
  const titles = sources.value.map(({ title }) => title);
  const numbering = known?.id ?? earlier?.numbering ?? earlier?.id;
  return { id: newId(), title: unusedName(name, titles), files, numbering, probes };
}
