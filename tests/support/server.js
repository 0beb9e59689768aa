import { once } from "node:events";
import { createServer } from "node:http";
import { basename, dirname } from "node:path";
import sirv from "sirv";

/** Runs a request handler on a free loopback port. `url` ends in a slash. */
export async function listen(handler) {
  const server = createServer(handler).listen(0, "127.0.0.1");
  await once(server, "listening");
  return {
    url: `http://127.0.0.1:${server.address().port}/`,
    onRequest: (note) => server.prependListener("request", ({ url }) => note(url)),
    /** Makes it a proxy, which answers CONNECT. */
    onConnect: (tunnel) => server.on("connect", tunnel),
    close: () => server.close().closeAllConnections(),
  };
}

/** Serves as a static host would. `mounts` maps "/prefix/" to a folder, and "/name" to a file. */
export function serve(mounts, headers = {}) {
  const matches = (url, path) => (path.endsWith("/") ? url.startsWith(path) : url === path);
  return listen((request, response) => {
    const path = Object.keys(mounts).find((path) => matches(request.url, path));
    if (path === undefined) return response.writeHead(404).end();
    const [folder, url] = path.endsWith("/")
      ? [mounts[path], request.url.slice(path.length - 1)]
      : [dirname(mounts[path]), `/${basename(mounts[path])}`];
    response.setHeaders(new Headers(headers));
    sirv(folder, { dev: true })(Object.assign(request, { url }), response);
  });
}
