// Times the studio and its peers on the same files in the same browser, from choosing the file to the result.
// Usage: ./dev bench [messages] [first] [rows] [inference] [deliveries] [sql] [diagram] [editor] [growth] [memory]

import { mkdtempSync, rmSync } from "node:fs";
import { cpus, tmpdir } from "node:os";
import { join } from "node:path";
import { chromium } from "@playwright/test";
import { launchOptions, serve } from "../tests/support/serve.js";
import { deliveries } from "./deliveries.mjs";
import { diagram } from "./diagram.mjs";
import { editor } from "./editor.mjs";
import { growth } from "./growth.mjs";
import { memory } from "./memory.mjs";
import { first, inference, messages, rows } from "./messages.mjs";
import { sql } from "./sql.mjs";

const BENCHES = { messages, first, rows, inference, deliveries, sql, diagram, editor, growth, memory };

const chosen = process.argv.slice(2);
const [site, browser] = [await serve(), await chromium.launch(launchOptions)];
const folder = mkdtempSync(join(tmpdir(), "schemawright-bench-"));
console.log(`Chromium ${browser.version()}, ${cpus().length} × ${cpus()[0].model}`);
try {
  for (const [name, run] of Object.entries(BENCHES)) {
    if (chosen.length > 0 && !chosen.includes(name)) continue;
    await run({ browser, url: site.url, folder, command: process.env.SCHEMAWRIGHT_BIN ?? "schemawright" });
  }
} finally {
  await browser.close();
  site.close();
  rmSync(folder, { recursive: true });
}
