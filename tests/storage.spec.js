// Work is never lost: not to a second tab, a full disk, an upgrade or a damaged record.

import { expect, file, read, test } from "./support/studio.js";

const BOILER = read("examples/boiler.json");
const named = (name) => file("model.json", BOILER.replace("boiler_readings", name));
const describe = (studio, text) => studio.field("Description").first().fill(text);

/** Tabs hear nothing from each other, as when one is frozen. */
const deafen = (context) =>
  context.addInitScript(() => {
    BroadcastChannel.prototype.postMessage = () => {};
  });

for (const hears of [true, false]) {
  test.describe(hears ? "two tabs" : "two tabs, one stale", () => {
    test.beforeEach(({ context }) => hears || deafen(context));

    test("each adds a model, and both survive", async ({ visit }) => {
      const tabs = [await visit(), await visit()];
      for (const [index, tab] of tabs.entries()) {
        await tab.open(named(`model_${index}`));
        await expect(tab.page.getByRole("heading", { name: `model_${index}` })).toBeVisible();
        await expect(tab.storage).toHaveText("Saved");
      }
      for (const tab of tabs) {
        await tab.page.reload();
        await expect(tab.models).toHaveText(["Boiler", "Readings", "model_0", "model_1"]);
      }
    });

    test("on one model, the later keeps its edit and is asked", async ({ visit, context }) => {
      const first = await visit();
      await first.openBoiler();
      const second = await visit(context, first.page.url());
      await describe(second, "second");
      await describe(first, "first");
      await first.save();
      await second.click(hears ? "Decide" : "Save");
      await expect(second.dialog).toContainText("Changed in another tab");
      await expect(second.field("Description").first()).toHaveValue("second");
      await second.answer("Keep both");
      await expect(second.storage).toHaveText("Saved");
      expect(JSON.parse(await second.downloadProject()).models.map((model) => model.description)).toEqual([
        "first",
        "second",
      ]);
    });

    test("the idle one writes nothing on focus or close", async ({ visit, context }) => {
      const first = await visit();
      await first.openBoiler();
      const idle = await visit(context, first.page.url());
      await describe(first, "newer");
      await first.save();
      const records = await first.records();
      await idle.page.evaluate(() =>
        ["focus", "visibilitychange", "blur"].map((name) => dispatchEvent(new Event(name))),
      );
      await idle.page.close({ runBeforeUnload: true });
      expect(await first.records()).toEqual(records);
    });
  });
}

for (const failure of ["throws", "aborts"]) {
  test(`a write that ${failure} is not called saved, and the work can be downloaded`, async ({ studio }) => {
    await studio.openBoiler();
    await studio.page.evaluate((failure) => {
      const { put } = IDBObjectStore.prototype;
      window.makeRoom = () => Object.assign(IDBObjectStore.prototype, { put });
      IDBObjectStore.prototype.put = function (...values) {
        if (failure === "throws") throw new DOMException("No room", "QuotaExceededError");
        const request = put.apply(this, values);
        this.transaction.abort();
        return request;
      };
    }, failure);
    await describe(studio, "in memory");
    await studio.click("Save");
    await expect(studio.page.getByRole("alert")).toContainText("is full");
    await expect(studio.storage).toHaveText("Not stored");
    expect(await studio.download(() => studio.click("Download my work"))).toContain("in memory");
    await studio.page.evaluate(() => window.makeRoom());
    await studio.click("Try again");
    await expect(studio.storage).toHaveText("Saved");
    expect(JSON.stringify(await studio.records())).toContain("in memory");
  });
}

test("an old tab lets go for an upgrade, and says so", async ({ studio, visit }) => {
  await studio.openBoiler();
  const newer = await visit();
  await newer.page.evaluate(
    () => new Promise((resolve) => indexedDB.open("schemawright", 99).addEventListener("success", resolve)),
  );
  await expect(studio.page.getByRole("alert")).toContainText("Reload this tab");
  await studio.page.reload();
  await expect(studio.page.getByRole("alert")).toContainText("newer Schemawright");
});

test("damaged and newer documents are listed, can be downloaded, and stay as they are", async ({ studio }) => {
  await studio.openBoiler();
  const newer = BOILER.replace('"schemawright": 1', '"schemawright": 2');
  const planted = {
    "first/model/000007-x": newer,
    "first/model/000008-x": '{"name": "torn',
    "first/model/000009-x": { not: "text" },
  };
  await studio.records(planted);
  await studio.page.reload();
  await expect(studio.page.getByRole("button", { name: "Unreadable" })).toHaveCount(3);
  await studio.click("Unreadable: boiler_readings");
  await expect(studio.dialog).toContainText("newer Schemawright");
  expect(await studio.download(() => studio.answer("Download"))).toBe(newer);
  await describe(studio, "edited");
  await studio.save();
  expect(await studio.records()).toMatchObject(planted);
});

test("an import adds, asks about clashes, and is one undo", async ({ studio }) => {
  await studio.openBoiler();
  const before = await studio.records();
  await studio.open("examples/plant.json");
  await studio.answer("Add to this project");
  await expect(studio.dialog).toContainText("Boiler › Readings › boiler_readings");
  await studio.answer("Keep both");
  await expect(studio.models.filter({ hasText: "boiler_readings" })).toHaveCount(2);
  await studio.click("Undo");
  await expect.poll(() => studio.records()).toEqual(before);
});

test("a project with every setting comes back equal, through the store", async ({ studio }) => {
  await studio.open("tests/fixtures/format-1.json");
  await expect(studio.storage).toHaveText("Saved");
  await studio.page.reload();
  await expect(studio.status).toHaveText("1 records: 1 valid, 0 invalid");
  expect(await studio.downloadProject()).toBe(read("tests/fixtures/format-1.json"));
});

test("a database of version 1 is upgraded with all that it holds", async ({ context, site, visit }) => {
  const before = await context.newPage();
  await before.goto(`${site}icon.svg`);
  await before.evaluate(
    async (records) => {
      const opening = indexedDB.open("schemawright", 1);
      opening.onupgradeneeded = () => {
        const store = opening.result.createObjectStore("documents");
        for (const [record, text] of Object.entries(records)) store.put(text, `first/${record}`);
      };
      await new Promise((resolve) => opening.addEventListener("success", resolve));
      opening.result.close();
    },
    JSON.parse(read("tests/fixtures/format-1.records.json")),
  );
  await expect((await visit()).models).toHaveText(["Kiln", "Heat", "m", "new", "Pump"]);
});

test("persistent storage is requested", async ({ studio }) => {
  await studio.page.evaluate(() => {
    navigator.storage.persist = async () => Object.assign(window, { wasAsked: true });
  });
  await studio.openBoiler();
  await studio.page.waitForFunction(() => window.wasAsked);
});
