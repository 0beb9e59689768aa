// Every use of ejnr in the storefront. It all runs on the visitor's device.
import { type ProfileEntry, type Recommendation, Recommender, type RecommendOptions } from "ejnr";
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
    const times = new Map<string, number>();
    for (const { item } of visitor.bought) times.set(item, (times.get(item) ?? 0) + 1);
    const include = this.#onOffer(visitor).filter((id) => times.has(id));
    const picks = this.#model.recommend(visitor.bought, { count: 4, repeats: true, include });
    return this.#shown(picks, (id) =>
      times.get(id) === 1 ? "You bought it once" : `You bought it ${times.get(id)} times`,
    );
  }

  #picks(profile: ProfileEntry[], visitor: Visitor, options: RecommendOptions): Pick[] {
    const picks = this.#model.recommend(profile, { ...options, include: this.#onOffer(visitor) });
    return this.#shown(picks, (id) => this.#reason(profile, id));
  }

  /** `include` applies before the cut, so a list stays full however much is sold out. */
  #onOffer({ basket, inStockOnly }: Visitor): string[] {
    return [...this.products.values()]
      .filter(({ id, inStock }) => (inStock || !inStockOnly) && !basket.includes(id))
      .map(({ id }) => id);
  }

  #shown(picks: Recommendation[], reason: (id: string) => string | undefined): Pick[] {
    return picks.map(({ item }) => ({
      product: this.products.get(item) as Product,
      reason: reason(item),
    }));
  }

  /**
   * Names the visitor's item that adds most to the score. A private model's link rests on noisy
   * counts and on the catalog, so "goes with" is true of it where "often bought with" may not be.
   */
  #reason(profile: ProfileEntry[], item: string): string | undefined {
    if (profile.length === 0) return undefined;
    const { scoreParts, source } = this.#model.explain(profile, item);
    const [top] = scoreParts.filter((part) => "id" in part).sort((a, b) => b.value - a.value);
    const cause = source !== "popular" && top?.value > 0 && this.products.get(top.id);
    if (!cause) return "A best seller";
    return `${top.kind === "catalog" ? "Similar to" : "Goes with"} ${cause.title}`;
  }
}
