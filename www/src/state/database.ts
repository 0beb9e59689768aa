// The connection to IndexedDB. A browser may close it at any time, so it is opened on demand.
import { signal } from "@preact/signals";
import { type IDBPDatabase, openDB } from "idb";

const STORES = ["profiles", "marks", "datasets", "preferences"] as const;
export type Store = (typeof STORES)[number];

/** How often this tab has found no database: on a first visit, or once the browser deleted it. */
export const timesCreated = signal(0);

let connection: Promise<IDBPDatabase> | undefined;

const open = async () =>
  openDB("ejnr", 1, {
    upgrade(db) {
      for (const name of STORES) db.createObjectStore(name, { keyPath: "id" });
      timesCreated.value++;
    },
    // Another tab wants to upgrade or delete the database.
    blocking: (_from, _to, { target }) => (target as IDBDatabase).close(),
  });

export const isFull = (error: unknown) =>
  error instanceof DOMException && error.name === "QuotaExceededError";

/** Not every way of losing a connection fires an event, so failed work gets a new one, once. */
export async function withDatabase<T>(work: (db: IDBPDatabase) => Promise<T>) {
  connection ??= open();
  const tried = connection;
  try {
    return await work(await tried);
  } catch (error) {
    if (isFull(error)) throw error;
    if (connection === tried) connection = open();
    return work(await connection);
  }
}

/** Whether the browser has promised never to clear this site's data by itself. */
export const persistent = signal(false);
// Plain HTTP has no `navigator.storage`.
const learn = (answer?: Promise<boolean>) =>
  answer?.then(
    (granted) => (persistent.value = granted),
    () => false,
  );
learn(navigator.storage?.persisted());

let asked = false;

/** Firefox puts the question to the reader, so it waits until there is something to keep. */
export function requestPersistence() {
  if (!asked && !persistent.peek()) learn(navigator.storage?.persist());
  asked = true;
}
