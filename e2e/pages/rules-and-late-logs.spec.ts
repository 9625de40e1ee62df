import { CLEAN_LOG, FATAL_LOG } from "../../lib/formats/testing/samples";
import { signInThrough } from "../support/pages";
import { IN_ONE_TAB } from "../support/tab";
import { test as base, expect } from "../support/test";

const test = base.extend(IN_ONE_TAB);

test("a rule is merged into and edited in Settings", async ({ page, api, board }) => {
  await api.write("POST", "/settings/gate-rules", { model: "Paged-1B", maxErrorRate: 0.01, "min.goodput": 4 });
  await page.goto(`${board.url}/settings`);
  await page.getByRole("button", { name: "Add a rule" }).click();
  const dialog = page.getByRole("dialog");
  await signInThrough(dialog);
  await dialog.getByLabel("Model").fill("Paged-1B");
  await dialog.getByLabel("Max error rate").fill("0.02");
  await dialog.getByRole("button", { name: "Add a limit" }).click();
  await dialog.getByLabel("Metric", { exact: true }).fill("ttft.p99");
  await dialog.getByLabel("Limit", { exact: true }).fill("2000");
  await dialog.getByRole("button", { name: "Add", exact: true }).click();
  await expect(page.getByText("maxErrorRate of 0.01 was replaced by 0.02")).toBeVisible();
  const row = page.getByRole("row", { name: /Paged-1B/ });
  await expect(row).toContainText(/TTFT p99 ≤ 2,000 ms.*Goodput ≥ 4 requests\/s.*2%/);

  await row.getByRole("button", { name: "Edit" }).click();
  await dialog.getByLabel("Goodput, min").clear();
  await dialog.getByLabel("TTFT p99, max").fill("1500");
  await dialog.getByRole("button", { name: "Save" }).click();
  await expect(row).toContainText("1,500 ms");
  const rule = { id: expect.any(String), model: "Paged-1B", maxErrorRate: 0.02, max: { "ttft.p99": 1500 } };
  expect((await api.get("/settings")).gateRules).toContainEqual(rule);
});

test("a finding in a late log opens that log, though the run had one of its name", async ({ page, api }) => {
  const [run] = await api.runs({ "gen/server.log": CLEAN_LOG }, { hardware: "H200", build: "two-logs" });
  await api.post({ "gen/server.log": FATAL_LOG }, {}, `/runs/${run.id}/artifacts`);
  await page.goto(run.url);
  await page.getByRole("link", { name: /^Open .* at line 3/ }).click();
  await expect(page.getByRole("navigation", { name: "Logs" }).getByRole("link")).toHaveText([
    "gen/server.log",
    /gen\/server \(2\).log/,
  ]);
  await expect(page.locator("main")).toContainText("[E] Encountered an error in forward function: CUDA out of memory");
});
