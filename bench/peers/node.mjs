// Ajv in Node, as a command: FILE SCHEMA.

import { createReadStream } from "node:fs";
import { Readable } from "node:stream";
import { prepare } from "./validators.mjs";

const [file, schema] = process.argv.slice(2);
const stream = () => /** @type {ReadableStream} */ (Readable.toWeb(createReadStream(file, { highWaterMark: 1 << 18 })));
console.log(JSON.stringify(await prepare("Ajv", JSON.parse(schema))({ stream })));
