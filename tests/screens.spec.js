// Every screen and dialog, in both themes and at two widths. With SCREENSHOTS set to a folder, each is also drawn there.

import { axe, faultsOf } from "./support/accessibility.js";
import { show } from "./support/library.js";
import { expect, file, read, test } from "./support/studio.js";

const [WIDE, NARROW] = [
  { width: 1440, height: 900 },
  { width: 390, height: 780 },
];

async function inspect({ page }, name) {
  const draw = (variant) =>
    process.env.SCREENSHOTS && page.screenshot({ path: `${process.env.SCREENSHOTS}/${name} ${variant}.png` });
  const audit = async (builder) => expect.soft(await faultsOf(builder), name).toEqual([]);
  await page.waitForTimeout(process.env.SCREENSHOTS ? 500 : 150);
  await audit(axe(page));
  await draw("light");
  await page.emulateMedia({ colorScheme: "dark" });
  await audit(axe(page).withRules("color-contrast"));
  await draw("dark");
  await page.setViewportSize(NARROW);
  for (const pane of ["side", "main"]) {
    await page.locator(".studio").evaluate((studio, pane) => studio.setAttribute("data-pane", pane), pane);
    expect.soft(await page.evaluate(() => document.documentElement.scrollWidth), name).toBe(NARROW.width);
    await draw(`narrow ${pane}`);
    await page.emulateMedia({ colorScheme: "light" });
  }
  await page.setViewportSize(WIDE);
}

/** Inspects each of `tabs`; those in a list are shown together. */
async function inspectTabs(studio, name, ...tabs) {
  for (const together of tabs.map((it) => [it].flat())) {
    for (const tab of together) await studio.tab(tab);
    await inspect(studio, `${name} ${together.join(" ")}`);
  }
}

async function inspectDialog(studio, name, open) {
  await open();
  await expect(studio.dialog).toBeVisible();
  await inspect(studio, `dialog ${name}`);
  await studio.page.keyboard.press("Escape");
  await expect(studio.dialog).toBeHidden();
}

test.beforeEach(() => test.slow());

test("the welcome, and what is opened from it", async ({ studio }) => {
  await inspect(studio, "welcome");
  await studio.field("Paste anything").fill(read("examples/boiler.ndjson"));
  await expect(studio.button("Infer a schema")).toBeVisible();
  await inspect(studio, "welcome pasted");
  for (const [name, opened] of Object.entries({
    messages: "examples/boiler.ndjson",
    rows: "examples/prices.csv",
    sql: "tests/fixtures/awkward.mysql.sql",
    schema: file("on.json", '{"type": "object", "properties": {"on": {"type": "integer", "not": {"const": 7}}}}'),
    gluesync: "tests/fixtures/gluesync.json",
    unreadable: file("newer.json", '{"schemawright": 2, "models": []}'),
  })) {
    await inspectDialog(studio, name, () => studio.open(opened));
  }
  await inspectDialog(studio, "name", () => studio.click("New table"));
  await show(studio, "Diagram");
  await inspect(studio, "diagram empty");
});

test("payload schemas", async ({ studio }) => {
  await studio.openExample();
  await inspect(studio, "payload");
  await inspectTabs(studio, "payload", "Plot", ["Text", "Table"], ["Form", "JSON Schema"]);
  await inspectDialog(studio, "fx", () => studio.button("fx").nth(1).click());
  await inspectDialog(studio, "item", () => studio.button("Add new item").first().click());
  await studio.goTo("Status");
  await inspect(studio, "payload folder");
});

test("tables and entities", async ({ studio }) => {
  await studio.openExample();
  await studio.goTo("work_orders");
  await expect(studio.grid("Rows")).toContainText("Replace the burner nozzle");
  await inspect(studio, "table");
  await inspectTabs(studio, "table", ["Keys", "Console"], ["Relations", "SQL"], ["Behaviour", "Statements"]);
  await studio.goTo("Tables");
  await inspect(studio, "table list");
  await studio.goTo("Sites");
  await expect(studio.page.getByRole("region", { name: "Documents" })).toContainText('"cost": 96.75');
  await inspect(studio, "entity");
  await inspectTabs(studio, "entity", "Reverse", "JSON Schema");
  await studio.goTo("Replication entities");
  await inspect(studio, "entity list");
});

test("definitions and extensions", async ({ studio }) => {
  await studio.openExample();
  await studio.goTo("Customer");
  await expect(studio.status).toContainText("1 valid");
  await inspect(studio, "definition");
  await inspectTabs(studio, "definition", ["Foreign Key", "Chat form"], ["List", "Endpoints"], "Transaction Types");
  await studio.tab("Publish");
  await studio.click("Publish");
  await expect(studio.field("Receivers")).toContainText("ERP");
  await inspect(studio, "definition Publish");
  await studio.goTo("Schema definitions");
  await inspect(studio, "definition list");
  await studio.goTo("ErpConnector");
  await inspect(studio, "extension");
});

test("staging models", async ({ studio }) => {
  await studio.openExample();
  await studio.goTo("spare_parts");
  await expect(studio.status).toContainText("Refused");
  await inspect(studio, "staging");
  await studio.tryFiles(file("prices.csv", "sku;price;valid_from\n0042;n/a;01.04.2031\n0042;1,50;25.04.2031\n"));
  await expect(studio.status).toContainText("2 records");
  await studio.field("Entity").first().selectOption("prices");
  await inspectTabs(studio, "staging", ["Rules", "Rows"], ["Timeline", "Periods"], ["Repairs", "Profile"]);
  await inspectTabs(studio, "staging", ["Mapping", "Warehouse"], "Actions", ["Files", "History"]);
  await inspectDialog(studio, "report", () => studio.button("Report").first().click());
  await studio.goTo("Staging models");
  await inspect(studio, "staging list");
});

test("the whole project", async ({ studio }) => {
  await studio.openExample();
  await inspectDialog(studio, "palette", () => studio.page.keyboard.press("ControlOrMeta+k"));
  await inspectDialog(studio, "menu", () => studio.page.getByRole("button", { name: /^Project:/ }).click());
  await inspectDialog(studio, "export", () => studio.menu(/^Download$/, "Export"));
  await inspectDialog(studio, "link", () => studio.menu(/^Download$/, "Share a link"));
  await inspectDialog(studio, "delete", () => studio.menu("Actions for sites", "Delete"));
  await studio.field("Description").first().fill("Changed");
  await studio.save();
  await studio.field("Item name").nth(1).fill("");
  await expect(studio.footer).toContainText("1 problem");
  await inspect(studio, "payload problem");
  await show(studio, "Problems");
  await inspect(studio, "problems");
  await show(studio, "History");
  await inspect(studio, "history");
  await inspectTabs(studio, "history", "Migration");
  await show(studio, "Diagram");
  await inspect(studio, "diagram");
  await studio.page.getByRole("checkbox", { name: "Warehouse" }).check();
  await inspect(studio, "diagram warehouse");
});
