// A stand-in for your shop's own prices and stock, made up from each product's id.
import type { Item } from "ejnr";

export interface Product {
  id: string;
  title: string;
  category: string;
  price: number;
  inStock: boolean;
}

export const hashOf = (id: string) =>
  [...id].reduce((sum, letter) => (sum * 131 + letter.charCodeAt(0)) % 9973, 7);

export function withInventory({ id, title, genres }: Item): Product {
  const hash = hashOf(id);
  const [price, inStock] = [4.5 + ((hash * 7) % 24), hash % 9 !== 0];
  return { id, title: title || id, category: genres[0] ?? "Other", price, inStock };
}

export const money = new Intl.NumberFormat("en", { style: "currency", currency: "EUR" }).format;
