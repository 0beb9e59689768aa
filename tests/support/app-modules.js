import { join } from "node:path";
import { rolldown } from "rolldown";
import { root } from "../../scripts/lib/shell.js";

/** One of the app's modules that needs no page, by its path in www/src. */
export async function importFromApp(path) {
  const bundle = await rolldown({ input: join(root, "www/src", path) });
  const [{ code }] = (await bundle.generate()).output;
  return import(`data:text/javascript,${encodeURIComponent(code)}`);
}
