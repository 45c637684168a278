// What DuckDB is asked, in the browser and outside it. It is told the format.

/** The last gives the counts.
 * @type {(file: string, fields: {name: string, type: string}[], european: boolean) => string} */
export function queries(file, fields, european) {
  // Only the column that has bad values is read as text.
  const columns = fields.map(({ name, type }) => `${name}: '${name === "qty" ? "text" : type}'`);
  const format = european ? "delim = ';', decimal_separator = ',', dateformat = '%d.%m.%Y'" : "delim = ','";
  const typed = fields.filter(({ type }) => type !== "text").map(({ name }) => `${name} IS NULL`);
  return `SET preserve_insertion_order = false;
    CREATE OR REPLACE TABLE rows AS
      SELECT id, sku, valid_from, coalesce(valid_to, 'infinity') AS valid_to,
        (qty IS NOT NULL AND try_cast(qty AS integer) IS NULL) OR length(sku) > 12 OR (${typed.join(" AND ")}) AS is_bad
      FROM read_csv('${file}', auto_detect = false, header = true, ${format}, columns = {${columns}});
    SELECT count(*), count(*) FILTER (is_bad), count(*) - count(DISTINCT id),
      (SELECT count(*) FILTER (valid_from < reach) FROM (SELECT valid_from, max(valid_to) OVER
        (PARTITION BY sku ORDER BY valid_from ROWS BETWEEN UNBOUNDED PRECEDING AND 1 PRECEDING) AS reach FROM rows))
      FROM rows`;
}
