// How contenders are timed.

import { deepStrictEqual } from "node:assert";
import { spawnSync } from "node:child_process";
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

/** In the page: waits for an element whose text matches.
 * @typedef {(selector: string, text?: RegExp) => Promise<[HTMLElement, ...number[]]>} Until
 * @type {Until} */
const until = (selector, text = /^/) =>
  new Promise((resolve) => {
    const look = () => {
      for (const element of document.querySelectorAll(selector)) {
        const found = text.exec(element.textContent ?? "");
        if (!found) continue;
        observer.disconnect();
        return resolve([/** @type {HTMLElement} */ (element), ...found.slice(1).map(Number)]);
      }
    };
    const observer = new MutationObserver(look);
    observer.observe(document.body, { attributes: true, characterData: true, childList: true, subtree: true });
  });

/** In the page: stops the clock, and only then counts. A file counts by its digest.
 * @typedef {number[] | (() => number[]) | Blob} Result
 * @type {(start: number, result: Result) => Promise<Timing>} */
const stop = async (start, result) => {
  const milliseconds = performance.now() - start;
  if (!(result instanceof Blob)) return { milliseconds, counts: Array.isArray(result) ? result : result() };
  let digest = 0;
  for (const byte of new Uint8Array(await result.arrayBuffer())) digest = (Math.imul(digest, 31) + byte) | 0;
  return { milliseconds, counts: [result.size, digest] };
};

/** From choosing `file` in the input `label` until `finish`, which runs in the page, has its counts.
 * @type {(page: Page, label: string, file: string, finish: string | ((until: Until) => Promise<Result>)) => Promise<Timing>} */
export async function timeSteps(page, label, file, finish) {
  /** @type {import("@playwright/test").JSHandle<{result: Promise<Timing>}>} */
  const timing = await page.evaluateHandle(`({ result: (async () => {
    await new Promise((resolve) => addEventListener("change", resolve, { capture: true, once: true }));
    const start = performance.now();
    const counts = await (${finish})(${until});
    return (${stop})(start, counts);
  })() })`);
  await page.getByLabel(label).setInputFiles(file);
  return timing.evaluate(({ result }) => result);
}

/** The same, until the element `selector` has text that matches `counts`.
 * @type {(page: Page, label: string, file: string, selector: string, counts: RegExp) => Promise<Timing>} */
export const timeStudio = (page, label, file, selector, counts) =>
  timeSteps(page, label, file, `async (until) => (await until("${selector}", ${counts})).slice(1)`);

/** `module` exports `prepare`, which makes of `settings` a function from the first file to its counts.
 * @type {(page: Page, module: string, file: string | string[], ...settings: unknown[]) => Promise<() => Promise<Timing>>} */
export async function preparePeer(page, module, file, ...settings) {
  const [bundle] = buildSync({
    entryPoints: [module],
    bundle: true,
    globalName: "peer",
    write: false,
    external: ["node:*", "web-worker"],
  }).outputFiles;
  await page.setContent('<input type="file" multiple>');
  await page.addScriptTag({ content: bundle.text });
  await page.locator("input").setInputFiles(file);
  const run = await page.evaluateHandle(`peer.prepare(...${JSON.stringify(settings)})`);
  return async () =>
    run.evaluate(
      async (run, /** @type {any} */ stop) => {
        const start = performance.now();
        const counts = await run(document.querySelector("input")?.files?.[0]);
        return stop(start, counts);
      },
      await page.evaluateHandle(`${stop}`),
    );
}

/** A process that prints JSON.
 * @type {(words: string[], count: (output: any) => number[]) => () => Promise<Timing>} */
export const timeCommand =
  ([command, ...words], count) =>
  async () => {
    const start = performance.now();
    const { stdout } = spawnSync(command, words, { encoding: "utf8", maxBuffer: 1e9 });
    return { milliseconds: performance.now() - start, counts: count(JSON.parse(stdout)) };
  };

/** @type {(theirs: number[], ours: number) => string} */
export const ratio = (theirs, ours) => `${(Math.min(...theirs) / ours).toFixed(1)}x`;

/** @type {(...cells: (string | number)[]) => void} */
export const printRow = (...cells) =>
  console.log(`| ${cells.map((it) => (typeof it === "number" ? Math.round(it) : it)).join(" | ")} |`);

/** @type {(...headings: string[]) => void} */
export function printHeadings(...headings) {
  console.log();
  printRow(...headings);
  printRow(...headings.map(() => "---"));
}
