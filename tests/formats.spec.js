// Other formats: in the page, and before the tools that they come from.

import { spawnSync } from "node:child_process";
import { mkdirSync, readdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { Parser } from "@dbml/core";
import Ajv from "ajv/dist/2020.js";
import addFormats from "ajv-formats";
import { exported, schemawright } from "./support/command.js";
import { expect, file, read, test } from "./support/studio.js";

const inCorpus = (folder) => {
  const path = process.env.SCHEMAWRIGHT_CORPUS && join(process.env.SCHEMAWRIGHT_CORPUS, folder);
  return path ? readdirSync(path).map((name) => join(path, name)) : [];
};

async function exportAs(studio, label) {
  await studio.menu(/^Download$/, "Export to another format");
  await studio.field("Format").selectOption({ label });
  const text = await studio.download(() => studio.answer("Download"));
  await studio.answer("Close");
  return text;
}

test("a pasted JSON Schema is previewed, takes the file that it refers to, and runs", async ({ studio }) => {
  const schema = {
    title: "Reading",
    type: "object",
    required: ["rooms"],
    properties: { rooms: { $ref: "rooms.json" }, tags: { type: "array", uniqueItems: true } },
  };
  await studio.field("Paste anything").fill(JSON.stringify(schema));
  await expect(studio.page.getByText("Recognised a JSON Schema.")).toBeVisible();
  await studio.click("Preview the import");
  await expect(studio.dialog).toContainText("rooms.json is not among the files");
  const rooms = { type: "object", additionalProperties: { type: ["number", "string"], exclusiveMinimum: 0 } };
  await studio.field("Add referenced files").setInputFiles(file("rooms.json", JSON.stringify(rooms)));
  await expect(studio.dialog).toContainText("reading, with 3 columns");
  await expect(studio.dialog).toContainText('The rule "uniqueItems" is not checked (/tags)');
  await studio.answer("Add to the project");

  await studio.samples.fill('{"rooms": {"hall": 21.5, "loft": "off"}}\n{"rooms": {"hall": 0}}');
  await expect(studio.status).toContainText("2 records: 1 valid, 1 invalid");
  await expect(studio.page.getByText("expected more than 0, found 0")).toBeVisible();
  await studio.click("Add examples");
  await expect(studio.status).toContainText("5 records: 4 valid, 1 invalid");
});

test("what only looks like a schema can be taken as a message", async ({ studio }) => {
  await studio.paste('{"type": "object", "title": "chair"}');
  await studio.answer("Read as a message");
  await studio.answer("Infer a schema");
  await expect(studio.status).toContainText("1 record");
});

test("schemas at the limit of nesting are read in the worker", async ({ studio }) => {
  let [schema, message] = [{ type: "string" }, "a"];
  for (let level = 0; level < 190; level++) [schema, message] = [{ type: "array", items: schema }, { a: message }];
  await studio.paste(JSON.stringify(schema));
  await expect(studio.dialog).toContainText("past the limit of 64 levels");
  await studio.answer("Cancel");
  await studio.paste(JSON.stringify(message));
  await expect(studio.button("Infer a schema")).toBeVisible();
});

test("our JSON Schema and a Biotz schema go out and come back", async ({ studio }) => {
  await studio.openBoiler();
  const before = await studio.downloadModel();
  const [schema, edn] = [
    await exportAs(studio, "JSON Schema of boiler_readings"),
    await exportAs(studio, "Biotz schema of boiler_readings"),
  ];
  const validate = addFormats(new Ajv({ strict: true })).compile(JSON.parse(schema));
  const examples = await exportAs(studio, "Example messages of boiler_readings");
  expect(
    examples
      .trim()
      .split("\n")
      .map(JSON.parse)
      .filter((it) => validate(it)),
  ).toHaveLength(10);

  await studio.click("Undo");
  await studio.open(file("any.json", schema));
  await expect(studio.dialog).toContainText("Nothing was approximated or skipped.");
  await studio.answer("Add to the project");
  await expect(studio.footer).toContainText("0 problems");
  expect(await studio.downloadModel()).toBe(before);

  await studio.open(file("pump.edn", edn));
  await studio.answer("Add to the project");
  await expect(studio.page.getByRole("heading", { name: "pump" })).toBeVisible();
  await expect.poll(() => studio.values("Item name")).toBe("firmware serial timestamp temperature pressure lit load");
});

test("DBML and a Table Schema come in, and the dictionary has both", async ({ studio }) => {
  await studio.paste(read("tests/fixtures/awkward.dbml"));
  await expect(studio.dialog).toContainText("DBML with 3 tables, 11 fields and 3 relations");
  await expect(studio.dialog).toContainText("Table groups (line 53)");
  await studio.answer("Add to the project");
  await expect(studio.storage).toHaveText("Saved");
  await studio.open(
    file("stock.json", '{"fields": [{"name": "qty", "type": "integer", "constraints": {"minimum": 1}}]}'),
  );
  await studio.answer("Add to the project");
  await expect(studio.page.getByRole("heading", { name: "stock" })).toBeVisible();
  await studio.tryFiles(file("stock.csv", "qty\n3\n0\n"));
  await expect(studio.status).toContainText("1 invalid");
  const dictionary = await exportAs(studio, "Data dictionary of My project");
  expect(dictionary).toMatch(/erDiagram.*### sales\.orders.*\| qty \| bigint/s);
});

const sorted = (relations) => relations.map((ends) => ends.sort().join(" ")).sort();

function asTheyRead(dbml) {
  const { schemas } = new Parser().parse(dbml, "dbmlv2");
  const tables = schemas.flatMap(({ tables }) =>
    tables.map(({ name, fields }) => `${name}: ${fields.map((it) => it.name)}`),
  );
  const ends = ({ endpoints }) =>
    endpoints.map(({ fields }) => `${fields[0].table.name}(${fields.map((it) => it.name)})`);
  return { tables: tables.sort(), relations: sorted(schemas.flatMap(({ refs }) => refs.map(ends))) };
}

function asWeRead(project) {
  const { models } = JSON.parse(project);
  const ends = ({ name, relations = [] }) => relations.map((it) => [`${name}(${it.from})`, `${it.table}(${it.to})`]);
  const tables = models.map(({ name, fields }) => `${name}: ${fields.map((it) => it.name)}`);
  return { tables: tables.sort(), relations: sorted(models.flatMap(ends)) };
}

test("@dbml/core finds what we find, in what we read and in what we write", () => {
  for (const path of inCorpus("dbml"))
    expect(asWeRead(schemawright(["import", path])), path).toEqual(asTheyRead(read(path)));
  const fixtures = readdirSync("tests/fixtures").filter((name) => /\.(sql|dbml)$/.test(name));
  for (const path of [...fixtures.map((name) => `tests/fixtures/${name}`), ...inCorpus("dbml"), ...inCorpus("ddl")]) {
    const dbml = exported(schemawright(["import", path]), "dbml");
    expect(asWeRead(schemawright(["import", "-"], dbml)), path).toEqual(asTheyRead(dbml));
  }
  for (const path of ["tests/fixtures/format-1.tables.json", "examples/plant.json"]) {
    expect(asTheyRead(exported(read(path), "dbml")).relations).not.toEqual([]);
  }
});

test("Frictionless takes our export, and refuses the rows that we refuse", () => {
  const cwd = test.info().outputPath();
  mkdirSync(cwd, { recursive: true });
  const frictionless = (...words) =>
    JSON.parse(spawnSync("frictionless", ["validate", "--json", ...words], { cwd, encoding: "utf8" }).stdout);
  const model = JSON.parse(read("examples/prices.json"));
  delete model.entities[0].timeline;
  model.entities[0].checks = [{ expression: "price > 0 AND price <= 100" }, { expression: "qty BETWEEN 1 AND 9" }];
  const rows = [
    "1,A,a,1,100,2031-01-01,",
    "1,B,b,1,1,2031-01-01,",
    "3,,c,1,1,2031-01-01,",
    "4,ABCDEFGHIJKLM,d,1,1,2031-01-01,",
    "5,E,e,10,1,2031-01-01,",
    "6,F,f,9,100.01,2031-01-01,",
    "7,G,g,,1,2031-02-30,",
    "8,H,,,0,2031-01-01,",
  ];
  const files = {
    "model.json": JSON.stringify(model),
    "schema.json": exported(JSON.stringify(model), "frictionless"),
    "prices.csv": `id,sku,name,qty,price,valid_from,valid_to\n${rows.join("\n")}\n`,
    "datapackage.json": exported(read("tests/fixtures/format-1.staging.json"), "frictionless"),
  };
  for (const [name, text] of Object.entries(files)) writeFileSync(join(cwd, name), text);

  const ours = spawnSync(process.env.SCHEMAWRIGHT_BIN, ["validate", "model.json", "prices.csv", "--json"], {
    cwd,
    encoding: "utf8",
  });
  const theirs = frictionless("prices.csv", "--schema", "schema.json").tasks[0].errors.map((it) => it.rowNumber);
  expect(theirs).toEqual([3, 4, 5, 6, 7, 8, 9]);
  expect(JSON.parse(ours.stdout).violations.map((it) => it.line)).toEqual(theirs);
  const { errors, tasks } = frictionless("datapackage.json");
  expect([errors, tasks.flatMap((task) => task.errors.map((it) => it.type))]).toEqual([
    [],
    ["scheme-error", "scheme-error"],
  ]);
});
