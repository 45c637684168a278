// Replication entities of each kind, on the sandbox's rows.

import { expect, file, read, test } from "./support/studio.js";

const EVERY_SETTING = "tests/fixtures/format-1.entities.json";
const ROWS = `INSERT INTO orders VALUES (9007199254740993, 'Ada', 'A', 1), (2, 'Gone', 'D', 1);
  INSERT INTO order_lines VALUES (9007199254740993, 1, 10.5);`;

const documents = (studio) => studio.page.getByRole("region", { name: "Documents" });
const expectDocuments = (studio, ...expected) =>
  expect
    .poll(async () =>
      (await documents(studio).getByRole("article").allTextContents()).map((it) => it.replace(/\s/g, "")),
    )
    .toEqual(expected);

async function start(studio, kind) {
  await studio.openTable("examples/shop.json", "orders");
  await studio.tryFiles(file("rows.sql", ROWS));
  await expect(studio.status).toContainText("3 valid");
  await studio.click("New entity", studio.page.getByRole("navigation"));
  await studio.name("O");
  await studio.field("Table").fill("orders");
  await studio.field("Kind").selectOption(kind);
}

test("a full table is replicated, and a delete is in the feed", async ({ studio }) => {
  await start(studio, "Full table");
  const document = '{"type":"o","id":9007199254740993,"buyer":"Ada","state":"A","revision":1}';
  await expectDocuments(studio, `O::9007199254740993${document}`);
  expect(await studio.download(() => studio.click("Download documents"))).toBe(
    `{"key":"O::9007199254740993","document":${document}}\n`,
  );
  await studio.cell("Rows", "Ada").click();
  await studio.click("Delete row");
  await expect(studio.field("Change feed")).toHaveText("delete O::9007199254740993");
});

test("a mapping skips and renames columns, and is reversed", async ({ studio }) => {
  await start(studio, "Mapping");
  for (const column of ["id", "state", "revision"]) await studio.field(column).uncheck();
  await studio.field("buyer in the document").fill("name");
  await studio.field("Prefix").fill("B");
  await expectDocuments(studio, 'B::9007199254740993{"type":"o","name":"Ada"}');
  await studio.tab("Reverse");
  await expect(documents(studio)).toBeHidden();
  await studio.field("Documents to reverse").fill('{"key": "B::7", "document": {"name": "Grace"}}');
  await expect(studio.page.getByRole("table", { name: "Rows from documents" }).getByRole("cell")).toHaveText([
    "7",
    "Grace",
  ]);
});

test("a query finds its tables, can be cancelled, and is not reversed", async ({ studio }) => {
  await start(studio, "Query");
  await studio
    .field("Query")
    .fill("WITH n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n) SELECT max(i) FROM n, orders");
  await studio.page.waitForTimeout(1000);
  await studio.click("Cancel the query");
  await expect(documents(studio)).toContainText("Cancelled.");
  await studio.field("Query").fill("SELECT id, amount FROM orders JOIN order_lines ON order_id = id");
  await expect(studio.page.getByText("Reads orders, order_lines.")).toBeVisible();
  await expectDocuments(studio, 'O::9007199254740993{"type":"o","id":9007199254740993,"amount":10.5000}');
  await studio.tab("Reverse");
  await expect(studio.page.getByText("A query cannot be reversed")).toBeVisible();
});

test("a nested document follows a relation, and changes with its child", async ({ studio }) => {
  await start(studio, "Data modeling");
  await studio.field("Embed").selectOption("Many order_lines on order_id = id");
  await studio.field("Under the name").fill("lines");
  await expect(documents(studio)).toContainText(/"lines".*10\.5000/s);
  await studio.field("Source table").selectOption("order_lines");
  await studio.cell("Rows", "10.5000").click();
  await studio.keys("11\t");
  await expect(studio.field("Change feed")).toHaveText("upsert O::9007199254740993");
  await expect(documents(studio)).toContainText("11.0000");
});

test("every setting comes back equal, through the store", async ({ studio }) => {
  await studio.openTable(EVERY_SETTING, "orders");
  await studio.page.reload();
  await expect(studio.footer).toContainText("0 problems");
  expect(await studio.downloadProject()).toBe(read(EVERY_SETTING));
});

test("a Gluesync configuration comes in, and its credentials become secure settings", async ({ studio }) => {
  await studio.open("tests/fixtures/gluesync.json");
  await studio.answer("Add to the project");
  await studio.goTo("Gluesync");
  await studio.click("View All");
  await expect(studio.field("Value").first()).toHaveValue("hunter2-source");
  await studio.goTo("Replication entities");
  const config = await studio.download(() =>
    studio.click("Download", studio.page.getByRole("region", { name: "Run" })),
  );
  expect(JSON.parse(config).sourceEntities).toEqual(JSON.parse(read("tests/fixtures/gluesync.json")).sourceEntities);
  expect(config + (await studio.downloadProject()) + JSON.stringify(await studio.records())).not.toContain("hunter2");
});
