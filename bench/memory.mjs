// The most memory that very large files take, in MB. It is read from /proc, so this runs on Linux alone.

import { partialDeepStrictEqual } from "node:assert";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { appendFileSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { json } from "node:stream/consumers";
import { openModel, printHeadings, printRow, timeStudio } from "./race.mjs";
import { generate, workloads } from "./workloads.mjs";

/** The most that the processes have had resident together during `work`, beyond what they had before it if `isGrowth`.
 * @type {(processes: number[], work: Promise<unknown>, isGrowth: boolean) => Promise<number>} */
async function peak(processes, work, isGrowth) {
  const resident = (/** @type {number} */ id) =>
    Number(/VmRSS:\s*(\d+)/.exec(readFileSync(`/proc/${id}/status`, "utf8"))?.[1] ?? 0);
  const total = () => processes.reduce((sum, id) => sum + resident(id), 0) / 1000;
  const samples = [total()];
  const timer = setInterval(() => samples.push(total()), 20);
  await work.finally(() => clearInterval(timer));
  return Math.max(...samples) - (isGrowth ? samples[0] : 0);
}

/** Each writes its data, and gives its model.
 * @type {Record<string, (data: string) => string>} */
const FILES = {
  "2 GB of NDJSON"(data) {
    const block = generate(workloads.flat, 50e6);
    for (let blocks = 0; blocks < 40; blocks++) appendFileSync(data, block);
    return JSON.stringify({ schemawright: 1, kind: "payload", name: "bench", root: workloads.flat.root });
  },
  "Ten million rows, with a key and a timeline, unsorted"(data) {
    const row = (/** @type {number} */ at) =>
      `${at},SKU-${Math.floor(at / 10)},Washer,7,1.50,${2010 + (at % 10)}-01-01,${2011 + (at % 10)}-01-01\n`;
    appendFileSync(data, "id,sku,name,qty,price,valid_from,valid_to\n");
    for (let first = 0; first < 1e7; first += 1e5) {
      appendFileSync(data, Array.from({ length: 1e5 }, (_, at) => row(((first + at) * 7_368_787) % 1e7)).join(""));
    }
    return readFileSync("examples/prices.json", "utf8");
  },
};

/** @type {(track: import("./race.mjs").Track) => Promise<void>} */
export async function memory({ browser, url, folder, command }) {
  const [model, data] = [join(folder, "model.json"), join(folder, "large")];
  printHeadings("File", "Studio, MB more", "Seconds", "Command line, MB");
  for (const [name, write] of Object.entries(FILES)) {
    writeFileSync(model, write(data));
    const context = await browser.newContext();
    const page = await openModel(context, url, model);
    const { processInfo } = await (await browser.newBrowserCDPSession()).send("SystemInfo.getProcessInfo");
    const timing = timeStudio(page, "Data files", data, "[role=status]", /(\d+) records/);
    const inPage = await peak(
      processInfo.map((it) => it.id),
      timing,
      true,
    );
    await context.close();
    const [child, { milliseconds, counts }] = [spawn(command, ["validate", model, data, "--json"]), await timing];
    const report = json(child.stdout);
    printRow(name, inPage, (milliseconds / 1000).toFixed(1), await peak([child.pid ?? 0], once(child, "exit"), false));
    partialDeepStrictEqual(await report, { records: counts[0] });
    rmSync(data);
  }
}
