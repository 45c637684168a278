// Work that leaves this browser: links and backups.

import { randomBytes } from "node:crypto";
import { expect, file, read, test } from "./support/studio.js";

const share = (studio) => studio.menu(/^Download$/, "Share a link");

test("a link brings a model with what it depends on, and replaces nothing", async ({ studio, visit, browser }) => {
  await studio.openExample();
  await studio.goTo("work_orders");
  await share(studio);
  await expect(studio.dialog).toContainText("It holds work_orders and what it depends on: sites and parts.");
  const link = await studio.field("Link").inputValue();

  const context = await browser.newContext();
  const other = await visit(context);
  await other.open(
    file(
      "sites.json",
      '{"schemawright": 1, "kind": "table", "name": "sites", "fields": [{"name": "mine", "type": "text"}]}',
    ),
  );
  await expect(other.storage).toHaveText("Saved");
  const stored = await other.records();
  const guest = await visit(context, link);
  await expect(guest.dialog).toContainText("Yours stay as they are");
  expect(await guest.records()).toEqual(stored);
  await guest.answer("Add to this project");
  await expect(guest.storage).toHaveText("Saved");
  const { models } = JSON.parse(await guest.downloadProject());
  expect(models.map(({ name }) => name)).toEqual(["sites", "work_orders", "sites_2", "parts"]);
  expect([models[0].fields[0].name, models[1].relations[0].table]).toEqual(["mine", "sites_2"]);
  expect(guest.page.url()).not.toContain("#");

  await guest.page.evaluate((hash) => location.assign(hash), new URL(link).hash.slice(0, -9));
  await expect(guest.dialog).toContainText("The link is cut short or damaged.");
});

test("a model that is too large for a link is offered as a file, without its samples", async ({ studio }) => {
  const model = {
    ...JSON.parse(read("examples/boiler.json")),
    description: randomBytes(9000).toString("hex"),
    samples: "{}",
  };
  await studio.open(file("large.json", JSON.stringify(model)));
  await expect(studio.storage).toHaveText("Saved");
  await share(studio);
  await expect(studio.dialog).toContainText("past the limit of 8000 characters");
  const [shared] = JSON.parse(await studio.download(() => studio.answer("Download the file"))).models;
  expect([shared.description, shared.samples]).toEqual([model.description, undefined]);
});

test("a backup restores every project with its drafts, history and rows, and only adds", async ({
  studio,
  visit,
  browser,
}) => {
  const keeping = studio.page.getByRole("region", { name: "Backup" });
  await studio.openTable("examples/shop.json", "orders");
  await studio.tryFiles(file("orders.csv", "id,buyer,state,revision\n1,Ada,A,1\n"));
  await expect(studio.status).toContainText("1 record");
  await studio.menu(/^Project:/, "New project");
  await studio.name("Second");
  await studio.openBoiler();
  await studio.samples.fill("{}");
  await expect(studio.storage).toHaveText("Draft kept");
  await expect(keeping).toContainText("Never backed up");
  const [download] = await Promise.all([studio.page.waitForEvent("download"), studio.click("Back up")]);
  await studio.page.reload();
  await expect(keeping).toContainText(/Backed up \d{4}-/);
  const backup = await download.path();

  const other = await visit(await browser.newContext());
  await other.open(backup);
  await other.answer("Restore");
  await expect(other.page.getByText("Restored 2 projects.")).toBeVisible();
  for (const store of ["documents", "archive"])
    expect(await other.records({}, store)).toEqual(await studio.records({}, store));
  await other.menu(/^Project:/, "Shop");
  await other.goTo("orders");
  await expect(other.grid("Rows")).toContainText("Ada");

  await studio.click("Reset");
  await expect(studio.storage).toHaveText("Saved");
  await studio.open(backup);
  await expect(studio.dialog).toContainText("Shop is here already, unchanged.");
  await expect(studio.dialog).toContainText("Second will be added beside yours, as Second (restored).");
  await studio.answer("Restore");
  await expect(studio.button("Project: Second (restored)")).toBeVisible();
  await studio.page.getByRole("link", { name: "boiler_readings" }).click();
  await expect(studio.samples).toHaveValue("{}");
});
