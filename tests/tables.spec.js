// The form of a table, and SQL in and out.

import { expect, file, read, test } from "./support/studio.js";

const EVERY_SETTING = "tests/fixtures/format-1.tables.json";
const model = async (studio) => JSON.parse(await studio.downloadModel());

test("a table is typed like a spreadsheet, and given its behaviour in forms", async ({ studio }) => {
  await studio.click("New table");
  await studio.name("orders");
  await expect(studio.page.getByText("Read-only")).toBeVisible();
  await studio.click("Add field");
  await studio.keys("id\tbigint\t\t\t\t \nbuyer\tvarchar\t80\n");
  await studio.paste("state\tchar\t1\t\tyes\nrevision\tint\t\t\tx\n");
  await expect(studio.page.getByText("Writable")).toBeVisible();

  await studio.tab("Behaviour");
  await studio.page.getByRole("checkbox", { name: "Logical delete" }).check();
  await studio.field("Delete field").selectOption("state");
  await studio.field("Deleted value").fill("D");
  await studio.field("Not-deleted value").fill("A");
  await studio.click("Use it");
  await studio.save();
  await studio.page.reload();
  await expect(studio.footer).toContainText("0 problems");
  expect(await model(studio)).toEqual({ schemawright: 1, ...JSON.parse(read("examples/shop.json")).models[0] });
});

test("a relation is drawn in the form, follows a rename, and comes back with its field", async ({ studio }) => {
  await studio.openTable("examples/shop.json", "order_lines");
  const [relation] = (await model(studio)).relations;
  await studio.tab("Relations");
  await studio.click("Remove");
  await studio.click("Add relation");
  await studio.field("To table").selectOption("orders");
  await expect(studio.page.getByText("many to one")).toBeVisible();
  expect((await model(studio)).relations).toEqual([relation]);

  await studio.goTo("orders");
  const project = await studio.downloadProject();
  await studio.cell("Fields", "id").click();
  await studio.keys("buyer_number\n");
  await studio.save();
  expect(JSON.parse(await studio.downloadProject()).models[1].relations[0].to).toEqual(["buyer_number"]);
  await studio.click("Undo");
  await studio.click("Undo");

  await studio.cell("Fields", "id").click();
  await studio.click("Delete field");
  await studio.click("Save", studio.footer);
  await expect(studio.dialog).toContainText("order_lines loses its relation from order_id.");
  await studio.answer("Save anyway");
  await expect(studio.storage).toHaveText("Saved");
  await studio.click("Undo");
  await studio.click("Undo");
  expect(await studio.downloadProject()).toBe(project);
});

test("a problem leads to its input, and Escape takes typing back", async ({ studio }) => {
  await studio.openTable("examples/shop.json", "orders");
  await studio.cell("Fields", "integer").click();
  await studio.keys("text");
  await expect(studio.footer).toContainText("1 problem");
  await studio.page.keyboard.press("Escape");
  await expect(studio.storage).toHaveText("Saved");
  await studio.keys("date\n");
  await studio.page.getByRole("button", { name: "A version field must be an integer." }).click();
  await expect(studio.field("Version field")).toBeFocused();
});

test("a field that is renamed in the text is asked about", async ({ studio }) => {
  await studio.openTable("examples/shop.json", "orders");
  const text = await studio.downloadModel();
  await studio.tab("Text");
  await studio.setText(text.replaceAll('"id"', '"number"'));
  await studio.click("Save", studio.footer);
  await studio.answer("It was renamed");
  await expect(studio.storage).toHaveText("Saved");
  expect(JSON.parse(await studio.downloadProject()).models[1].relations[0].to).toEqual(["number"]);
});

test("every setting survives its forms, a reload and a download", async ({ studio }) => {
  await studio.openTable(EVERY_SETTING, "trip");
  for (const tab of ["Keys", "Relations", "Behaviour", "Sync"]) await studio.tab(tab);
  await expect(studio.page.getByText("Only data in Google Datastore")).toBeVisible();
  await studio.page.reload();
  expect(await studio.downloadProject()).toBe(read(EVERY_SETTING));
});

test("a script is previewed, added as one step, and exported in another dialect", async ({ studio }) => {
  await studio.openTable("examples/shop.json", "orders");
  const before = await studio.downloadProject();
  const more =
    "CREATE TABLE t (id int PRIMARY KEY, is_deleted boolean, at year);\nnonsense;\nINSERT INTO t VALUES (7, 0, 2031);";
  await studio.open(file("hive.sql", read("tests/fixtures/awkward.mysql.sql") + more));
  for (const text of ["3 tables, 7 fields", "Triggers (line 5)", "year is read as smallint (line 8)", "nonsense"]) {
    await expect(studio.dialog).toContainText(text);
  }
  await studio.dialog.getByLabel("t: logical delete on is_deleted").check();
  await studio.dialog.getByLabel("Load its rows").check();
  await studio.answer("Add to the project");
  await expect(studio.status).toHaveText("1 records: 1 valid, 0 invalid");

  await studio.goTo("Tables");
  await studio.field("SQL dialect").selectOption("SQL Server");
  await expect(studio.page.locator(".code")).toContainText("DEFAULT N'o''clock'");
  await expect(studio.page.getByText("hive (id): SQL Server has no unsigned integers")).toBeVisible();
  await studio.tab("Statements");
  await expect(studio.page.locator(".code")).toContainText("SET [is_deleted] = 1");
  await studio.click("Undo");
  expect(await studio.downloadProject()).toBe(before);
});

test("pasted SQL is recognised", async ({ studio }) => {
  await studio.field("Paste anything").fill('create table "<b>" (n int primary key)');
  await studio.click("Preview the import");
  await studio.answer("Add to the project");
  await expect(studio.page.getByRole("heading", { level: 1 })).toHaveText("<b>");
});

test("locking and logical delete bring their own fields, which the rows that are there get too", async ({ studio }) => {
  await studio.openExample();
  await studio.goTo("sites");
  await studio.tab("Behaviour");
  await studio.page.getByRole("checkbox", { name: "Optimistic locking" }).check();
  await studio.click("Add a version field");
  await studio.page.getByRole("checkbox", { name: "Logical delete" }).check();
  await studio.click("Add a delete field");
  await studio.save();
  await studio.page.getByRole("link", { name: "History" }).click();
  await studio.tab("Migration");
  await expect(studio.page.locator(".code")).toContainText('ADD COLUMN "version" integer NOT NULL DEFAULT 1');
  await expect(studio.page.locator(".code")).toContainText('ADD COLUMN "deleted_at" timestamp;');
});
