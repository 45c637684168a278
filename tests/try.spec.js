// The Try panel, and inference.

import { appendFileSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { expect, file, read, test } from "./support/studio.js";

test("a pasted message becomes rows in two clicks, and keeps every digit", { tag: "@firefox" }, async ({ studio }) => {
  await studio.field("Paste anything").fill('{"serial":9007199254740993,"note":"<img src=x>"}');
  await expect(studio.page.getByText("Recognised 1 JSON message")).toBeVisible();
  await studio.click("Infer a schema");
  await expect(studio.page.getByRole("cell")).toHaveText(["9007199254740993", "<img src=x>"]);
  await studio.save();
  await studio.page.reload();
  await expect(studio.samples).toHaveValue(/9007199254740993/);
  expect(await studio.download(() => studio.menu("Download rows", "CSV"))).toBe(
    "serial,note\n9007199254740993,<img src=x>\n",
  );
});

test("real device messages are inferred and accepted", async ({ studio }) => {
  test.skip(!process.env.SCHEMAWRIGHT_CORPUS, "needs SCHEMAWRIGHT_CORPUS");
  const folder = join(process.env.SCHEMAWRIGHT_CORPUS, "payloads");
  expect(readdirSync(folder)).not.toEqual([]);
  for (const name of readdirSync(folder)) {
    await studio.open(join(folder, name));
    await studio.answer("Infer a schema");
    await studio.save();
    await studio.tryFiles(join(folder, name));
    await expect(studio.status).toHaveText(/ valid, 0 invalid/);
    await expect(studio.page.getByRole("cell").first()).toBeVisible();
  }
});

test("the assumed framing is named and can be changed", async ({ studio }) => {
  await studio.openBoiler();
  await studio.tryFiles(file("all.json", `[${read("examples/boiler.ndjson").trim().replaceAll("\n", ",")}]`));
  await expect(studio.status).toHaveText("3 records: 2 valid, 1 invalid");
  await expect(studio.page.getByText("Read as an array of messages")).toBeVisible();
  await studio.field("Read as").selectOption("One value");
  await expect(studio.status).toHaveText("1 records: 0 valid, 1 invalid");
});

test("numbers are plotted over the payload timestamp", async ({ studio }) => {
  await studio.openExample();
  await studio.tab("Plot");
  await expect(
    studio.page.getByRole("img", { name: "temperature °C: 37 to 67, from 2023-11-14T22:13:20Z" }),
  ).toBeVisible();
});

test("a message type uses its first match and explains the closest", async ({ studio }) => {
  await studio.openExample();
  await studio.models.filter({ hasText: "Status" }).click();
  await expect(studio.status).toHaveText("2 records: 2 valid, 0 invalid");
  await studio.samples.fill('{"at":"2023-11-14T23:20:05Z","serial":7,"code":"7","level":"warning"}');
  await studio.page.getByRole("button", { name: "closest: boiler_fault" }).click();
  await expect(studio.field("Key name", studio.selected)).toHaveValue("code");
});

test("a large file shows progress, can be cancelled, and downloads whole", async ({ studio }, testInfo) => {
  const [path, block] = [testInfo.outputPath("large.ndjson"), read("examples/boiler.ndjson").repeat(100_000)];
  for (let blocks = 0; blocks < 12; blocks++) appendFileSync(path, block);
  await studio.openBoiler();
  await studio.tryFiles(path);
  await studio.page.waitForFunction(() => document.querySelector("progress")?.value > 0);
  await studio.button("Cancel the run").dispatchEvent("click");
  await expect(studio.status).toHaveText("Cancelled.");
  await studio.click("Run again");
  await expect(studio.status).toHaveText("3600000 records: 2400000 valid, 1200000 invalid", { timeout: 30_000 });
  expect(studio.page.workers().length).toBe(Math.min(4, await studio.page.evaluate("navigator.hardwareConcurrency")));

  await studio.tryFiles(file("smaller.ndjson", block));
  await expect(studio.page.getByText("the first 2000 rows")).toBeVisible();
  await expect(studio.status).toContainText("300000 records");
  const rows = await studio.download(() => studio.menu("Download rows", "NDJSON"));
  expect(rows === read("examples/boiler.rows.ndjson").repeat(100_000)).toBe(true);
});

test("a file goes to CSV in one step, and what was left out is reported", async ({ studio }) => {
  await studio.openBoiler();
  const csv = await studio.download(() => studio.field("To CSV").setInputFiles("examples/boiler.ndjson"));
  await expect(studio.status).toHaveText("3 records: 2 valid, 1 invalid");
  expect(csv).toContain("9007199254740993");
  expect(await studio.download(() => studio.menu("Download rows", "CSV"))).toBe(csv);
});

test("a message is read without the fence that it has in Markdown", async ({ studio }) => {
  await studio.field("Paste anything").fill('```json\n{"on": true}\n```\n');
  await studio.click("Infer a schema");
  await expect(studio.status).toHaveText("1 records: 1 valid, 0 invalid");
});

test("violations are narrowed to one path", async ({ studio }) => {
  await studio.openBoiler();
  const [good, , bad] = read("examples/boiler.ndjson").split("\n");
  await studio.samples.fill([...Array(6).fill(bad), good.replace('"2.1"', "2")].join("\n"));
  await expect(studio.field("Violations at").getByRole("option")).toHaveText(["All paths", "/data/*/t (6)", "/fw (1)"]);
  await studio.field("Violations at").selectOption("/fw (1)");
  await expect(studio.field("Violations").getByRole("listitem")).toHaveText([/line 7/]);
});

test("the workers start while a file is chosen, and helpers write their share of its rows", async ({ studio }) => {
  await studio.openBoiler();
  const [chooser] = await Promise.all([studio.page.waitForEvent("filechooser"), studio.field("To CSV").press("Space")]);
  const threads = Math.min(4, await studio.page.evaluate("navigator.hardwareConcurrency"));
  await expect.poll(() => studio.page.workers().length).toBe(threads);
  const fill = (text) =>
    Array.from({ length: 40_000 }, (_, serial) => text.replaceAll("9007199254740993", serial)).join("");
  const csv = await studio.download(() => chooser.setFiles(file("many.ndjson", fill(read("examples/boiler.ndjson")))));
  const few = await studio.download(() => studio.field("To CSV").setInputFiles("examples/boiler.ndjson"));
  const header = few.slice(0, few.indexOf("\n") + 1);
  expect(csv === header + fill(few.slice(header.length))).toBe(true);
});
