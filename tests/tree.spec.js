// The item tree and its dialogs.

import { expect, file, read, test } from "./support/studio.js";

const keys = (studio) => expect.poll(() => studio.values("Key name"));

test.beforeEach(({ studio }) => studio.openBoiler());

test("items move by keyboard, and the focus goes with them", async ({ studio }) => {
  const { keyboard } = studio.page;
  await studio.field("Key name").first().click();
  await keyboard.press("Alt+ArrowDown");
  await keys(studio).toBe("serial fw debug data ts t p burner");
  await keyboard.type("2");
  await keyboard.press("Alt+d");
  await keys(studio).toMatch(/^serial (2fw 2fw_2|fw2 fw2_2) debug/);
  await keyboard.press("Alt+Delete");
  await studio.field("Key name").nth(6).click();
  await keyboard.press("Alt+ArrowLeft");
  await keys(studio).toMatch(/data ts t burner p$/);
  for (let step = 0; step < 5; step++) await keyboard.press("ControlOrMeta+z");
  expect(await studio.downloadModel()).toBe(read("examples/boiler.json"));
});

test("items move by drag, but never into themselves", async ({ studio }) => {
  const drag = (from, to, y) =>
    studio.items
      .nth(from)
      .locator(".grip")
      .dragTo(studio.items.nth(to), { targetPosition: { x: 200, y } });
  await drag(4, 7, 5);
  await drag(1, 7, 5);
  await keys(studio).toBe("serial debug data ts fw t p burner");
  await drag(1, 9, 28);
  await expect.poll(() => studio.values("Item name")).toBe("time firmware temperature pressure serial lit load");
});

test("a container collapses, and opens for a problem inside it", async ({ studio }) => {
  await studio.field("Item name").nth(3).fill("firmware");
  await expect(studio.button("Save")).toBeDisabled();
  await studio.click("Collapse", studio.items.nth(4));
  await keys(studio).toBe("fw serial debug data");
  await studio.page.getByRole("button", { name: "Another item is named" }).click();
  await expect(studio.field("Item name").nth(3)).toBeFocused();
  await studio.click('Change to "firmware_2"');
  await expect(studio.footer).toContainText("0 problems");
});

test("fx steps are ordered, and Cancel keeps what was stored", async ({ studio }) => {
  await studio.button("fx").nth(1).click();
  await studio.answer("Add transformation");
  await studio.field("Offset").nth(1).fill("2");
  await expect(studio.dialog.locator("strong")).toHaveText("39");
  await studio.button("Move up").nth(1).click();
  await expect(studio.dialog.locator("strong")).toHaveText("40");
  await studio.field("Scale").first().fill("1,5");
  await expect(studio.button("Save", studio.dialog)).toBeDisabled();
  await studio.answer("Cancel");
  await expect(studio.storage).toHaveText("Saved");

  await studio.button("fx").nth(1).click();
  await studio.answer("Remove");
  await studio.answer("Save");
  await expect(studio.page.locator(".fx .dot")).toHaveCount(1);
});

test("settings take effect as they are typed", async ({ studio }) => {
  await studio.samples.fill(read("examples/boiler.ndjson"));
  await studio.items.nth(7).getByLabel("Item name").click();
  await studio.field("Maximum").pressSequentially("26.5");
  await expect(studio.page.getByText('expected at most 26.5, found "1b"')).toBeVisible();
  await studio.items.nth(6).getByLabel("Item name").click();
  await studio.field("Unit").selectOption("microseconds");
  await expect(studio.page.getByText("it looks like milliseconds").first()).toBeVisible();
});

test("a save that retypes a column says so first, and a rename is recorded", async ({ studio }) => {
  await studio.items.nth(2).getByLabel("Item name").fill("unit_number");
  await studio.items.nth(2).getByLabel("Item type").selectOption("Decimal");
  await studio.click("Save");
  await expect(studio.dialog).toContainText("unit_number changes from bigint to decimal");
  await studio.answer("Save anyway");
  await studio.tab("Table");
  await expect(studio.page.locator(".code")).toContainText('"unit_number" numeric NOT NULL');
  await studio.field("SQL dialect").selectOption("SQLite");
  await expect(studio.page.locator(".code")).toContainText('"unit_number" DECIMAL_TEXT NOT NULL');
  await studio.tab("JSON Schema");
  await expect(studio.page.locator(".code")).toContainText("prefixItems");
  expect(await studio.downloadModel()).toContain('"name": "unit_number", "formerly": "serial"');
});

test("a long schema draws only what is in view", async ({ studio }) => {
  const items = Array.from({ length: 5000 }, (_, index) => ({
    key: `k${index}`,
    name: `n${index}`,
    type: "integer",
    mandatory: false,
  }));
  await studio.open(
    file(
      "wide.json",
      JSON.stringify({ schemawright: 1, kind: "payload", name: "wide", root: { type: "object", items } }),
    ),
  );
  await expect(studio.page.getByRole("heading", { name: "wide" })).toBeVisible();
  await studio.samples.fill('{"k4000":"x"}\n{"k1":1}');
  await studio.page.getByRole("button", { name: "line 1 /k4000" }).click();
  await expect(studio.field("Key name", studio.selected)).toHaveValue("k4000");
  await expect(studio.selected).toBeInViewport();
  expect(await studio.items.count()).toBeLessThan(80);
  expect(await studio.page.getByRole("cell").count()).toBeLessThan(200);

  // Typing in so large a model is stored a moment later, and not called kept until it is.
  await studio.field("Key name", studio.selected).fill("renamed");
  await expect(studio.storage).not.toHaveText("Draft kept");
  await expect(studio.storage).toHaveText("Draft kept");
  expect(Object.values(await studio.records()).join()).toContain("renamed");
});
