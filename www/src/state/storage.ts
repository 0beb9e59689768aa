// What persists on the device. Each row is written alone and announced to the other tabs, so no
// tab ever saves a stale copy of a whole table over another's work.
import { batch, computed, signal } from "@preact/signals";
import { requestPersistence, type Store, timesCreated, withDatabase } from "./database";

interface Change<Row> {
  put?: Row[];
  remove?: string[];
}

/** A change that was made. */
export interface Edit {
  /** Whether any row still is as this edit left it. */
  stands(): boolean;
  /** Takes it back, but for the rows that have changed since. That is an edit too. */
  undo(): Edit;
}

/** A read or a write that has yet to succeed. */
interface Pending {
  store: Store;
  /** The rows that it saves. */
  ids: string[];
  run(): Promise<void>;
  /** Why the last try failed. */
  error?: unknown;
}

const pending = signal<Pending[]>([]);

/** Why the disk and the page disagree, for as long as they do. */
export const storageError = computed(() => pending.value.find(({ error }) => error)?.error);

async function attempt(job: Pending) {
  try {
    await job.run();
    pending.value = pending.value.filter((other) => other !== job);
    return true;
  } catch (error) {
    job.error = error;
    pending.value = [...pending.value];
    return false;
  }
}

/** One that works shows that storage is back, or has made room: the failed ones follow it. */
async function enqueue(job: Pending) {
  pending.value = [...pending.peek(), job];
  if (await attempt(job)) pending.value.filter(({ error }) => error).forEach(attempt);
}

export class Table<Row extends { id: string }> {
  readonly rows = signal<ReadonlyMap<string, Row>>(new Map());
  /** Settles once the saved rows are in `rows`, or have proved unreadable. */
  readonly restored: Promise<void>;
  readonly #store: Store;
  readonly #otherTabs: BroadcastChannel;

  constructor(store: Store) {
    this.#store = store;
    this.#otherTabs = new BroadcastChannel(`ejnr-${store}`);
    this.#otherTabs.onmessage = ({ data }) => this.#apply(data);
    this.restored = enqueue({ store, ids: [], run: () => this.#restore() });
    // With the database gone, this tab may hold the only copy.
    timesCreated.subscribe(() => this.#saveSoon([...this.rows.peek().keys()]));
  }

  get all() {
    return [...this.rows.value.values()];
  }

  stateOf(id: string) {
    const waiting = pending.value.findLast(
      ({ store, ids }) => store === this.#store && ids.includes(id),
    );
    return !waiting ? "saved" : waiting.error ? "failed" : "saving";
  }

  /** Shows the change at once and saves it in the background. */
  write(change: Change<Row>): Edit {
    const ids = [...(change.remove ?? []), ...(change.put ?? []).map((row) => row.id)];
    const snapshot = () => ids.map((id) => this.rows.peek().get(id));
    const [before, after] = batch(() => {
      const before = snapshot();
      this.#apply(change);
      this.#saveSoon(ids);
      return [before, snapshot()];
    });
    if (this.#store !== "preferences") requestPersistence();

    const stands = (id: string, i: number) =>
      before[i] !== after[i] && this.rows.value.get(id) === after[i];
    return {
      stands: () => ids.some(stands),
      undo: () =>
        this.write({
          remove: ids.filter(stands),
          put: ids.flatMap((id, i) => (stands(id, i) && before[i]) || []),
        }),
    };
  }

  #apply({ put = [], remove = [] }: Change<Row>) {
    const rows = new Map(this.rows.peek());
    for (const id of remove) rows.delete(id);
    for (const row of put) rows.set(row.id, row);
    this.rows.value = rows;
  }

  async #restore() {
    const rows: Row[] = await withDatabase((db) => db.getAll(this.#store));
    this.#apply({ put: rows.filter(({ id }) => !this.rows.peek().has(id)) });
  }

  #saveSoon(ids: string[]) {
    if (ids.length > 0) enqueue({ store: this.#store, ids, run: () => this.#save(ids) });
  }

  /** Saves rows as they are now, so that a late retry never brings an older state back. */
  #save(ids: string[]) {
    return withDatabase(async (db) => {
      const rows = this.rows.peek();
      const put = ids.flatMap((id) => rows.get(id) ?? []);
      const remove = ids.filter((id) => !rows.has(id));
      const { store, done } = db.transaction(this.#store, "readwrite", { durability: "strict" });
      // A full disk aborts the transaction, whose error says more than its requests' do.
      done.catch(() => {});
      await Promise.allSettled([
        ...remove.map((id) => store.delete(id)),
        ...put.map((row) => store.put(row)),
      ]);
      await done;
      this.#otherTabs.postMessage({ put, remove });
    });
  }
}

const preferences = new Table<{ id: string; value: string }>("preferences");

/** A choice that each tab makes for itself, and that the next visit starts from. */
export const preference = (id: string) => ({
  read: () => preferences.restored.then(() => preferences.rows.peek().get(id)?.value),
  save: (value: string) => preferences.write({ put: [{ id, value }] }),
});

/** Unlike `crypto.randomUUID`, this works on plain HTTP too. */
export const newId = () => crypto.getRandomValues(new BigUint64Array(1))[0].toString(36);
