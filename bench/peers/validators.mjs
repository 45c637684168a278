// The peers, as they run in the browser: compiled once, stopping at a message's first error, and keeping no report.

import { validator } from "@exodus/schemasafe";
import { Ajv2020 } from "ajv/dist/2020.js";
import addFormats from "ajv-formats";

/** @type {Record<string, (schema: any) => (message: any) => unknown>} */
const compilers = {
  Ajv: (schema) => addFormats(new Ajv2020({ strict: false }), { mode: "fast" }).compile(schema),
  schemasafe: (schema) => validator(schema, { formatAssertion: true, isJSON: true }),
};

/** @type {(peer: string, schema: object) => (file: File) => Promise<number[]>} */
export function prepare(peer, schema) {
  const isValid = compilers[peer](schema);
  return async (file) => {
    const counts = { records: 0, invalid: 0 };
    const [reader, decoder] = [file.stream().getReader(), new TextDecoder()];
    let rest = "";
    for (let chunk = await reader.read(); !chunk.done; chunk = await reader.read()) {
      const lines = decoder.decode(chunk.value, { stream: true }).split("\n");
      lines[0] = rest + lines[0];
      rest = lines.pop() ?? "";
      for (const line of lines) {
        counts.records++;
        counts.invalid += isValid(JSON.parse(line)) ? 0 : 1;
      }
    }
    return [counts.records, counts.invalid];
  };
}
