import fs from "node:fs";
import { benchResult } from "../support/bench-results";
import { expectWellFormedPages } from "../support/page-checks";
import { IN_ONE_TAB } from "../support/tab";
import { test as base, expect } from "../support/test";

const test = base.extend(IN_ONE_TAB);

test("a folder becomes a study's charts, which lead to its runs and back", async ({ page, api, board }) => {
  const result = (load, speed, more = {}) => benchResult("paged", load, speed * load, more);
  const files = Object.fromEntries([
    ...[3, 12, 48].flatMap((load) => [
      [
        `serve_ray/c${load}.json`,
        result(
          load,
          80,
          load === 48 ? { completed: 60, failed: 40, total_input_tokens: 60_000, total_output_tokens: 60_000 } : {},
        ),
      ],
      [`serve_vllm/c${load}.json`, result(load, 100)],
    ]),
    ["serve_ray/long_c3.json", result(3, 60, { isl: 8000 })],
    ["serve_vllm/long_c3.json", result(3, 50, { isl: 8000 })],
  ]);
  await api.runs(files, { study: "Ray or not", hardware: "H200" });
  const [address, header] = ["/studies/Ray%20or%20not", page.locator("main header")];

  await page.goto(`${board.url}/experiments`);
  await page.getByRole("link", { name: "Ray or not" }).click();
  await expect(header).toContainText(
    "1 run failed. vllm has the highest output throughput at concurrency 12, 25% above ray",
  );
  await expect(header).toContainText("Runs failed for ray at concurrency 48.");
  await expect(page).toHaveURL(/x=concurrency/);
  const chart = page.getByRole("application", { name: "Output throughput. " });
  await expect(chart.locator("[data-point]")).toHaveCount(6);
  await expect(chart.locator("[data-mark=breach]")).toHaveCount(1);
  await expect(chart.getByText("48", { exact: true })).toBeVisible();

  const saved = page.waitForEvent("download");
  await page.getByRole("button", { name: "Save Output throughput as CSV" }).click();
  const csv = fs.readFileSync(await (await saved).path(), "utf8");
  expect(csv).toMatch(/H200,vllm,48,4800,/);
  expect(csv).toMatch(/H200,ray,48,3840,.*fail/);

  await page.getByLabel("Metric").selectOption("tpot.p50");
  await expect(header).toContainText("vllm has the lowest TPOT p50 at concurrency 12, 20% below ray");
  await page.getByRole("button", { name: "About 8000/1000" }).click();
  await expect(header).toContainText("ray has the lowest TPOT p50 at concurrency 3");
  await expect(page.getByRole("application")).toHaveCount(0);
  const ranking = page.waitForEvent("download");
  await page.getByRole("button", { name: "Save Ranking as CSV" }).click();
  expect(fs.readFileSync(await (await ranking).path(), "utf8")).toMatch(/Ray or not,ray,perf,paged,H200,.*,8000,3,/);
  await page.getByRole("table", { name: "Ranking" }).getByRole("link").first().click();
  await expect(page.getByText("This run is part of the study")).toBeVisible();
  await expect(page.getByText("Against its history")).toBeHidden();
  await page.getByRole("link", { name: "Study", exact: true }).click();
  await expect(header).toContainText("Study / Ray or not");

  await expectWellFormedPages(page, board.url, [address, `${address}?workload=About+8000%2F1000`], { axe: "all" });
  await page.emulateMedia({ colorScheme: "dark" });
  await expectWellFormedPages(page, board.url, [address], { axe: "contrast" });
});
