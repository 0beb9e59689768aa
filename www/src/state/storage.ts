// What persists on the device. Each row is written alone and announced to the other tabs, so no
// tab ever saves a stale copy of a whole table over another's work.
import { signal } from "@preact/signals";
import { openDB } from "idb";
import { problem } from "./notices";

const TABLES = ["profiles", "marks", "datasets", "preferences"] as const;

const database = (async () =>
  openDB("ejnr", 1, {
    upgrade(db) {
      for (const name of TABLES) db.createObjectStore(name, { keyPath: "id" });
    },
  }))();

function report(error: unknown) {
  problem.value =
    error instanceof DOMException && error.name === "QuotaExceededError"
      ? "This device's storage is full, so that change will be gone when you close the tab. Remove a dataset under Data, or export your profile there."
      : "This browser is blocking storage, so your ratings and files will be gone when you close the tab. Allow site data, or export your profile under Data.";
}

interface Change<Row> {
  put?: Row[];
  remove?: string[];
}

export class Table<Row extends { id: string }> {
  readonly rows = signal<ReadonlyMap<string, Row>>(new Map());
  /** Settles once the saved rows are in `rows`, or have proved unreadable. */
  readonly restored: Promise<void>;
  readonly #name: string;
  readonly #otherTabs: BroadcastChannel;

  constructor(name: (typeof TABLES)[number]) {
    this.#name = name;
    this.#otherTabs = new BroadcastChannel(`ejnr-${name}`);
    this.#otherTabs.onmessage = ({ data }) => this.#apply(data);
    this.restored = database
      .then((db) => db.getAll(name))
      .then((put) => this.#apply({ put }), report);
  }

  get all() {
    return [...this.rows.value.values()];
  }

  /** Shows the change at once and saves it in the background. Returns its undo. */
  write(change: Change<Row>): () => void {
    const before = this.rows.peek();
    this.#apply(change);
    this.#save(change).catch(report);
    const ids = [...(change.remove ?? []), ...(change.put ?? []).map((row) => row.id)];
    const inverse = { remove: ids, put: ids.flatMap((id) => before.get(id) ?? []) };
    return () => this.write(inverse);
  }

  #apply({ put = [], remove = [] }: Change<Row>) {
    const rows = new Map(this.rows.peek());
    for (const id of remove) rows.delete(id);
    for (const row of put) rows.set(row.id, row);
    this.rows.value = rows;
  }

  async #save({ put = [], remove = [] }: Change<Row>) {
    const transaction = (await database).transaction(this.#name, "readwrite");
    // A full disk aborts the transaction, whose error says more than its requests' do.
    transaction.done.catch(() => {});
    await Promise.allSettled([
      ...remove.map((id) => transaction.store.delete(id)),
      ...put.map((row) => transaction.store.put(row)),
    ]);
    await transaction.done;
    this.#otherTabs.postMessage({ put, remove });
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
