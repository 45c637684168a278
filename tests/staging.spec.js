import { expect, file, read, test } from "./support/studio.js";

const latin = (name, text) => ({ name, mimeType: "text/csv", buffer: Buffer.from(text, "latin1") });
const MESSY = latin(
  "Preise 2031-05.csv",
  [
    "Preisliste Mai;;;;;;",
    "",
    "SKU;ID;Name;Qty;Price;Valid from;Valid to",
    "0042;1;Düse;10;1.234,50;01.01.2031;31.01.2031",
    "0042;2;Düse;n/a;1,55;01.02.2031;28.02.2031",
    "0042;3;=cmd;12;-1,60;01.03.2031;01.03.2031",
    "TEST;4;Probe;1;0;01.01.2031;",
    "0107;1;Dichtung;5;0,10;01.01.2031;",
    "",
  ].join("\r\n"),
);

async function openPrices(studio) {
  await studio.open("examples/prices.json");
  await expect(studio.storage).toHaveText("Saved");
  await expect(studio.footer).toContainText("0 problems");
}

const save = (studio, item) => studio.download(() => studio.menu("Download results", item));
const texts = (studio, name) => studio.page.getByRole("table", { name }).getByRole("row");

test("a messy file goes from its drop, through refusal and repair, to acceptance", async ({ studio }) => {
  const { page } = studio;
  await openPrices(studio);
  const dataTransfer = await page.evaluateHandle(
    ([name, bytes]) => {
      const transfer = new DataTransfer();
      transfer.items.add(new File([new Uint8Array(bytes)], name));
      return transfer;
    },
    [MESSY.name, [...MESSY.buffer]],
  );
  await page.locator(".trial").dispatchEvent("drop", { dataTransfer });
  await expect(studio.status).toHaveText("Refused. 5 records: 2 valid, 3 invalid");
  await expect(page.getByRole("list", { name: "Files" })).toContainText(/windows-1252.*semicolons.*line 3.*day.*comma/);

  await studio.tab("Rows");
  await studio.field("Only rows with violations").check();
  await expect(page.locator(".rows .has-problem")).toHaveText(["n/a", "01.03.2031", "1"]);
  expect(await save(studio, "Rejected rows")).toContain(
    `3,0042,'=cmd,12,"-1,60",01.03.2031,01.03.2031,${MESSY.name},6,`,
  );

  await page.getByRole("button", { name: "with n/a for empty" }).click();
  await page.getByRole("button", { name: "Compute add_days" }).click();
  await expect(studio.status).toHaveText("Refused. 5 records: 4 valid, 1 invalid");

  await studio.tab("Repairs");
  await expect(texts(studio, "Before and after").nth(1)).toHaveText("31.01.20312031-02-01");
  await studio.click("Add filter");
  await studio.field("Keep rows where").fill("skew <> 'TEST'");
  await expect(page.locator(".field-problem").last()).toContainText('Did you mean "sku"?');
  await studio.field("Keep rows where").fill("sku <> 'TEST'");
  await expect(page.getByRole("row", { name: "TEST left out" })).toBeVisible();

  await studio.tab("By rule");
  await studio.field("Threshold for primary-key id").fill("1");
  await page.keyboard.press("Enter");
  await expect(studio.status).toHaveText("Accepted with findings. 5 records: 3 valid, 1 invalid, 1 filtered out");
  expect((await save(studio, "Accepted rows as CSV")).split("\n").slice(1)).toEqual([
    "1,0042,Düse,10,1234.50,2031-01-01,2031-01-31,2031-02-01",
    "2,0042,Düse,,1.55,2031-02-01,2031-02-28,2031-03-01",
    "3,0042,'=cmd,12,-1.60,2031-03-01,2031-03-01,2031-03-02",
    "",
  ]);
  expect(JSON.parse(await save(studio, "Report"))).toMatchObject({ status: "accepted-with-findings", rejected: 1 });
  await studio.save();

  await studio.tab("Warehouse");
  await studio.click("Pin them as they were");
  expect(JSON.parse(await studio.downloadModel()).format).toEqual({ dates: "day-first", decimal: "comma" });
  await studio.click("Reset");

  await studio.tab("History");
  await expect(page.getByRole("list", { name: "Deliveries" }).locator(".badge")).toHaveText([
    "Accepted with findings",
    "Refused",
  ]);
  await studio.button("Report").last().click();
  await expect(studio.dialog).toContainText('found "n/a"');
});

test("after a reload the report and the bad rows remain, and the file is asked for", async ({ studio }) => {
  const { page } = studio;
  await openPrices(studio);
  await studio.tryFiles("examples/prices.csv");
  await studio.tab("Periods");
  await expect(page.getByRole("figure", { name: "Periods" }).getByRole("listitem").last()).toContainText("overlap");
  await studio.tab("Profile");
  await expect(texts(studio, "Profile").nth(4)).toContainText(/^qty501/);
  await studio.tab("History");
  await expect(page.getByRole("list", { name: "Deliveries" })).toContainText("prices.csv");

  await page.reload();
  await expect(studio.status).toHaveText("Refused. 6 records: 2 valid, 4 invalid");
  await studio.tab("Rows");
  await expect(texts(studio, "Delivered rows")).toHaveCount(5);
  await studio.menu("Download results", "Rows that pass as CSV");
  await expect(page.getByText("Choose the files again under Data files.")).toBeVisible();

  await studio.tryFiles(file("next.csv", "id,sku,valid_from\n1,a,2031-01-01\n"));
  await expect(studio.status).toHaveText("Accepted. 1 records: 1 valid, 0 invalid");
  await page.reload();
  await studio.tab("Rows");
  await expect(texts(studio, "Delivered rows")).toHaveCount(1);
});

