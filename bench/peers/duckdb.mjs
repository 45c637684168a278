// DuckDB-WASM, started beforehand and told the format. Its own files follow the data in the page's input.

import { AsyncDuckDB, VoidLogger } from "@duckdb/duckdb-wasm";

/** @type {(fields: {name: string, type: string}[], european: boolean) => Promise<(file: File) => Promise<number[]>>} */
export async function prepare(fields, european) {
  const [, wasm, worker] = [...(document.querySelector("input")?.files ?? [])].map((it) => URL.createObjectURL(it));
  const database = new AsyncDuckDB(new VoidLogger(), new Worker(worker));
  await database.instantiate(wasm);
  const connection = await database.connect();
  await connection.query("SET autoinstall_known_extensions = false; SET preserve_insertion_order = false");
  // Only the column that has bad values is read as text.
  const columns = fields.map(({ name, type }) => `${name}: '${name === "qty" ? "text" : type}'`);
  const format = european ? "delim = ';', decimal_separator = ',', dateformat = '%d.%m.%Y'" : "delim = ','";
  const typed = fields.filter(({ type }) => type !== "text").map(({ name }) => `${name} IS NULL`);
  return async (file) => {
    await database.registerFileBuffer("data.csv", new Uint8Array(await file.arrayBuffer()));
    await connection.query(`CREATE OR REPLACE TABLE rows AS
      SELECT id, sku, valid_from, coalesce(valid_to, 'infinity') AS valid_to,
        (qty IS NOT NULL AND try_cast(qty AS integer) IS NULL) OR length(sku) > 12 OR (${typed.join(" AND ")}) AS is_bad
      FROM read_csv('data.csv', auto_detect = false, header = true, ${format}, columns = {${columns}})`);
    const result = await connection.query(`SELECT count(*), count(*) FILTER (is_bad), count(*) - count(DISTINCT id),
      (SELECT count(*) FILTER (valid_from < reach) FROM (SELECT valid_from, max(valid_to) OVER
        (PARTITION BY sku ORDER BY valid_from ROWS BETWEEN UNBOUNDED PRECEDING AND 1 PRECEDING) AS reach FROM rows))
      FROM rows`);
    await database.dropFile("data.csv");
    return result.toArray()[0].toArray().map(Number);
  };
}
