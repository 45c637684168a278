// From SQL text to a drawing, and the frames while it is panned and a table is dragged, in milliseconds.

import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { preparePeer, printHeadings, printRow, race, ratio, timeSteps } from "./race.mjs";

/** Tables of 15 columns. All but the first refer to one or two earlier ones, most often near by.
 * @type {(count: number) => string} */
export function script(count) {
  let state = 1;
  const random = () => {
    state = (state * 48271) % 2147483647;
    return state / 2147483647;
  };
  const table = (/** @type {unknown} */ _, /** @type {number} */ index) => {
    const targets = new Set(
      [0, 1].slice(0, index === 0 ? 0 : 1 + (index % 2)).map(() => index - 1 - Math.floor(index * random() ** 5)),
    );
    const columns = Array.from({ length: 14 - targets.size }, (_, column) => `column_${column} varchar(80)`);
    const references = [...targets].map((it) => `ref_${it} bigint`);
    const keys = [...targets].map((it) => `FOREIGN KEY (ref_${it}) REFERENCES table_${it} (id)`);
    return `CREATE TABLE table_${index} (${["id bigint NOT NULL", ...references, ...columns, "PRIMARY KEY (id)", ...keys].join(",\n  ")});\n`;
  };
  return Array.from({ length: count }, table).join("");
}

/** In the page: the boxes and the lines. From afar, one path has many. */
const countDrawn = () =>
  [".body", ".line > path"].map((selector) =>
    [...document.querySelectorAll(`.lower ${selector}`)].reduce(
      (sum, it) => sum + (it.getAttribute("d")?.match(/M/g)?.length ?? 1),
      0,
    ),
  );

/** Accepts the preview as soon as it is there, and ends with the first frame that has the drawing.
 * @type {(page: import("./race.mjs").Page, file: string) => Promise<import("./race.mjs").Timing>} */
async function timeDrawing(page, file) {
  await page.bringToFront();
  if (await page.locator(".box").count()) await page.getByRole("button", { name: "Undo" }).click();
  await page.getByText("There is nothing to draw").waitFor();
  await page.waitForTimeout(1500);
  return timeSteps(page, "Open file", file, async (until) => {
    const [accept] = await until("dialog.import .primary");
    const drawn = until(".box");
    accept.click();
    await drawn;
    await new Promise((resolve) => requestAnimationFrame(() => setTimeout(resolve)));
    return [];
  });
}

/** From a click on the link to the diagram, which lays it out anew, to the first frame with the drawing.
 * @type {(page: import("./race.mjs").Page) => Promise<number>} */
async function timeLayout(page) {
  const link = (/** @type {string} */ name) => page.getByRole("navigation").getByRole("link", { name, exact: true });
  await link("Problems").click();
  await page.waitForTimeout(1500);
  return link("Diagram").evaluate(async (/** @type {HTMLElement} */ link) => {
    const start = performance.now();
    link.click();
    while (!document.querySelector(".box")) await new Promise(requestAnimationFrame);
    await new Promise((resolve) => setTimeout(resolve));
    return performance.now() - start;
  });
}

/** The median and the longest time between frames, over a drag of 120 steps.
 * @type {(page: import("./race.mjs").Page, from: {x: number, y: number}, button: "left" | "middle") => Promise<string>} */
async function frames(page, { x, y }, button) {
  await page.mouse.move(x, y);
  await page.waitForTimeout(500);
  const times = await page.evaluateHandle(() => {
    /** @type {number[]} */
    const times = [];
    const tick = (/** @type {number} */ time) => times.push(time) < 600 && requestAnimationFrame(tick);
    requestAnimationFrame(tick);
    return times;
  });
  await page.mouse.down({ button });
  await page.mouse.move(x - 400, y - 200, { steps: 120 });
  const gaps = await times.evaluate((all) => all.slice(1).map((time, index) => Math.round(time - all[index])));
  await page.mouse.up({ button });
  gaps.sort((a, b) => a - b);
  return `${gaps[gaps.length >> 1]}, ${gaps.at(-1)}`;
}

/** @type {(track: import("./race.mjs").Track) => Promise<void>} */
export async function diagram({ browser, url, folder }) {
  const file = join(folder, "drawn.sql");
  printHeadings(
    "Tables",
    "Studio",
    "erd-editor",
    "Ratio",
    "Layout and drawing",
    "elkjs",
    "Ratio",
    "Panning all",
    "Panning close up",
    "Dragging",
  );
  for (const count of [1000, 50]) {
    const text = script(count);
    writeFileSync(file, text);
    const [page, other, third] = [await browser.newPage(), await browser.newPage(), await browser.newPage()];
    const targets = text
      .split(";")
      .slice(0, -1)
      .map((table) => [...table.matchAll(/REFERENCES table_(\d+)/g)].map((it) => +it[1]));
    const elk = await preparePeer(third, "bench/peers/elk.mjs", file, targets);
    await page.goto(`${url}?show=diagram`);
    const peer = await preparePeer(other, "bench/peers/erd.mjs", file);
    const [theirs, layout, ours, ourLayout] = await race([
      peer,
      elk,
      async () => ({ ...(await timeDrawing(page, file)), counts: await page.evaluate(countDrawn) }),
      async () => ({ milliseconds: await timeLayout(page), counts: await page.evaluate(countDrawn) }),
    ]);
    await Promise.all([other.close(), third.close()]);
    const middle = { x: 750, y: 400 };
    const all = await frames(page, middle, "middle");
    await page.getByLabel("Go to a model").selectOption({ label: "table_20" });
    const head = await page
      .locator(".lower .box", { hasText: /^table_20table_20/ })
      .locator(".head")
      .boundingBox();
    const dragging = await frames(page, { x: (head?.x ?? 0) + 20, y: (head?.y ?? 0) + 10 }, "left");
    printRow(
      count,
      ours,
      theirs,
      ratio([theirs], ours),
      ourLayout,
      layout,
      ratio([layout], ourLayout),
      all,
      await frames(page, middle, "middle"),
      dragging,
    );
    await page.close();
  }
}
