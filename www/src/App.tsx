import { useAsyncComputed } from "@preact/signals";
import type { FunctionComponent } from "preact";
import { useEffect, useRef } from "preact/hooks";
import { type Dataset, dataset, loading } from "./state/dataset";
import { engine } from "./state/engine";
import { hrefOf, VIEWS, type View, view } from "./state/url";
import { Notices } from "./ui/Notices";
import { Failure, Waiting } from "./ui/Status";
import { ForYou } from "./views/for-you/ForYou";
import { Why } from "./views/why/Why";

type Page = FunctionComponent<{ data: Dataset }>;

/** Picks and their reasons come with the page, so that no request can follow from a rating. */
const PAGES: Record<View, () => Page | Promise<Page>> = {
  "for-you": () => ForYou,
  why: () => Why,
  replay: async () => (await import("./views/replay/Replay")).Replay,
  race: async () => (await import("./views/race/Race")).Race,
  paper: async () => (await import("./views/paper/Paper")).Paper,
  data: async () => (await import("./views/own-data")).Data,
  publish: async () => (await import("./views/own-data")).Publish,
};

export function App() {
  const main = useRef<HTMLElement>(null);
  const shown = useRef(view.value);
  useEffect(() => {
    document.title = `${VIEWS[view.value]} · ejnr`;
    if (shown.current === view.value) return;
    shown.current = view.value;
    main.current?.focus({ preventScroll: true });
  }, [view.value]);
  // Another dataset draws the page anew, which takes the focus with it.
  const opened = useRef(dataset.value);
  useEffect(() => {
    const isLost = opened.current && document.activeElement === document.body;
    if (isLost) main.current?.focus({ preventScroll: true });
    opened.current = dataset.value;
  }, [dataset.value]);

  return (
    <>
      <Header />
      <main ref={main} tabIndex={-1}>
        <CurrentPage key={view.value} />
      </main>
      <Notices />
      <Footer />
    </>
  );
}

function CurrentPage() {
  const page = useAsyncComputed(PAGES[view.peek()], { throwOnError: false });
  const [Page, data] = [page.value, dataset.value];
  if (Page && data) return <Page key={data.id} data={data} />;
  const stuck = page.failed.value || (!data && !loading.value);
  return (
    <div class="opening">
      <h1>{VIEWS[view.value]}</h1>
      {stuck ? (
        <Failure error={page.error.value ?? "No ratings could be opened."}>
          Check your connection and reload the page. It needs a browser with WebAssembly.
        </Failure>
      ) : (
        <Waiting {...(loading.value ?? { label: "Opening" })} />
      )}
    </div>
  );
}

function Header() {
  return (
    <header class="masthead">
      <a class="brand" href={hrefOf("for-you")}>
        ejnr
      </a>
      <nav aria-label="Views">
        {(Object.keys(VIEWS) as View[]).map((name) => (
          <a key={name} href={hrefOf(name)} aria-current={name === view.value ? "page" : undefined}>
            {VIEWS[name]}
          </a>
        ))}
      </nav>
      <a class="current-data" href={hrefOf("data")}>
        {dataset.value?.title ?? "No data yet"}
      </a>
    </header>
  );
}

function Footer() {
  const info = useAsyncComputed(() => engine.engineInfo(), { throwOnError: false }).value;
  return (
    <footer class="colophon">
      <p>
        Computed on this device
        {info && ` by the ${info.build === "simd" ? "SIMD" : "scalar"} build`}. Your data never
        leaves it.
      </p>
      <p>
        MovieLens is the work of <a href="https://grouplens.org/datasets/movielens/">GroupLens</a>{" "}
        (Harper and Konstan, 2015). EJNR is by{" "}
        <a href="https://doi.org/10.1109/ACCESS.2018.2868464">Zhu, Hurtado, Bobadilla and Ortega</a>{" "}
        (2018).
      </p>
    </footer>
  );
}
