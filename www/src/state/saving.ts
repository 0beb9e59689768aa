// The reader's own files, onto the device and off it.
import type { Ratings } from "ejnr/worker";
import { unusedName } from "../lib/format";
import { load } from "./dataset";
import { engine } from "./engine";
import { continuation, probesOf } from "./lineage";
import { problem } from "./notices";
import { GROUPLENS, kept, onDevice, type Reading, type Saved, saved, sources } from "./sources";
import { newId } from "./storage";

/** A browser may save a picked file as its path, which breaks once the file is moved or deleted. */
export async function copyOf(file: File) {
  const contents = await new Response(file.stream()).blob();
  return new File([contents], file.name, { lastModified: file.lastModified });
}

export const largestOf = (files: File[]) => files.reduce((a, b) => (b.size > a.size ? b : a));

export function openFiles(files: File[], reading: Reading) {
  problem.value = undefined;
  return load(
    largestOf(files).name,
    (task) => engine.loadRatings(files, { ...reading.options, ...task }),
    async (ratings, hasTitles, signal) => {
      const entry = { ...(await identify(files, ratings, hasTitles)), ...reading };
      if (!signal.aborted) saved.write({ put: [entry] });
      return onDevice(entry);
    },
  );
}

export async function removeSaved(id: string) {
  const set = saved.rows.value.get(id);
  const probes = set && (await probesFor(set));
  const put = kept.value
    .filter((each) => each.id === id)
    .map(({ title, numbering }) => ({ id, title, numbering, files: [], probes }));
  return saved.write({ put });
}

/** Version 0.1 saved none. */
async function probesFor(set: Saved) {
  const { probes, files } = set;
  if (probes || files.length === 0) return probes;
  // Files that can no longer be read must not hold up their removal, or new ones.
  const ratings = await onDevice(set)
    .read(engine)
    .catch(() => undefined);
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

/** The dataset that has these very files, if there is one. */
export async function savedAs(files: File[]) {
  for (const set of kept.value) {
    if (await areSameFiles(set.files, files).catch(() => false)) return set;
  }
  return undefined;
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
async function identify(files: File[], ratings: Ratings, hasTitles: boolean): Promise<Saved> {
  const probes = await probesOf(ratings);
  const { summary } = ratings;
  const itemColumn = summary.columns.item;
  const own = { files, probes, itemColumn };
  const same = await savedAs(files);
  if (same) {
    // In another column, the same id is another item.
    const isRenumbered = (same.itemColumn ?? itemColumn) !== itemColumn;
    return { ...same, ...own, numbering: isRenumbered ? newId() : same.numbering };
  }

  const known = GROUPLENS.find(
    (set) =>
      set.ratings === summary.ratings && set.users === summary.users && set.items === summary.items,
  );
  if (known && hasTitles && !kept.value.some(({ id }) => id === known.id)) {
    return { id: known.id, title: known.title, ...own };
  }

  const { name } = largestOf(files);
  const earlier = known ? undefined : await predecessor(ratings, name);
  const titles = sources.value.map(({ title }) => title);
  const numbering = known?.id ?? earlier?.numbering ?? earlier?.id;
  return { id: newId(), title: unusedName(name, titles), numbering, ...own };
}
