// Writes the service worker of a finished site.

import { createHash } from "node:crypto";
import { readdirSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";

const NAME = "service-worker.js";

/** @type {(content: Buffer | string) => string} */
const digest = (content) => `sha256-${createHash("sha256").update(content).digest("base64")}`;

/** @type {(site: string) => Promise<void>} */
export async function writeServiceWorker(site) {
  const paths = readdirSync(site, { recursive: true, encoding: "utf8" }).map((path) => path.replaceAll("\\", "/"));
  const files = paths.filter((path) => path !== NAME && !path.startsWith(".") && statSync(join(site, path)).isFile());
  const digests = Object.fromEntries(files.sort().map((path) => [path, digest(readFileSync(join(site, path)))]));
  // Hosts redirect the page's own name to its folder, and some add to its text, so it goes without a digest.
  const { "index.html": _, ...others } = digests;
  const { build } = await import("esbuild");
  await build({
    entryPoints: ["web/service-worker.ts"],
    outfile: join(site, NAME),
    format: "iife",
    define: {
      RELEASE: JSON.stringify(digest(JSON.stringify(digests))),
      FILES: JSON.stringify({ "./": "", ...others }),
    },
  });
}