test("what is ambiguous is asked, and the answer can be pinned", async ({ studio }) => {
  const ambiguous = file("prices.csv", "id,sku,valid_from\n1,a,03/04/2031\n");
  await openPrices(studio);
  for (const [answer, date] of [
    ["Month first", "2031-03-04"],
    ["Day first", "2031-04-03"],
  ]) {
    await studio.tryFiles(ambiguous);
    await expect(studio.status).toContainText("prices.csv: Nothing in the file says");
    await studio.field("Pin it in the model").setChecked(answer === "Day first");
    await studio.click(answer);
    await expect(studio.status).toContainText("Accepted");
    expect(JSON.parse(await save(studio, "as NDJSON")).valid_from).toBe(date);
  }
  expect(JSON.parse(await studio.downloadModel()).format).toEqual({ dates: "day-first" });
});

test("a failed load is mended by correcting the match, and Cancel is a status", async ({ studio }) => {
  await studio.open("examples/plant.json");
  await studio.goTo("spare_parts");
  await expect(studio.status).toHaveText("Refused. 8 records: 7 valid, 1 invalid");
  await studio.tryFiles([file("a.csv", "name,sku\nPin,7\n"), file("readme.csv", "Dear customer\nThank you\n")]);
  await expect(studio.status).toContainText("The load failed. readme.csv");
  await studio.field("Entity for readme.csv").selectOption("Leave out");
  await expect(studio.status).toHaveText("Accepted with findings. 1 records: 1 valid, 0 invalid");
  await expect(studio.page.getByText("Nothing was delivered for prices.")).toBeVisible();

  await studio.page.evaluate(() => {
    const transfer = new DataTransfer();
    transfer.items.add(new File(["sku,name\n", ...Array(400).fill(new Blob(["7,Pin\n".repeat(1e5)]))], "parts.csv"));
    document.querySelector(".trial").dispatchEvent(new DragEvent("drop", { dataTransfer: transfer, cancelable: true }));
  });
  await studio.click("Cancel the run");
  await studio.goTo("sites");
  await studio.goTo("spare_parts");
  await expect(studio.status).toHaveText("Cancelled.");
  await studio.tab("History");
  await expect(studio.page.locator(".deliveries .badge")).toHaveText([
    "Cancelled",
    "Accepted with findings",
    "Load failed",
  ]);
});

test("pasted rows become a model, whose near misses are mended with a click", async ({ studio }) => {
  await studio.field("Paste anything").fill(read("examples/prices.csv"));
  await studio.click("Preview a staging model");
  await studio.answer("Infer a staging model");
  await expect(studio.status).toHaveText("Accepted. 6 records: 6 valid, 0 invalid");
  for (const fix of ["Make it integer, and report the others", "Add the key", "Add the timeline"])
    await studio.click(fix);
  await expect(studio.status).toHaveText("Refused. 6 records: 2 valid, 4 invalid");

  await studio.cell("Fields", "valid_to").click();
  await studio.keys("until\t");
  await studio.tab("Timeline");
  await expect(studio.field("End")).toHaveValue("until");
  await expect(studio.status).toHaveText("Refused. 6 records: 2 valid, 4 invalid");
});

test("nested data is refused with its place, and offered a payload schema", async ({ studio }) => {
  await openPrices(studio);
  await studio.tryFiles("examples/boiler.ndjson");
  await expect(studio.page.getByRole("button", { name: /line 1.*\/data/ })).toBeVisible();
  await studio.click("Make a payload schema instead");
  await studio.answer("Infer a schema");
  await expect(studio.items.first()).toBeVisible();
});

test("the sheets of a workbook are matched to entities", async ({ studio }) => {
  test.skip(!process.env.SCHEMAWRIGHT_CORPUS, "needs SCHEMAWRIGHT_CORPUS");
  await studio.open(`${process.env.SCHEMAWRIGHT_CORPUS}/csv/deaths.xlsx`);
  await studio.answer("Infer a staging model");
  await expect(studio.status).toContainText("20 records: 20 valid");
  await studio.field("Entity for deaths.xlsx#other").selectOption("Leave out");
  await expect(studio.status).toContainText("10 records");
  expect(await save(studio, "as CSV")).toContain("David Bowie,musician,69,true,1947-01-08,2016-01-10");
});

test("every setting comes back equal, and runs", async ({ studio }) => {
  await studio.open("tests/fixtures/format-1.staging.json");
  await expect(studio.storage).toHaveText("Saved");
  await studio.page.reload();
  expect(await studio.downloadProject()).toBe(read("tests/fixtures/format-1.staging.json"));
  await studio.tryFiles(file("orders.csv", "id;code;state;from\n1;a;open;01.01.2031\n1;a;shut;02.01.2031\n"));
  await expect(studio.status).toContainText("2 records");
});

test("a new computed field has its expression ready to be typed over", async ({ studio }) => {
  await studio.openExample();
  await studio.goTo("spare_parts");
  await studio.tab("Repairs");
  await studio.click("Add computed field");
  await studio.name("loud");
  await expect(studio.field("Expression")).toBeFocused();
  await studio.keys("upper(name)");
  await expect(studio.field("Before and after")).toContainText("BURNER NOZZLE");
});
