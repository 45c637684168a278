// A project with every setting, as format 1 downloaded it, stored it and backed it up. These fixtures never change.

import { readFileSync } from "node:fs";
import { gunzipSync } from "node:zlib";
import { show } from "./support/library.js";
import { expect, read, test } from "./support/studio.js";

const EVERYTHING = "tests/fixtures/format-1.everything";

/** In the page. What JSON cannot hold is an object with its type as the key, and Base64 as the value. */
async function plant({ version, stores }) {
  const makers = {
    Blob: (bytes) => new Blob([bytes]),
    Uint8Array: (bytes) => bytes,
    ArrayBuffer: (bytes) => bytes.buffer,
    CryptoKey: (bytes) => crypto.subtle.importKey("raw", bytes, "AES-GCM", false, ["encrypt", "decrypt"]),
  };
  const revive = (value) => {
    if (typeof value !== "object") return value;
    if (Array.isArray(value)) return Promise.all(value.map(revive));
    const [[type, text]] = Object.entries(value);
    return makers[type](Uint8Array.fromBase64(text));
  };
  for (const records of Object.values(stores)) for (const key in records) records[key] = await revive(records[key]);
  const opening = indexedDB.open("schemawright", version);
  opening.onupgradeneeded = () => {
    for (const [name, records] of Object.entries(stores)) {
      const store = opening.result.createObjectStore(name);
      for (const [key, value] of Object.entries(records)) store.put(value, key);
    }
  };
  await new Promise((resolve) => opening.addEventListener("success", resolve));
  opening.result.close();
}

async function expectEverything(studio) {
  await studio.goTo("order_lines");
  await studio.expectRows("9007199254740993 1 10.5000");
  await studio.goTo("supplier_prices");
  await expect(studio.status).toHaveText("Refused. 6 records: 2 valid, 4 invalid");
  await studio.goTo(/^\s*Nested/);
  await studio.click("Fix the text");
  await expect(studio.text).toHaveText('{"a broken draft');
  await studio.tab("Form");
  await show(studio, "History");
  await expect(studio.page.getByRole("table", { name: "Versions" })).toContainText("Released");
  await studio.menu(/^Download$/, "Download project");
  expect(await studio.download(() => studio.answer("Leave drafts out"))).toBe(read(`${EVERYTHING}.json`));
  await studio.goTo(/^\s*Vault/);
  await expect(studio.field("Description")).toHaveValue("A draft");
}

test("the file opens whole", async ({ studio }) => {
  await studio.openTable(`${EVERYTHING}.json`, "order_lines");
  expect(await studio.downloadProject()).toBe(read(`${EVERYTHING}.json`));
});

test("the database opens with its drafts, versions, reports, rows and secrets", async ({ context, site, visit }) => {
  const before = await context.newPage();
  await before.goto(`${site}icon.svg`);
  await before.evaluate(plant, JSON.parse(gunzipSync(readFileSync(`${EVERYTHING}.stored.json.gz`))));
  const studio = await visit();
  await expectEverything(studio);
  await studio.click("View All");
  await expect(studio.field("Value")).toHaveValue("not a real token");
});

test("the backup is restored", async ({ studio }) => {
  await studio.open(`${EVERYTHING}.zip`);
  await studio.answer("Restore");
  await expectEverything(studio);
});
