// The diagram: what it shows, and what can be done on it.

import { readFileSync } from "node:fs";
import { library, openAt, rewrite, show } from "./support/library.js";
import { expect, test } from "./support/studio.js";

const boxes = ({ page }) => page.locator(".lower .box");
const lines = ({ page }) => page.locator(".lower .line");
const box = (studio, title) =>
  boxes(studio).filter({ has: studio.page.locator(".title").getByText(title, { exact: true }) });
const row = (studio, title, name) => box(studio, title).getByText(name, { exact: true });
const place = (studio, title) => box(studio, title).getAttribute("transform");
const choose = (studio, label, option) => studio.field(label).selectOption({ label: option });

async function middle(locator) {
  const { x, y, width, height } = await locator.boundingBox();
  return [x + width / 2, y + height / 2];
}

async function drag({ page }, from, to) {
  await page.mouse.move(...from);
  await page.mouse.down();
  await page.mouse.move(...to, { steps: 4 });
  await page.mouse.up();
}

test("a dragged table stays there, through a reload and a rename, and undo takes it back", async ({ studio }) => {
  await openAt(studio, "Diagram");
  const [first, other] = [await place(studio, "author"), await place(studio, "book")];
  const [x, y] = await middle(box(studio, "author").locator(".head"));
  await drag(studio, [x, y], [x + 30, y - 150]);
  await expect.poll(() => place(studio, "author")).not.toBe(first);
  const moved = await place(studio, "author");
  expect(await place(studio, "book")).toBe(other);
  await studio.click("Undo");
  await expect.poll(() => place(studio, "author")).toBe(first);
  await studio.click("Redo");
  await expect(studio.storage).toHaveText("Saved");
  await studio.page.reload();
  expect(await place(studio, "author")).toBe(moved);
  await rewrite(studio, "author", (text) => text.replace('"author"', '"writer"'));
  await show(studio, "Diagram");
  expect(await place(studio, "writer")).toBe(moved);
  expect(Object.keys(JSON.parse(await studio.downloadProject()).diagram)).toContain("table/relational/writer");
});

test("a relation is drawn from field to field, and one that cannot be says why", async ({ studio }) => {
  await openAt(studio, "Diagram");
  const draw = async (to) =>
    drag(studio, await middle(row(studio, "desk.loan", "book_id")), await middle(row(studio, "book", to)));
  await draw("title");
  await expect(studio.page.locator(".toast")).toContainText("title");
  await expect(lines(studio)).toHaveCount(1);
  await draw("id");
  await expect(lines(studio)).toHaveCount(2);
  const { models } = JSON.parse(await studio.downloadProject());
  expect(models[2].relations).toEqual([{ from: ["book_id"], schema: "", table: "book", to: ["id"] }]);
  await studio.click("Undo");
  await expect(lines(studio)).toHaveCount(1);
});

test("a table is added, related, moved and opened without the pointer", async ({ studio }) => {
  await openAt(studio, "Diagram");
  await studio.button("Add table").press("Enter");
  await studio.name("review");
  await studio.button("Add relation").press("Enter");
  await studio.dialog.getByLabel("To table").selectOption("book");
  await studio.button("Add", studio.dialog).press("Enter");
  await expect(row(studio, "review", "book_id")).toBeVisible();
  const [canvas, before] = [studio.page.getByRole("application"), await place(studio, "review")];
  await canvas.press("ArrowRight");
  await expect.poll(() => place(studio, "review")).not.toBe(before);
  await canvas.press("Enter");
  await expect(studio.page.getByRole("heading", { name: "review" })).toBeVisible();
});

test("detail, filters, focus and hover narrow what is shown", async ({ studio }) => {
  await openAt(studio, "Diagram");
  await studio.openBoiler();
  await show(studio, "Diagram");
  await expect(boxes(studio)).toHaveCount(5);
  await studio.page.mouse.move(...(await middle(box(studio, "author"))));
  await expect(studio.page.locator(".upper .line")).toHaveCount(1);
  await choose(studio, "Kind", "Tables");
  await expect(studio.page.locator("[data-row]")).toHaveCount(7);
  await choose(studio, "Detail", "Keys only");
  await expect(studio.page.locator("[data-row]")).toHaveCount(4);
  await choose(studio, "Schema", "desk");
  await expect(boxes(studio)).toHaveCount(1);
  await choose(studio, "Schema", "All schemas");
  await choose(studio, "Go to a model", "author");
  await studio.click("Focus");
  await expect(boxes(studio).locator(".title")).toHaveText(["author", "book"]);
  await studio.page.mouse.dblclick(...(await middle(box(studio, "book"))));
  await expect(studio.page.getByRole("heading", { name: "book" })).toBeVisible();
});

test("it is exported as SVG, PNG and Mermaid, with names as text", async ({ studio }) => {
  const project = library();
  project.models[2].name = "<img src=x>";
  await openAt(studio, "Diagram", project);
  await expect(box(studio, "desk.<img src=x>")).toBeVisible();
  const svg = await studio.download(() => studio.menu("Export", "SVG"));
  const titles = (svg) =>
    [...new DOMParser().parseFromString(svg, "image/svg+xml").querySelectorAll(".title")].map((it) => it.textContent);
  expect(await studio.page.evaluate(titles, svg)).toEqual(["author", "book", "desk.<img src=x>"]);
  expect(await studio.download(() => studio.menu("Export", "Mermaid"))).toContain('n1 }o--o| n0 : "author_id"');
  const [png] = await Promise.all([studio.page.waitForEvent("download"), studio.menu("Export", "PNG")]);
  expect(readFileSync(await png.path()).readUInt32BE(16)).toBe(2 * /width="(\d+)"/.exec(svg)[1]);
});

test("a large diagram is laid out by the worker, with no box on another", async ({ studio }) => {
  const id = { name: "id", type: "bigint", mandatory: true };
  const table = (_, at) => ({
    kind: "table",
    name: `t${at}`,
    fields: [id],
    primaryKey: ["id"],
    relations: at ? [{ from: ["id"], table: `t${at >> 1}`, to: ["id"] }] : [],
  });
  await openAt(studio, "Diagram", { schemawright: 1, name: "Large", models: Array.from({ length: 400 }, table) });
  await studio.field("Go to a model").waitFor();
  for (const key of "------") await studio.page.getByRole("application").press(key);
  const corners = (all) => all.flatMap((it) => it.getAttribute("d")?.match(/M[^h]+/g) ?? []);
  await expect.poll(async () => new Set(await studio.page.locator(".lower .body").evaluateAll(corners)).size).toBe(400);
});
