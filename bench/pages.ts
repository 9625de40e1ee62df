import { type Browser, chromium } from "@playwright/test";
import { sumBy } from "es-toolkit";
import type { List } from "@/lib/domain/api/queries";
import type { Run } from "@/lib/domain/runs/run";
import { formatBytes } from "@/lib/util/display";
import { CHROMIUM_ARGUMENTS, findChromium } from "@/scripts/chromium.mjs";
import { callForJson } from "./http";
import { recordLines } from "./inputs";
import { inMs, latencyOf, printTable, timed } from "./measure";
import { RELEASES, seedOrganisation, TEAM } from "./organisation";
import { post, withServer } from "./server";

const VISITS = 5;
/** A marker, a line of a timeline, or a row of a span chart. */
const DRAWN = "[data-point], [data-track], figure > .grid > [aria-hidden] > span";

/** With an empty cache, from the address being entered until a chart has its marks. */
export async function visit(
  browser: Browser,
  url: string,
): Promise<{ seconds: number; scripts: number; data: number }> {
  const page = await browser.newPage({ viewport: { width: 1440, height: 900 } });
  const { seconds } = await timed(async () => {
    await page.goto(url, { waitUntil: "commit" });
    await page.waitForFunction((marks) => document.querySelector(marks) !== null, DRAWN);
  });
  await page.waitForLoadState("networkidle");
  const fetched = await page.evaluate(() =>
    (performance.getEntriesByType("resource") as PerformanceResourceTiming[]).map(({ name, encodedBodySize }) => ({
      name,
      bytes: encodedBodySize,
    })),
  );
  await page.close();
  const bytesOf = (kind: RegExp): number => sumBy(fetched, ({ name, bytes }) => (kind.test(name) ? bytes : 0));
  return { seconds, scripts: bytesOf(/\.js(?:\?|$)/), data: bytesOf(/\/api\/v1\//) };
}

export async function benchPages(): Promise<void> {
  await withServer("profile_export.jsonl", recordLines(6000), async (board, file) => {
    await seedOrganisation(board.url);
    const model = `${TEAM}-dense`;
    const { run } = await post(board, file);
    const [nightly] = (await callForJson<List<Run>>(`${board.url}/api/v1/runs?model=${model}&kind=perf&limit=1`)).items;
    const pages = {
      Overview: "/",
      Trends: "/trends",
      "A case": `/cases/${nightly?.caseId}`,
      Performance: `/performance?model=${model}`,
      Accuracy: "/accuracy",
      Hardware: `/hardware?model=${model}`,
      "A run's timeline": `/runs/${run.id}`,
      "Release, 1,000 cases": `/release?base=build:${RELEASES[0]}&head=build:${RELEASES[1]}`,
    };
    const browser = await chromium.launch({ executablePath: findChromium(), args: CHROMIUM_ARGUMENTS });
    const rows: string[][] = [];
    try {
      for (const [name, route] of Object.entries(pages)) {
        const { scripts, data } = await visit(browser, board.url + route);
        const seconds: number[] = [];
        while (seconds.length < VISITS) seconds.push((await visit(browser, board.url + route)).seconds);
        rows.push([name, inMs(latencyOf(seconds).median), formatBytes(scripts), formatBytes(data)]);
      }
    } finally {
      await browser.close();
    }
    printTable(["Page", "Drawn in", "JavaScript sent", "Data sent"], rows);
  });
}
