import { join } from "node:path";
import { build } from "vite";
import { root } from "./shell.js";

// The local site holds data that may not be redistributed, so it stays out of what gets deployed.
const FOLDERS = { production: "www/dist", local: ".cache/site" };

/**
 * Builds the app in mode "production" or "local", and returns the Vite config that it used.
 * @param {keyof typeof FOLDERS} mode
 */
export async function buildSite(mode) {
  const outDir = join(root, FOLDERS[mode]);
  console.error(`> site: ${FOLDERS[mode]}`);
  /** @type {import("vite").InlineConfig} */
  const config = {
    root: join(root, "www"),
    // Vite keeps the name "local" for itself.
    mode: mode === "local" ? "all-datasets" : mode,
    logLevel: "warn",
    build: { outDir, emptyOutDir: true },
  };
  await build(config);
  return config;
}
