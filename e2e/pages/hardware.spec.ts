import { nightly } from "../support/histories";
import { seriousViolations } from "../support/page-checks";
import { IN_ONE_TAB } from "../support/tab";
import { test as base, expect, ownBoard } from "../support/test";

const test = base.extend(IN_ONE_TAB);
const own = ownBoard();

const point = (model: string, hardware: string, concurrency: number, perUser: number, perGpu: number) =>
  nightly(model, 0, 0, {
    hardware,
    concurrency,
    metrics: { output_throughput: perGpu * 8, request_throughput: perGpu / 100, "user_throughput.p50": perUser },
  });

test.beforeAll(async () => {
  await own.api.history([
    point("Gapped", "GB300", 512, 20, 1625),
    point("Gapped", "GB300", 4, 80, 15),
    point("Gapped", "B200", 64, 45, 520),
    point("Gapped", "B200", 32, 55, 450),
    point("Gapped", "L4", 1, 90, 9),
    point("Another", "B200", 8, 60, 100),
  ]);
  await own.api.write("PUT", "/settings/hardware/B200", { pricePerHour: 4 });
  await own.api.write("PUT", "/settings/costs", { currency: "eur" });
});

test("Hardware leads with what was measured, lets hardware be left out, and sizes a rate", async ({ page }) => {
  await page.goto(`${own.board.url}/hardware?model=Gapped`);
  const [header, table] = [page.locator("main header"), page.getByRole("table", { name: "Hardware at the target" })];
  await expect(header).toContainText("B200 gives 30.0× the output per GPU of GB300 and 50.0× that of L4");
  await expect(header).toContainText(
    "its best run that meets it gave 15.0 tokens/s per GPU, and interpolation says 820.0",
  );
  await expect(table.getByRole("row", { name: /^L4/ })).toContainText("Beats the target");
  await expect(table).toContainText("€2.47");
  await expect(page.getByRole("region", { name: "Latest runs by concurrency" }).getByRole("link")).toHaveCount(5);

  await page.getByRole("checkbox", { name: "L4" }).click();
  await expect(page).toHaveURL(/hardware=GB300,B200/);
  await expect(header).toContainText(/30.0× the output per GPU of GB300By/);

  await page.getByLabel("Serve").fill("10");
  await expect(page.getByText("B200 needs the fewest: 24 GPUs")).toBeVisible();
  await expect(page).toHaveURL(/requestRate=10&min.user_throughput.p50=50/);
  await expect(page.getByRole("table", { name: "Capacity" }).locator("tbody tr")).toHaveText([
    /^GB30067536No price/,
    /^B200324€96.00/,
  ]);
  expect(await seriousViolations(page)).toEqual([]);
  await page.getByRole("button", { name: /Remove the limit/ }).click();
  await expect(page.getByText("GB300 needs the fewest: 8 GPUs")).toBeVisible();
});

test("Runs opens on the columns that differ, one line a run, and offers its export to pandas", async ({ page }) => {
  await page.goto(`${own.board.url}/runs?model=Gapped&concurrency=4..64`);
  const [headers, rows] = [page.getByRole("columnheader"), page.locator("tbody tr")];
  await expect(headers).toHaveText(["", "Verdict", "Model", "Hardware", "Concurrency", /^Output/, /^Started/]);
  await expect(rows).toHaveCount(3);
  expect((await rows.first().boundingBox()).height).toBeLessThan(32);
  await expect(page.getByText(/GPUs 8 · .*ISL 1,024/)).toBeVisible();
  await page.getByRole("button", { name: "Hardware", exact: true }).click();
  await expect(rows).toHaveText([/B200/, /B200/, /GB300/]);

  await page.getByRole("button", { name: "Load in pandas" }).click();
  const [, url] = /pd\.read_csv\("([^"]+)"/.exec(await page.getByRole("dialog").locator("pre").innerText());
  expect((await (await fetch(url)).text()).trim().split("\n")).toHaveLength(4);
});
