// Trunk's hook: bundles the text editor into the site, installing its packages first if need be.

import { execSync } from "node:child_process";
import { existsSync } from "node:fs";

if (!existsSync("node_modules/esbuild")) {
  execSync("npm ci", { stdio: "inherit" });
}
const { build } = await import("esbuild");
await build({
  entryPoints: ["web/text-editor.ts"],
  outdir: process.env.TRUNK_STAGING_DIR,
  bundle: true,
  format: "esm",
  minify: true,
});
