// Every export in the engine that it is for or, where we have none, in an independent parser.

import { readdirSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "@playwright/test";
import { exported, run, schemawright } from "./support/command.js";
import { engines, useEngine } from "./support/engines.js";
import { read } from "./support/studio.js";

const EVERY_SETTING = read("tests/fixtures/format-1.tables.json");
const corpus = process.env.SCHEMAWRIGHT_CORPUS && join(process.env.SCHEMAWRIGHT_CORPUS, "ddl");
const scripts = ["tests/fixtures", corpus]
  .filter(Boolean)
  .flatMap((folder) => readdirSync(folder).map((name) => join(folder, name)))
  .filter((path) => path.endsWith(".sql"));
const projects = () => [
  ["shop", read("examples/shop.json")],
  ["every setting", EVERY_SETTING],
  ...scripts.map((path) => [path, schemawright(["import", path, "--suggested"])]),
];

/** What the catalogue must say of a table. */
function expected({ fields, primaryKey = [], relations = [] }) {
  const columns = fields.flatMap(({ name, type, mandatory = false, translation }) => {
    const [, length] = /^(?:var)?char\((\d+)\)/.exec(type) ?? [];
    const [, decimals] = /^decimal\(\d+,(\d+)\)/.exec(type) ?? [];
    const sizes = { ...(length && { length: +length }), ...(decimals && { decimals: +decimals }) };
    const names = translation && !translation.dictionary ? translation.languages.map((it) => `${name}_${it}`) : [name];
    return names.map((name) => ({ name, mandatory, ...sizes }));
  });
  const enforced = relations.filter(({ enforced }) => enforced !== false);
  return { columns, primaryKey, relations: enforced.map(({ from, table, to }) => `${from} → ${table}(${to})`).sort() };
}

/** Runs a table's generated statements by their purpose, with values by their names. */
function statementsOf(database, dialect, project, table) {
  const statements = exported(project, dialect, "--statements", "--model", table)
    .split(/;\n\n?/)
    .filter(Boolean);
  return async (purpose, values = {}) => {
    const [, names = "", sql] = statements
      .map((it) => RegExp(`^-- ${purpose}(?: \\((.*)\\))?\\n([^]*)`).exec(it))
      .find(Boolean);
    const given = (name) => values[name] ?? null;
    const named = Object.fromEntries([...sql.matchAll(/[ (]:(\w+)/g)].map(([, name]) => [name, given(name)]));
    return database.run(sql, dialect === "sqlite" ? named : names.split(", ").filter(Boolean).map(given));
  };
}

for (const [dialect, start] of Object.entries(engines)) {
  test.describe(dialect, () => {
    const fresh = useEngine(start);
    let database;
    const create = async (project) => {
      database = await fresh();
      await database.script(exported(project, dialect));
      return (table) => statementsOf(database, dialect, project, table);
    };

    test("its catalogue says what each model says", async () => {
      for (const [name, project] of projects()) {
        await test.step(name, async () => {
          await create(project);
          const catalogue = await database.catalogue();
          for (const model of JSON.parse(project).models.filter(({ store }) => !store)) {
            const { columns, ...keys } = catalogue[model.name];
            const found = { ...keys, columns: columns.map((it) => ({ ...it, mandatory: Boolean(it.mandatory) })) };
            expect(found, `${name}: ${model.name}`).toMatchObject(expected(model));
          }
        });
      }
    });

    test("the statements soft delete, restore, and refuse a lost update", async () => {
      const order = (await create(EVERY_SETTING))("order");
      const rows = async (purpose) =>
        (await order(purpose)).rows.map((it) => `${it.id} ${it.state} ${it.revision} ${it.changed}`);
      await order("Insert", { fee: "0.0625" });
      const [row] = (await order("Select")).rows;
      expect(row).toMatchObject({ fee: "0.0625", group: 7, note: "", first: "o'clock", label: "o'clock-" });
      expect([Number(row.twice), await rows("Select")]).toEqual([0.125, ["10 A 1 I"]]);

      const update = (note) => order("Update", { id: 10, revision: 1, group: 7, note });
      expect([(await update("mine")).count, (await update("theirs")).count]).toEqual([1, 0]);
      expect((await order("Delete", { id: 10, revision: 2, user: "ada" })).count).toBe(1);
      expect([await rows("Select"), await rows("Select with deleted rows")]).toEqual([[], ["10 D 3 U"]]);
      await order("Restore", { id: 10, revision: 3 });
      expect((await order("Select one", { id: 10 })).rows).toMatchObject([{ note: "mine", deleted_by: null }]);
      await expect(order("Insert", { fee: "-1" })).rejects.toThrow("no_refunds");
    });

    test("counters, a version trigger and translations work", async () => {
      const table = await create(EVERY_SETTING);
      const [trip, port] = [table("trip"), table("port")];
      for (const year of [2031, 2031, 2032]) {
        for (const purpose of ["Start the counter", "Advance the counter", "Insert"]) await trip(purpose, { year });
      }
      await trip("Update", { id: 100, version: 1, year: 2031 });
      const trips = (await trip("Select")).rows;
      expect(trips.map(({ number, version }) => `${number} ${version}`)).toEqual(["5 2", "10 1", "5 1"]);
      // MySQL takes the increment from the server, as the export says.
      expect(trips[1].id).toBe(dialect === "mysql" ? 101 : 110);

      await port("Insert", { code: "CGN01", name_en: "Cologne", name_de: "Köln", about: "river" });
      await port("Add a translation", { code: "CGN01", field: "about", language: "de", text: "Fluss" });
      const spoken = async (language) =>
        (await port("Select", { language })).rows.map((it) => `${it.name} ${it.about}`);
      expect([await spoken("de"), await spoken("fr")]).toEqual([["Köln Fluss"], ["Cologne river"]]);
    });

    // Only PostgreSQL takes a row as JSON.
    if (dialect !== "postgres") return;
    test("a payload's storage table gives its rows back exactly", async () => {
      const file = "tests/fixtures/format-1.json";
      const [[model], table] = [JSON.parse(read(file)).models, '"meter ""A"""'];
      await create(read(file));
      for (const row of schemawright(["validate", file, "-", "--rows"], model.samples).trim().split("\n")) {
        await database.run(`INSERT INTO ${table} SELECT * FROM json_populate_record(null::${table}, $1::text::json)`, [
          row,
        ]);
      }
      const { rows } = await database.run(`
        SELECT concat_ws(' ', "time", "order", register, raw, energy, serial, "on", volts) AS values,
          obj_description('${table}'::regclass) AS description FROM ${table}`);
      const outer =
        '2023-11-14 22:13:20.000001+00 a "b", c -40.18 18446744073709551615 12345678901234567890.0625 9007199254740993 t';
      expect(rows).toEqual([`${outer} 229.9`, outer].map((values) => ({ values, description: model.description })));
    });
  });
}

for (const dialect of ["sqlserver", "bigquery", "spanner"]) {
  test(`an independent parser reads every export for ${dialect}`, () => {
    test.setTimeout(240_000);
    const parse = (script) => Number(run("python3", ["tests/support/parse_sql.py", dialect], script));
    const tables = projects().map(([, project]) => exported(project, dialect));
    expect(parse(tables.join("") + exported(EVERY_SETTING, dialect, "--statements"))).toBeGreaterThan(50);
    expect(() => parse("CREATE TABLE t (a INT64 NOT NULL NOT, );\n")).toThrow();
  });
}
