// Where ratings can come from: the site, the reader's own files, or the generator.
import { computed } from "@preact/signals";
import type { LoadOptions, TaskOptions } from "ejnr";
import type { Ratings } from "ejnr/worker";
import type { Meaning } from "../lib/words";
import type { Engine } from "./engine";
import type { Probe } from "./lineage";
import { readAsBefore } from "./refusals";
import { Table } from "./storage";

/** Set by the build. */
declare const SITE_DATASETS: { name: string; title: string; url: string }[];

export interface Source {
  id: string;
  title: string;
  /** Sources share it if they give their items the same ids. */
  numbering: string;
  origin: "site" | "device" | "generated";
  /** As the reader stated it. */
  meaning?: Meaning;
  read(engine: Engine, options?: TaskOptions): Promise<Ratings>;
}

/** A file of titles, and the places of its columns where the engine cannot tell them. */
export interface TitlesFile {
  file: File;
  id?: number;
  title?: number;
  genres?: number;
}

/** What the reader has said about their files. */
export interface Reading {
  options: LoadOptions;
  /** What `options.catalog` was made from. */
  titles?: TitlesFile;
  meaning?: Meaning;
}

/** Version 0.1 saved no reading. */
export interface Saved extends Partial<Reading> {
  id: string;
  title: string;
  /** None once it is removed. The rest stays, so that ratings find their way back with the files. */
  files: File[];
  numbering?: string;
  /** The column that the numbering comes from. */
  itemColumn?: string;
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

export const onDevice = ({
  id,
  title,
  files,
  options,
  meaning,
  numbering = id,
}: Saved): Source => ({
  id,
  numbering,
  title,
  origin: "device",
  meaning,
  read: (engine, task) =>
    options
      ? engine.loadRatings(files, { ...options, ...task })
      : readAsBefore(engine, files, task),
});

export const generated: Source = {
  id: "generated",
  numbering: "generated",
  title: "Generated data",
  origin: "generated",
  read: (engine) => engine.generateRatings({ users: 2000, items: 1200, ratings: 150_000, seed: 1 }),
};

export const kept = computed(() => saved.all.filter(({ files }) => files.length > 0));

export const sources = computed(() => [
  ...onSite.filter(({ id }) => !kept.value.some((set) => set.id === id)),
  ...kept.value.map(onDevice),
  generated,
]);
