// Where ratings can come from: the site, the reader's own files, or the generator.
import { computed } from "@preact/signals";
import type { Summary, TaskOptions } from "ejnr";
import type { Ratings } from "ejnr/worker";
import type { Engine } from "./engine";
import { newId, Table } from "./storage";

/** Set by the build. */
declare const SITE_DATASETS: { name: string; title: string; url: string }[];

export interface Source {
  id: string;
  title: string;
  origin: "site" | "device" | "generated";
  read(engine: Engine, options?: TaskOptions): Promise<Ratings>;
}

interface Saved {
  id: string;
  title: string;
  files: File[];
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
    title,
    origin: "site",
    read: (engine, options) => engine.loadRatings(new URL(url, location.href).href, options),
  }),
);

export const onDevice = ({ id, title, files }: Saved): Source => ({
  id,
  title,
  origin: "device",
  read: (engine, options) => engine.loadRatings(files, options),
});

export const generated: Source = {
  id: "generated",
  title: "Generated data",
  origin: "generated",
  read: (engine) => engine.generateRatings({ users: 2000, items: 1200, ratings: 150_000, seed: 1 }),
};

export const sources = computed(() => [
  ...onSite.filter(({ id }) => !saved.rows.value.has(id)),
  ...saved.all.map(onDevice),
  generated,
]);

const fingerprint = (files: File[]) =>
  files.map(({ name, size, lastModified }) => `${name} ${size} ${lastModified}`).join();

/** What to save some files as. The same files keep the same id, and with it their ratings. */
export function identify(files: File[], { ratings, users, items }: Summary): Saved {
  const known =
    GROUPLENS.find(
      (set) => set.ratings === ratings && set.users === users && set.items === items,
    ) ?? saved.all.find((set) => fingerprint(set.files) === fingerprint(files));
  const largest = files.reduce((a, b) => (b.size > a.size ? b : a));
  return { id: known?.id ?? newId(), title: known?.title ?? largest.name, files };
}
