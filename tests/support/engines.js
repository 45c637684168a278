// Real database engines, each started for the tests on loopback, behind one small interface.

import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync } from "node:fs";
import { createServer } from "node:net";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { DatabaseSync } from "node:sqlite";
import { setTimeout as sleep } from "node:timers/promises";
import { test } from "@playwright/test";
import mysql from "mysql2/promise";
import pg from "pg";

const HOST = "127.0.0.1";
const IS_ROOT = process.getuid?.() === 0;

async function freePort() {
  const server = createServer().listen(0, HOST);
  await once(server, "listening");
  const { port } = server.address();
  await once(server.close(), "close");
  return port;
}

/** Runs `prepare` and then `serve`, each a command line, and waits until `connect` succeeds. */
async function start(prepare, serve, connect) {
  const [folder, port] = [mkdtempSync(join(tmpdir(), "schemawright-engine-")), await freePort()];
  const [[first, ...firstWords], [second, ...secondWords]] = [prepare(folder), serve(folder, port)];
  execFileSync(first, firstWords, { stdio: "pipe" });
  const server = spawn(second, secondWords, { stdio: "ignore" });
  const exited = once(server, "exit");
  for (let tries = 0; ; tries++) {
    try {
      const admin = await connect(port);
      const stop = async () => {
        await admin.end();
        server.kill();
        await exited;
        rmSync(folder, { recursive: true });
      };
      return { admin, port, stop };
    } catch (error) {
      if (tries === 300 || server.exitCode !== null) throw error;
      await sleep(100);
    }
  }
}

