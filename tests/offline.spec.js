// The installed studio: with its host gone, and through an update.

import { appendFileSync, cpSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "@playwright/test";
import { writeServiceWorker } from "../web/offline.mjs";
import { show } from "./support/library.js";
import { serve } from "./support/serve.js";
import { expect, file, Studio } from "./support/studio.js";

async function visitOnce(page) {
  const root = test.info().outputPath("site");
  cpSync("dist", root, { recursive: true });
  const site = await serve({ root, cached: true });
  await page.goto(site.url);
  await expect(page.getByText("It works offline.")).toBeVisible({ timeout: 30_000 });
  return { root, site };
}

test("after one visit, every part works with no network", async ({ page, context }) => {
  const { site } = await visitOnce(page);
  const session = await context.newCDPSession(page);
  const { installabilityErrors } = await session.send("Page.getInstallabilityErrors");
  expect(installabilityErrors.map((it) => it.errorId).filter((id) => id !== "in-incognito")).toEqual([]);
  await session.send("Network.clearBrowserCache");
  await page.close();
  site.close();
  await context.setOffline(true);

  const studio = new Studio(await context.newPage());
  await studio.page.goto(`${site.url}index.html?show=nothing`);
  await studio.openExample();
  await studio.tab("Text");
  await expect(studio.text).toContainText("boiler_readings");
  await studio.tab("Form");
  for (const name of ["sites", "Customer", "Sites", "spare_parts", "ErpConnector"]) {
    await studio.goTo(name);
    await expect(studio.page.getByRole("main")).toContainText(name);
    await expect(studio.page.getByRole("main").getByRole("textbox").first()).toBeVisible();
  }
  await studio.goTo("sites");
  await expect(studio.grid("Rows")).toBeVisible();
  await show(studio, "Diagram");
  await expect(studio.page.locator("main svg text").first()).toBeVisible();
  await studio.open(file("on.json", '{"type": "boolean"}'));
  await studio.answer("Add to the project");
  await studio.page.reload();
  expect(await studio.download(() => studio.click("Back up"))).toMatch(/^PK/);
});

test("an update waits until it is whole, asked for and alone, and keeps the draft", async ({ page, context }) => {
  const { root, site } = await visitOnce(page);
  const studio = new Studio(page);
  const lookForUpdate = () =>
    page.evaluate(async () => {
      const { installing } = await (await navigator.serviceWorker.ready).update();
      await new Promise((settled) => installing.addEventListener("statechange", settled));
      return installing.state;
    });
  const release = () => page.evaluate(() => getComputedStyle(document.body).getPropertyValue("--release"));
  await studio.openBoiler();
  await studio.samples.fill("a draft");

  const sheet = join(root, "exchange.css");
  writeFileSync(sheet, "body { --release: 2 }");
  await writeServiceWorker(root);
  appendFileSync(sheet, "/* Not yet the file that the release lists. */");
  expect(await lookForUpdate()).toBe("redundant");
  await writeServiceWorker(root);
  expect(await lookForUpdate()).toBe("installed");
  await page.reload();
  await expect(studio.button("Update and reload")).toBeVisible();
  expect(await release()).toBe("");

  const other = await context.newPage();
  await other.goto(site.url);
  await studio.click("Update and reload");
  await expect(page.getByText("Close the other Schemawright tabs first")).toBeVisible();
  await other.close();
  await studio.samples.fill("a later draft");
  await Promise.all([page.waitForEvent("load"), studio.click("Update and reload")]);
  await expect(studio.samples).toHaveValue("a later draft");
  expect([await release(), await page.evaluate(async () => (await caches.keys()).length)]).toEqual(["2", 1]);
  site.close();
});
