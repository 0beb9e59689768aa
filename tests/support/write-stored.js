// Run this when what is stored changes. It leaves the older versions' files alone.
// With `--answers`, for a release, it also records what each file answers, which must then stay.
import { writeFileSync } from "node:fs";
import { loadRatings, Recommender } from "ejnr";
import { fit } from "./models.js";
import { rows } from "./rows.js";
import { answersOf, STORED_FILES, STORED_MODELS, STORED_ROWS } from "./stored.js";

const files = {};
for (const [name, options] of Object.entries(STORED_MODELS)) {
  const model = await fit(STORED_ROWS, options);
  model.rate("a", "new", 2);
  files[name] = model.save();
}
const plays = Object.entries(STORED_FILES).map(([name, text]) => new File([text], name));
files.plays = (await Recommender.fit(await loadRatings(plays), { method: "user-knn" })).save();
const orders = rows(STORED_ROWS).map((row, at) => ({
  ...row,
  time: at % 4,
  order: at % 2,
  title: at % 3,
}));
const catalog = [{ id: "x", title: "Tea", tags: ["green"] }];
files.orders = (
  await Recommender.fit(await loadRatings(orders, { catalog }), { method: "user-knn" })
).save();
files.published = (await fit(STORED_ROWS)).publish({ epsilon: Infinity, minSupport: 1 });

const [version] = files.blend;
const write = (path, data) => writeFileSync(new URL(`../fixtures/${path}`, import.meta.url), data);
const lines = [];
for (const [name, bytes] of Object.entries(files)) {
  write(`stored/v${version}-${name}.ejnr`, bytes);
  const model = await Recommender.load(bytes);
  lines.push(JSON.stringify({ name, settings: model.settings, answers: answersOf(model) }));
}
if (process.argv.includes("--answers")) write(`v${version}-answers.jsonl`, `${lines.join("\n")}\n`);
