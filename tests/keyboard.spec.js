// Two whole jobs with no pointer. Each control is reached with Tab, or with the arrows where those are the custom.

import { expect, test } from "./support/studio.js";

const UPLINK = { devEui: "70b3d57ed0041a2b", time: "2031-04-25T14:30:00Z", fCnt: 17, object: { battery: 3612 } };

/** Presses `key` until the focus is on `target`. */
async function reach({ page }, target, key = "Tab") {
  await expect(target).toBeVisible();
  for (let presses = 0; presses < 250; presses++) {
    if (await target.evaluate((it) => it === document.activeElement)) return;
    await page.keyboard.press(key);
  }
  throw new Error(`${key} does not reach ${target}`);
}

async function press(studio, target, key = "Enter") {
  await reach(studio, target);
  await studio.page.keyboard.press(key);
}

async function type(studio, target, text) {
  await press(studio, target, "ControlOrMeta+a");
  await studio.page.keyboard.type(text);
}

async function choose(studio, select, option) {
  await reach(studio, select);
  await studio.page.keyboard.type(option);
}

async function showTab(studio, name) {
  const tab = studio.page.getByRole("tab", { name, exact: true });
  await reach(studio, studio.page.getByRole("tablist").filter({ has: tab }).getByRole("tab", { selected: true }));
  await reach(studio, tab, "ArrowRight");
}

async function command(studio, name) {
  await studio.page.keyboard.press("ControlOrMeta+k");
  await type(studio, studio.page.getByRole("combobox", { name: "Find a command" }), `${name}\n`);
}

async function save(studio) {
  await studio.page.keyboard.press("ControlOrMeta+s");
  await expect(studio.storage).toHaveText("Saved");
}

test("an uplink is inferred, scaled, run on a day of messages and taken away", async ({ studio }) => {
  const { page } = studio;
  await reach(studio, studio.field("Paste anything"));
  await page.keyboard.insertText(JSON.stringify(UPLINK));
  await press(studio, studio.button("Infer a schema"));
  await press(studio, studio.button("fx").last());
  await press(studio, studio.button("Add transformation"));
  await type(studio, studio.field("Scale"), "0.001\n");
  await expect(page.getByRole("cell", { name: "3.612" })).toBeVisible();
  await save(studio);

  const day = Array.from({ length: 1440 }, (_, fCnt) => JSON.stringify({ ...UPLINK, fCnt: fCnt === 9 ? "x" : fCnt }));
  const choosing = page.waitForEvent("filechooser");
  await press(studio, page.getByLabel("Data files"), "Space");
  await (await choosing).setFiles({ name: "day.ndjson", mimeType: "text/plain", buffer: Buffer.from(day.join("\n")) });
  await expect(studio.status).toHaveText("1440 records: 1439 valid, 1 invalid");

  expect(await studio.download(() => command(studio, "Download model"))).toContain('"scale": 0.001');
  await showTab(studio, "Table");
  await expect(page.locator(".code")).toContainText("CREATE TABLE");
  const download = studio.button("Download", page.getByRole("region", { name: "Run" }));
  expect(await studio.download(() => press(studio, download))).toContain('battery" numeric');
});

test("Customer and SalesOrder are defined, the form is filled in, and an order is routed", async ({ studio }) => {
  const { page } = studio;
  const add = async (tab, label, text) => {
    await showTab(studio, tab);
    await press(studio, studio.button("Add", page.locator(".definition-form")));
    await type(studio, studio.field(label), text);
  };
  const start = async (name, entityType) => {
    await command(studio, "New definition");
    await type(studio, studio.field("Name", studio.dialog), `${name}\n`);
    await expect(page.getByRole("heading", { name })).toBeVisible();
    await choose(studio, studio.field("Entity Type"), entityType);
  };

  await start("Customer", "Company");
  await type(studio, studio.field("Sub-Type"), "Customer");
  await add("Simple", "Central property", "Name");
  await press(studio, studio.field("Chat Form Control").and(page.getByRole("checkbox")), "Space");
  await add("Transaction Types", "Transaction type", "SaveCustomer");
  await showTab(studio, "Chat form");
  await type(studio, studio.field("Name", page.getByRole("form", { name: "Chat form" })), "Acme\n");
  await press(studio, studio.button("Add to the samples"));
  await save(studio);

  await start("SalesOrder", "Sales Order");
  await add("Transaction Types", "Transaction type", "SaveSalesOrder");
  await showTab(studio, "List");
  await press(studio, studio.button("Add", page.locator(".definition-form")));
  await choose(studio, studio.field("List property"), "Lines");
  await press(studio, studio.button("Create it"));
  await type(studio, studio.field("Name", studio.dialog), "OrderLine\n");
  await expect(studio.field("Item definition")).toHaveValue("OrderLine");
  await save(studio);
  await press(studio, studio.models.filter({ hasText: "OrderLine" }));
  await add("Simple", "Central property", "Quantity");
  await press(studio, studio.field("Chat Form Control").and(page.getByRole("checkbox")), "Space");
  await save(studio);

  await press(studio, studio.models.filter({ hasText: "SalesOrder" }));
  await showTab(studio, "Endpoints");
  await press(studio, studio.button("Add endpoint"));
  await type(studio, studio.field("System"), "ERP");
  await type(studio, studio.field("Endpoint name"), "Inbox");
  await choose(studio, studio.field("Role"), "Subscriber");
  await choose(studio, studio.field("Transaction types"), "SaveSalesOrder");
  await showTab(studio, "Chat form");
  for (const quantity of ["1", "2", "0.10"]) {
    await press(studio, studio.button("Add to Lines"));
    await type(studio, studio.field("Quantity").last(), quantity);
  }
  await press(studio, studio.button("Remove Lines 2"));
  await press(studio, studio.button("Make the message"));
  await press(studio, studio.button("Publish it"));
  await expect(studio.field("Delivery")).toContainText('"Lines": [ { "Quantity": 1 }, { "Quantity": 0.1 } ]');
  await expect(studio.field("Receivers")).toHaveText("ERP › Inbox");
});
