import assert from "node:assert/strict";
import { type Browser, chromium } from "@playwright/test";
import { compareHref, MOST_COMPARED } from "@/lib/domain/run-comparison/address";
import { formatCount } from "@/lib/util/display";
import { CHROMIUM_ARGUMENTS, findChromium } from "@/scripts/chromium.mjs";
import { call } from "./http";
import { recordLines, writeLines } from "./inputs";
import { inMs, latencyOf, printTable, repeated, timed } from "./measure";
import { post, withServer } from "./server";

const VISITS = 5;

/** With an empty cache, from the address being entered until every chart is drawn, those out of view too. */
async function visit(browser: Browser, url: string): Promise<{ seconds: number; charts: number }> {
  const page = await browser.newPage({ viewport: { width: 1440, height: 900 } });
  const { seconds } = await timed(async () => {
    await page.goto(url, { waitUntil: "commit" });
    await page.waitForFunction(
      () => document.querySelector("[data-track]") && !document.querySelector("[aria-busy=true]"),
    );
  });
  assert.equal(await page.getByRole("table", { name: "Slowest requests" }).locator("tbody tr").count(), MOST_COMPARED);
  const charts = await page.locator("svg[data-chart]").count();
  await page.close();
  return { seconds, charts };
}

export async function benchRunComparison(requests = 60_000): Promise<void> {
  await withServer("profile_export.jsonl", [], async (board, file) => {
    const ids: string[] = [];
    while (ids.length < MOST_COMPARED) {
      await writeLines(file, recordLines(requests, ids.length));
      ids.push((await post(board, file, `model-${ids.length}`)).run.id);
    }
    const answer = await repeated(20, () => call(`${board.url}/api/v1/run-comparison?runs=${ids.join()}`));
    const browser = await chromium.launch({ executablePath: findChromium(), args: CHROMIUM_ARGUMENTS });
    try {
      const { charts } = await visit(browser, board.url + compareHref(ids));
      const seconds: number[] = [];
      while (seconds.length < VISITS) seconds.push((await visit(browser, board.url + compareHref(ids))).seconds);
      printTable(
        [`${MOST_COMPARED} runs of ${formatCount(requests)} requests`, "Time"],
        [
          ["GET /run-comparison", inMs(answer.median)],
          [`The page, until all ${charts} charts are drawn`, inMs(latencyOf(seconds).median)],
        ],
      );
    } finally {
      await browser.close();
    }
  });
}
