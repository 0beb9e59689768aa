import { existsSync } from "node:fs";
import { join } from "node:path";
import { dataFolder } from "../../scripts/lib/data.js";

export { filesOf, zipOf } from "../../scripts/lib/data.js";

/** The path of a real dataset, or of a file in one: "ml-1m", "ml-100k/u1.base". */
export const dataPath = (path) => join(dataFolder, path);

/**
 * Options for a test that reads real data: `test(name, needs("ml-1m"), ...)`.
 * Without the data it skips and says why, except under CI, where it throws.
 */
export function needs(...paths) {
  const missing = paths.filter((path) => !existsSync(dataPath(path)));
  if (missing.length === 0) return { skip: false };
  const reason = `needs ${missing.join(" and ")} in ${dataFolder} (see EJNR_DATA)`;
  if (process.env.CI) throw new Error(reason);
  return { skip: reason };
}
