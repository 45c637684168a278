// The engines that a warehouse runs on, and a warehouse as its users drive it.

import { spawn } from "node:child_process";
import { once } from "node:events";
import { createInterface } from "node:readline";
import { exported } from "./command.js";
import { engines } from "./engines.js";

const inPython = (python, engine) => async () => {
  const env = { ...process.env, SPARK_LOCAL_IP: "127.0.0.1", TZ: "America/St_Johns" };
  const child = spawn(python, ["tests/support/run_sql.py", engine], { env, stdio: ["pipe", "pipe", "ignore"] });
  const lines = createInterface({ input: child.stdout })[Symbol.asyncIterator]();
  const rows = async (script) => {
    child.stdin.write(`${JSON.stringify(script)}\n`);
    const { rows, error } = JSON.parse((await lines.next()).value);
    if (error) throw new Error(error);
    return rows;
  };
  const stop = () => {
    child.stdin.end();
    return once(child, "exit");
  };
  return { fresh: async () => ({ rows, end: () => {} }), stop };
};

/** A database of theirs gives the `rows` of a script's last statement, as lists. */
export const warehouses = {
  async postgres() {
    const { fresh, stop } = await engines.postgres();
    const withRows = (database) => ({
      ...database,
      rows: async (text) => [await database.script({ text, rowMode: "array" })].flat().at(-1).rows,
    });
    const elsewhere = async (database) => {
      await database.rows("SET timezone = 'America/St_Johns'; SET datestyle = 'SQL, DMY'");
      return database;
    };
    return { fresh: () => fresh().then(withRows).then(elsewhere), stop };
  },
  duckdb: inPython("python", "duckdb"),
  spark: inPython(process.env.SPARK_PYTHON, "spark"),
};

export class Warehouse {
  constructor(database, engine, project) {
    const script = (...words) => exported(JSON.stringify(project), engine, "--model", "supply", ...words);
    Object.assign(this, { database, engine, setUp: script(), delivery: script("--delivery") });
    [this.request, this.failed, this.loaded, ...this.asOf] = script("--statements").split("\n\n");
    this.schema = project.models[0].schema;
  }

  text = (value) => {
    if (value === null) return "NULL";
    const escaped =
      this.engine === "spark"
        ? value.replace(/[\\';$]/g, (it) => `\\u00${it.charCodeAt(0).toString(16)}`)
        : value.replaceAll("'", "''");
    return `'${escaped}'`;
  };

  /** What the user's own ETL does: it fills the staging tables, by the position of their columns. */
  async load(entities) {
    for (const [name, rows] of Object.entries(entities)) {
      const values = rows.map((row) => `(${row.map(this.text)})`);
      await this.database.rows(`TRUNCATE TABLE ${this.schema}_staging.${name}`);
      if (rows.length) await this.database.rows(`INSERT INTO ${this.schema}_staging.${name} VALUES ${values}`);
    }
  }

  /** Gives the status. */
  process = async () => (await this.database.rows(this.delivery))[0][2];

  async deliver(entities, { date, isDelta = false }) {
    const dated = this.request.replace(/^.*(, -- From when)/m, `CAST('${date}' AS date)$1`);
    await this.database.rows(dated.replace("FALSE, -- Whether", `${isDelta}, -- Whether`));
    await this.load(entities);
    await this.database.rows(this.loaded);
    return this.process();
  }

  /** Each row as its values between spaces, in order. Dates are given by their days. */
  async lines(query, columns) {
    const spelt = columns.map((it) =>
      /from|to$/.test(it) && this.engine === "postgres"
        ? `to_char(${it}, 'YYYY-MM-DD')`
        : `CAST(${it} AS ${this.engine === "spark" ? "string" : "text"})`,
    );
    const rows = await this.database.rows(`SELECT ${spelt} FROM (\n${query.replace(/;\s*$/, "")}\n) asked`);
    return rows.map((row) => row.map((it) => it?.replace(" 00:00:00", "") ?? "-").join(" ")).sort();
  }
}
