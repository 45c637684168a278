// Text mode.

import { expect, read, test } from "./support/studio.js";

const BOILER = read("examples/boiler.json");

test.beforeEach(async ({ studio }) => {
  await studio.openBoiler();
  await studio.tab("Text");
});

test("every error is underlined in place, with a fix", async ({ studio }) => {
  await studio.setText(
    BOILER.replace("Boiler", "Chaudière 😀").replace("nullable", "nulable").replace("integer-hex", "integer-hx"),
  );
  await expect(studio.page.locator(".cm-lintRange")).toHaveText(['"integer-hx"', '"nulable"']);
  await expect(studio.button("Save")).toBeDisabled();
  await studio.click('Change to "integer-hex"');
  await expect(studio.footer).toContainText("1 problem");
  await studio.page.locator(".cm-lintRange").hover();
  await studio.page.locator(".cm-diagnosticAction").click();
  await expect(studio.footer).toContainText("0 problems");
});

test("invalid text survives the form, another page and a reload", async ({ studio }) => {
  const broken = `${BOILER.slice(0, 300)} // not done`;
  await studio.setText(broken);
  await studio.page.keyboard.press("ControlOrMeta+s");
  await studio.tab("Form");
  await expect(studio.page.getByText("errors that a form cannot show")).toBeVisible();
  await studio.models.first().click();
  await studio.page.goBack();
  await expect(studio.storage).toHaveText("Draft kept");
  await studio.page.reload();
  await studio.click("Fix the text");
  expect(await studio.downloadModel()).toBe(broken);
  await studio.click("Reset");
  expect(await studio.downloadModel()).toBe(BOILER);
});

test("keys and types are completed", async ({ studio }) => {
  const { keyboard } = studio.page;
  const complete = async (typed, option) => {
    await keyboard.type(typed);
    await studio.page.getByRole("option", { name: option }).click();
  };
  await studio.setText('{"schemawright": 1, "kind": "payload", "name": "s", "root": {"name": "a", }}');
  await keyboard.press("ArrowLeft");
  await keyboard.press("ArrowLeft");
  await complete('"ty', '"type"');
  await complete("hex", '"integer-hex"');
  await complete(", sig", '"signedBits"');
  await keyboard.type("8");
  await expect(studio.text).toContainText('{"name": "a", "type": "integer-hex", "signedBits": 8}}');
});

test("comments survive Format and the form, and a save offers to keep them", async ({ studio, context }) => {
  await studio.setText(JSON.stringify(JSON.parse(BOILER)).replace('{"key":"fw"', '\n/* As flashed */{"key":"fw"'));
  await studio.click("Format");
  await studio.tab("Form");
  await studio.tab("Text");
  await context.grantPermissions(["clipboard-read", "clipboard-write"]);
  await studio.click("Copy");
  const copied = () => studio.page.evaluate(() => navigator.clipboard.readText());
  await expect.poll(copied).toBe(BOILER.replace('{ "key": "fw"', '/* As flashed */\n      { "key": "fw"'));
  await studio.click("Save");
  await studio.answer("Keep as descriptions");
  await expect(studio.text).toContainText('"type": "text", "description": "As flashed"');
});
