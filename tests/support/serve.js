// A plain static host, on loopback, that serves the built site from a sub-path with no special headers.

import { readFile } from "node:fs/promises";
import { createServer } from "node:http";
import { extname, join } from "node:path";

const TYPES = {
  ".html": "text/html",
  ".js": "text/javascript",
  ".css": "text/css",
  ".wasm": "application/wasm",
  ".svg": "image/svg+xml",
  ".png": "image/png",
  ".json": "application/json",
};
const PREFIX = "/some/where/";

/**
 * Unless the site is to be `cached`, its service worker does nothing, which spares each new browser the whole download.
 * @returns {Promise<{url: string, close: () => void}>}
 */
export async function serve({ root = "dist", cached = false } = {}) {
  const server = createServer(async (request, response) => {
    const { pathname } = new URL(request.url ?? "/", "http://localhost");
    const file = pathname.slice(PREFIX.length) || "index.html";
    const idle = file === "service-worker.js" && !cached && "// Idle.";
    const body = idle || (pathname.startsWith(PREFIX) && (await readFile(join(root, file)).catch(() => null)));
    const type = Object.entries(TYPES).find(([extension]) => extension === extname(file))?.[1];
    response.writeHead(body ? 200 : 404, { "content-type": type ?? "text/plain" }).end(body || "");
  });
  await new Promise((listening) => server.listen(0, "127.0.0.1", () => listening(null)));
  const { port } = /** @type {import("node:net").AddressInfo} */ (server.address());
  return { url: `http://127.0.0.1:${port}${PREFIX}`, close: () => server.close().closeAllConnections() };
}

export const launchOptions = {
  executablePath: process.env.CHROMIUM || undefined,
  args: ["--disable-background-networking", "--disable-component-update", "--disable-quic", "--disable-sync"],
};
