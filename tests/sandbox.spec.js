// Tables in the sandbox.

import { DatabaseSync } from "node:sqlite";
import { expect, file, read, test } from "./support/studio.js";

const SHOP = "examples/shop.json";

async function insert(studio, keys) {
  await studio.click("New row");
  await studio.keys(`${keys}\n`);
}

async function runSql(studio, sql) {
  await studio.tab("Console");
  await studio.field("SQL console").fill(sql);
  await studio.click("Run SQL");
}

test("rows are inserted, edited, deleted and restored by the generated statements", { tag: "@firefox" }, async ({
  studio,
}) => {
  await studio.openTable(SHOP, "orders");
  await insert(studio, "9007199254740993\tAda");
  await studio.expectRows("9007199254740993 Ada A 1");
  await studio.cell("Rows", "Ada").click();
  await studio.keys("Grace\t");
  await studio.expectRows("9007199254740993 Grace A 2");
  await expect(studio.page.getByRole("list", { name: "SQL that ran" })).toContainText('"revision" = "revision" + 1');

  await studio.click("Stale update");
  await expect(studio.status).toHaveText("Refused as stale: the row was read at version 2, and is now at 3.");
  await studio.click("Delete row");
  await studio.expectRows();
  await studio.field("Show deleted rows").check();
  await studio.cell("Rows", "D").click();
  await studio.click("Restore row");
  await studio.expectRows("9007199254740993 Grace A 5");

  await insert(studio, "x\tkept");
  await expect(studio.status).toHaveText('Refused for id: expected an integer, found "x".');
  await studio.keys("1\n");
  await studio.expectRows("1 kept A 1", "9007199254740993 Grace A 5");
  await studio.page.reload();
  await studio.expectRows("1 kept A 1", "9007199254740993 Grace A 5");
});

test("files load, the console answers, and the download opens in another SQLite", async ({ studio }) => {
  await studio.openTable(SHOP, "order_lines");
  await studio.tryFiles([
    file("order_lines.csv", "order_id;position;amount\n1;1;1,250\n2;1;"),
    file("orders.csv", "id\n1"),
  ]);
  await studio.answer("Decimal comma");
  await expect(studio.status).toHaveText("3 records: 2 valid, 1 invalid");
  await expect(studio.page.getByRole("region", { name: "Violations" })).toContainText("no row of orders has id 2");
  await runSql(studio, "INSERT INTO order_lines VALUES (1, 2, 0.0625); SELECT decimal_sum(amount) FROM order_lines");
  await expect(studio.page.getByRole("table", { name: "Result" })).toContainText("1.3125");

  const [download] = await Promise.all([
    studio.page.waitForEvent("download"),
    studio.menu("Sandbox actions", "Download"),
  ]);
  const database = new DatabaseSync(await download.path());
  expect(
    database
      .prepare("SELECT amount FROM order_lines")
      .all()
      .map(({ amount }) => amount),
  ).toEqual(["1.2500", "0.0625"]);
});

test("a query that never ends can be cancelled", async ({ studio }) => {
  await studio.openTable(SHOP, "orders");
  await insert(studio, "1");
  await runSql(studio, "WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i FROM n) SELECT count(*) FROM n");
  await studio.answer("Cancel");
  await insert(studio, "2");
  await studio.expectRows("1 null A 1", "2 null A 1");
});

test("rows survive a change of model, and one that would lose some asks first", async ({ studio }) => {
  await studio.openTable(SHOP, "orders");
  await insert(studio, "1\tAda");
  await insert(studio, "2\tGrace");
  await studio.cell("Fields", "buyer").click();
  await studio.keys("customer\n");
  await studio.save();
  await expect(studio.page.getByRole("grid", { name: "Rows" })).toContainText("customer");
  await studio.expectRows("1 Ada A 1", "2 Grace A 1");

  await studio.cell("Fields", "80").click();
  await studio.keys("3\n");
  await studio.click("Save", studio.footer);
  await expect(studio.dialog).toContainText("1 row would be deleted");
  await studio.answer("Cancel");
  await studio.expectRows("1 Ada A 1", "2 Grace A 1");
  await studio.click("Save", studio.footer);
  await studio.answer("Save anyway");
  await studio.expectRows("1 Ada A 1");

  await studio.menu("Actions for orders", "Delete");
  await studio.answer("Delete");
  await studio.goTo("order_lines");
  await expect(studio.page.getByText("orders is gone, with its 1 row.")).toBeVisible();
  await studio.click("Undo");
  await studio.expectRows("1 Ada A 1");
});

test("two tabs write to one sandbox, and the later edit of a row is stale", async ({ studio, visit, context }) => {
  await studio.openTable(SHOP, "orders");
  await insert(studio, "1\tAda");
  await studio.expectRows("1 Ada A 1");
  const other = await visit(context, studio.page.url());
  for (const [tab, name, outcome] of [
    [other, "Grace", "Updated"],
    [studio, "Edith", "Refused as stale"],
  ]) {
    await tab.cell("Rows", "Ada").click();
    await tab.keys(`${name}\n`);
    await expect(tab.status).toContainText(outcome);
  }
  await studio.menu(/^Project/, "Duplicate project");
  await studio.name("Copy");
  await studio.goTo("orders");
  await studio.expectRows("1 Grace A 2");
});

test("rows that cannot be stored stay in memory, and say so", async ({ studio }) => {
  await studio.openTable(SHOP, "orders");
  await studio.page.evaluate(() => {
    IDBObjectStore.prototype.put = () => {
      throw new DOMException("", "QuotaExceededError");
    };
  });
  await insert(studio, "1");
  await insert(studio, "2");
  await studio.expectRows("1 null A 1", "2 null A 1");
  await expect(studio.page.getByRole("alert")).toContainText("The browser's storage is full.");
  await expect(studio.storage).toHaveText("Not stored");
});

test("a Datastore table gets its twin, which the rule fills", async ({ studio }) => {
  const item = JSON.parse(read("tests/fixtures/format-1.tables.json")).models.find(({ sync }) => sync);
  await studio.open(file("item.json", JSON.stringify({ schemawright: 1, ...item })));
  await insert(studio, "1\t00000");
  await expect(studio.status).toContainText("The write stands, but the mirror failed.");
  await studio.tab("Sync");
  await studio.field("Destination").selectOption("BigQuery");
  await studio.click("Duplicate from Datastore");
  await expect(studio.footer).toContainText("0 problems");
  await studio.click("Bulk copy to the twin");
  await insert(studio, "2\t0");
  await insert(studio, "3\t00000");
  await studio.goTo("Item bigquery");
  await studio.expectRows("1 00000 null", "3 00000 null");
});

test("rows are typed one after the other", async ({ studio }) => {
  await studio.openTable(SHOP, "orders");
  await insert(studio, "1\tAda");
  await studio.expectRows("1 Ada A 1");
  await studio.keys("2\tGrace\n");
  await studio.expectRows("1 Ada A 1", "2 Grace A 1");
});
