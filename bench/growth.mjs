// Work that has no peer, on the command line at its usual size and at ten times that, in milliseconds.

import { execFileSync } from "node:child_process";
import { mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { DatabaseSync } from "node:sqlite";
import { script } from "./diagram.mjs";
import { printHeadings, printRow, race } from "./race.mjs";

/** @typedef {{save: (name: string, content: string) => string, run: (...words: string[]) => string, folder: string}} Desk */

/** @type {<T>(length: number, make: (index: number) => T) => T[]} */
const many = (length, make) => Array.from({ length }, (_, index) => make(index));
/** @type {(desk: Desk, model: object) => string} */
const saveModel = ({ save }, model) => save("model.json", JSON.stringify({ schemawright: 1, name: "wide", ...model }));

/** @type {(desk: Desk, size: number, rows: string[][]) => string} */
function workbook({ save, folder }, size, rows) {
  const [main, links] = ["spreadsheetml/2006/main", "officeDocument/2006/relationships"].map(
    (name) => `http://schemas.openxmlformats.org/${name}`,
  );
  const link = (/** @type {string} */ type, /** @type {string} */ target) =>
    `<Relationships><Relationship Id="r1" Type="${links}/${type}" Target="${target}"/></Relationships>`;
  const cell = (/** @type {string} */ it) =>
    Number.isNaN(Number(it)) ? `<c t="inlineStr"><is><t>${it}</t></is></c>` : `<c><v>${it}</v></c>`;
  const sheet = rows.map((row) => `<row>${row.map(cell).join("")}</row>`).join("");
  save("_rels/.rels", link("officeDocument", "xl/workbook.xml"));
  save("xl/_rels/workbook.xml.rels", link("worksheet", "worksheets/sheet1.xml"));
  save(
    "xl/workbook.xml",
    `<workbook xmlns="${main}" xmlns:r="${links}"><sheets><sheet name="prices" sheetId="1" r:id="r1"/></sheets></workbook>`,
  );
  save("xl/worksheets/sheet1.xml", `<worksheet xmlns="${main}"><sheetData>${sheet}</sheetData></worksheet>`);
  execFileSync("python3", ["-m", "zipfile", "-c", `${size}.xlsx`, "_rels", "xl"], { cwd: folder });
  return join(folder, `${size}.xlsx`);
}

/** @type {(file: string, ...formats: string[]) => Record<string, string[]>} */
const exportsOf = (file, ...formats) =>
  Object.fromEntries(formats.map((format) => [`Export as ${format}`, ["export", file, "--to", format]]));

/** Each makes its files, and gives the commands to time on them.
 * @type {Record<string, {size: number, commands: (desk: Desk, size: number) => Record<string, string[]>}>} */
const SUBJECTS = {
  tables: {
    size: 100,
    commands({ save, run }, size) {
      const project = run("import", save("tables.sql", script(size)));
      const [before, after] = [save("old.json", project), save("new.json", project.replaceAll("(80)", "(90)"))];
      return {
        ...exportsOf(before, "postgres", "sqlserver", "dbml", "dictionary"),
        Compare: ["diff", before, after],
        Migrate: ["diff", before, after, "--to", "postgres"],
      };
    },
  },
  items: {
    size: 500,
    commands(desk, size) {
      const items = many(size, (at) => ({ key: `key_${at}`, name: `column_${at}`, type: "integer" }));
      const model = saveModel(desk, { kind: "payload", root: { type: "object", items } });
      return exportsOf(model, "json-schema", "biotz", "examples");
    },
  },
  "staging entities": {
    size: 10,
    commands(desk, size) {
      const [entity] = JSON.parse(readFileSync("examples/prices.json", "utf8")).entities;
      const entities = many(size, (at) => ({ ...entity, name: `prices_${at}` }));
      return exportsOf(saveModel(desk, { kind: "staging", schema: "acme", entities }), "frictionless", "duckdb");
    },
  },
  rows: {
    size: 20_000,
    commands(desk, size) {
      const rows = many(size, (at) => [`${at}`, `SKU-${at}`, "Washer", "7", "1.5", "2031-01-01", "2032-01-01"]);
      const sheet = workbook(desk, size, [["id", "sku", "name", "qty", "price", "valid_from", "valid_to"], ...rows]);
      const [project, file] = ["tests/fixtures/format-1.entities.json", join(desk.folder, `${size}.sqlite`)];
      const database = new DatabaseSync(file);
      database.exec(`${desk.run("export", project, "--to", "sqlite")}
        WITH RECURSIVE n (id) AS (VALUES (1) UNION ALL SELECT id + 1 FROM n WHERE id < ${size})
        INSERT INTO orders SELECT id, 'Buyer ' || id, 'A', 1 FROM n;
        INSERT INTO order_lines SELECT id, column1, '9.95' FROM orders, (VALUES (1), (2), (3));`);
      database.close();
      return {
        "Validate XLSX": ["validate", "examples/prices.json", sheet],
        "Replicate, with three lines each": ["replicate", project, file, "--model", "Nested"],
      };
    },
  },
};

/** @type {(track: import("./race.mjs").Track) => Promise<void>} */
export async function growth({ folder: outer, command }) {
  const folder = join(outer, "growth");
  /** @type {Desk} */
  const desk = {
    folder,
    run: (...words) => execFileSync(command, words, { encoding: "utf8", maxBuffer: 1e9, stdio: "pipe" }),
    save(name, content) {
      mkdirSync(dirname(join(folder, name)), { recursive: true });
      writeFileSync(join(folder, name), content);
      return join(folder, name);
    },
  };
  /** @type {(words: string[]) => () => Promise<import("./race.mjs").Timing>} */
  const timed = (words) => async () => {
    const start = performance.now();
    const { length } = desk.run(...words);
    return { milliseconds: performance.now() - start, counts: [length] };
  };
  printHeadings("Work", "Usual size", "Usual", "Ten times", "Growth");
  for (const [subject, { size, commands }] of Object.entries(SUBJECTS)) {
    /** @type {Record<string, number[]>} */
    const times = {};
    for (const factor of [1, 10]) {
      for (const [name, words] of Object.entries(commands(desk, size * factor))) {
        times[name] = [...(times[name] ?? []), ...(await race([timed(words)]))];
      }
    }
    for (const [name, [usual, large]] of Object.entries(times)) {
      printRow(name, `${size} ${subject}`, usual, large, `${(large / usual).toFixed(1)}x`);
    }
  }
  rmSync(folder, { recursive: true });
}
