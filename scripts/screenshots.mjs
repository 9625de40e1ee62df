// Makes the README's pictures from a running demo: `npm run demo`, then `node scripts/screenshots.mjs`.
import { chromium } from "@playwright/test";
import { CHROMIUM_ARGUMENTS, findChromium } from "./chromium.mjs";
import { root } from "./run.mjs";

const board = process.env.STRESSBOARD_URL ?? "http://127.0.0.1:3000";
const answer = await fetch(`${board}/api/v1/runs?verdict=fail&kind=stress&q=nightly&limit=1`);
/** @type {{ items: { id: string }[] }} */
const { items } = await answer.json();

const browser = await chromium.launch({ executablePath: findChromium(), args: CHROMIUM_ARGUMENTS });
const page = await browser.newPage({ viewport: { width: 1440, height: 990 } });
for (const [name, address] of Object.entries({ overview: "/", run: `/runs/${items[0]?.id}` })) {
  await page.goto(board + address, { waitUntil: "networkidle" });
  await page.locator(".recharts-surface").first().waitFor();
  await page.screenshot({ path: `${root}/docs/images/${name}.png` });
}
await browser.close();
