// The main job, from an empty browser to a file that opens in another.

import { expect, file, read, test } from "./support/studio.js";

test("build the boiler by clicks, reload, edit it as text, download it and open it elsewhere", {
  tag: "@firefox",
}, async ({ studio, visit, browser }) => {
  const { page, selected } = studio;
  await studio.click("New device type");
  await studio.name("Boiler");
  await studio.click("New message type");
  await studio.name("Readings");
  await studio.click("New schema");
  await studio.name("boiler_readings");

  // Each item goes into the innermost container that is still open.
  const add = async (type, key, name) => {
    const count = await studio.items.count();
    await studio.button("Add new item").first().click();
    await studio.answer(type);
    await expect(studio.items).toHaveCount(count + 1);
    if (key) await studio.field("Key name", selected).fill(key);
    if (name) await studio.field("Item name", selected).fill(name);
  };
  const fx = async (scale, offset, sample, stored) => {
    await studio.click("fx", selected);
    await studio.answer("Add transformation");
    await studio.field("Scale").fill(scale);
    await studio.field("Offset").fill(offset);
    await studio.field("Sample value").fill(sample);
    await expect(studio.dialog.locator("strong")).toHaveText(stored);
    await studio.answer("Save");
    await expect(selected.locator(".fx .dot")).toHaveCSS("background-color", "rgb(242, 183, 5)");
  };
  await add("Text", "fw", "firmware");
  await add("Integer", "serial");
  await add("Ignore", "debug");
  await studio.field("Mandatory?", selected).uncheck();
  await add("Collection of identical items", "data");
  await add("Object / Map / Dictionary");
  await add("Unix timestamp (integer)", "ts", "time");
  await studio.field("Payload timestamp?", selected).check();
  await add("Integer as hexadecimal text", "t", "temperature");
  await fx("1.5", "-2", "1b", "38.5");
  await add("Decimal as text", "p", "pressure");
  await studio.field("Mandatory?", selected).uncheck();
  await studio.field("Can be null?", selected).check();
  await add("Collection of unrelated items", "burner");
  await add("Boolean", null, "lit");
  await add("Integer", null, "load");
  await fx("0.1", "0", "3", "0.3");
  await expect(studio.button("fx")).toHaveCount(4);

  await expect(studio.storage).toHaveText("Draft kept");
  await page.reload();
  await studio.tab("Text");
  await studio.text.getByText('"timestamp-integer"').click();
  await page.keyboard.press("End");
  for (const _ of " },") await page.keyboard.press("ArrowLeft");
  await page.keyboard.insertText(', "unit": "ms"');
  await studio.save();
  const downloaded = await studio.downloadModel();
  expect(downloaded).toBe(read("examples/boiler.json"));

  const elsewhere = await visit(await browser.newContext());
  await elsewhere.open(file("boiler.json", downloaded));
  await elsewhere.tryFiles("examples/boiler.ndjson");
  await expect(elsewhere.status).toHaveText("3 records: 2 valid, 1 invalid");
  await expect(elsewhere.page.getByRole("cell", { name: "9007199254740993" })).toHaveCount(2);
  expect(await elsewhere.download(() => elsewhere.menu("Download rows", "NDJSON"))).toBe(
    read("examples/boiler.rows.ndjson"),
  );
  await elsewhere.page.getByRole("button", { name: "line 3 /data/0/t" }).click();
  await expect(elsewhere.field("Item name", elsewhere.selected)).toHaveValue("temperature");
});
