// The command line, and other programs.

import { execFileSync } from "node:child_process";

export const run = (command, words, input) =>
  execFileSync(command, words, { input, encoding: "utf8", stdio: "pipe", maxBuffer: 1 << 30 });
export const schemawright = (words, input) => run(process.env.SCHEMAWRIGHT_BIN, words, input);
export const exported = (project, format, ...words) => schemawright(["export", "-", "--to", format, ...words], project);
