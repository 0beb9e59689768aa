// What the shop knows of the visitor. It stays in this browser's storage.
import { useEffect, useState } from "preact/hooks";

const KEY = "shop-visitor-1";

export interface Visitor {
  basket: string[];
  bought: { item: string; time: number }[];
  inStockOnly: boolean;
}

export type Change = (change: (visitor: Visitor) => Partial<Visitor>) => void;

const NEW: Visitor = { basket: [], bought: [], inStockOnly: true };

/** Where storage is blocked or full, the visit still works, and is forgotten at its end. */
let unsaved: Visitor | undefined;

function read(): Visitor {
  try {
    return unsaved ?? { ...NEW, ...JSON.parse(localStorage.getItem(KEY) ?? "{}") };
  } catch {
    return NEW;
  }
}

function write(visitor: Visitor): void {
  try {
    localStorage.setItem(KEY, JSON.stringify(visitor));
    unsaved = undefined;
  } catch {
    unsaved = visitor;
  }
}

export function useVisitor(): [Visitor, Change] {
  const [visitor, setVisitor] = useState(read);
  useEffect(() => {
    const follow = () => setVisitor(read());
    addEventListener("storage", follow);
    return () => removeEventListener("storage", follow);
  }, []);

  // A change starts from what is stored, which another tab may have written.
  const change: Change = (change) => {
    const before = read();
    write({ ...before, ...change(before) });
    setVisitor(read());
  };
  return [visitor, change];
}
