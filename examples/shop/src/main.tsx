import { render } from "preact";
import { useEffect, useState } from "preact/hooks";
import { Basket, Category, Home, ProductPage } from "./pages";
import { Store } from "./parts";
import { openShop, type Shop } from "./picks";
import { useVisitor } from "./visitor";

/** Pages are named after the "#", which a browser never sends. */
function usePlace(): URLSearchParams {
  const [hash, setHash] = useState(location.hash);
  useEffect(() => {
    const follow = () => {
      setHash(location.hash);
      scrollTo(0, 0);
    };
    addEventListener("hashchange", follow);
    return () => removeEventListener("hashchange", follow);
  }, []);
  return new URLSearchParams(hash.slice(1));
}

function Page({ shop, place }: { shop: Shop; place: URLSearchParams }) {
  const [id, category] = [place.get("product"), place.get("category")];
  if (category) return <Category name={category} />;
  if (place.has("basket")) return <Basket />;
  if (!id) return <Home hasOrdered={place.has("ordered")} />;
  const product = shop.products.get(id);
  return product ? <ProductPage product={product} /> : <h1>We do not sell that</h1>;
}

function App({ shop }: { shop: Shop }) {
  const [[visitor, change], place] = [useVisitor(), usePlace()];
  const categories = new Set([...shop.products.values()].map(({ category }) => category));
  return (
    <Store.Provider value={{ shop, visitor, change }}>
      <header>
        <a class="brand" href="#home">
          Corner Store
        </a>
        <label>
          <input
            type="checkbox"
            checked={visitor.inStockOnly}
            onChange={({ currentTarget }) => change(() => ({ inStockOnly: currentTarget.checked }))}
          />
          In stock
        </label>
        <a class="to-basket" href="#basket">
          Basket <output>{visitor.basket.length}</output>
        </a>
      </header>
      <nav aria-label="Categories">
        {[...categories].map((name) => (
          <a
            key={name}
            href={`#category=${encodeURIComponent(name)}`}
            aria-current={name === place.get("category") && "page"}
          >
            {name}
          </a>
        ))}
      </nav>
      <main>
        <Page shop={shop} place={place} />
      </main>
      <footer>
        <p>
          This shop and its orders are generated. Your picks are made on this device, and your
          history never leaves it.
        </p>
        {visitor.bought.length > 0 && (
          <button type="button" class="quiet" onClick={() => change(() => ({ bought: [] }))}>
            Forget my orders
          </button>
        )}
      </footer>
    </Store.Provider>
  );
}

openShop().then(
  (shop) => render(<App shop={shop} />, document.body),
  (error) => render(<p role="alert">The shop did not load: {error.message}</p>, document.body),
);
