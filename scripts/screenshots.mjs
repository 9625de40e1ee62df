// Makes the docs' pictures from a running demo: `npm run demo`, then `node scripts/screenshots.mjs`.
import { chromium } from "@playwright/test";
import { CHROMIUM_ARGUMENTS, findChromium } from "./chromium.mjs";
import { root } from "./run.mjs";

// Hinting rounds the width of a space, which runs words together.
const args = [...CHROMIUM_ARGUMENTS, "--font-render-hinting=none"];
const browser = await chromium.launch({ executablePath: findChromium(), args });
const page = await browser.newPage({ viewport: { width: 1440, height: 1040 }, reducedMotion: "reduce" });

/** @param {string} path */
const open = (path) => page.goto(new URL(path, page.url()).href);

/** @param {string} route */
const get = async (route) => (await page.request.get(new URL(`/api/v1${route}`, page.url()).href)).json();

/** @param {string} name */
async function save(name) {
  await page.locator(".recharts-surface, [data-chart]").first().waitFor();
  await page.waitForTimeout(1500);
  await page.waitForFunction(() => !document.querySelector("[aria-busy=true]"));
  await page.mouse.move(0, 0);
  await page.screenshot({ path: `${root}/docs/images/${name}.png` });
}

try {
  await page.goto(process.env.STRESSBOARD_URL ?? "http://127.0.0.1:3000");
  if (!(await page.getByText("all of this data is synthetic").isVisible()))
    throw new Error(`${page.url()} is not the demo, and real results must not end up in the README.`);
  await save("overview");
  await page.getByRole("link", { name: /^Fail RuntimeError/ }).click();
  await page.getByText("Recurring failure").waitFor();
  await save("run");
  await open("/studies/router-modes");
  await save("study");
  await open("/explore");
  await save("explore");
  const filter = "model=Qwen3-32B-FP8&hardware=H200&isl=8192&concurrency=256&kind=perf&limit=100";
  /** @type {{ id: string, profile: Record<string, unknown> }[]} */
  const nights = (await get(`/runs?${filter}`)).items;
  const slow = nights.findLastIndex(({ profile }) => profile.max_batch_size === 32);
  await open(`/compare?runs=${nights[slow + 1]?.id},${nights[slow]?.id}`);
  await save("compare");
  const [regressed] = (await get("/runs?kind=perf&regressed=true&limit=1")).items;
  await open(`/cases/${regressed.caseId}`);
  await save("case");
  await open("/hardware");
  await save("hardware");
  await open("/release");
  await save("release");
  const [live] = (await get("/live-runs")).items;
  await open(`/live/${live.id}`);
  await save("live");
} finally {
  await browser.close();
}
