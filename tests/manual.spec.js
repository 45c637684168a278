// The examples in the README and the manual are run as they are written, and their links lead somewhere.

import { spawnSync } from "node:child_process";
import { cpSync, existsSync, readdirSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { schemawright } from "./support/command.js";
import { expect, read, test } from "./support/studio.js";

const PAGES = ["README.md", "CHANGELOG.md", ...readdirSync("docs").map((name) => `docs/${name}`)].filter((page) =>
  page.endsWith(".md"),
);
const blocks = (page, language) =>
  [...read(page).matchAll(RegExp(`\`\`\`${language}\\n(.*?)\`\`\``, "gs"))].map(([, block]) => block);

test("each command runs, and the report is the one that is shown", () => {
  const cwd = test.info().outputPath();
  cpSync("examples", join(cwd, "examples"), { recursive: true });
  cpSync("examples/shop.json", join(cwd, "released.json"));
  writeFileSync(join(cwd, "current.json"), read("examples/shop.json").replace("(80)", "(40)"));
  const lines = PAGES.flatMap((page) => blocks(page, "sh")).flatMap((block) => block.split("\n"));
  const run = (words) => spawnSync(process.env.SCHEMAWRIGHT_BIN, words, { cwd, encoding: "utf8" });
  const commands = lines.filter((line) => line.startsWith("schemawright "));
  expect(commands.length).toBeGreaterThan(4);
  for (const command of commands) {
    const { status, stdout, stderr } = run(
      command
        .replace(/ +[#>].*/, "")
        .split(" ")
        .slice(1),
    );
    expect([status < 2, stdout !== ""], `${command}: ${stderr}`).toEqual([true, true]);
  }
  const { stdout } = run(["validate", "examples/boiler.json", "examples/boiler.ndjson", "--json"]);
  expect(JSON.parse(stdout)).toMatchObject(JSON.parse(blocks("docs/command-line.md", "json")[0]));
});

test("each model is sound", () => {
  const shop = JSON.parse(read("examples/shop.json"));
  shop.models.push(JSON.parse(`{"kind": "entity", "name": "E", "type": "e", ${blocks("docs/entities.md", "json")}}`));
  const models = [
    ...blocks("docs/files.md", "jsonc")[0].trim().split("\n"),
    ...PAGES.flatMap((page) => blocks(page, "json")).filter((block) => block.includes('"schemawright"')),
    JSON.stringify(shop),
  ];
  expect(models.length).toBeGreaterThan(3);
  for (const model of models)
    expect(JSON.parse(schemawright(["check", "-", "--json"], model)).diagnostics, model).toEqual([]);
});

test("a subscriber gets the envelope that is shown", async ({ studio }) => {
  const envelope = JSON.parse(blocks("docs/definitions.md", "json")[0]);
  await studio.openExample();
  await studio.goTo("SalesOrder");
  await studio.tab("Publish");
  await studio.field("Message to publish").fill(JSON.stringify(envelope.data));
  await studio.click("Publish");
  expect(JSON.parse(await studio.field("Delivery").locator("pre").textContent())).toEqual(envelope);
});

test("each link has its page and its heading", () => {
  const anchors = (page) =>
    [...read(page).matchAll(/^#+ (.*)/gm)].map(([, it]) =>
      it
        .toLowerCase()
        .replace(/[^\w -]/g, "")
        .replaceAll(" ", "-"),
    );
  for (const page of PAGES) {
    for (const [link, path, anchor] of read(page).matchAll(/\]\((?!https:)([^)#]*)#?([^)]*)\)/g)) {
      const target = path ? join(dirname(page), path) : page;
      expect(existsSync(target) && (!anchor || anchors(target).includes(anchor)), `${page}: ${link}`).toBe(true);
    }
  }
});
