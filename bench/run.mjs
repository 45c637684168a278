// Times the studio and its peers on the same files in the same browser, from choosing the file to the result.
// Usage: ./dev bench [megabytes]

import { deepStrictEqual } from "node:assert";
import { execFileSync, spawnSync } from "node:child_process";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { cpus, tmpdir } from "node:os";
import { join } from "node:path";
import { chromium } from "@playwright/test";
import { buildSync } from "esbuild";
import { launchOptions, serve } from "../tests/support/serve.js";
import { generate, workloads } from "./workloads.mjs";

/** @typedef {{milliseconds: number, records: number, invalid: number}} Timing */
/** @typedef {import("@playwright/test").Page} Page */

const ROUNDS = 5;
const PEERS = ["Ajv", "schemasafe"];
const megabytes = Number(process.argv[2] ?? 50);
const command = process.env.SCHEMAWRIGHT_BIN ?? "schemawright";
const folder = mkdtempSync(join(tmpdir(), "schemawright-bench-"));
const [model, data] = [join(folder, "model.json"), join(folder, "data.ndjson")];
const peerScript = buildSync({ entryPoints: ["bench/peers.mjs"], bundle: true, globalName: "peers", write: false })
  .outputFiles[0].text;

/** @type {(page: Page) => Promise<Timing>} */
async function timeStudio(page) {
  const timing = await page.getByRole("status").evaluateHandle((status) => ({
    result: new Promise((resolve) => {
      let start = 0;
      addEventListener(
        "change",
        () => {
          start = performance.now();
        },
        { capture: true, once: true },
      );
      new MutationObserver(() => {
        const [, records, invalid] = /(\d+) records.* (\d+) invalid/.exec(status.textContent) ?? [];
        if (records) resolve({ milliseconds: performance.now() - start, records: +records, invalid: +invalid });
      }).observe(status, { characterData: true, childList: true, subtree: true });
    }),
  }));
  await page.getByLabel("Data files").setInputFiles(data);
  const result = await timing.evaluate(({ result }) => result);
  await page.getByRole("button", { name: "Back to the samples" }).click();
  return result;
}

/** @type {(page: Page, peer: string, schema: object) => Promise<() => Promise<Timing>>} */
async function preparePeer(page, peer, schema) {
  await page.setContent('<input type="file">');
  await page.addScriptTag({ content: peerScript });
  await page.locator("input").setInputFiles(data);
  const run = await page.evaluateHandle(`peers.prepare("${peer}", ${JSON.stringify(schema)})`);
  return () =>
    run.evaluate(async (run) => {
      const start = performance.now();
      const counts = await run(document.querySelector("input")?.files?.[0]);
      return { milliseconds: performance.now() - start, ...counts };
    });
}

/** @type {() => Promise<Timing>} */
async function timeCommandLine() {
  const start = performance.now();
  const { stdout } = spawnSync(command, ["validate", model, data, "--json"], { encoding: "utf8" });
  const { records, invalid } = JSON.parse(stdout);
  return { milliseconds: performance.now() - start, records, invalid };
}

/** The median speed of each contender, in MB/s. They take turns, after a round to warm up, and must agree.
 * @type {(contenders: (() => Promise<Timing>)[]) => Promise<number[]>} */
async function race(contenders) {
  /** @type {number[][]} */
  const times = contenders.map(() => []);
  let expected;
  for (let round = 0; round <= ROUNDS; round++) {
    for (const [index, contender] of contenders.entries()) {
      const { milliseconds, ...counts } = await contender();
      expected ??= counts;
      deepStrictEqual(counts, expected);
      times[index].push(milliseconds);
    }
  }
  return times.map((all) => (megabytes * 1000) / all.slice(1).sort((a, b) => a - b)[ROUNDS >> 1]);
}

const [site, browser] = [await serve(), await chromium.launch(launchOptions)];
console.log(`${megabytes} MB of NDJSON, Chromium ${browser.version()}, ${cpus().length} × ${cpus()[0].model}; MB/s\n`);
console.log(
  `| Messages | Studio | ${PEERS.join(" | ")} | Ratio to the faster | Command line |\n${"| --- ".repeat(6)}|`,
);
try {
  for (const [name, workload] of Object.entries(workloads)) {
    writeFileSync(model, JSON.stringify({ schemawright: 1, kind: "payload", name: "bench", root: workload.root }));
    writeFileSync(data, generate(workload, megabytes * 1e6));
    // Our export checks a date-time twice, by format and by pattern. The peers are spared the second.
    const exported = execFileSync(command, ["export", model, "--to", "json-schema"], { encoding: "utf8" });
    const schema = JSON.parse(exported, (_, value) => (value?.format ? { ...value, pattern: undefined } : value));

    const context = await browser.newContext();
    const studio = await context.newPage();
    await studio.goto(site.url);
    await studio.getByLabel("Open file").setInputFiles(model);
    await studio.getByText("0 problems").waitFor();
    const peers = await Promise.all(PEERS.map(async (peer) => preparePeer(await context.newPage(), peer, schema)));
    const [native, ours, ...theirs] = await race([timeCommandLine, () => timeStudio(studio), ...peers]);
    const cells = [
      name,
      ...[ours, ...theirs].map(Math.round),
      `${(ours / Math.max(...theirs)).toFixed(1)}x`,
      Math.round(native),
    ];
    console.log(`| ${cells.join(" | ")} |`);
    await context.close();
  }
} finally {
  await browser.close();
  site.close();
  rmSync(folder, { recursive: true });
}
