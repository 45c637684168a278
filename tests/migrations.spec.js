// Random edits of a project: the old tables, with rows, and the migration must become the new tables, on real engines.

import { spawnSync } from "node:child_process";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { expect, test } from "@playwright/test";
import { engines, useEngine } from "./support/engines.js";
import { evolution } from "./support/evolution.js";
import { read } from "./support/studio.js";

const SEEDS = Number(process.env.MIGRATION_SEEDS ?? 20);

function schemawright(words, ...projects) {
  const folder = mkdtempSync(join(tmpdir(), "schemawright-versions-"));
  const files = projects.map((_, index) => join(folder, `${index}.json`));
  for (const [index, project] of projects.entries()) writeFileSync(files[index], JSON.stringify(project));
  const { stdout, stderr, status } = spawnSync(process.env.SCHEMAWRIGHT_BIN, [...words, ...files], {
    encoding: "utf8",
  });
  rmSync(folder, { recursive: true });
  expect(status, stderr).toBeLessThan(words[0] === "diff" ? 2 : 1);
  return stdout;
}

/** All that an engine says of its tables, but for the order of columns and the names that it chose. */
const FACTS = {
  postgres: [
    `SELECT table_name, column_name, data_type, character_maximum_length, numeric_precision, numeric_scale, is_nullable,
      column_default, is_identity, generation_expression FROM information_schema.columns WHERE table_schema = 'public'`,
    "SELECT conrelid::regclass::text, pg_get_constraintdef(oid) FROM pg_constraint WHERE connamespace = 'public'::regnamespace",
    "SELECT regexp_replace(indexdef, 'INDEX \\S+', '') FROM pg_indexes WHERE schemaname = 'public'",
  ],
  mysql: [
    `SELECT table_name, column_name, column_type, is_nullable, column_default, extra, generation_expression
      FROM information_schema.columns WHERE table_schema = 'test'`,
    `SELECT table_name, non_unique, GROUP_CONCAT(column_name ORDER BY seq_in_index) FROM information_schema.statistics
      WHERE table_schema = 'test' GROUP BY table_name, index_name, non_unique`,
    `SELECT table_name, check_clause FROM information_schema.check_constraints NATURAL JOIN information_schema.table_constraints
      WHERE table_schema = 'test'`,
    "SELECT table_name, referenced_table_name, delete_rule FROM information_schema.referential_constraints WHERE constraint_schema = 'test'",
  ],
  sqlite: [
    `SELECT own.name AS owner, it.name, it.type, "notnull", dflt_value, pk, hidden FROM sqlite_schema own, pragma_table_xinfo(own.name) it
      WHERE own.type = 'table' AND own.name <> 'sqlite_sequence'`,
    `SELECT own.name, "unique", (SELECT group_concat(name) FROM pragma_index_info(it.name)) FROM sqlite_schema own, pragma_index_list(own.name) it`,
    `SELECT own.name, "table", "from", "to", on_delete FROM sqlite_schema own, pragma_foreign_key_list(own.name)`,
    `SELECT name, length(sql) - length(replace(sql, 'CHECK', 'CHEC')) FROM sqlite_schema WHERE type = 'table' AND name <> 'sqlite_sequence'`,
  ],
};

