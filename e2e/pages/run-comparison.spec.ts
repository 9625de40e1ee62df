import { postComparedRuns } from "../support/compared-runs";
import { expectWellFormedPages } from "../support/page-checks";
import { IN_ONE_TAB } from "../support/tab";
import { test as base, expect } from "../support/test";

const test = base.extend(IN_ONE_TAB);

test("a run leads to its slowest request, and to a comparison whose reference can be changed", async ({
  page,
  api,
  board,
}) => {
  const { quick, slow, reported } = await postComparedRuns(api, "compared-on-page");
  await page.goto(slow.url);
  const slowest = page.getByRole("table", { name: "Slowest requests" }).locator("tbody tr").first();
  await expect(slowest).toContainText("7,000 ms");
  await slowest.getByRole("link").click();
  await expect(page.getByText('"session_num":40,')).toBeInViewport();
  await page.goBack();

  await page.getByRole("link", { name: "Compare" }).click();
  await page.getByRole("button", { name: /^Add .*concurrency 8/ }).click();
  await expect(page.locator("main header")).toContainText(/max_batch_size 32 has 50% lower .+ than max_batch_size 64/);
  await page.getByRole("button", { name: "Make reference: max_batch_size 32" }).click();
  await expect(page).toHaveURL(`${board.url}/compare?runs=${slow.id},${quick.id}&reference=${quick.id}`);
  await expect(page.getByRole("table", { name: "Changes" }).getByRole("row", { name: "latency p50" })).toContainText(
    /1,200 ms.*2,400 ms.*2× worse/,
  );
  await page.getByRole("application", { name: /^End-to-end latency\./ }).press("ArrowLeft");
  await expect(page.getByRole("tooltip")).toContainText(/max.*32.*1,400 ms.*64.*7,000 ms/);

  await expectWellFormedPages(page, board.url, [`/compare?runs=${quick.id},${slow.id},${reported.id}`], { axe: "all" });
  await expect(page.getByText("The workloads differ: concurrency is 8 and 16.")).toBeVisible();
  await expect(page.locator("#distributions")).toContainText("no per-request records");
});
