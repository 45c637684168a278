// Validating NDJSON, in MB/s.

import { execFileSync, spawnSync } from "node:child_process";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { openModel, preparePeer, printHeadings, printRow, race, timeCommand, timeStudio } from "./race.mjs";
import { generate, workloads } from "./workloads.mjs";

const MEGABYTES = 50;
const PEERS = ["Ajv", "schemasafe"];

/** @type {(track: import("./race.mjs").Track) => Promise<void>} */
export async function messages({ browser, url, folder, command }) {
  const [model, data] = [join(folder, "model.json"), join(folder, "data.ndjson")];
  printHeadings("Messages", "Studio", ...PEERS, "Ratio to the faster", "Command line");
  for (const [name, workload] of Object.entries(workloads)) {
    writeFileSync(model, JSON.stringify({ schemawright: 1, kind: "payload", name: "bench", root: workload.root }));
    writeFileSync(data, generate(workload, MEGABYTES * 1e6));
    // Our export checks a date-time twice, by format and by pattern. The peers are spared the second.
    const exported = execFileSync(command, ["export", model, "--to", "json-schema"], { encoding: "utf8" });
    const schema = JSON.parse(exported, (_, value) => (value?.format ? { ...value, pattern: undefined } : value));

    const context = await browser.newContext();
    const page = await openModel(context, url, model);
    const studio = async () => {
      const timing = await timeStudio(page, "Data files", data, "[role=status]", /(\d+) records.* (\d+) invalid/);
      await page.getByRole("button", { name: "Back to the samples" }).click();
      return timing;
    };
    const commandLine = timeCommand(
      () => spawnSync(command, ["validate", model, data, "--json"], { encoding: "utf8" }).stdout,
      ({ records, invalid }) => [records, invalid],
    );
    const peers = PEERS.map(async (peer) =>
      preparePeer(await context.newPage(), "bench/peers/validators.mjs", data, peer, schema),
    );
    const times = await race([commandLine, studio, ...(await Promise.all(peers))]);
    const [native, ours, ...theirs] = times.map((milliseconds) => (MEGABYTES * 1000) / milliseconds);
    printRow(name, ours, ...theirs, `${(ours / Math.max(...theirs)).toFixed(1)}x`, native);
    await context.close();
  }
}
