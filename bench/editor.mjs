// The editor on small, usual and very large models: how long things take, and the longest task of the main thread.

import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { script } from "./diagram.mjs";
import { printHeadings, printRow } from "./race.mjs";

/** @typedef {import("./race.mjs").Page} Page */
/** @typedef {(name: string, act: () => Promise<unknown>, times?: number) => Promise<void>} Measure */

const KEYS = "abcdefghijklmnopqrst";

/** @type {(page: Page, name: string) => Promise<void>} */
const click = (page, name) => page.getByRole("button", { name, exact: true }).first().click();
/** @type {(page: Page, name: string) => Promise<void>} */
const follow = (page, name) => page.getByRole("navigation").getByRole("link", { name, exact: true }).first().click();
/** @type {(page: Page) => Promise<void>} */
const checked = (page) => page.locator(".editor-footer").getByText("0 problems").waitFor();

/** What is the same for every kind of model, given the input in its form to type in.
 * @type {(page: Page, measure: Measure, input: import("@playwright/test").Locator) => Promise<void>} */
async function edit(page, measure, input) {
  const type = () => page.keyboard.type(KEYS, { delay: 120 });
  await measure("Open the stored project", () => page.reload().then(() => checked(page)));
  await input.click();
  await measure("A keystroke in the form", type, KEYS.length);
  await measure("Save", () => click(page, "Save"));
  await measure("Undo", () => click(page, "Undo"));
  await measure("Text mode", () =>
    page
      .getByRole("tab", { name: "Text" })
      .click()
      .then(() => page.locator(".cm-line").first().waitFor()),
  );
  await page.getByText('"kind"').click();
  await page.keyboard.press("End");
  await measure(
    "A keystroke in the text",
    () => page.keyboard.type(" ".repeat(KEYS.length), { delay: 120 }),
    KEYS.length,
  );
  await measure("Search", () =>
    page.keyboard
      .press("ControlOrMeta+k")
      .then(() => page.getByRole("combobox", { name: "Find a command" }).fill("column_3")),
  );
  await page.keyboard.press("Escape");
  await measure("History and its comparison", () => follow(page, "History"));
}

/** @type {Record<string, {sizes: number[], run: (page: Page, measure: Measure, folder: string, size: number) => Promise<void>}>} */
const SUBJECTS = {
  items: {
    sizes: [10, 500, 5000],
    async run(page, measure, folder, size) {
      const item = (/** @type {unknown} */ _, /** @type {number} */ at) => ({
        key: `key_${at}`,
        name: `column_${at}`,
        type: "integer",
        mandatory: false,
      });
      const [model, data] = [join(folder, "wide.json"), join(folder, "wide.ndjson")];
      writeFileSync(
        model,
        JSON.stringify({
          schemawright: 1,
          kind: "payload",
          name: "wide",
          root: { type: "object", items: Array.from({ length: size }, item) },
        }),
      );
      writeFileSync(data, '{"key_1": 1, "key_2": 2}\n{"key_1": "bad"}\n'.repeat(500_000));
      await measure("Open the file", () =>
        page
          .getByLabel("Open file")
          .setInputFiles(model)
          .then(() => checked(page)),
      );
      await measure("Validate", () =>
        page
          .getByLabel("Data files")
          .setInputFiles(data)
          .then(() => page.getByText("1000000 records").waitFor()),
      );
      await edit(page, measure, page.getByLabel("Key name", { exact: true }).nth(2));
    },
  },
  tables: {
    sizes: [10, 100, 1000],
    async run(page, measure, folder, size) {
      const file = join(folder, "tables.sql");
      writeFileSync(file, script(size));
      await measure("Import the SQL", async () => {
        await page.getByLabel("Open file").setInputFiles(file);
        await page.locator("dialog.import .primary").click();
        await checked(page);
      });
      await edit(page, measure, page.getByLabel("Description", { exact: true }).first());
      await measure("Problems", () => follow(page, "Problems"));
      await measure("Lay out the diagram", () =>
        follow(page, "Diagram").then(() => page.locator(".box").first().waitFor()),
      );
    },
  },
};

/** The milliseconds that the main thread is busy with `act` and what follows it, and its longest task.
 * @type {(page: Page, act: () => Promise<unknown>) => Promise<number[]>} */
async function traced(page, act) {
  const browser = /** @type {import("@playwright/test").Browser} */ (page.context().browser());
  await page.waitForTimeout(300);
  await browser.startTracing(page, { categories: ["disabled-by-default-devtools.timeline", "devtools.timeline"] });
  await act();
  await page.waitForTimeout(1200);
  /** @type {{traceEvents: {name: string, pid: number, tid: number, ts: number, dur?: number, args: any}[]}} */
  const { traceEvents } = JSON.parse((await browser.stopTracing()).toString());
  const main = traceEvents.filter((it) => it.args?.name === "CrRendererMain").map((it) => it.tid);
  // The page has only modules, so a classic script is the driver's.
  const drivers = traceEvents.filter((it) => it.name === "EvaluateScript" && main.includes(it.tid));
  const tasks = traceEvents
    .filter((it) => it.name === "RunTask" && main.includes(it.tid))
    .filter(({ ts, dur = 0 }) => !drivers.some((script) => script.ts >= ts && script.ts < ts + dur))
    .map((it) => (it.dur ?? 0) / 1000);
  return [tasks.reduce((sum, it) => sum + it, 0), tasks.reduce((most, it) => Math.max(most, it), 0)];
}

/** @type {(track: import("./race.mjs").Track) => Promise<void>} */
export async function editor({ browser, url, folder }) {
  for (const [subject, { sizes, run }] of Object.entries(SUBJECTS)) {
    /** @type {Record<string, string[]>} */
    const rows = {};
    for (const size of sizes) {
      const page = await browser.newPage({ viewport: { width: 1440, height: 900 } });
      await page.goto(url);
      /** @type {Measure} */
      const measure = async (name, act, times = 1) => {
        const [busy, longest] = await traced(page, act);
        rows[name] = [...(rows[name] ?? []), `${Math.round(busy / times)}, ${Math.round(longest)}`];
      };
      await run(page, measure, folder, size);
      await page.close();
    }
    printHeadings("Busy, longest task", ...sizes.map((size) => `${size} ${subject}`));
    for (const [name, cells] of Object.entries(rows)) printRow(name, ...cells);
  }
}
