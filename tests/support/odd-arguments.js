// Arguments that a structured clone would change or refuse. Runs in Node and in a page.

class Row {
  #rating;
  constructor(user, item, rating) {
    Object.assign(this, { user, item });
    this.#rating = rating;
  }
  get rating() {
    if (this.#rating instanceof Error) throw this.#rating;
    return this.#rating;
  }
  get lazy() {
    throw new Error("not loaded");
  }
}

const CSV = "user,item,rating\na,x,2\nb,x,5\nb,y,4\nb,z,5\n";
const rows = () => [
  { user: "a", item: "x", rating: 2 },
  { user: "b", item: "x", rating: 5 },
  { user: "b", item: "y", rating: 4 },
  { user: "b", item: "z", rating: 5 },
];
const many = () => Array.from({ length: 5000 }, (_, n) => new Row("a", `i${n}`, 1 + (n % 5)));
const bytes = () => new TextEncoder().encode(CSV);

async function* later(entries) {
  for (const entry of entries) {
    if (entry instanceof Error) throw entry;
    yield entry;
  }
}

/** Everything that a caller can tell of an error. */
const facts = (error) => ({
  ...error,
  name: error.name,
  message: error.message,
  cause: error.cause?.message,
});

/** What each odd call gives, or how it fails, through one entry point. */
export async function outcomes({ loadRatings, Recommender }) {
  const load = async (source, options) => {
    const ratings = await loadRatings(source, options);
    return ratings.ratingsOf("a");
  };
  const model = await Recommender.fit(await loadRatings(rows()));
  const picks = (options) => model.recommend("a", options);
  const calls = {
    lines: () => load("user,item,rating\nsecret,x,5"),
    "carriage returns": () => load("user,item,rating\rsecret,x,5"),
    "one line": () => load("secret,x,4.5"),
    spaces: () => load("secret 10 4"),
    "text in a list": () => load([new Blob([CSV]), "secret;x;5"]),
    "text as a catalog": () => load(rows(), { catalog: "id,title\rx,secret" }),
    "text as a model": () => Recommender.load("secret"),
    "no such file": () => load("absent.csv"),
    "a getter": () => load(rows().map(({ user, item, rating }) => new Row(user, item, rating))),
    "a getter that throws": () => load([new Row("a", "x", new Error("no rating yet"))]),
    "many instances": () => load(many()),
    "a bad row among many": () => load([...many(), { user: "a" }]),
    "inherited fields": () => load(rows().map((row) => Object.create(row))),
    "no prototype": () => load(rows().map((row) => Object.assign(Object.create(null), row))),
    proxies: () =>
      load(
        new Proxy(
          rows().map((row) => new Proxy(row, {})),
          {},
        ),
      ),
    cycles: () => load(rows().map((row, _, all) => Object.assign(row, { all, self: row }))),
    "fields that cannot be cloned": () =>
      load(rows().map((row) => ({ ...row, save() {}, mark: Symbol("row") }))),
    "a symbol as an id": () => load([{ user: "a", item: Symbol("x") }]),
    dates: () =>
      load(
        [5, 1].map((rating) => ({ user: "a", item: "x", rating, time: new Date(rating * 1e12) })),
      ),
    "a set of rows": () => load(new Set(rows())),
    "an iterator of rows": () => load(rows().values()),
    "rows that come later": () => load(later(many())),
    "rows that fail": () => load(later([...rows(), new Error("the cursor closed")])),
    "chunks that come later": () => load(later([CSV.slice(0, 20), CSV.slice(20)])),
    "a named stream": () => load(Object.assign(later([`${CSV}c,x,four\n`]), { path: "mine.csv" })),
    "a stream that fails": () => load(later([bytes(), new Error("the disk is gone")])),
    "a view of a large buffer": () => {
      const buffer = new Uint8Array(1 << 22);
      buffer.set(bytes(), 99);
      return load(new DataView(buffer.buffer, 99, CSV.length));
    },
    "a failed response": () => load(Response.error()),
    "a promise": () => load(Promise.resolve(rows())),
    nothing: () => load(),
    "a set as a filter": () => picks({ include: new Set(["y"]) }),
    "a long filter": () => picks({ exclude: [...Array(5000).keys(), "z"] }),
    "a typed filter": () => picks({ exclude: new Uint32Array(3) }),
    "options of a class": () =>
      picks(
        new (class {
          count = 1;
        })(),
      ),
    "a function as an option": () => picks({ count() {} }),
    "a profile of instances": () => model.recommend([new Row("a", "x", 5)]),
    "a callback that throws": () =>
      loadRatings(rows(), {
        onProgress() {
          throw new RangeError("enough");
        },
      }),
    "an aborted signal": () => load(many(), { signal: AbortSignal.abort(new Error("left")) }),
  };
  const results = {};
  for (const [name, call] of Object.entries(calls)) {
    results[name] = await (async () => call())().catch(facts);
  }
  return results;
}
