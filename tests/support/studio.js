// The studio as a user sees it: everything is found by its role and name.

import { readFileSync } from "node:fs";
import { test as base, expect } from "@playwright/test";
import { axe, faultsOf } from "./accessibility.js";
import { serve } from "./serve.js";

export { expect };
export const read = (path) => readFileSync(path, "utf8");
export const file = (name, content) => ({ name, mimeType: "application/json", buffer: Buffer.from(content) });

const audited = new Set();

export class Studio {
  constructor(page) {
    this.page = page;
    this.dialog = page.getByRole("dialog");
    this.status = page.getByRole("status");
    this.items = page
      .getByRole("treegrid")
      .getByRole("row")
      .filter({ has: page.getByLabel("Item type") });
    this.selected = page.getByRole("row", { selected: true });
    this.samples = page.getByLabel("Sample messages");
    this.text = page.getByLabel("Model text");
    this.models = page.getByRole("navigation", { name: "Models" }).getByRole("link");
    this.footer = page.locator(".editor-footer");
    this.storage = page.locator(".storage-state");
  }

  button = (name, scope = this.page) => scope.getByRole("button", { name, exact: true });
  click = (name, scope) => this.button(name, scope).click();
  tab = (name) => this.page.getByRole("tab", { name, exact: true }).click();
  field = (label, scope = this.page) => scope.getByLabel(label, { exact: true });
  open = (files) => this.page.getByLabel("Open file").setInputFiles(files);
  tryFiles = (files) => this.page.getByLabel("Data files").setInputFiles(files);
  values = (label) => this.field(label).evaluateAll((fields) => fields.map((field) => field.value).join(" "));

  /** Each dialog that a test answers is put to axe first, which reaches those that the tour of the screens does not. */
  async answer(name) {
    await this.button(name, this.dialog).waitFor();
    const title = await this.dialog.getAttribute("aria-label");
    if (!audited.has(title)) {
      audited.add(title);
      expect(await faultsOf(axe(this.page).include("dialog")), title).toEqual([]);
    }
    await this.click(name, this.dialog);
  }

  async openBoiler() {
    await this.open("examples/boiler.json");
    await expect(this.storage).toHaveText("Saved");
    await expect(this.footer).toContainText("0 problems");
  }

  async openExample() {
    await this.page.getByRole("button", { name: "Open the example" }).click();
    await expect(this.status).toContainText("5 records");
  }

  goTo = (name) => this.models.and(this.page.getByRole("link", { name, exact: true })).click();
  grid = (name) => this.page.getByRole("grid", { name });
  cell = (grid, text) =>
    this.grid(grid)
      .locator("[role=gridcell]:not(.cursor)")
      .filter({ hasText: RegExp(`^${text}$`) })
      .first();

  async openTable(project, name) {
    await this.open(project);
    await expect(this.storage).toHaveText("Saved");
    await this.goTo(name);
    await expect(this.grid("Rows")).toBeVisible();
  }

  /** The sandbox's rows, less the one that is there to type in. */
  async expectRows(...rows) {
    const text = (rows) =>
      rows.map((row) =>
        [...row.querySelectorAll("[role=gridcell]:not(.cursor)")].map((cell) => cell.textContent).join(" "),
      );
    await expect.poll(async () => (await this.grid("Rows").getByRole("row").evaluateAll(text)).slice(2)).toEqual(rows);
  }

  /** Types, with tabs and line ends as the keys Tab and Enter. */
  async keys(text) {
    for (const key of text) await (key === "\t" ? this.page.keyboard.press("Tab") : this.page.keyboard.type(key));
  }

  paste = (text) =>
    this.page.evaluate((text) => {
      const clipboardData = new DataTransfer();
      clipboardData.setData("text/plain", text);
      document.activeElement.dispatchEvent(
        new ClipboardEvent("paste", { clipboardData, bubbles: true, cancelable: true }),
      );
    }, text);

  async menu(button, item, scope) {
    await this.page
      .getByRole("button", { name: button })
      .and((scope ?? this.page).getByRole("button"))
      .first()
      .click();
    await this.page.getByRole("menuitem", { name: item }).first().click();
  }

  async name(name) {
    await this.field("Name", this.dialog).fill(name);
    await this.page.keyboard.press("Enter");
    await expect(this.dialog).toBeHidden();
  }

  async save() {
    await this.click("Save", this.footer);
    await expect(this.storage).toHaveText("Saved");
  }

  /** Replaces all of the text, as a paste would. */
  async setText(text) {
    await this.text.click();
    await this.page.keyboard.press("ControlOrMeta+A");
    await this.page.keyboard.insertText(text);
  }

  async download(start) {
    const [download] = await Promise.all([this.page.waitForEvent("download"), start()]);
    return read(await download.path());
  }

  downloadModel = () => this.download(() => this.menu(/^Download$/, "Download model"));
  downloadProject = () => this.download(() => this.menu(/^Download$/, "Download project"));

  /** An object store of the raw database, after writing `changes` to it. */
  records = (changes = {}, name = "documents") =>
    this.page.evaluate(
      async ([changes, name]) => {
        const done = (request) =>
          new Promise((resolve) => request.addEventListener("success", () => resolve(request.result)));
        const database = await done(indexedDB.open("schemawright"));
        const store = database.transaction(name, "readwrite").objectStore(name);
        for (const [key, value] of Object.entries(changes)) store.put(value, key);
        const [keys, values] = await Promise.all([done(store.getAllKeys()), done(store.getAll())]);
        database.close();
        return Object.fromEntries(keys.map((key, index) => [key, values[index]]));
      },
      [changes, name],
    );
}

export const test = base.extend({
  site: [
    // biome-ignore lint/correctness/noEmptyPattern: Playwright reads a fixture's needs from this pattern.
    async ({}, use) => {
      const site = await serve();
      await use(site.url);
      site.close();
    },
    { scope: "worker" },
  ],

  expectedFault: [undefined, { option: true }],

  /** Opens a tab. Any other error in the console, or any request that leaves the site, fails the test. */
  visit: async ({ context, site, expectedFault }, use) => {
    const faults = [];
    await use(async (inContext = context, url = site) => {
      const page = await inContext.newPage();
      page.on("console", (message) => ["error", "warning"].includes(message.type()) && faults.push(message.text()));
      page.on("pageerror", (error) => faults.push(error.message));
      page.on(
        "request",
        (request) => request.url().replace("blob:", "").startsWith(new URL(site).origin) || faults.push(request.url()),
      );
      await page.goto(url);
      await page.locator("main :is(.welcome, .pane)").first().waitFor();
      return new Studio(page);
    });
    expect(faults.filter((fault) => !expectedFault?.test(fault))).toEqual([]);
  },

  studio: async ({ visit }, use) => use(await visit()),
});
