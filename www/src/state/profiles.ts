import { batch, computed, signal } from "@preact/signals";
import { unusedName } from "../lib/format";
import { recall, remember } from "./history";
import { marks, marksOf } from "./marks";
import { announce, closeNotice } from "./notices";
import { newId, preference, Table } from "./storage";

export interface Profile {
  id: string;
  name: string;
  created: number;
}

const named = new Table<Profile>("profiles");

/** It needs no row, so two tabs that open at once share it. */
const FIRST: Profile = { id: "you", name: "You", created: 0 };

/** No two go by one name, even where two tabs, an import or an Undo gave them the same. */
export const profiles = computed(() => {
  const all = [FIRST];
  for (const row of named.all.sort((a, b) => a.created - b.created)) {
    all.push({
      ...row,
      name: unusedName(
        row.name,
        all.map(({ name }) => name),
      ),
    });
  }
  return all;
});

/** A reload keeps this tab's profile, whichever one another tab has chosen since. */
const chosen = signal(recall<string>("profile"));
const keepChosen = () => remember("profile", chosen.peek());
chosen.subscribe(keepChosen);
addEventListener("hashchange", keepChosen);

const lastChosen = preference("profile");

export const profilesRestored = Promise.all([
  lastChosen.read(),
  named.restored,
  marks.restored,
]).then(([id]) => {
  chosen.value ??= id ?? FIRST.id;
});

export const profile = computed(
  () => profiles.value.find(({ id }) => id === chosen.value) ?? FIRST,
);

export function chooseProfile(id: string) {
  chosen.value = id;
  lastChosen.save(id);
  closeNotice();
}

/** Adds a profile and chooses it. */
export function addProfile(name: string) {
  const names = profiles.value.map((other) => other.name);
  const owner = { id: newId(), name: unusedName(name, names), created: Date.now() };
  return batch(() => {
    const edit = named.write({ put: [owner] });
    chooseProfile(owner.id);
    return { owner, edit };
  });
}

export function eraseProfile(owner: Profile) {
  batch(() =>
    announce(
      `Erased “${owner.name}”.`,
      marks.write({ remove: marksOf(owner).map((mark) => mark.id) }),
      named.write({ remove: [owner.id] }),
    ),
  );
}