/** Each gives `fresh`, which makes an empty database, and `stop`. A database has `script`, `run`, `catalogue` and `end`. */
export const engines = {
  async postgres() {
    // PostgreSQL will not run as root.
    const unprivileged = IS_ROOT ? ["unshare", "--user", "--map-user=1000"] : [];
    const connect = async (port, database = "postgres") => {
      const client = new pg.Client({ host: HOST, port, user: "tester", database, options: "-c timezone=UTC" });
      await client.connect();
      return client;
    };
    const { admin, port, stop } = await start(
      (folder) => [...unprivileged, "initdb", "-D", folder, "-U", "tester", "-E", "UTF8", "--no-locale", "--no-sync"],
      (folder, port) => [...unprivileged, "postgres", "-D", folder, "-h", HOST, "-p", port, "-k", "", "-F"],
      connect,
    );
    const fresh = async () => {
      await admin.query("DROP DATABASE IF EXISTS test WITH (FORCE)");
      await admin.query("CREATE DATABASE test");
      const client = await connect(port, "test");
      const run = (sql, values) => client.query(sql, values).then(({ rows, rowCount }) => ({ rows, count: rowCount }));
      const catalogue = () =>
        readCatalogue(run, {
          columns: `SELECT table_name AS "table", column_name AS name, is_nullable = 'NO' AS mandatory,
              character_maximum_length AS length, CASE data_type WHEN 'numeric' THEN numeric_scale END AS decimals
            FROM information_schema.columns WHERE table_schema NOT IN ('pg_catalog', 'information_schema') ORDER BY ordinal_position`,
          keys: `SELECT own.relname AS "table", CASE contype WHEN 'p' THEN 'primary' ELSE conname END AS key,
              mine.attname AS name, other.relname AS target, theirs.attname AS "to"
            FROM pg_constraint JOIN pg_class own ON own.oid = conrelid CROSS JOIN generate_subscripts(conkey, 1) part
            JOIN pg_attribute mine ON (mine.attrelid, mine.attnum) = (conrelid, conkey[part])
            LEFT JOIN pg_class other ON other.oid = confrelid
            LEFT JOIN pg_attribute theirs ON (theirs.attrelid, theirs.attnum) = (confrelid, confkey[part])
            WHERE contype IN ('p', 'f') AND connamespace <> 'pg_catalog'::regnamespace ORDER BY part`,
        });
      return { script: (sql) => client.query(sql), run, catalogue, end: () => client.end() };
    };
    return { fresh, stop };
  },

  async mysql() {
    const common = (folder) => ["mysqld", "--no-defaults", `--datadir=${folder}`, ...(IS_ROOT ? ["--user=root"] : [])];
    const quick = [
      "--skip-log-bin",
      "--mysqlx=OFF",
      "--innodb-flush-log-at-trx-commit=0",
      "--innodb-file-per-table=OFF",
    ];
    const options = { host: HOST, user: "root", multipleStatements: true, supportBigNumbers: true, dateStrings: true };
    const { admin, stop } = await start(
      (folder) => [...common(folder), "--initialize-insecure"],
      (folder, port) => [
        ...common(folder),
        ...quick,
        `--bind-address=${HOST}`,
        `--port=${port}`,
        `--socket=${folder}/s`,
      ],
      (port) => mysql.createConnection({ ...options, port }),
    );
    const run = (sql, values) => admin.execute(sql, values).then(([rows]) => ({ rows, count: rows.affectedRows }));
    const ours = "table_schema NOT IN ('mysql', 'sys', 'information_schema', 'performance_schema')";
    const catalogue = () =>
      readCatalogue(run, {
        columns: `SELECT table_name AS \`table\`, column_name AS name, is_nullable = 'NO' AS mandatory,
            character_maximum_length AS length, IF(data_type = 'decimal', numeric_scale, NULL) AS decimals
          FROM information_schema.columns WHERE ${ours} ORDER BY ordinal_position`,
        keys: `SELECT table_name AS \`table\`, lower(constraint_name) AS \`key\`, column_name AS name,
            referenced_table_name AS target, referenced_column_name AS \`to\`
          FROM information_schema.key_column_usage
          WHERE ${ours} AND (constraint_name = 'PRIMARY' OR referenced_table_name IS NOT NULL) ORDER BY ordinal_position`,
      });
    const fresh = async () => {
      const { rows } = await run(`SELECT DISTINCT table_schema AS name FROM information_schema.tables WHERE ${ours}`);
      const drops = [...rows, { name: "test" }].map(({ name }) => `DROP DATABASE IF EXISTS \`${name}\`;`).join("");
      await admin.query(
        `SET foreign_key_checks = 0; ${drops} SET foreign_key_checks = 1; CREATE DATABASE test; USE test`,
      );
      return { script: (sql) => admin.query(sql), run, catalogue, end: () => {} };
    };
    return { fresh, stop };
  },

  async sqlite() {
    const fresh = async () => {
      const database = new DatabaseSync(":memory:");
      const run = async (sql, values = []) => {
        const rows = database.prepare(sql).all(...(Array.isArray(values) ? values : [values]));
        return { rows, count: database.prepare("SELECT changes() AS count").get().count };
      };
      const tables = "(SELECT name FROM sqlite_schema WHERE type = 'table' AND name <> 'sqlite_sequence') own";
      const size = (after) =>
        `CASE WHEN instr(type, '${after}') THEN CAST(substr(type, instr(type, '${after}') + 1) AS integer) END`;
      const catalogue = () =>
        readCatalogue(run, {
          columns: `SELECT own.name AS "table", it.name, "notnull" AS mandatory, ${size("(")} AS length, ${size(",")} AS decimals
            FROM ${tables}, pragma_table_xinfo(own.name) it ORDER BY cid`,
          keys: `SELECT own.name AS "table", 'primary' AS key, it.name, NULL AS target, NULL AS "to", pk AS part
              FROM ${tables}, pragma_table_info(own.name) it WHERE pk
            UNION ALL SELECT own.name, id, "from", "table", "to", seq FROM ${tables}, pragma_foreign_key_list(own.name) ORDER BY part`,
        });
      return { script: async (sql) => database.exec(sql), run, catalogue, end: () => database.close() };
    };
    return { fresh, stop: () => {} };
  },
};

/** Keeps an engine running for the tests around the call. Returns what gives an empty database in place of the last. */
export function useEngine(start, timeout = 240_000) {
  let engine;
  let database;
  test.describe.configure({ mode: "default", timeout });
  test.beforeAll(async () => {
    test.setTimeout(120_000);
    engine = await start();
  });
  test.afterAll(async () => {
    await database?.end();
    await engine.stop();
  });
  return async () => {
    await database?.end();
    database = await engine.fresh();
    return database;
  };
}

/** For each table, its columns, its primary key, and its foreign keys as `a,b → table(c,d)`. */
async function readCatalogue(run, queries) {
  const [columns, keys] = [(await run(queries.columns)).rows, (await run(queries.keys)).rows];
  const names = (parts, name = "name") => parts.map((part) => part[name]);
  const describe = ([table, columns]) => {
    const { primary = [], ...foreign } = Object.groupBy(
      keys.filter((part) => part.table === table),
      (part) => part.key,
    );
    const relations = Object.values(foreign).map(
      (parts) => `${names(parts)} → ${parts[0].target}(${names(parts, "to")})`,
    );
    return [table, { columns, primaryKey: names(primary), relations: relations.sort() }];
  };
  return Object.fromEntries(Object.entries(Object.groupBy(columns, (column) => column.table)).map(describe));
}
