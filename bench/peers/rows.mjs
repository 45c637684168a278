// Ajv, and JavaScript that is written for each workload alone. It computes in floating point, and guards against no formulas.

import { compilers, eachChunk } from "./validators.mjs";

/** @param {string} iso */
const trimmed = (iso) => (iso[22] === "0" ? iso.replace(/\.?0+Z$/, "Z") : iso);
/** @param {number} milliseconds */
const time = (milliseconds) => trimmed(new Date(milliseconds).toISOString());
/** @param {string} value */
const text = (value) => (/[",\n]/.test(value) ? `"${value.replaceAll('"', '""')}"` : value);

/** @type {[string, (message: any) => string]} */
const flat = [
  "device,ts,temperature,humidity,rssi,uptime,battery,mode,online,note",
  (m) =>
    `${text(m.device)},${time(m.ts)},${m.temperature},${m.humidity},${m.rssi},${m.uptime},${m.battery / 1000},${m.mode},${m.online},${text(m.note ?? "")}\n`,
];

/** @type {Record<string, typeof flat>} */
const WRITERS = {
  flat,
  "shuffled keys": flat,
  nested: [
    "received,eui,tenant,site,frequency,bandwidth,spreading,latitude,longitude",
    ({ received, device: { eui, owner }, radio: { frequency, lora, location } }) =>
      `${trimmed(received)},${eui},${text(owner.tenant)},${text(owner.site)},${frequency},${lora.bandwidth},${lora.spreading},${location.latitude},${location.longitude}\n`,
  ],
  collections: [
    "fw,ts,t,p,lit,load",
    ({ fw, data }) => {
      let rows = "";
      const lead = text(fw);
      for (const { ts, t, p, burner } of data)
        rows += `${lead},${time(ts)},${Number(t) * 1.5 - 2},${p === null ? "" : Number(p)},${burner[0]},${burner[1]}\n`;
      return rows;
    },
  ],
  "long escaped text": ["ts,level,text", (m) => `${time(m.ts)},${text(m.level)},${text(m.text)}\n`],
};

/** @type {(workload: string, schema: object) => (file: File) => Promise<Blob>} */
export function prepare(workload, schema) {
  const [isValid, [header, write]] = [compilers.Ajv(schema), WRITERS[workload]];
  return async (file) => {
    const parts = [new Blob([header, "\n"])];
    await eachChunk(file, (lines) => {
      let rows = "";
      for (const line of lines) {
        const message = JSON.parse(line);
        if (isValid(message)) rows += write(message);
      }
      parts.push(new Blob([rows]));
    });
    return new Blob(parts);
  };
}
