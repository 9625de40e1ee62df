import { setTimeout } from "node:timers/promises";
import type { Browser, Page } from "@playwright/test";

const JITTER_MS = Number(process.env.STRESSBOARD_TEST_JITTER_MS ?? 0);
let tab: Page | undefined;

/** With jitter, answers come late and out of order, which brings out races that a quick machine hides. */
async function openTab(browser: Browser) {
  const page = await browser.newPage();
  if (JITTER_MS > 0)
    await page.context().route("**/*", async (route) => {
      await setTimeout(Math.random() ** 2 * JITTER_MS);
      await route.continue().catch(() => {});
    });
  return page;
}

/** A worker's one tab, signed out and as new. Opening another would cost more CPU than most tests do. */
export async function resetTab(browser: Browser) {
  tab ??= await openTab(browser);
  tab.removeAllListeners();
  await tab.context().clearCookies();
  await tab.setViewportSize({ width: 1440, height: 900 });
  await tab.emulateMedia({ media: "screen", colorScheme: "light", reducedMotion: "reduce" });
  return tab;
}

/** For `test.extend`: the `page` fixture as that tab. */
export const IN_ONE_TAB = {
  async page({ browser }: { browser: Browser }, use: (page: Page) => Promise<void>) {
    const page = await resetTab(browser);
    await use(page);
    // Stops the app, which would go on fetching, and keeps the process, which about:blank would not.
    if (page.url().startsWith("http")) await page.goto(new URL("/icon.svg", page.url()).href);
  },
};
