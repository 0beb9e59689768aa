import { mkdir, writeFile } from "node:fs/promises";
import { loadRatings, Recommender } from "ejnr";

// With no rating column, each purchase is a like.
const purchases = await loadRatings("purchases.csv");
const model = await Recommender.fit(purchases);

await mkdir("public", { recursive: true });
await writeFile("public/model.ejnr", model.publish({ epsilon: Infinity }));
await writeFile("public/products.json", JSON.stringify(purchases.catalog()));
