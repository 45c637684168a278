// Schema definitions, from the first click to a routed message, and their exports before their formats' own parsers.

import { Parser } from "@asyncapi/parser";
import Ajv from "ajv/dist/2020.js";
import { expect, read, test } from "./support/studio.js";

const EVERY_SETTING = "tests/fixtures/format-1.definitions.json";
const editor = (studio) => studio.page.locator(".definition-form");
const problems = (studio) => studio.page.getByRole("list", { name: "Problems" });
const rows = (scope) => scope.locator(".listing tbody tr");
const showList = (studio) => studio.page.getByRole("link", { name: "Schema definitions", exact: true }).click();

async function start(studio, entityType, name) {
  await studio.click("New definition", studio.page.getByRole("navigation"));
  await studio.name(name);
  await studio.field("Entity Type").selectOption(entityType);
}

async function add(studio, tab, label, text) {
  await studio.tab(tab);
  await studio.click("Add", editor(studio));
  await studio.field(label).fill(text);
}

async function addEndpoint(studio, system, role, transactionType) {
  await studio.click("Add endpoint");
  await studio.field("System").last().fill(system);
  await studio.field("Endpoint name").last().fill("Main");
  await studio.field("Role").last().selectOption(role);
  await studio.field("Transaction types").last().selectOption(transactionType);
}

async function openFixture(studio, name) {
  await studio.open(EVERY_SETTING);
  await expect(studio.storage).toHaveText("Saved");
  await studio.goTo(name);
}

test("Customer, OrderLine and SalesOrder are built by clicks, route a message and survive a reload", async ({
  studio,
}) => {
  const { page } = studio;
  await start(studio, "Company", "Customer");
  await studio.field("Sub-Type").fill("Customer");
  await add(studio, "Simple", "Central property", "Id");
  await studio.field("Chat Form Control").and(page.getByRole("checkbox")).check();
  await add(studio, "Simple", "Central property", "Name");
  await studio.field("Related Data").check();
  await studio.field("Chat Form Control").and(page.getByRole("checkbox")).check();
  await studio.field("Label").fill("Company name");
  await studio.field("Required").check();
  await studio.click("Add", editor(studio));
  await studio.field("Custom").check();
  await studio.field("Property name").fill("LoyaltyTier");
  await expect(rows(editor(studio))).toHaveText([/^IdProperty/, /^NameProperty/, /^LoyaltyTierCustomData/]);
  await add(studio, "Transaction Types", "Transaction type", "SaveCustomer");

  await studio.tab("Chat form");
  const form = page.getByRole("form", { name: "Chat form" });
  await studio.click("Make the message");
  await expect(form).toContainText("Company name is required.");
  await studio.field("Id", form).fill("C-1");
  await studio.field("Company name", form).fill("Acme <b>");
  await studio.click("Add to the samples");
  await studio.save();

  await start(studio, "Sales Order", "SalesOrder");
  await expect(studio.field("Sub-Type")).toBeHidden();
  await add(studio, "Foreign Key", "Key name", "BuyerId");
  await studio.field("Entity Type").last().selectOption("Company");
  await studio.field("Sub-Type").fill("Customer");
  await add(studio, "Transaction Types", "Transaction type", "SaveSalesOrder");
  await studio.tab("List");
  await studio.click("Add", editor(studio));
  await studio.field("List property").selectOption("Lines");
  await studio.click("Create it");
  await studio.name("OrderLine");
  await expect(studio.field("Item definition")).toHaveValue("OrderLine");
  await studio.save();

  await studio.goTo("OrderLine");
  await expect(editor(studio)).toContainText("Incomplete");
  await add(studio, "Simple", "Central property", "Quantity");
  await studio.save();

  await studio.goTo("SalesOrder");
  await studio.tab("Endpoints");
  await addEndpoint(studio, "Shop", "publisher", "SaveSalesOrder");
  await expect(problems(studio)).toContainText("SaveSalesOrder has a publisher, but no subscriber.");
  await addEndpoint(studio, "ERP", "subscriber", "SaveSalesOrder");
  await addEndpoint(studio, "CRM", "subscriber", "SaveCustomer");
  await expect(studio.storage).toHaveText("Saved");

  await page.reload();
  await studio.tab("Publish");
  const delivery = page.getByRole("region", { name: "Delivery" });
  await studio.field("Message to publish").fill('{"BuyerId": "C-1", "Lines": [{"Quantity": "two"}]}');
  await studio.click("Publish");
  await expect(delivery).toContainText(/Nobody receives it.*\/Lines\/0\/Quantity/);
  await studio.field("Message to publish").fill('{"BuyerId": "C-1", "Lines": [{"Quantity": 0.10}]}');
  await studio.click("Publish");
  await expect(studio.field("Receivers").getByRole("listitem")).toHaveText(["ERP › Main"]);
  await expect(delivery).toContainText(/"Quantity": 0\.10.*"\/BuyerId": \{ "Name": "Acme <b>" \}/s);
});

