import { createContext } from "preact";
import { useContext } from "preact/hooks";
import { hashOf, money, type Product } from "./inventory";
import type { Pick, Shop } from "./picks";
import type { Change, Visitor } from "./visitor";

export const Store = createContext({} as { shop: Shop; visitor: Visitor; change: Change });

/** Drawn in the page: a request for each pick's photo would tell the server what the picks are. */
const DRAWINGS: Record<string, string> = {
  Tea: "M4 10h13v4a5 5 0 0 1-5 5H9a5 5 0 0 1-5-5zM17 11h1a2.5 2.5 0 0 1 0 5h-1.5M8.5 4v3M12.5 4v3",
  Coffee: "M7 8h10l-1.3 12H8.3zM5.5 8h13M7.5 8l.7-3.5h7.6l.7 3.5M7.6 13h8.8",
  Baking:
    "M3 15c0-5 4-8 9-8s9 3 9 8a3 3 0 0 1-3 3H6a3 3 0 0 1-3-3zM9 10l-1 3M12.5 10l-1 3M16 10l-1 3",
  Pantry: "M8 3.5h8v3H8zM8 6.5 6 9.5v9a2 2 0 0 0 2 2h8a2 2 0 0 0 2-2v-9l-2-3M6 12h12M6 16.5h12",
  Garden:
    "M7 15h10l-1.5 6h-7zM12 15V9M12 11C8 11 6 9 6 6c4 0 6 2 6 5M12 9c0-3.5 2-5.5 6-5.5 0 3.5-2 5.5-6 5.5",
  Desk: "m4 20 1-4.5L16.5 4 20 7.5 8.5 19zM14 6.5l3.5 3.5M5 15.5 8.5 19",
  Home: "M9 11h6v9H9zM6 20h12M12 11V9M12 3c1.5 2 2 3 2 4a2 2 0 0 1-4 0c0-1 .5-2 2-4",
  Outdoors: "M2.5 19.5h19L12 5zM9 19.5l3-6 3 6M12 5l1.5-2M12 5l-1.5-2",
  Other: "m4 8 8-4 8 4v8l-8 4-8-4zM4 8l8 4 8-4M12 12v8",
};

/** Behind the drawing, to tell a category's products apart. */
const BACKDROPS = [
  "M-2 12a14 14 0 1 0 28 0 14 14 0 1 0-28 0",
  "M-12 20.5h48V30h-48z",
  "M-1 30V11a13 13 0 0 1 26 0v19z",
  "M-12 30 36-6v36z",
  "m12-4 16 16-16 16-16-16z",
  "M-12-6h24v36h-24z",
  "M-12 22Q0 10 12 18t24-4v16h-48z",
];

export const addressOf = ({ id }: Product) => `#product=${encodeURIComponent(id)}`;

export function Picture({ product: { id, category } }: { product: Product }) {
  const drawn = Object.hasOwn(DRAWINGS, category) ? category : "Other";
  return (
    <svg class="picture" data-category={drawn} viewBox="-12 -6 48 36" aria-hidden="true">
      <path class="backdrop" d={BACKDROPS[hashOf(id) % BACKDROPS.length]} />
      <path d={DRAWINGS[drawn]} />
    </svg>
  );
}

export function AddButton({ product: { id, title, inStock } }: { product: Product }) {
  const { visitor, change } = useContext(Store);
  const label = visitor.basket.includes(id) ? "In basket" : inStock ? "Add" : "Sold out";
  // A list changes as soon as one of it is added, so a double tap would add the next as well.
  const add = ({ detail }: MouseEvent) =>
    detail < 2 && change(({ basket }) => ({ basket: [...new Set([...basket, id])] }));
  return (
    <button
      type="button"
      disabled={label !== "Add"}
      aria-label={`${label}: ${title}`}
      onClick={add}
    >
      {label}
    </button>
  );
}

export function Shelf({ title, note, picks }: { title: string; note?: string; picks: Pick[] }) {
  if (picks.length === 0) return null;
  return (
    <section aria-label={title}>
      <h2>{title}</h2>
      {note && <p class="note">{note}</p>}
      <ul class="shelf">
        {picks.map(({ product, reason }) => (
          <li key={product.id}>
            <a href={addressOf(product)}>
              <Picture product={product} />
              <h3>{product.title}</h3>
            </a>
            {reason && <p class="reason">{reason}</p>}
            <p class="offer">
              {money(product.price)}
              <AddButton product={product} />
            </p>
          </li>
        ))}
      </ul>
    </section>
  );
}
