// Importing SQL, in milliseconds.

import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { preparePeer, printHeadings, printRow, race, ratio, timeCommand, timeStudio } from "./race.mjs";

/** @typedef {{peer: string, quote: (name: string) => string, types: string[], key: string, end: string}} Style */

/** How each engine's own tool writes a dump.
 * @type {Record<string, Style>} */
const STYLES = {
  PostgreSQL: {
    peer: "postgres",
    quote: (name) => name,
    types: [
      "character varying(80) NOT NULL",
      "numeric(11,4)",
      "timestamp with time zone DEFAULT now()",
      "text",
      "boolean DEFAULT false",
    ],
    key: "bigint NOT NULL",
    end: ";\n",
  },
  MySQL: {
    peer: "mysql",
    quote: (name) => `\`${name}\``,
    types: [
      "varchar(80) NOT NULL",
      "decimal(11,4) DEFAULT NULL",
      "datetime DEFAULT CURRENT_TIMESTAMP",
      "text COMMENT 'free text'",
      "int DEFAULT '0'",
    ],
    key: "bigint NOT NULL AUTO_INCREMENT",
    end: ";\n",
  },
  "SQL Server": {
    peer: "mssql",
    quote: (name) => `[${name}]`,
    types: [
      "[nvarchar](80) NOT NULL",
      "[decimal](11, 4) NULL",
      "[datetime2](7) NULL",
      "[nvarchar](max) NULL",
      "[bit] NOT NULL",
    ],
    key: "[bigint] IDENTITY(1,1) NOT NULL",
    end: "\nGO\n",
  },
};

/** Tables of 15 columns, each with an index and a foreign key.
 * @type {(style: Style, count: number) => string} */
function script({ quote, types, key, end }, count) {
  const table = (/** @type {number} */ index) => quote(`table_${index % count}`);
  const [id, parent] = [quote("id"), quote("parent_id")];
  const columns = Array.from(
    { length: 13 },
    (_, index) => `  ${quote(`column_${index}`)} ${types[index % types.length]},\n`,
  );
  const all = Array.from({ length: count }, (_, index) => index);
  return [
    ...all.map(
      (it) =>
        `CREATE TABLE ${table(it)} (\n  ${id} ${key},\n  ${parent} bigint,\n${columns.join("")}  PRIMARY KEY (${id})\n)`,
    ),
    ...all.map((it) => `CREATE INDEX ${quote(`by_parent_${it}`)} ON ${table(it)} (${parent})`),
    ...all.map(
      (it) =>
        `ALTER TABLE ${table(it)} ADD CONSTRAINT ${quote(`parent_${it}`)} FOREIGN KEY (${parent}) REFERENCES ${table(it + 1)} (${id})`,
    ),
    "",
  ].join(end);
}

/** Each with its name and its style. The real dumps are among the public files, if those are at hand.
 * @type {() => Generator<[string, Style, string | Buffer]>} */
function* scripts() {
  for (const count of [1000, 50]) {
    for (const [name, style] of Object.entries(STYLES)) yield [`${name}, ${count} tables`, style, script(style, count)];
  }
  const corpus = process.env.SCHEMAWRIGHT_CORPUS;
  for (const [name, dialect] of corpus
    ? [
        ["PostgreSQL", "postgres"],
        ["MySQL", "mysql"],
      ]
    : []) {
    yield [`${name}, Chinook with its data`, STYLES[name], readFileSync(`${corpus}/ddl/chinook.${dialect}.sql`)];
  }
}

/** @type {(track: import("./race.mjs").Track) => Promise<void>} */
export async function sql({ browser, url, folder, command }) {
  const file = join(folder, "dump.sql");
  printHeadings("Script", "Studio", "@dbml/core", "Ratio", "Command line");
  for (const [name, style, text] of scripts()) {
    writeFileSync(file, text);
    const context = await browser.newContext();
    const page = await context.newPage();
    await page.goto(url);
    const studio = async () => {
      const timing = await timeStudio(
        page,
        "Open file",
        file,
        "dialog",
        /(\d+) tables, (\d+) fields and (\d+) relations/,
      );
      await page.keyboard.press("Escape");
      return timing;
    };
    const commandLine = timeCommand(
      [command, "import", file],
      (/** @type {{models: Record<string, unknown[]>[]}} */ { models }) =>
        [models, models.flatMap((it) => it.fields), models.flatMap((it) => it.relations ?? [])].map((it) => it.length),
    );
    const peer = await preparePeer(await context.newPage(), "bench/peers/dbml.mjs", file, style.peer);
    const [native, ours, theirs] = await race([commandLine, studio, peer]);
    printRow(name, ours, theirs, ratio([theirs], ours), native);
    await context.close();
  }
}