test("a saved definition keeps its type, but a copy may have another", async ({ studio }) => {
  await openFixture(studio, "Vendor");
  await expect(studio.field("Entity Type")).toBeDisabled();
  const saved = await studio.downloadModel();
  await studio.tab("Text");
  await studio.setText(saved.replace('"subType": "Vendor"', '"subType": "Carrier"'));
  await expect(problems(studio)).toContainText("The sub-type cannot change once it is saved.");
  await studio.click("Duplicate as");
  await studio.tab("Form");
  await expect(studio.field("Sub-Type")).toHaveValue("Carrier");
  await studio.field("Sub-Type").fill("vendors");
  await studio.click('Change to "Vendor"', problems(studio));
  await expect(studio.field("Sub-Type")).toHaveValue("Vendor");
});

test("the list searches, sorts and deletes", async ({ studio }) => {
  await openFixture(studio, "Meter");
  await showList(studio);
  const names = rows(studio.page).getByRole("link");
  await studio.click("Entity Type");
  await expect(names).toHaveText(["Vendor", "Meter", "Reading"]);
  await studio.field("Search the list").fill("gas");
  await expect(names).toHaveText(["Meter"]);
  await studio.field("Search the list").fill("");
  await studio.click("Delete Vendor");
  await studio.answer("Delete");
  await expect(names).toHaveText(["Meter", "Reading"]);
});

test("every setting comes back equal, through the store", async ({ studio }) => {
  await openFixture(studio, "Meter");
  await studio.page.reload();
  await expect(studio.footer).toContainText("0 problems");
  expect(await studio.downloadProject()).toBe(read(EVERY_SETTING));
});

test("the exports pass their parsers, and mean what the definitions do", async ({ studio }) => {
  const download = (title) =>
    studio.download(() =>
      studio.tab(title).then(() => studio.click("Download", studio.page.getByRole("region", { name: "Run" }))),
    );
  await openFixture(studio, "Meter");
  const schema = JSON.parse(await download("JSON Schema"));
  const accepts = new Ajv({ validateFormats: false, strictSchema: false }).compile(schema);
  const messages = [
    { Serial: 1, Readings: [{ Day: "2032-02-29" }] },
    { Serial: 1, Readings: [{ Day: "2031-02-29" }] },
    { Size: "G4" },
  ];
  expect(messages.map((message) => accepts(message))).toEqual([true, false, false]);

  await showList(studio);
  const text = await download("AsyncAPI");
  const { document, diagnostics } = await new Parser().parse(text);
  expect(diagnostics.filter(({ severity }) => severity < 2)).toEqual([]);
  const operations = document
    .operations()
    .map((it) => [it.action(), it.channels()[0].address(), it.messages()[0].name()]);
  expect(operations).toEqual([
    ["send", "SaveMeter", "Meter"],
    ["receive", "SaveMeter", "Meter"],
  ]);
  expect((await new Parser().parse(text.replace('"send"', '"shout"'))).document).toBeUndefined();
});

test("a half-typed date is not dropped, and samples in an array stay one", async ({ studio }) => {
  await openFixture(studio, "Meter");
  await studio.samples.fill('[{"Serial": 1}]');
  await studio.tab("Chat form");
  await studio.field("Serial number").fill("2");
  await studio.field("Fitted").pressSequentially("0425");
  await studio.click("Make the message");
  await expect(studio.field("Fitted")).toHaveAttribute("aria-invalid", "true");
  await studio.field("Fitted").fill("2031-04-25T10:30");
  await studio.click("Add to the samples");
  await studio.tab("Try");
  await expect(studio.status).toHaveText("2 records: 2 valid, 0 invalid");
});
