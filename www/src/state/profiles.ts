import { batch, computed, signal } from "@preact/signals";

import { lastAction } from "./notices";
import { newId, preference, Table } from "./storage";

export interface Profile {
  id: string;
  name: string;
  created: number;
}

/**
 * A rating, or with no `stars` a dismissal. Datasets number their films differently, so a mark
 * keeps the title and year too, and is looked up afresh in whichever dataset is open.
 */
export interface Mark {
  id: string;
  profile: string;
  dataset: string;
  item?: string;
  title?: string;
  year?: number;
  stars?: number;
  at: number;
}

export const marks = new Table<Mark>("marks");
const named = new Table<Profile>("profiles");

/** It needs no row, so two tabs that open at once share it. */
const FIRST: Profile = { id: "you", name: "You", created: 0 };

export const profiles = computed(() => [FIRST, ...named.all.sort((a, b) => a.created - b.created)]);

const lastChosen = preference("profile");
const chosen = signal<string>();
lastChosen.read().then((id) => {
  chosen.value ??= id;
});

export const profile = computed(
  () => profiles.value.find(({ id }) => id === chosen.value) ?? FIRST,
);

export function chooseProfile(id: string) {
  chosen.value = id;
  lastChosen.save(id);
}

export function addProfile(name: string) {
  const added = { id: newId(), name, created: Date.now() };
  batch(() => {
    named.write({ put: [added] });
    chooseProfile(added.id);
  });
  return added;
}

export const marksOf = (owner: Profile) => marks.all.filter((mark) => mark.profile === owner.id);

export function toMark(owner: Profile, fields: Omit<Mark, "id" | "profile">): Mark {
  const film = fields.item ?? [fields.title, fields.year];
  return { ...fields, id: JSON.stringify([owner.id, fields.dataset, film]), profile: owner.id };
}

export function eraseProfile(owner: Profile) {
  const undos = batch(() => [
    marks.write({ remove: marksOf(owner).map((mark) => mark.id) }),
    named.write({ remove: [owner.id] }),
  ]);
  const undo = () => {
    for (const step of undos) step();
  };
  lastAction.value = { text: `Erased “${owner.name}”.`, undo };
}
