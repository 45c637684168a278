// The peers, as they run in the browser: compiled once, stopping at a message's first error, and keeping no report.

import { validator } from "@exodus/schemasafe";
import { Ajv2020 } from "ajv/dist/2020.js";
import addFormats from "ajv-formats";

/** @type {Record<string, (schema: any) => (message: any) => unknown>} */
export const compilers = {
  Ajv: (schema) => addFormats(new Ajv2020({ strict: false }), { mode: "fast" }).compile(schema),
  schemasafe: (schema) => validator(schema, { formatAssertion: true, isJSON: true }),
};

/** Streams the file, and gives `take` the lines of each chunk.
 * @type {(file: {stream: () => ReadableStream}, take: (lines: string[]) => void) => Promise<void>} */
export async function eachChunk(file, take) {
  const [reader, decoder] = [file.stream().getReader(), new TextDecoder()];
  let rest = "";
  for (let chunk = await reader.read(); !chunk.done; chunk = await reader.read()) {
    const lines = decoder.decode(chunk.value, { stream: true }).split("\n");
    lines[0] = rest + lines[0];
    rest = lines.pop() ?? "";
    take(lines);
  }
}

/** @type {(peer: string, schema: object) => (file: {stream: () => ReadableStream}) => Promise<number[]>} */
export function prepare(peer, schema) {
  const isValid = compilers[peer](schema);
  return async (file) => {
    const counts = { records: 0, invalid: 0 };
    await eachChunk(file, (lines) => {
      counts.records += lines.length;
      for (const line of lines) counts.invalid += isValid(JSON.parse(line)) ? 0 : 1;
    });
    return [counts.records, counts.invalid];
  };
}
