// Where the package's files are, wherever a bundler has put its code.

// Bundlers find the files by these literal URLs, and rewrite them.
const WASM = {
  simd: () => new URL("./wasm/simd/ejnr_bg.wasm", import.meta.url),
  scalar: () => new URL("./wasm/scalar/ejnr_bg.wasm", import.meta.url),
  serve: () => new URL("./wasm/serve/ejnr_bg.wasm", import.meta.url),
};

// A URL made from this name is one that they leave alone.
const here = import.meta.url;

/** The installed package's own folder, in the two set-ups whose rewritten URLs lead nowhere. */
export function installedFolder(): URL | undefined {
  const { href, protocol } = WASM.simd();
  // Up to version 7, Vite's dev server moves the code without its files.
  if (href.includes("/.vite/deps/")) return new URL("../../ejnr/dist/", here);
  // Next.js with webpack gives its server the address that a browser would use.
  if (protocol !== "file:" && here.startsWith("file:") && globalThis.process?.versions?.node) {
    return new URL(".", here);
  }
  return undefined;
}

export function wasmUrl(build: keyof typeof WASM): URL {
  const folder = installedFolder();
  return folder ? new URL(`wasm/${build}/ejnr_bg.wasm`, folder) : WASM[build]();
}
