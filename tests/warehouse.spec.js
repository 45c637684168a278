// The warehouse on real engines: deliveries in a row, and the same verdict on dirty rows as our own validator gives.

import { spawnSync } from "node:child_process";
import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "@playwright/test";
import { exported } from "./support/command.js";
import * as dirty from "./support/dirty.js";
import { useEngine } from "./support/engines.js";
import { show } from "./support/library.js";
import { expect, test as inStudio, read } from "./support/studio.js";
import { Warehouse, warehouses } from "./support/warehouse.js";

const SUPPLY = JSON.parse(read("tests/fixtures/format-1.warehouse.json"));
const inSchema = (schema, [first, ...others]) => ({ schemawright: 1, models: [{ ...first, schema }, ...others] });
const table = (...rows) => rows.map((row) => row.split(" ").map((cell) => (cell === "-" ? null : cell)));

/** Our own validator on the same rows, as files. */
function validated(project, entities, ...words) {
  const cwd = test.info().outputPath();
  mkdirSync(cwd, { recursive: true });
  writeFileSync(join(cwd, "model.json"), JSON.stringify(project));
  for (const { name, fields } of project.models[0].entities) {
    const header = fields.filter((field) => !field.virtual).map((field) => field.name);
    const line = (row) => row.map((cell) => (cell === null ? "" : `"${cell.replaceAll('"', '""')}"`)).join(",");
    writeFileSync(join(cwd, `${name}.csv`), [header, ...entities[name]].map(line).join("\n"));
  }
  const files = Object.keys(entities).map((name) => `${name}.csv`);
  const options = { cwd, encoding: "utf8", maxBuffer: 1 << 28 };
  return spawnSync(process.env.SCHEMAWRIGHT_BIN, ["validate", "model.json", ...files, ...words], options).stdout;
}

/** Gives our own report. */
async function expectSameCounts(warehouse, project, entities) {
  await warehouse.load(entities);
  const [status, report] = [await warehouse.process(), JSON.parse(validated(project, entities, "--json"))];
  const counts = await warehouse.lines(`SELECT * FROM ${warehouse.schema}_validation.rule_counts`, [
    "entity",
    "rule",
    "path",
    "violations",
  ]);
  expect(counts).toEqual(report.rules.map((it) => `${it.entity} ${it.rule} ${it.path} ${it.count}`).sort());
  expect(status).toBe(report.status);
  return report;
}

