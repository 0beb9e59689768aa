import { useContext } from "preact/hooks";
import { money, type Product } from "./inventory";
import { AddButton, addressOf, Picture, Shelf, Store } from "./parts";

export function Home({ hasOrdered }: { hasOrdered: boolean }) {
  const { shop, visitor } = useContext(Store);
  const isNew = visitor.bought.length + visitor.basket.length === 0;
  const greeting = hasOrdered ? "Thank you for your order" : "Welcome back";
  return (
    <>
      <h1>{visitor.bought.length > 0 ? greeting : "Good things for every day"}</h1>
      <Shelf title="Buy again" picks={shop.buyAgain(visitor)} />
      <Shelf
        title={isNew ? "Best sellers" : "For you"}
        note={isNew ? "Add one to your basket, and this shelf becomes yours." : undefined}
        picks={shop.forYou(visitor)}
      />
    </>
  );
}

export function Category({ name }: { name: string }) {
  const { shop, visitor } = useContext(Store);
  const products = [...shop.products.values()].filter(
    ({ category, inStock }) => category === name && (inStock || !visitor.inStockOnly),
  );
  return (
    <>
      <h1>{name}</h1>
      <Shelf
        title={`${products.length} products`}
        picks={products.map((product) => ({ product }))}
      />
    </>
  );
}

export function ProductPage({ product }: { product: Product }) {
  const { shop, visitor } = useContext(Store);
  return (
    <>
      <div class="product">
        <Picture product={product} />
        <div>
          <p class="note">{product.category}</p>
          <h1>{product.title}</h1>
          <p class="offer">
            {money(product.price)}
            <AddButton product={product} />
          </p>
        </div>
      </div>
      <Shelf title="Bought together" picks={shop.goesWith([product.id], visitor)} />
    </>
  );
}

export function Basket() {
  const { shop, visitor, change } = useContext(Store);
  const products = visitor.basket.flatMap((id) => shop.products.get(id) ?? []);
  if (products.length === 0) {
    return (
      <>
        <h1>Your basket is empty</h1>
        <Shelf title="You may like" picks={shop.forYou(visitor)} />
      </>
    );
  }

  const remove = (id: string) =>
    change(({ basket }) => ({ basket: basket.filter((it) => it !== id) }));
  const order = () => {
    const time = Date.now();
    change(({ basket, bought }) => ({
      basket: [],
      bought: [...bought, ...basket.map((item) => ({ item, time }))],
    }));
    location.hash = "ordered";
  };
  return (
    <>
      <h1>Your basket</h1>
      <ul class="basket">
        {products.map((product) => (
          <li key={product.id}>
            <Picture product={product} />
            <a href={addressOf(product)}>{product.title}</a>
            {money(product.price)}
            <button
              type="button"
              class="quiet"
              aria-label={`Remove: ${product.title}`}
              onClick={({ detail }) => detail < 2 && remove(product.id)}
            >
              Remove
            </button>
          </li>
        ))}
        <li>
          <strong>Total {money(products.reduce((sum, { price }) => sum + price, 0))}</strong>
          <button type="button" onClick={order}>
            Pretend to order
          </button>
        </li>
      </ul>
      <Shelf title="Goes with your basket" picks={shop.goesWith(visitor.basket, visitor)} />
    </>
  );
}
