// uDSV, with the checks written by hand for this one model. It trusts that a date which looks right is on the calendar.

import { inferSchema, initParser } from "udsv";

const INTEGER = /^-?\d{1,18}$/;

/** @type {(fields: {name: string, type: string}[], european: boolean) => (file: File) => Promise<number[]>} */
export function prepare(fields, european) {
  const decimal = european ? /^-?\d{1,10}(,\d\d?)?$/ : /^-?\d{1,10}(\.\d\d?)?$/;
  const date = european ? /^\d\d\.\d\d\.\d{4}$/ : /^\d{4}-\d\d-\d\d$/;
  /** @type {Record<string, RegExp>} */
  const shapes = { bigint: INTEGER, integer: INTEGER, date, "decimal(12,2)": decimal };
  const typed = fields.map(({ type }, column) => ({ column, shape: shapes[type] })).filter(({ shape }) => shape);
  const places = european ? [6, 7, 8, 9, 3, 4, 0, 1] : [0, 1, 2, 3, 5, 6, 8, 9];
  const day = (/** @type {string} */ text) => {
    let number = 0;
    for (const place of places) number = number * 10 + text.charCodeAt(place) - 48;
    return number;
  };
  return async (file) => {
    const [text, ids] = [await file.text(), new Set()];
    /** @type {Map<string, number[][]>} */
    const periods = new Map();
    let [rows, bad, overlaps] = [0, 0, 0];
    initParser(inferSchema(text, { col: european ? ";" : ",", encl: '"' })).stringArrs(
      text,
      (/** @type {string[]} */ row) => {
        rows++;
        for (const { column, shape } of typed) if (row[column] !== "" && !shape.test(row[column])) bad++;
        if (row[1].length > 12) bad++;
        ids.add(Number(row[0]));
        const period = [day(row[5]), row[6] === "" ? 99999999 : day(row[6])];
        periods.get(row[1])?.push(period) ?? periods.set(row[1], [period]);
        return true;
      },
    );
    for (const list of periods.values()) {
      let reach = 0;
      for (const [start, end] of list.sort((a, b) => a[0] - b[0])) {
        if (start < reach) overlaps++;
        reach = Math.max(reach, end);
      }
    }
    return [rows, bad, rows - ids.size, overlaps];
  };
}