for (const [engine, start] of Object.entries(warehouses)) {
  test.describe(`the warehouse in ${engine}`, { tag: `@${engine}` }, () => {
    const fresh = useEngine(start, engine === "spark" ? 900_000 : undefined);
    const open = async (project) => {
      const warehouse = new Warehouse(await fresh(), engine, project);
      await warehouse.database.rows(warehouse.setUp);
      return warehouse;
    };

    test("a clean, a changed and a refused delivery give the current and the earlier rows", async () => {
      const warehouse = await open(inSchema("acme", SUPPLY.models));
      const COLUMNS = { products: ["code", "title"], prices: ["product", "price", "valid_from", "valid_to"] };
      const now = (name) => warehouse.lines(`SELECT * FROM acme_access.${name}`, COLUMNS[name]);
      const asOf = (name, date) =>
        warehouse.lines(warehouse.asOf[name === "prices" ? 1 : 0].replace("2030-01-01", date), COLUMNS[name]);
      const contexts = () =>
        warehouse.lines(
          "SELECT count(*) AS n FROM (SELECT _id FROM acme_facts.products_context UNION ALL SELECT _id FROM acme_facts.prices_context) ids",
          ["n"],
        );

      const clean = {
        products: table("A Anvil", "B Bolt", "C Clamp"),
        prices: table("A 10 2020-01-01 2021-01-01", "A 12 2021-01-01 -", "B 1 2020-01-01 -", "C 5 2020-01-01 -"),
      };
      expect(await warehouse.deliver(clean, { date: "2024-01-01" })).toBe("accepted");
      expect(await now("prices")).toEqual(["A 12.00 2021-01-01 -", "B 1.00 2020-01-01 -", "C 5.00 2020-01-01 -"]);

      // B is renamed, C is gone, D is new, and the price of A in 2020 is corrected.
      const changed = {
        products: table("A Anvil", "B Screw", "D Drill"),
        prices: table("A 11 2020-01-01 2021-01-01", "A 12 2021-01-01 -", "B 1 2020-01-01 -", "D 90 2024-02-01 -"),
      };
      expect(await warehouse.deliver(changed, { date: "2024-02-01" })).toBe("accepted");
      expect(await contexts()).toEqual(["14"]);
      expect(await warehouse.process()).toBe("accepted");
      const refused = { products: table("A Axe", "A Awl"), prices: table("A free 2020-01-01 -") };
      expect(await warehouse.deliver(refused, { date: "2024-03-01" })).toBe("refused");
      expect(await contexts()).toEqual(["14"]);
      expect(
        await warehouse.lines("SELECT * FROM acme_validation.violations", [
          "delivery",
          "entity",
          "rule",
          "path",
          "found",
        ]),
      ).toEqual(["4 prices type price free", "4 products primary-key sku A"]);

      expect(await now("products")).toEqual(["A Anvil", "B Screw", "D Drill"]);
      expect(await asOf("products", "2024-01-31")).toEqual(["A Anvil", "B Bolt", "C Clamp"]);
      expect(await now("prices")).toEqual(["A 12.00 2021-01-01 -", "B 1.00 2020-01-01 -", "D 90.00 2024-02-01 -"]);
      expect(await asOf("prices", "2020-12-31")).toEqual(["A 11.00 2020-01-01 2021-01-01", "B 1.00 2020-01-01 -"]);
      const superseded = "SELECT * FROM acme_access.prices_history WHERE _recorded_to > _recorded_from";
      expect(await warehouse.lines(superseded, COLUMNS.prices)).toEqual([
        "A 10.00 2020-01-01 2021-01-01",
        "C 5.00 2020-01-01 -",
      ]);

      // A delta that comes late: it deletes nothing, holds until the next full delivery, and splits a period.
      const delta = { products: table("A Amboss"), prices: table("A 9 2020-03-01 2020-04-01") };
      expect(await warehouse.deliver(delta, { date: "2024-01-15", isDelta: true })).toBe("accepted");
      expect(await now("products")).toEqual(["A Anvil", "B Screw", "D Drill"]);
      expect(await asOf("products", "2024-01-15")).toEqual(["A Amboss", "B Bolt", "C Clamp"]);
      expect(
        await warehouse.lines(
          "SELECT * FROM acme_access.prices_history WHERE _recorded_to IS NULL AND product = 'A'",
          COLUMNS.prices,
        ),
      ).toEqual([
        "A 11.00 2020-01-01 2020-03-01",
        "A 11.00 2020-04-01 2021-01-01",
        "A 12.00 2021-01-01 -",
        "A 9.00 2020-03-01 2020-04-01",
      ]);
    });

    if (engine !== "spark") {
      test("a skipped row deletes nothing, and a failed or broken load changes nothing", async () => {
        const [supply, ...others] = structuredClone(SUPPLY.models);
        supply.entities[0].onViolation = [{ threshold: 1 }];
        const warehouse = await open(inSchema("other", [supply, ...others]));
        const products = () => warehouse.lines("SELECT * FROM other_access.products", ["code", "title"]);
        await warehouse.load({ products: table("A Anvil", "B Bolt", "C Clamp") });
        expect(await warehouse.process()).toBe("accepted-with-findings");
        await warehouse.database.rows(warehouse.setUp);
        await warehouse.load({ products: table("A Anvil", "B -") });
        await warehouse.process();
        expect(await products()).toEqual(["A Anvil", "B Bolt"]);

        await warehouse.database.rows(warehouse.request);
        expect(await warehouse.process()).toBe("requested");
        await warehouse.database.rows(warehouse.failed);
        expect(await warehouse.process()).toBe("failed");

        await warehouse.database.rows(warehouse.request + warehouse.loaded);
        await warehouse.load({ products: table("E Easel") });
        await warehouse.database.rows(`${warehouse.delivery.split("-- Only now")[0]}COMMIT`);
        expect(await products()).toEqual(["A Anvil", "B Bolt"]);
        await warehouse.process();
        expect(await products()).toEqual(["E Easel"]);
      });
    }

    if (engine !== "spark") {
      test("late and repeated deliveries do not override newer ones, and a changed model stops", async () => {
        const warehouse = await open(inSchema("late", SUPPLY.models));
        const now = async () => [
          ...(await warehouse.lines("SELECT * FROM late_access.products", ["code", "title"])),
          ...(await warehouse.lines("SELECT * FROM late_access.prices", ["product", "price"])),
        ];
        const of = (title, price) => ({ products: table(`A ${title}`), prices: table(`A ${price}`) });
        await warehouse.deliver(of("Anvil", "1 2020-01-01 -"), { date: "2024-01-01" });
        await warehouse.deliver(of("Anvil", "2 2020-01-01 -"), { date: "2024-03-01", isDelta: true });
        await warehouse.deliver(of("Amboss", "3 2020-01-01 -"), { date: "2024-02-01" });
        await warehouse.process();
        expect(await now()).toEqual(["A Anvil", "A 2.00"]);
        await warehouse.deliver(of("Anvil", "2 2020-01-01 2021-01-01"), { date: "2024-04-01", isDelta: true });
        expect(await now()).toEqual(["A Anvil"]);

        const wider = JSON.parse(JSON.stringify(SUPPLY.models).replace("decimal(12,2)", "decimal(14,4)"));
        const { setUp } = new Warehouse(warehouse.database, engine, inSchema("late", wider));
        await expect(warehouse.database.rows(setUp)).rejects.toThrow("prices was set up with other columns");
      });

      test("skipped parents and children count as in our validator", async () => {
        for (let seed = 1; seed <= +(process.env.SEEDS ?? 8); seed++) {
          const [model, entities] = dirty.family(seed);
          const project = inSchema(`family${seed}`, [model]);
          await expectSameCounts(await open(project), project, entities);
        }
      });
    }

    const formats = [
      { dates: "day-first", decimal: "point" },
      { dates: "month-first", decimal: "comma" },
    ];
    for (const [index, format] of formats.entries().take(engine === "spark" ? 1 : 2)) {
      test(`each rule counts as in our validator, ${format.dates} and with a decimal ${format.decimal}`, async () => {
        const [project, entities] = [
          inSchema(`dirty${index}`, [dirty.model(format)]),
          dirty.rows(+(process.env.SEED ?? 1) + index, 600),
        ];
        const warehouse = await open(project);
        const report = await expectSameCounts(warehouse, project, entities);
        expect(Object.keys(report.counts).sort()).toEqual(dirty.RULES);

        const ours = validated(project, entities, "--rows", "--of", "orders").trim().split("\n").map(JSON.parse);
        const theirs = await warehouse.lines(`SELECT * FROM dirty${index}_validation.orders`, ["id", "label"]);
        const labels = new Set(
          ours.map(({ id, label }) => `${typeof id === "number" ? id : "-"} ${label}`.replace(" 00:00:00", "")),
        );
        expect(theirs.length).toBeGreaterThan(20);
        expect(theirs.filter((line) => !labels.has(line))).toEqual([]);
      });
    }
  });
}

