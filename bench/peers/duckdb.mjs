// DuckDB-WASM, started beforehand. Its own files follow the data in the page's input.

import { AsyncDuckDB, VoidLogger } from "@duckdb/duckdb-wasm";
import { queries } from "./queries.mjs";

/** @type {(fields: {name: string, type: string}[], european: boolean) => Promise<(file: File) => Promise<number[]>>} */
export async function prepare(fields, european) {
  const [, wasm, worker] = [...(document.querySelector("input")?.files ?? [])].map((it) => URL.createObjectURL(it));
  const database = new AsyncDuckDB(new VoidLogger(), new Worker(worker));
  await database.instantiate(wasm);
  const connection = await database.connect();
  await connection.query("SET autoinstall_known_extensions = false");
  return async (file) => {
    await database.registerFileBuffer("data.csv", new Uint8Array(await file.arrayBuffer()));
    const result = await connection.query(queries("data.csv", fields, european));
    await database.dropFile("data.csv");
    return result.toArray()[0].toArray().map(Number);
  };
}
