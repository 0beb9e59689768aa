import { once } from "node:events";
import { createServer } from "node:http";
import sirv from "sirv";

/** Runs a request handler on a free loopback port. `url` ends in a slash. */
export async function listen(handler) {
  const server = createServer(handler).listen(0, "127.0.0.1");
  await once(server, "listening");
  return {
    url: `http://127.0.0.1:${server.address().port}/`,
    close: () => server.close().closeAllConnections(),
  };
}

/** Serves folders as a static host would. `mounts` maps a URL prefix, like "/site/", to a folder. */
export function serve(mounts, headers = {}) {
  return listen((request, response) => {
    const prefix = Object.keys(mounts).find((path) => request.url.startsWith(path));
    if (prefix === undefined) return response.writeHead(404).end();
    request.url = request.url.slice(prefix.length - 1);
    response.setHeaders(new Headers(headers));
    sirv(mounts[prefix], { dev: true })(request, response);
  });
}
