// Host type extensions, whose secret values must show in their own field and nowhere else.

import { expect, file, test } from "./support/studio.js";

const SECRETS = ["typed-hunter2", "pasted-hunter2", "opened-hunter2"];

/** All that the browser keeps for the site, as text, and whether each key can be taken out. */
const everythingStored = (page) =>
  page.evaluate(async () => {
    const done = (request) =>
      new Promise((resolve) => request.addEventListener("success", () => resolve(request.result)));
    const database = await done(indexedDB.open("schemawright"));
    const stores = [...database.objectStoreNames].map((name) => database.transaction(name).objectStore(name));
    const values = (
      await Promise.all(stores.flatMap((store) => [done(store.getAllKeys()), done(store.getAll())]))
    ).flat(Infinity);
    database.close();
    const isBytes = (value) => value instanceof ArrayBuffer || ArrayBuffer.isView(value);
    const texts = values.map((value) => (isBytes(value) ? new TextDecoder().decode(value) : JSON.stringify(value)));
    return {
      text: [...texts, JSON.stringify([localStorage, sessionStorage, history.state]), document.cookie].join("\n"),
      extractable: values.filter((value) => value instanceof CryptoKey).map((key) => key.extractable),
    };
  });

const withSetting = (name, value) =>
  JSON.stringify({ schemawright: 1, kind: "extension", name, secureSettings: [{ name: "Token", value }] });

async function create(studio, value) {
  await studio.click("New extension", studio.page.getByRole("navigation"));
  await studio.name("Typed");
  await studio.field("Deployment method").selectOption("Cloud-based");
  await studio.click("Add setting");
  await studio.field("Setting name").fill("ApiKey");
  await studio.field("Value").pressSequentially(value);
  await studio.save();
}

test("a planted secret is in no output and not in the raw database", async ({ studio, browser, visit }) => {
  const { page } = studio;
  const outputs = [];
  page.on("console", (message) => outputs.push(message.text()));
  await create(studio, SECRETS[0]);
  await expect(studio.field("Value")).toHaveAttribute("type", "password");
  await studio.open(file("opened.json", withSetting("Opened", SECRETS[2])));
  await studio.goTo("Opened");
  await studio.click("New extension", studio.page.getByRole("navigation"));
  await studio.name("Pasted");
  await studio.tab("Text");
  await studio.setText(withSetting("Pasted", SECRETS[1]));
  await expect(studio.text).toContainText('"secret"');
  await page.keyboard.press("ControlOrMeta+Z");
  outputs.push(await page.content());
  await studio.setText(withSetting("Pasted", SECRETS[1]));
  await studio.save();

  await page.reload();
  for (const [index, name] of ["Typed", "Pasted", "Opened"].entries()) {
    await studio.goTo(name);
    await studio.tab("Text");
    await expect(studio.text).toContainText(name);
    outputs.push(await page.content(), page.url(), await studio.downloadModel());
    await studio.tab("Form");
    await expect(studio.field("Value")).toHaveValue("");
    await studio.click(index ? "View All" : "View");
    await expect(studio.field("Value")).toHaveValue(SECRETS[index]);
    await studio.click(index ? "Hide All" : "Hide");
    await expect(studio.field("Value")).toHaveValue("");
  }
  const [project, stored] = [await studio.downloadProject(), await everythingStored(page)];
  expect(stored).toEqual({ text: expect.stringContaining("ApiKey"), extractable: [false] });
  expect([...outputs, project, stored.text].join("\n")).not.toContain("hunter2");

  const elsewhere = await visit(await browser.newContext());
  await elsewhere.open(file("project.json", project));
  const missing = elsewhere.page.getByRole("region", { name: "Run" }).getByRole("listitem");
  await expect(missing).toHaveText(["Typed › ApiKey", "Opened › Token", "Pasted › Token"]);
  await elsewhere.field("Value").fill("again");
  await expect(missing).toHaveCount(2);
});

test("Cancel brings back the saved value", async ({ studio }) => {
  await create(studio, "first");
  await studio.field("Value").fill("second");
  await studio.click("Cancel", studio.footer);
  await studio.goTo("Typed");
  await studio.click("View");
  await expect(studio.field("Value")).toHaveValue("first");
});

test("a value can be finished after a look elsewhere, and is not typed into the text", async ({ studio }) => {
  await create(studio, "old");
  await studio.field("Value").pressSequentially("first");
  await studio.field("Setting name").focus();
  await studio.field("Value").press("End");
  await studio.keys("-second");
  await studio.save();
  await studio.click("View");
  await expect(studio.field("Value")).toHaveValue("first-second");

  await studio.tab("Text");
  await studio.setText(withSetting("Typed", ""));
  for (const key of Array(4).fill("ArrowLeft")) await studio.page.keyboard.press(key);
  await studio.keys("zq");
  await expect(studio.page.getByText("cannot be typed into the text").first()).toBeVisible();
  await expect(studio.text).toContainText('"value":""');
  expect((await everythingStored(studio.page)).text).not.toMatch(/value\\":\\"[zq]/);
});

test("another tab leaves a deleted value for undo", async ({ studio, visit }) => {
  await create(studio, "first");
  await studio.click("Remove");
  await studio.save();
  await visit();
  await studio.click("Undo");
  await studio.click("Undo");
  await studio.click("View");
  await expect(studio.field("Value")).toHaveValue("first");
});
