// Every use of ejnr in the storefront. It all runs on the visitor's device.
import { type ProfileEntry, Recommender, type RecommendOptions } from "ejnr";
import { type Product, withInventory } from "./inventory";
import type { Visitor } from "./visitor";

export interface Pick {
  product: Product;
  reason?: string;
}

export async function openShop(): Promise<Shop> {
  const response = await fetch("model.ejnr");
  if (!response.ok) throw new Error(`model.ejnr answered with status ${response.status}`);
  return new Shop(await Recommender.load(await response.arrayBuffer()));
}

export class Shop {
  /** By id. The titles come from the model, which holds only what may be public. */
  readonly products: Map<string, Product>;
  readonly #model: Recommender;

  constructor(model: Recommender) {
    this.#model = model;
    this.products = new Map(model.catalog().map((item) => [item.id, withInventory(item)]));
  }

  /** With no times, a profile is a basket: what else goes in it? */
  goesWith(items: string[], visitor: Visitor): Pick[] {
    const profile = items.map((item) => ({ item }));
    return this.#picks(profile, visitor, { count: 4 });
  }

  /** With times, it is a history, in which the latest count most. An empty one gives best sellers. */
  forYou(visitor: Visitor): Pick[] {
    const now = Date.now();
    const profile = [...visitor.bought, ...visitor.basket.map((item) => ({ item, time: now }))];
    return this.#picks(profile, visitor, { count: 8, diversity: 0.2 });
  }

  buyAgain(visitor: Visitor): Pick[] {
    const include = visitor.bought.map(({ item }) => item);
    const picks = this.#picks(visitor.bought, visitor, { count: 4, repeats: true, include });
    return picks.map(({ product }) => {
      const times = include.filter((item) => item === product.id).length;
      return { product, reason: times > 1 ? `You bought it ${times} times` : "You bought it once" };
    });
  }

  #picks(profile: ProfileEntry[], visitor: Visitor, options: RecommendOptions): Pick[] {
    // Filters apply before the cut, so a list stays full however much is sold out.
    const hidden = [...this.products.values()].filter((it) => visitor.inStockOnly && !it.inStock);
    const exclude = [...visitor.basket, ...hidden.map(({ id }) => id)];
    return this.#model.recommend(profile, { ...options, exclude }).flatMap(({ item }) => {
      const product = this.products.get(item);
      return product ? { product, reason: this.#reason(profile, item) } : [];
    });
  }

  /** Names the visitor's item that adds most to the score. */
  #reason(profile: ProfileEntry[], item: string): string | undefined {
    if (profile.length === 0) return undefined;
    const { scoreParts, source } = this.#model.explain(profile, item);
    const [top] = scoreParts.filter((part) => "id" in part).sort((a, b) => b.value - a.value);
    const cause = source !== "popular" && top?.value > 0 && this.products.get(top.id);
    if (!cause) return "A best seller";
    return top.kind === "catalog"
      ? `Similar to ${cause.title}`
      : `Often bought with ${cause.title}`;
  }
}