for (const [dialect, start] of Object.entries(engines)) {
  test.describe(`migrations on ${dialect}`, () => {
    const fresh = useEngine(start);
    let database;
    const create = async (project) => {
      database = await fresh();
      await database.script(schemawright(["export", "--to", dialect], project));
    };
    const migrate = async (projects, ...words) => {
      const script = schemawright(["diff", "--to", dialect, ...words], ...projects);
      await database.script(`${script}\nSELECT 1;`).catch((error) => {
        throw new Error(`${error.message}\n${script}`);
      });
      return script;
    };
    const facts = async () => {
      const found = [];
      for (const sql of FACTS[dialect]) found.push(...(await database.run(sql)).rows);
      const relations = Object.entries(await database.catalogue()).map(([name, it]) => [
        name,
        it.primaryKey,
        it.relations,
      ]);
      return [...found, ...relations].map((row) => JSON.stringify(Object.values(row))).sort();
    };
    const values = async (table, key, column) => {
      const { rows } = await database.run(`SELECT ${column} AS it FROM ${table} ORDER BY ${key}`);
      return rows.map(({ it }) => (Number.isNaN(Number(it)) ? it : Number(it)));
    };

    test("random edits give the new catalogue and keep the rows", async () => {
      for (let seed = 1; seed <= SEEDS; seed++) {
        const { before, after, inserts, kept } = evolution(seed);
        await create(after);
        const wanted = await facts();
        await create(before);
        await database.script(`${dialect === "sqlite" ? "PRAGMA foreign_keys = ON;" : ""}${inserts}`);
        const script = await migrate([before, after], "--lose-data");
        expect(await facts(), `seed ${seed}\n${script}`).toEqual(wanted);
        for (const { table, key, column, expected } of kept) {
          expect(await values(table, key, column), `seed ${seed}, ${table}.${column}\n${script}`).toEqual(expected);
        }
      }
    });

    test("nothing is dropped unless that is asked for", async () => {
      const count = async () => Object.values(await database.catalogue()).flatMap((it) => it.columns).length;
      for (let seed = 1; seed <= SEEDS / 2; seed++) {
        const { before, after, inserts, added } = evolution(seed);
        await create(before);
        await database.script(inserts);
        const columns = await count();
        const script = await migrate([before, after]);
        expect(await count(), `seed ${seed}\n${script}`).toBe(columns + added);
      }
    });

    test("tables with every setting come from nothing, lose their behaviour, and go", async () => {
      const full = JSON.parse(read("tests/fixtures/format-1.tables.json"));
      full.models = full.models.filter((it) => !it.store);
      const bare = structuredClone(full);
      for (const table of bare.models) {
        for (const key of ["version", "recordChanged", "logicalDelete", "indexes", "checks", "description"])
          delete table[key];
        for (const key of ["default", "defaultExpression", "allowedValues", "counter", "uuid", "stampOnUpdate"]) {
          for (const field of table.fields) delete field[key];
        }
      }
      const empty = { ...full, models: [] };
      const wanted = [];
      for (const project of [bare, full]) {
        await create(project);
        wanted.push(await facts());
      }
      await migrate([full, bare], "--lose-data");
      expect(await facts()).toEqual(wanted[0]);
      await migrate([bare, empty], "--lose-data");
      expect(await database.catalogue()).toEqual({});
      await migrate([empty, bare]);
      await migrate([bare, full], "--lose-data");
      expect(await facts()).toEqual(wanted[1]);
    });

    test("storage tables of one name keep their own rows, and a dictionary follows its field", async () => {
      const root = { type: "object", items: [{ key: "n", name: "n", type: "integer" }] };
      const schema = (deviceType) => ({ kind: "payload", name: "s", deviceType, root });
      const translation = { languages: ["en"], dictionary: "words" };
      const table = (field) => ({
        kind: "table",
        name: "t",
        fields: [
          { name: "id", type: "integer", mandatory: true },
          { ...field, type: "text", translation },
        ],
        primaryKey: ["id"],
      });
      const before = { schemawright: 1, models: [schema("a"), schema("b"), table({ name: "old" })] };
      const after = { schemawright: 1, models: [schema("b"), table({ name: "label", formerly: "old" })] };
      await create(before);
      await database.script(
        "INSERT INTO s VALUES (1); INSERT INTO s_2 VALUES (2); INSERT INTO t (id) VALUES (1); INSERT INTO words VALUES (1, 'old', 'en', 'One');",
      );
      await migrate([before, after], "--lose-data");
      expect([await values("s", "n", "n"), await values("words", "id", "translated_field")]).toEqual([[2], ["label"]]);
    });

    test("a storage table follows its payload schema", async () => {
      const schema = (...items) => ({
        schemawright: 1,
        kind: "payload",
        name: "readings",
        root: { type: "object", items },
      });
      const before = schema({ key: "t", name: "temp", type: "integer" });
      const after = schema(
        { key: "t", name: "celsius", formerly: ["temp"], type: "decimal" },
        { key: "n", name: "note", type: "text", mandatory: false },
      );
      await create(after);
      const wanted = await facts();
      await create(before);
      expect(await migrate([before, after], "--lose-data")).toContain("RENAME COLUMN");
      expect(await facts()).toEqual(wanted);
    });
  });
}
