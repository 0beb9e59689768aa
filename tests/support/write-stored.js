// Run this when the stored format gets a new version. It leaves the older versions' files alone.
import { writeFileSync } from "node:fs";
import { fit } from "./models.js";
import { STORED_MODELS, STORED_ROWS } from "./stored.js";

function write(name, bytes) {
  writeFileSync(new URL(`../fixtures/stored/v${bytes[0]}-${name}.ejnr`, import.meta.url), bytes);
}

for (const [name, options] of Object.entries(STORED_MODELS)) {
  const model = await fit(STORED_ROWS, options);
  model.rate("a", "new", 2);
  write(name, model.save());
}
write("published", (await fit(STORED_ROWS)).publish({ minSupport: 1 }));
