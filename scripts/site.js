// Builds the app into www/dist. With --serve, builds it with every local dataset and serves it.
import { preview } from "vite";
import { setUpData } from "./lib/data.js";
import { buildSite } from "./lib/site.js";

await setUpData();
if (process.argv.includes("--serve")) {
  const address = { host: "127.0.0.1", port: Number(process.env.PORT ?? 4173) };
  const server = await preview({ ...(await buildSite("local")), preview: address });
  console.log(`ejnr is at ${server.resolvedUrls?.local[0]}`);
} else {
  await buildSite("production");
}
