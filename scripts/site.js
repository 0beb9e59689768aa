// Builds the app into www/dist. With --serve, builds it with every local dataset and serves it.
import { join } from "node:path";
import { build, preview } from "vite";
import { setUpData } from "./lib/data.js";
import { root } from "./lib/shell.js";

const serving = process.argv.includes("--serve");
await setUpData();

const config = { root: join(root, "www"), logLevel: "warn" };
if (serving) {
  // Kept out of www/dist, so that data which may not be redistributed is never deployed by mistake.
  Object.assign(config, {
    mode: "local",
    build: { outDir: join(root, ".cache/site"), emptyOutDir: true },
  });
}
await build(config);

if (serving) {
  const server = await preview({
    ...config,
    preview: { host: "127.0.0.1", port: process.env.PORT },
  });
  console.log(`ejnr is at ${server.resolvedUrls.local[0]}`);
}