test("the manual's first delivery runs as written", { tag: "@duckdb" }, async () => {
  const [load, why, correct, current] = read("docs/warehouse.md")
    .matchAll(/(?<=```sql\n)[^`]+/g)
    .map(String);
  const [setUp, delivery] = [[], ["--delivery"]].map((words) =>
    exported(read("examples/prices.json"), "duckdb", ...words),
  );
  const engine = await warehouses.duckdb();
  const { rows } = await engine.fresh();
  expect((await rows(setUp + load + delivery))[0][2]).toBe("refused");
  expect((await rows(why)).map((row) => row.join(" "))).toEqual([
    "3 timeline-overlap 2026-02-28",
    "4 type many",
    "5 timeline-order 2026-05-01",
    "6 primary-key 1",
  ]);
  expect((await rows(correct + delivery))[0][2]).toBe("accepted");
  expect(await rows(current)).toEqual([["0042", "1.60"]]);
  await engine.stop();
});

inStudio("the studio maps an entity, gives the SQL, and draws the layers", async ({ studio }) => {
  await studio.open("tests/fixtures/format-1.warehouse.json");
  await studio.tab("Warehouse");
  await studio.field("Engine").selectOption("Spark SQL");
  const sql = studio.page.getByRole("region", { name: "Run" }).locator("pre.code");
  await expect(sql).toContainText("CREATE SCHEMA IF NOT EXISTS `acme_facts`");
  await studio.tab("Mapping");
  await expect(studio.page.getByRole("group", { name: "sku" })).toContainText("code varchar(20), key");
  await studio.field("Onto table").selectOption("none");
  await studio.field("Business name").first().fill("article");
  await expect(sql).toContainText("`article` string");
  await studio.field("Business type").first().fill("integer");
  await expect(studio.page.getByRole("alert")).toContainText(
    "article is integer in the warehouse, which does not hold every varchar(12)",
  );
  await studio.click("Reset");

  await show(studio, "Diagram");
  await studio.page.getByRole("checkbox", { name: "Warehouse" }).check();
  for (const box of ["prices staging", "prices validation", "prices_anchor facts", "prices access"]) {
    await expect(studio.field("Go to a model").getByRole("option", { name: box, exact: true })).toBeAttached();
  }
});
