// quicktype, asked for a JSON Schema, and spared the enums, maps and UUIDs that it would look for.

import { InputData, jsonInputForTargetLanguage, quicktype } from "quicktype-core";

/** @type {() => (file: File) => Promise<number[]>} */
export const prepare = () => async (file) => {
  const [samples, input, inputData] = [
    (await file.text()).trimEnd().split("\n"),
    jsonInputForTargetLanguage("schema"),
    new InputData(),
  ];
  input.addSourceSync({ name: "message", samples });
  inputData.addInput(input);
  const { lines } = await quicktype({
    inputData,
    lang: "schema",
    inferEnums: false,
    inferMaps: false,
    inferUuids: false,
  });
  /** @type {{definitions: Record<string, {properties?: object}>}} */
  const { definitions } = JSON.parse(lines.join("\n"));
  return [samples.length, Object.values(definitions).flatMap((it) => Object.keys(it.properties ?? {})).length];
};
