// What the reader has done, how to take it back, and what went wrong.
import { batch, computed, signal } from "@preact/signals";
import type { Edit } from "./storage";
import { view } from "./url";

interface Action {
  text: string;
  edits: Edit[];
}

const stands = ({ edits }: { edits: Edit[] }) => edits.some((edit) => edit.stands());

/** This tab's actions, the latest last. */
const done = signal<Action[]>([]);
/** What Undo has taken back since the last action, each with the edits that did so. */
const undone = signal<{ action: Action; edits: Edit[] }[]>([]);
const announced = signal<Action>();

/** What went wrong, and what to do about it. */
export const problem = signal<string>();

/** The last action, until another tab overrules it. */
export const notice = computed(() => {
  const action = announced.value;
  return action && stands(action) ? action.text : undefined;
});

/** What Undo would take back: the latest action that has not been overruled. */
export const undoable = computed(() => done.value.findLast(stands));

export const redoable = computed(() => undone.value.findLast(stands));

const takeBack = (edits: Edit[]) =>
  edits.filter((edit) => edit.stands()).map((edit) => edit.undo());

export function announce(text: string, ...edits: Edit[]) {
  const action = { text, edits };
  // A repeated press changes nothing, and must not hide the first one's notice.
  if (!stands(action)) return;
  batch(() => {
    done.value = [...done.value, action];
    undone.value = [];
    announced.value = action;
    problem.value = undefined;
  });
}

export function undo() {
  const action = undoable.value;
  if (!action) return;
  batch(() => {
    const edits = takeBack(action.edits);
    undone.value = [...undone.value, { action, edits }];
    done.value = done.value.filter((other) => other !== action);
    announced.value = { text: `Undone: ${action.text}`, edits };
  });
}

export function redo() {
  const step = redoable.value;
  if (!step) return;
  batch(() => {
    takeBack(step.edits);
    undone.value = undone.value.filter((other) => other !== step);
    done.value = [...done.value, step.action];
    announced.value = step.action;
  });
}

export function closeNotice() {
  announced.value = undefined;
}

view.subscribe(() => {
  announced.value = problem.value = undefined;
});
