import fs from "node:fs";
import { expectWellFormedPages } from "../support/page-checks";
import { pointAt, signInThrough } from "../support/pages";
import { IN_ONE_TAB } from "../support/tab";
import { test as base, expect } from "../support/test";
import { tuningStudy } from "../support/tuning";

const test = base.extend(IN_ONE_TAB);

test("limits pick a study's winner, whose config downloads, and the view is saved", async ({ page, api, board }) => {
  await api.runs(tuningStudy("explored-page"), { study: "Explored page" });
  const [header, dialog] = [page.locator("main header"), page.getByRole("dialog")];
  async function saved(button: ReturnType<typeof page.locator>): Promise<Buffer> {
    const download = page.waitForEvent("download");
    await button.click();
    return fs.readFileSync(await (await download).path());
  }

  await page.goto(`${board.url}/studies/Explored%20page`);
  await page.getByRole("link", { name: "Explore it" }).click();
  await expect(header).toContainText("1,920 tokens/s");
  await expect(header).toContainText("1 run left out: failed");
  await expect(page).toHaveURL(/x=profile.max_batch_size&y=output_throughput&color=profile.kv_cache_config.dtype/);
  await expect(page.getByRole("figure", { name: "Which settings mattered" })).toContainText(
    /auto → fp8.*all 3 pairs.*\+50.0%/,
  );

  await page.getByRole("button", { name: "Add a limit" }).click();
  await dialog.getByRole("button", { name: "TTFT p99", exact: true }).click();
  await dialog.getByLabel("Limit (ms)").fill("2000");
  await dialog.getByRole("button", { name: "Apply" }).click();
  await expect(header).toContainText("within the limits: 960.0 tokens/s");
  await expect(page.locator("[data-mark=aside]")).toHaveCount(2);
  const card = page.locator("#configuration");
  await expect(card).toContainText("cfg14/config.yaml");
  expect(String(await saved(card.getByRole("link", { name: "Serving config" })))).toContain("max_batch_size: 64");
  const { x, y } = await pointAt(page, page.locator("[data-mark=aside]").first());
  await page.mouse.click(x, y);
  await expect(card).toContainText("Outside the limits");

  await page.getByRole("button", { name: "Facet: None" }).click();
  await dialog
    .getByRole("group", { name: "Likely choices" })
    .getByRole("button", { name: "kv_cache_config.dtype" })
    .click();
  await dialog.getByRole("button", { name: "Done" }).click();
  await expect(page.getByRole("application")).toHaveCount(2);
  expect(String(await saved(page.getByRole("button", { name: "Save the chart as CSV" })))).toMatch(/\n1,fp8,64,960,/);
  expect((await saved(page.getByRole("button", { name: "Save the chart as PNG" }))).subarray(1, 4).toString()).toBe(
    "PNG",
  );

  await page.getByRole("button", { name: "Save view" }).click();
  await signInThrough(dialog);
  await dialog.getByLabel("Name").fill("Under 2 s");
  await dialog.getByLabel("Note").fill("Ship batch 64");
  await dialog.getByRole("button", { name: "Save" }).click();
  await expect(page).toHaveURL(/view=/);
  await page.getByRole("link", { name: "Saved views" }).click();
  await page.getByRole("link", { name: "Under 2 s" }).click();
  await expect(header).toContainText("960.0 tokens/s");
  await expect(page.getByText("Ship batch 64")).toBeVisible();

  const address = page.url().replace(board.url, "");
  await expectWellFormedPages(page, board.url, [address, `${address}&chart=parallel`], { axe: "all" });
  await page.goto(`${board.url}/explore?study=Explored+page&x=concurency`);
  await expect(page.getByRole("alert").getByText("Did you mean concurrency?")).toBeVisible();
});
