// The studio when things around it, or in it, die.

import { expect, file, read, test } from "./support/studio.js";

const BOILER = read("examples/boiler.json");
const description = (studio) => studio.field("Description").first();
const numberIn = (text) => Number(/edit (\d+)/.exec(text)?.[1] ?? 0);

function seeded(seed) {
  return (below) => {
    seed = (seed * 48271) % 2147483647;
    return seed % below;
  };
}

/** One tab with a model of its own, and the latest edits that it has called kept and saved. */
class Writer {
  kept = 0;
  saved = 0;

  constructor(studio, name, visit) {
    Object.assign(this, { studio, name, visit });
  }

  async start() {
    await this.studio.open(file("model.json", BOILER.replace("boiler_readings", this.name)));
    await expect(this.studio.page.getByRole("heading", { name: this.name })).toBeVisible();
    await expect(this.studio.storage).toHaveText("Saved");
  }

  /** Takes the page at its word, as it is at one moment. */
  async look() {
    const [state, text] = await description(this.studio).evaluate((input) => [
      document.querySelector(".storage-state").textContent,
      input.value,
    ]);
    if (state === "Saved") this.saved = numberIn(text);
    if (state === "Saved" || state === "Draft kept") this.kept = numberIn(text);
  }

  async die(how) {
    const { page } = this.studio;
    page.once("dialog", (leaving) => leaving.accept());
    if (how === "reload") await page.reload();
    else {
      await page.close();
      this.studio = await this.visit(page.context(), page.url());
    }
    this.studio.page.removeAllListeners("dialog");
    expect(numberIn(await description(this.studio).inputValue())).toBeGreaterThanOrEqual(this.kept);
    const records = Object.entries(await this.studio.records());
    const [, model] = records.find(([key, text]) => key.includes("/model/") && text.includes(`"${this.name}"`));
    expect(numberIn(model)).toBeGreaterThanOrEqual(this.saved);
  }
}

const canFillUp = () => {
  const { put } = IDBObjectStore.prototype;
  IDBObjectStore.prototype.put = function (...values) {
    const request = put.apply(this, values);
    if (window.isFull) this.transaction.abort();
    return request;
  };
};

for (const [name, tabs, fills] of [
  ["one tab", 1, false],
  ["two tabs", 2, false],
  ["storage that is full now and then", 1, true],
]) {
  test(`200 edits with reloads and kills lose nothing that was shown as stored: ${name}`, async ({
    visit,
    context,
  }) => {
    test.slow();
    const [random, writers] = [seeded(tabs + 2 * fills), []];
    await context.addInitScript(canFillUp);
    for (let tab = 0; tab < tabs; tab++) {
      writers.push(new Writer(await visit(), `model_${tab}`, visit));
      await writers[tab].start();
    }
    for (let edit = 1; edit <= 200; edit++) {
      const writer = writers[random(tabs)];
      const { page } = writer.studio;
      if (fills) await page.evaluate((isFull) => Object.assign(window, { isFull }) && null, random(3) === 0);
      await description(writer.studio).fill(`edit ${edit}`);
      if (random(3) === 0) await page.keyboard.press("ControlOrMeta+s");
      await page.waitForTimeout(random(5) ** 3);
      await writer.look();
      if (random(10) === 0) await writer.die(["reload", "close"][random(2)]);
    }
    for (const writer of writers) {
      await writer.die("close");
      expect(writer.saved).toBeGreaterThan(0);
    }
  });
}

test("without IndexedDB the studio works, and says that nothing is kept", async ({ visit, context }) => {
  await context.addInitScript(() => Object.defineProperty(window, "indexedDB", { value: undefined }));
  const studio = await visit();
  await expect(studio.page.getByRole("alert")).toContainText("no storage");
  await studio.openExample();
  await description(studio).fill("in memory");
  await studio.click("Save");
  await studio.goTo("work_orders");
  await expect(studio.grid("Rows")).toContainText("Yearly service");
  await expect(studio.storage).toHaveText("Not stored");
  expect(await studio.download(() => studio.click("Download my work"))).toContain("in memory");
  await studio.menu(/^Project:/, "New project");
  await studio.field("Name", studio.dialog).fill("Next");
  await studio.answer("Create");
  await expect(studio.dialog).toContainText("would be lost");
});

/** The next job that the worker is given makes it fail. */
const doom = (worker) =>
  worker.evaluate(() => {
    self.onmessage = () => {
      throw new RangeError("Out of memory");
    };
  });

test.describe(() => {
  test.use({ expectedFault: /Out of memory/ });

  test("a worker that dies is reported and restarted", async ({ studio }) => {
    await studio.openBoiler();
    await doom(studio.page.workers()[0]);
    await studio.tryFiles("examples/boiler.ndjson");
    await expect(studio.page.getByText("The background worker stopped")).toBeVisible();
    await studio.tryFiles("examples/boiler.ndjson");
    await expect(studio.status).toHaveText("3 records: 2 valid, 1 invalid");
  });

  test("the sandbox keeps its rows when its worker dies", async ({ studio }) => {
    await studio.openExample();
    await studio.goTo("work_orders");
    await expect(studio.grid("Rows")).toContainText("Yearly service");
    for (const worker of studio.page.workers()) if (await worker.evaluate("name === 'database'")) await doom(worker);
    await studio.field("Show deleted rows").click();
    await expect(studio.page.getByText("The background worker stopped")).toBeVisible();
    await studio.click("Try again");
    await expect(studio.grid("Rows")).toContainText("Yearly service");
  });
});

test.describe(() => {
  test.use({ expectedFault: /No more elements|unreachable/ });

  test("a panic in the page offers the work as a download", async ({ studio }) => {
    await studio.openBoiler();
    await studio.page.evaluate(canFillUp);
    await studio.page.evaluate("window.isFull = true");
    await description(studio).fill("never stored");
    await expect(studio.storage).toHaveText("Not stored");
    await studio.page.evaluate(() => {
      document.createElement = () => {
        delete document.createElement;
        throw new Error("No more elements");
      };
    });
    await studio.tab("JSON Schema");
    const rescue = studio.page.getByRole("alertdialog");
    await expect(rescue).toContainText("Schemawright has stopped");
    await studio.page.keyboard.press("Escape");
    const { models } = JSON.parse(await studio.download(() => studio.click("Download my work", rescue)));
    expect(models.map((it) => it.description)).toEqual(["never stored"]);
  });
});
