// @dbml/core, told the dialect.

import { Parser } from "@dbml/core";

/** @type {(dialect: "postgres" | "mysql" | "mssql") => (file: File) => Promise<number[]>} */
export const prepare = (dialect) => async (file) => {
  const { schemas } = new Parser().parse(await file.text(), dialect);
  const tables = schemas.flatMap((schema) => schema.tables);
  return [
    tables.length,
    tables.flatMap((table) => table.fields).length,
    schemas.flatMap((schema) => schema.refs).length,
  ];
};
