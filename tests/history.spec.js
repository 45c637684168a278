// Versions, their comparison and restoring; and finding things in the whole project.

import { library, openAt, rewrite, show } from "./support/library.js";
import { expect, file, read, test } from "./support/studio.js";

const versions = ({ page }) => page.getByRole("table", { name: "Versions" }).locator("strong");
const changes = ({ page }) => page.locator(".changes li");

test("each save is a version, whose changes are safe or breaking and have a migration", async ({ studio }) => {
  await openAt(studio, "History");
  await rewrite(studio, "author", (text) =>
    text.replace('"surname"', '"family_name", "formerly": ["surname"]').replace("(80)", "(40)"),
  );
  await show(studio, "History");
  await expect(versions(studio)).toHaveText(["Now", "Saved author", "Added author, book and desk.loan"]);
  await expect(changes(studio)).toHaveText([
    /^safe.*family_name is renamed from surname/,
    /^breaking.*varchar\(80\) to varchar\(40\)/,
  ]);
  await studio.tab("Migration");
  const script = studio.page.locator(".comparison .code");
  await expect(script).toContainText("RENAME COLUMN");
  await expect(script).toContainText(/-- ALTER TABLE .* TYPE varchar\(40\)/i);
  await studio.page.getByLabel("Include the steps that lose data").check();
  await expect(script).not.toContainText("-- ALTER");
  await studio.menu("Actions for Added", "Name this version");
  await studio.name("First draft");
  await expect(versions(studio).last()).toHaveText("First draft");
  await studio.page.reload();
  await expect(versions(studio)).toHaveText(["Now", "Saved author", "First draft"]);
});

test("deleting shows what depends on a model, and History brings it back after a reload", async ({ studio }) => {
  await openAt(studio, "History");
  await studio.goTo("author");
  await studio.menu("Used by 1", "book, by its relation from author_id");
  await expect(studio.page.getByRole("heading", { name: "book" })).toBeVisible();
  await studio.menu("Actions for author", "Delete");
  await expect(studio.dialog).toContainText("book, by its relation");
  await studio.answer("Delete");
  await show(studio, "History");
  await expect(versions(studio).nth(1)).toHaveText("Deleted author");
  await studio.page.reload();
  await studio.click("Restore author");
  await expect(versions(studio).nth(1)).toHaveText("Added author");
  expect(JSON.parse(await studio.downloadProject()).models).toContainEqual(library().models[0]);
});

test("the project is restored in one step that can be undone, and compared with a file", async ({ studio }) => {
  await openAt(studio, "History");
  const first = await studio.downloadProject();
  await rewrite(studio, "book", (text) => text.replace('"book"', '"volume"'));
  await studio.openBoiler();
  await expect(studio.page.getByRole("heading", { name: "boiler_readings" })).toBeVisible();
  await show(studio, "History");
  await studio.page.getByLabel("Compare with a file").setInputFiles(file("old.json", first));
  await expect(changes(studio)).toHaveText([/Renamed from book/, /Added/]);
  const second = await studio.downloadProject();
  await studio.menu("Actions for Added author", "Restore the project");
  await expect(studio.dialog).toContainText("boiler_readings: Deleted");
  await studio.answer("Restore");
  await expect(studio.page.getByText("Their models are the same.")).toBeVisible();
  expect(await studio.downloadProject()).toBe(first);
  await studio.click("Undo");
  expect(await studio.downloadProject()).toBe(second);
});

test("the palette finds a field, and Problems fixes a model that is not open", async ({ studio }) => {
  const project = library();
  project.models[1].primaryKey = ["idd"];
  await studio.open(file("library.json", JSON.stringify(project)));
  await studio.page.getByRole("heading", { level: 1 }).first().waitFor();
  await expect(studio.models).toContainText(["author"]);
  await show(studio, "Problems");
  const problems = studio.page.getByRole("list", { name: "Problems" });
  await expect(problems).toContainText("idd");
  await problems.getByRole("listitem").first().getByRole("button").last().click();
  await expect(studio.page.getByText("No model has a problem.")).toBeVisible();
  await studio.page.keyboard.press("ControlOrMeta+k");
  await studio.page.getByRole("combobox", { name: "Find a command" }).fill("surn");
  await studio.page.keyboard.press("Enter");
  await expect(studio.page.getByRole("heading", { name: "author" })).toBeVisible();
});

test("versions and positions that format 1 stored still open", async ({ studio }) => {
  const stored = JSON.parse(read("tests/fixtures/format-1.history.json"));
  for (const [name, records] of Object.entries(stored)) await studio.records(records, name);
  await studio.page.reload();
  await show(studio, "History");
  await expect(versions(studio)).toHaveText(["Now", "Saved author", "First draft"]);
  await expect(changes(studio)).toHaveText([/varchar\(80\) to varchar\(40\)/]);
  const { diagram } = JSON.parse(stored.documents["first/settings"]);
  expect([Object.keys(diagram).length, JSON.parse(await studio.downloadProject()).diagram]).toEqual([3, diagram]);
});
