// Projects, folders, commands, and the page as a whole.

import { readFileSync } from "node:fs";
import { gzipSync } from "node:zlib";
import { expect, file, read, test } from "./support/studio.js";

test("projects are created, renamed, duplicated and deleted", async ({ studio }) => {
  const project = studio.page.getByRole("button", { name: "Project:" });
  await studio.openBoiler();
  await studio.menu("Project:", "Rename project");
  await studio.name("North");
  await studio.menu("Project:", "Duplicate project");
  await studio.name("South");
  await expect(project).toHaveText("South");
  await expect(studio.models).toHaveCount(3);
  await studio.menu("Project:", "New project");
  await studio.name("West");
  await expect(project).toHaveText("West");
  await expect(studio.models).toHaveCount(0);
  await studio.page.goBack();
  await expect(project).toHaveText("South");
  await studio.menu("Project:", "Delete project");
  await studio.answer("Delete project");
  await expect(project).toHaveText("North");
  await project.click();
  await expect(studio.page.getByRole("menuitem", { name: /North|South|West/ })).toHaveText(["North", "West"]);
});

test("going back cancels an open question", async ({ studio }) => {
  await studio.openBoiler();
  await studio.menu("Project:", "New project");
  await studio.name("Other");
  await expect(studio.models).toHaveCount(0);
  await studio.menu("Project:", "Delete project");
  await expect(studio.dialog).toContainText("Delete Other?");
  await studio.page.goBack();
  await expect(studio.dialog).toBeHidden();
  await expect(studio.models).toHaveCount(3);
});

test("folders are renamed and deleted with what they hold, and undo brings it back", async ({ studio }) => {
  await studio.openBoiler();
  await studio.menu("Actions for Boiler", "Rename");
  await studio.name("Kiln");
  await expect(studio.field("Device type")).toHaveValue("Kiln");
  await studio.menu("Actions for Readings", "Delete");
  await studio.answer("Delete");
  await expect(studio.models).toHaveText(["Kiln"]);
  await studio.click("Undo");
  await expect(studio.models).toHaveText(["Kiln", "Readings", "boiler_readings"]);
  await studio.click("Redo");
  await expect(studio.models).toHaveText(["Kiln"]);
});

test("Reset discards and stays; Cancel discards and leaves", async ({ studio }) => {
  await studio.openBoiler();
  await studio.field("Schema name").fill("other");
  await studio.click("Reset");
  await expect(studio.field("Schema name")).toHaveValue("boiler_readings");
  await studio.field("Schema name").fill("other");
  await studio.click("Cancel");
  await expect(studio.page.getByRole("heading", { name: "Boiler › Readings" })).toBeVisible();
  await studio.page.goBack();
  await expect(studio.field("Schema name")).toHaveValue("boiler_readings");
});

test("models can be dropped and pasted, and one with errors opens as text", async ({ studio }) => {
  await studio.page.evaluate((text) => {
    const dataTransfer = new DataTransfer();
    dataTransfer.items.add(new File([text], "boiler.json"));
    document.body.dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true, cancelable: true }));
  }, read("examples/boiler.json"));
  await expect(studio.storage).toHaveText("Saved");
  await studio.page.evaluate((text) => {
    const clipboardData = new DataTransfer();
    clipboardData.setData("text/plain", text);
    document.body.dispatchEvent(new ClipboardEvent("paste", { clipboardData, bubbles: true }));
  }, '{"schemawright": 1, "kind": "payload", "name": "pasted", "root": {"type": "objct"}}');
  await expect(studio.page.locator(".cm-lintRange")).toHaveText('"objct"');
  await studio.open(file("sheet.csv", "a,b\n1,2"));
  await expect(studio.dialog).toContainText("These are rows");
});

test("the palette runs commands and opens models", async ({ studio }) => {
  const run = async (words) => {
    await studio.page.keyboard.press("ControlOrMeta+k");
    await studio.page.getByRole("combobox", { name: "Find a command" }).fill(words);
    await studio.page.keyboard.press("Enter");
  };
  await run("example");
  await expect(studio.storage).toHaveText("Saved");
  await run("outdoor");
  await expect(studio.field("Schema name")).toHaveValue("outdoor_weather");
});

test("on a narrow screen the panes are tabs", async ({ studio }) => {
  await studio.page.setViewportSize({ width: 390, height: 780 });
  await studio.page.getByRole("button", { name: "Open the example" }).click();
  await expect(studio.items.first()).toBeVisible();
  await studio.tab("Run");
  await studio.page.getByRole("button", { name: "line 3" }).click();
  await expect(studio.field("Key name", studio.selected)).toHaveValue("t");
  expect(await studio.page.evaluate(() => document.documentElement.scrollWidth)).toBe(390);
});

test("the first load is at most 700 KB gzipped", async ({ page, site }) => {
  const files = [];
  page.on("request", (request) => files.push(request.url().slice(site.length) || "index.html"));
  await page.goto(site, { waitUntil: "networkidle" });
  await expect(page.getByLabel("Paste anything")).toBeVisible();
  const size = files.reduce((sum, name) => sum + gzipSync(readFileSync(`dist/${name}`)).length, 0);
  console.log(`First load: ${size} bytes gzipped`);
  expect(size).toBeLessThanOrEqual(700_000);
});
