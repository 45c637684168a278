// Cuts the page into a first load and the parts that load on first use.

import { execFileSync } from "node:child_process";
import { copyFileSync, mkdtempSync, readdirSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";

const NAME = "schemawright-studio";
const FEATURES = ["--enable-bulk-memory", "--enable-nontrapping-float-to-int", "--enable-simd"];

/** @type {(program: string, ...words: string[]) => void} */
const run = (program, ...words) => void execFileSync(program, words, { stdio: ["ignore", "ignore", "inherit"] });

/** @type {(site: string, target: string) => void} */
export function split(site, target) {
  const parts = mkdtempSync(join(tmpdir(), "schemawright-split-"));
  run("wasm-split-cli", join(target, `wasm32-unknown-unknown/page/${NAME}.wasm`), parts, "--out-name", NAME);
  const options = ["--target", "web", "--keep-lld-exports", "--no-demangle", "--no-typescript", "--out-dir", site];
  run("wasm-bindgen", join(parts, `${NAME}.wasm`), ...options);

  const others = readdirSync(parts).filter((name) => name !== `${NAME}.wasm`);
  for (const name of others) copyFileSync(join(parts, name), join(site, name));
  for (const name of [`${NAME}_bg.wasm`, ...others].filter((name) => name.endsWith(".wasm"))) {
    run("wasm-opt", "-Oz", ...FEATURES, join(site, name), "-o", join(site, name));
  }
  rmSync(parts, { recursive: true });
}
