// Makes the README's pictures from a running demo: `npm run demo`, then `node scripts/screenshots.mjs`.
import { chromium } from "@playwright/test";
import { CHROMIUM_ARGUMENTS, findChromium } from "./chromium.mjs";
import { root } from "./run.mjs";

const board = process.env.STRESSBOARD_URL ?? "http://127.0.0.1:3000";
const answer = await fetch(`${board}/api/v1/runs?verdict=fail&kind=stress`);
/** @type {{ items: { id: string, experiment: string | null }[] }} */
const { items } = await answer.json();
const crash = items.find(({ experiment }) => !experiment);

const browser = await chromium.launch({ executablePath: findChromium(), args: CHROMIUM_ARGUMENTS });
const page = await browser.newPage({ viewport: { width: 1440, height: 990 } });
for (const [name, address] of Object.entries({ overview: "/", run: `/runs/${crash?.id}` })) {
  await page.goto(board + address, { waitUntil: "networkidle" });
  await page.locator(".recharts-surface").first().waitFor();
  await page.screenshot({ path: `${root}/docs/images/${name}.png` });
}
await browser.close();
