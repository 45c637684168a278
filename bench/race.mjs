// How contenders are timed.

import { deepStrictEqual } from "node:assert";
import { buildSync } from "esbuild";

/** @typedef {{milliseconds: number, counts: number[]}} Timing */
/** @typedef {import("@playwright/test").Page} Page */
/** @typedef {{browser: import("@playwright/test").Browser, url: string, folder: string, command: string}} Track */

const ROUNDS = 5;

/** The median milliseconds of each contender. They take turns, after a round to warm up, and must agree.
 * @type {(contenders: (() => Promise<Timing>)[]) => Promise<number[]>} */
export async function race(contenders) {
  /** @type {number[][]} */
  const times = contenders.map(() => []);
  let expected;
  for (let round = 0; round <= ROUNDS; round++) {
    for (const [index, contender] of contenders.entries()) {
      const { milliseconds, counts } = await contender();
      expected ??= counts;
      deepStrictEqual(counts, expected);
      times[index].push(milliseconds);
    }
  }
  return times.map((all) => all.slice(1).sort((a, b) => a - b)[ROUNDS >> 1]);
}

/** A page of the studio in which the file `model` is open and checked.
 * @type {(context: import("@playwright/test").BrowserContext, url: string, model: string) => Promise<Page>} */
export async function openModel(context, url, model) {
  const page = await context.newPage();
  await page.goto(url);
  await page.getByLabel("Open file").setInputFiles(model);
  await page.getByText("0 problems").waitFor();
  return page;
}

/** From choosing `file` in the input `label` until the element `selector` has text that matches `counts`.
 * @type {(page: Page, label: string, file: string, selector: string, counts: RegExp) => Promise<Timing>} */
export async function timeStudio(page, label, file, selector, counts) {
  const timing = await page.evaluateHandle(
    ({ selector, counts }) => ({
      result: new Promise((resolve) => {
        let start = 0;
        addEventListener(
          "change",
          () => {
            start = performance.now();
          },
          { capture: true, once: true },
        );
        const observer = new MutationObserver(() => {
          const found = counts.exec(document.querySelector(selector)?.textContent ?? "");
          if (!found || !start) return;
          observer.disconnect();
          resolve({ milliseconds: performance.now() - start, counts: found.slice(1).map(Number) });
        });
        observer.observe(document.body, { characterData: true, childList: true, subtree: true });
      }),
    }),
    { selector, counts },
  );
  await page.getByLabel(label).setInputFiles(file);
  return timing.evaluate(({ result }) => result);
}

/** `module` exports `prepare`, which makes of `settings` a function from the first file to its counts.
 * @type {(page: Page, module: string, file: string | string[], ...settings: unknown[]) => Promise<() => Promise<Timing>>} */
export async function preparePeer(page, module, file, ...settings) {
  const [bundle] = buildSync({ entryPoints: [module], bundle: true, globalName: "peer", write: false }).outputFiles;
  await page.setContent('<input type="file" multiple>');
  await page.addScriptTag({ content: bundle.text });
  await page.locator("input").setInputFiles(file);
  const run = await page.evaluateHandle(`peer.prepare(...${JSON.stringify(settings)})`);
  return () =>
    run.evaluate(async (run) => {
      const start = performance.now();
      const counts = await run(document.querySelector("input")?.files?.[0]);
      return { milliseconds: performance.now() - start, counts };
    });
}

/** @type {(run: () => string, count: (output: any) => number[]) => () => Promise<Timing>} */
export const timeCommand = (run, count) => async () => {
  const start = performance.now();
  const output = run();
  return { milliseconds: performance.now() - start, counts: count(JSON.parse(output)) };
};

/** @type {(...cells: (string | number)[]) => void} */
export const printRow = (...cells) =>
  console.log(`| ${cells.map((it) => (typeof it === "number" ? Math.round(it) : it)).join(" | ")} |`);

/** @type {(...headings: string[]) => void} */
export function printHeadings(...headings) {
  console.log();
  printRow(...headings);
  printRow(...headings.map(() => "---"));
}
