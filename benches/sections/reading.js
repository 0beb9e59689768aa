// Reading ML-1M against Papa Parse, and loading its models against that same run.
import { readFileSync } from "node:fs";
import { gunzipSync } from "node:zlib";
import { loadRatings, Recommender } from "ejnr";
import Papa from "papaparse";
import {
  available,
  dataPath,
  megabytes,
  ms,
  paddedRatings,
  ratio,
  table,
  time,
  zipOf,
} from "../harness.js";

const FILE = "ml-1m/ratings.dat";

if (available([FILE]).length > 0) {
  const text = paddedRatings();
  const bytes = Buffer.from(text);
  const ratings = await loadRatings(bytes);
  const model = await Recommender.fit(ratings);

  // Papa Parse at its fastest: given a string, it makes rows of strings, and no numbers or index.
  const parse = () => {
    const { data } = Papa.parse(text, { delimiter: "::", newline: "\n", skipEmptyLines: true });
    if (data.length !== ratings.summary.ratings) throw new Error("the two read different rows");
  };
  const load = (stored, use) => async () => {
    const loaded = await Recommender.load(stored);
    use?.(loaded);
    loaded.dispose();
  };
  const read = (source) => async () => (await loadRatings(source)).dispose();
  const recommend = (loaded) => loaded.recommend([{ item: "260", rating: 5 }]);
  const [zip, saved, published] = [
    readFileSync(await zipOf("ml-1m")),
    model.save(),
    await model.publish(),
  ];

  const calls = [
    ["loadRatings", bytes, read(bytes)],
    ["loadRatings, the dataset's zip with its titles", zip, read(zip)],
    ["load, saved blend", saved, load(saved)],
    ["the same and a first recommend", saved, load(saved, recommend)],
    ["load, published", published, load(published)],
    ["the same and a first recommend", published, load(published, recommend)],
    ["Papa Parse", bytes, parse],
  ];
  const times = [];
  for (const [, , work] of calls) times.push(await time(work, { budget: 5000 }));
  table(
    "Reading ML-1M with timestamps of their real length, and loading its models, in Node",
    calls.map(([call, input], at) => ({
      call,
      input: megabytes(input.length),
      time: ms(times[at]),
      "against Papa Parse": ratio(times.at(-1) / times[at]),
    })),
  );
}

/** Papa Parse makes rows of strings here too: it reads no time. */
async function compare(file, text) {
  const bytes = Buffer.from(text);
  const ours = await time(async () => (await loadRatings(bytes)).dispose(), { budget: 5000 });
  const theirs = await time(() => Papa.parse(text, { skipEmptyLines: true }), { budget: 5000 });
  return {
    file,
    input: megabytes(bytes.length),
    time: ms(ours),
    "against Papa Parse": ratio(theirs / ours),
  };
}

const [MOVIES, ORDERS] = ["ml-latest-small/ratings.csv", "online-retail/orders.csv.gz"];
if (available([MOVIES, ORDERS]).length === 2) {
  const movies = readFileSync(dataPath(MOVIES), "latin1");
  const iso = (seconds) => new Date(seconds * 1000).toISOString().slice(0, 19).replace("T", " ");
  table("Reading real times, in Node", [
    await compare("ml-latest-small, in seconds", movies),
    await compare("the same, as ISO text", movies.replace(/\d{9,}/g, iso)),
    await compare(
      "Online Retail's orders, with titles",
      gunzipSync(readFileSync(dataPath(ORDERS))).toString(),
    ),
  ]);
}
