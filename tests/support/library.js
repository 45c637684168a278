// A small project of related tables.

import { expect, file } from "./studio.js";

const id = { name: "id", type: "bigint", mandatory: true };
const table = (name, fields, more) => ({ kind: "table", name, fields: [id, ...fields], primaryKey: ["id"], ...more });

export const library = () => ({
  schemawright: 1,

  name: "Library",
  models: [
    table("author", [{ name: "surname", type: "varchar(80)" }]),
    table(
      "book",
      [
        { name: "author_id", type: "bigint" },
        { name: "title", type: "text" },
      ],
      { relations: [{ from: ["author_id"], table: "author", to: ["id"] }] },
    ),
    table("loan", [{ name: "book_id", type: "bigint" }], { schema: "desk" }),
  ],
});

/** Opens a project, and then one of the pages about all of it. */
export async function openAt(studio, page, project = library()) {
  await studio.open(file("library.json", JSON.stringify(project)));
  await expect(studio.storage).toHaveText("Saved");
  await show(studio, page);
}

export const show = (studio, name) =>
  studio.page.getByRole("navigation", { name: "Whole project" }).getByRole("link", { name }).click();

/** Changes a model as text, and saves it. */
export async function rewrite(studio, name, change) {
  await studio.goTo(name);
  await studio.tab("Text");
  await studio.setText(change(await studio.downloadModel()));
  await studio.save();
}
