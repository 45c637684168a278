// Validating a million rows with types, a key and a timeline, in milliseconds.

import { execFileSync } from "node:child_process";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { queries } from "./peers/queries.mjs";
import { openModel, preparePeer, printHeadings, printRow, race, ratio, timeCommand, timeStudio } from "./race.mjs";

/** @typedef {{rows: number, extra?: number, quotes?: boolean, shuffles?: boolean, european?: boolean}} Style */

/** @type {Record<string, Style>} */
const STYLES = {
  plain: { rows: 1e6 },
  unsorted: { rows: 1e6, shuffles: true },
  quoted: { rows: 1e6, quotes: true },
  "30 columns": { rows: 1e6, extra: 23 },
  "semicolons, 1,50 and 25.04.2031": { rows: 1e6, european: true },
  "10,000 rows": { rows: 1e4 },
};
const DUCKDB = ["duckdb-eh.wasm", "duckdb-browser-eh.worker.js"].map(
  (it) => `node_modules/@duckdb/duckdb-wasm/dist/${it}`,
);
const NAMES = ["Bolt, steel", "Washer", "Hexagon nut M8", "Split pin", "Flue gasket 80 mm"];

/** Ten periods a key. One row in a hundred has a bad number, repeats a key or overlaps.
 * @type {(style: Style, header: string[]) => string} */
function generate({ rows, extra = 0, quotes, shuffles, european }, header) {
  let seed = 7;
  const random = (/** @type {number} */ below) => {
    seed = (seed * 48271) % 2147483647;
    return seed % below;
  };
  const days = Array.from({ length: 1500 }, (_, day) =>
    new Date(Date.UTC(2026, 0, 1 + day)).toISOString().slice(0, 10),
  );
  const date = (/** @type {number} */ day) => (european ? days[day].split("-").reverse().join(".") : days[day]);
  const line = (/** @type {(string | number)[]} */ cells) =>
    cells.map((it) => (quotes || (!european && `${it}`.includes(",")) ? `"${it}"` : it)).join(european ? ";" : ",");
  const lines = Array.from({ length: rows }, (_, row) => {
    const [key, period, fault] = [Math.floor(row / 10), row % 10, row % 10 === 5 ? random(30) : -1];
    const start = (key % 1000) + period * 30;
    return line([
      fault === 0 ? row : row + 1,
      `SKU-${String(key).padStart(7, "0")}`,
      NAMES[random(NAMES.length)],
      fault === 1 ? "many" : random(5000),
      (random(1e6) / 100).toFixed(2).replace(".", european ? "," : "."),
      date(fault === 2 ? start - 3 : start),
      period === 9 ? "" : date(start + 30),
      ...Array.from({ length: extra }, (_, column) => (column % 2 ? `t${random(1e4)}` : random(1e5))),
    ]);
  });
  for (let row = shuffles ? rows - 1 : 0; row > 0; row--) {
    const other = random(row + 1);
    [lines[row], lines[other]] = [lines[other], lines[row]];
  }
  return `${line(header)}\n${lines.join("\n")}\n`;
}

/** @type {(track: import("./race.mjs").Track) => Promise<void>} */
export async function deliveries({ browser, url, folder, command }) {
  const [model, data] = [join(folder, "model.json"), join(folder, "prices.csv")];
  printHeadings("File", "Studio", "DuckDB-WASM", "uDSV", "Ratio", "Command line", "DuckDB", "Ratio");
  for (const [name, style] of Object.entries(STYLES)) {
    const staging = JSON.parse(readFileSync("examples/prices.json", "utf8"));
    /** @type {{name: string, type: string}[]} */
    const fields = staging.entities[0].fields;
    for (let it = 0; it < (style.extra ?? 0); it++)
      fields.push({ name: `extra_${it}`, type: it % 2 ? "text" : "integer" });
    writeFileSync(model, JSON.stringify(staging));
    writeFileSync(
      data,
      generate(
        style,
        fields.map((it) => it.name),
      ),
    );

    const context = await browser.newContext();
    const page = await openModel(context, url, model);
    const studio = async () => {
      const { milliseconds, counts } = await timeStudio(page, "Data files", data, "[role=status]", /(\d+) records/);
      const byRule = await page.getByRole("table", { name: "Counts by rule" }).locator("td.number").allTextContents();
      // The profile is made after the verdict, and must not slow the next contender.
      await page.getByRole("tab", { name: "Profile" }).click();
      await page.getByRole("table", { name: "Profile" }).waitFor();
      await page.getByRole("tab", { name: "By rule" }).click();
      return { milliseconds, counts: [...counts, ...byRule.map(Number)] };
    };
    const commandLine = timeCommand([command, "validate", model, data, "--json"], ({ records, counts }) => [
      records,
      ...Object.values(counts),
    ]);
    const settings = [fields, Boolean(style.european)];
    const duckdb = await preparePeer(await context.newPage(), "bench/peers/duckdb.mjs", [data, ...DUCKDB], ...settings);
    const udsv = await preparePeer(await context.newPage(), "bench/peers/udsv.mjs", data, ...settings);
    const nativeDuckdb = async () => {
      const input = JSON.stringify(queries(data, fields, Boolean(style.european)));
      return JSON.parse(execFileSync("python", ["bench/peers/native_duckdb.py"], { input, encoding: "utf8" }));
    };
    const [native, engine, ours, ...theirs] = await race([commandLine, nativeDuckdb, studio, duckdb, udsv]);
    printRow(name, ours, ...theirs, ratio(theirs, ours), native, engine, ratio([engine], native));
    await context.close();
  }
}
