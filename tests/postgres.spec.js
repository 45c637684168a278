// The storage table in PostgreSQL itself, compiled to WebAssembly.

import { execFileSync } from "node:child_process";
import { PGlite } from "@electric-sql/pglite";
import { expect, test } from "@playwright/test";
import { read } from "./support/studio.js";

const MODEL = "tests/fixtures/format-1.json";
const run = (words, input) =>
  execFileSync(process.env.SCHEMAWRIGHT_BIN, words, { input, encoding: "utf8", stdio: "pipe" });

test("PostgreSQL creates the table and gives the rows back exactly", async () => {
  const [model] = JSON.parse(read(MODEL)).models;
  const database = new PGlite();
  await database.exec(`SET timezone = 'UTC'; ${run(["export", MODEL, "--to", "postgres"])}`);
  const table = '"meter ""A"""';
  for (const row of run(["validate", MODEL, "-", "--rows"], model.samples).trim().split("\n")) {
    await database.query(`INSERT INTO ${table} SELECT * FROM json_populate_record(null::${table}, $1::text::json)`, [
      row,
    ]);
  }
  const { rows } = await database.query(`
    SELECT concat_ws(' ', "time", "order", register, raw, energy, serial, "on", volts) AS values,
      obj_description('${table}'::regclass) AS description
    FROM ${table}`);
  const outer =
    '2023-11-14 22:13:20.000001+00 a "b", c -40.18 18446744073709551615 12345678901234567890.0625 9007199254740993 t';
  expect(rows).toEqual([`${outer} 229.9`, outer].map((values) => ({ values, description: model.description })));
  await database.close();
});
