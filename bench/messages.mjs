// NDJSON: validating it, turning it into rows, and inferring its schema.

import { execFileSync } from "node:child_process";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import {
  openModel,
  preparePeer,
  printHeadings,
  printRow,
  race,
  ratio,
  timeCommand,
  timeSteps,
  timeStudio,
} from "./race.mjs";
import { generate, workloads } from "./workloads.mjs";

/** @typedef {import("./race.mjs").Track} Track */

const PEERS = ["Ajv", "schemasafe"];

/** Each workload, as files, with a browser of its own.
 * @param {Track} track
 * @param {number} megabytes */
async function* eachWorkload({ browser, folder, command }, megabytes) {
  const [model, data] = [join(folder, "model.json"), join(folder, "data.ndjson")];
  for (const [name, workload] of Object.entries(workloads)) {
    writeFileSync(model, JSON.stringify({ schemawright: 1, kind: "payload", name: "bench", root: workload.root }));
    writeFileSync(data, generate(workload, megabytes * 1e6));
    // Our export checks a date-time twice, by format and by pattern. The peers are spared the second.
    const exported = execFileSync(command, ["export", model, "--to", "json-schema"], { encoding: "utf8" });
    const schema = JSON.parse(exported, (_, value) => (value?.format ? { ...value, pattern: undefined } : value));
    const context = await browser.newContext();
    yield { name, model, data, schema, context };
    await context.close();
  }
}

/** @type {(page: import("./race.mjs").Page, time: () => Promise<import("./race.mjs").Timing>) => typeof time} */
const andBack = (page, time) => async () => {
  const timing = await time();
  await page.getByRole("button", { name: "Back to the samples" }).click();
  return timing;
};

/** @type {(page: import("./race.mjs").Page, data: string) => Promise<import("./race.mjs").Timing>} */
const timeValidation = (page, data) =>
  timeStudio(page, "Data files", data, "[role=status]", /(\d+) records.* (\d+) invalid/);

/** @type {(track: Track) => Promise<void>} */
export async function messages(track) {
  printHeadings("Messages", "Studio", ...PEERS, "Ratio", "Command line", "Node and Ajv", "Ratio");
  for await (const { name, model, data, schema, context } of eachWorkload(track, 50)) {
    const page = await openModel(context, track.url, model);
    const studio = () => timeValidation(page, data);
    const peers = PEERS.map(async (peer) =>
      preparePeer(await context.newPage(), "bench/peers/validators.mjs", data, peer, schema),
    );
    const [native, node, ours, ...theirs] = await race([
      timeCommand([track.command, "validate", model, data, "--json"], ({ records, invalid }) => [records, invalid]),
      timeCommand([process.execPath, "bench/peers/node.mjs", data, JSON.stringify(schema)], (counts) => counts),
      andBack(page, studio),
      ...(await Promise.all(peers)),
    ]);
    printRow(name, ours, ...theirs, ratio(theirs, ours), native, node, ratio([node], native));
  }
}

/** Ends when the file is made.
 * @type {() => Promise<Blob>} */
const downloaded = () =>
  new Promise((resolve) => {
    HTMLAnchorElement.prototype.click = () => {};
    URL.createObjectURL = (blob) => `${resolve(/** @type {Blob} */ (blob))}`;
  });

/** @type {(track: Track) => Promise<void>} */
export async function rows(track) {
  printHeadings("Messages to CSV", "Studio", "Ajv and JavaScript", "Ratio");
  for await (const { name, model, data, schema, context } of eachWorkload(track, 50)) {
    const page = await openModel(context, track.url, model);
    const [ours, theirs] = await race([
      andBack(page, () => timeSteps(page, "To CSV", data, downloaded)),
      await preparePeer(await context.newPage(), "bench/peers/rows.mjs", data, name, schema),
    ]);
    printRow(name, ours, theirs, ratio([theirs], ours));
  }
}

/** @type {(track: Track) => Promise<void>} */
export async function inference(track) {
  printHeadings("Inference", "Studio", "quicktype-core", "Ratio");
  for await (const { name, data, context } of eachWorkload(track, 10)) {
    const page = await context.newPage();
    await page.goto(track.url);
    // The preview does not list the keys, so those of the same inference on the command line are what must agree.
    const keys =
      execFileSync(track.command, ["infer", data], { encoding: "utf8", stdio: "pipe" }).match(/"key":/g) ?? [];
    const studio = async () => {
      const { milliseconds, counts } = await timeStudio(page, "Open file", data, "dialog", /(\d+) JSON messages/);
      await page.keyboard.press("Escape");
      return { milliseconds, counts: [...counts, keys.length] };
    };
    const [ours, theirs] = await race([
      studio,
      await preparePeer(await context.newPage(), "bench/peers/quicktype.mjs", data),
    ]);
    printRow(name, ours, theirs, ratio([theirs], ours));
  }
}

/** The first file in a new browser, with a second for choosing it.
 * @type {(track: Track) => Promise<void>} */
export async function first(track) {
  printHeadings("The first file", "Studio", ...PEERS, "Ratio");
  for await (const { name, model, data, schema } of eachWorkload(track, 50)) {
    /** @type {(time: (context: import("@playwright/test").BrowserContext) => Promise<import("./race.mjs").Timing>) => () => Promise<import("./race.mjs").Timing>} */
    const anew = (time) => async () => {
      const context = await track.browser.newContext();
      return time(context).finally(() => context.close());
    };
    const studio = anew(async (context) => {
      const page = await openModel(context, track.url, model);
      await Promise.all([page.waitForEvent("filechooser"), page.getByLabel("Data files").press("Space")]);
      await page.waitForTimeout(1000);
      return timeValidation(page, data);
    });
    const peers = PEERS.map((peer) =>
      anew(async (context) => {
        const page = await context.newPage();
        const time = await preparePeer(page, "bench/peers/validators.mjs", data, peer, schema);
        await page.waitForTimeout(1000);
        return time();
      }),
    );
    const [ours, ...theirs] = await race([studio, ...peers]);
    printRow(name, ours, ...theirs, ratio(theirs, ours));
  }
}
