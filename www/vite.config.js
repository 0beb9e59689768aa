import { createHash } from "node:crypto";
import { readFileSync } from "node:fs";
import { defineConfig } from "vite";
import { VitePWA } from "vite-plugin-pwa";
import { localDatasets } from "../scripts/lib/data.js";

/** A larger dataset is fetched only for a reader who opens it. */
const PRECACHED_BYTES = 20e6;

export default defineConfig(async ({ mode }) => {
  const found = await localDatasets({ redistributableOnly: mode === "production" });
  // The first is the one that opens, so a local site starts as a hosted one does.
  found.sort((a, b) => Number(b.redistributable) - Number(a.redistributable));
  const datasets = found.map(({ zip, ...dataset }) => {
    const source = readFileSync(zip);
    const hash = createHash("sha256").update(source).digest("hex").slice(0, 8);
    return { ...dataset, source, fileName: `data/${dataset.name}-${hash}.zip` };
  });

  /** @type {import("vite").Plugin} */
  const emitDatasets = {
    name: "datasets",
    generateBundle() {
      for (const { fileName, source } of datasets) {
        this.emitFile({ type: "asset", fileName, source });
      }
    },
  };

  // Chromium fetches a linked icon again at each change of view, which would tell the host of it.
  const icon = readFileSync(new URL("public/icon.svg", import.meta.url), "base64");
  const inlineIcon = {
    name: "icon",
    transformIndexHtml: () => [
      { tag: "link", attrs: { rel: "icon", href: `data:image/svg+xml;base64,${icon}` } },
    ],
  };

  const hosted = datasets.filter((dataset) => dataset.redistributable);
  const precached = hosted.filter(({ source }, i) => i === 0 || source.length <= PRECACHED_BYTES);
  const onDemand = hosted.filter((dataset) => !precached.includes(dataset));

  const offline = VitePWA({
    injectRegister: "script-defer",
    manifest: {
      name: "ejnr",
      short_name: "ejnr",
      description: "A recommender that runs on your device",
      theme_color: "#fbfaf7",
      background_color: "#fbfaf7",
      icons: [{ src: "icon.svg", sizes: "any", type: "image/svg+xml" }],
    },
    workbox: {
      // A new version waits until every tab has closed, so none loses a chunk it has yet to load.
      clientsClaim: true,
      // Views are in the fragment, so the app is one page. Any other in its folder is the host's.
      navigateFallback: null,
      ignoreURLParametersMatching: [/./],
      globPatterns: ["**/*.{html,js,css,wasm,woff2}", ...precached.map(({ fileName }) => fileName)],
      maximumFileSizeToCacheInBytes: Number.MAX_SAFE_INTEGER,
      runtimeCaching: onDemand.map(({ name }) => ({
        urlPattern: new RegExp(`/data/${encodeURI(name)}-\\w{8}\\.zip$`),
        handler: "CacheFirst",
        // A new version of the data pushes the old one out.
        options: { cacheName: `ejnr-data-${name}`, expiration: { maxEntries: 1 } },
      })),
    },
  });

  return {
    base: "./",
    define: {
      SITE_DATASETS: datasets.map(({ name, title, fileName }) => ({ name, title, url: fileName })),
    },
    // The content security policy takes no script, font or wasm from a data: URL.
    build: { assetsInlineLimit: 0 },
    worker: { format: /** @type {const} */ ("es") },
    plugins: [emitDatasets, inlineIcon, offline],
  };
});
