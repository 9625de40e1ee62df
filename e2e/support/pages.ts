import AxeBuilder from "@axe-core/playwright";
import { expect, type Locator, type Page } from "@playwright/test";
import { ADMIN_TOKEN } from "./board";

export async function signInThrough(form: Page | Locator, token = ADMIN_TOKEN) {
  await form.getByLabel("Token", { exact: true }).fill(token);
  await form.getByLabel("Token", { exact: true }).press("Enter");
}

export async function settled(page: Page) {
  await expect(page.locator("h1")).toBeVisible();
  await page.waitForLoadState("networkidle");
  await expect(page.locator("[aria-busy=true]")).toHaveCount(0);
}

/** Charts listen as a whole, so a marker is pointed at by its place. */
export async function pointAt(page: Page, marker: Locator) {
  await marker.scrollIntoViewIfNeeded();
  const box = await marker.boundingBox();
  const place = { x: box.x + box.width / 2, y: box.y + box.height / 2 };
  await page.mouse.move(place.x, place.y);
  return place;
}

/** A page must load with no error in the console, nothing from another host, no serious axe finding and no overflow. */
export async function expectSoundPage(page: Page, address: string, { axe = true } = {}) {
  const faults: string[] = [];
  page.removeAllListeners();
  page.on("console", (message) => message.type() === "error" && faults.push(message.text()));
  page.on("pageerror", (error) => faults.push(error.message));
  page.on("request", (request) => !request.url().startsWith(new URL(address).origin) && faults.push(request.url()));
  await page.setViewportSize({ width: 1440, height: 900 });
  await page.goto(address);
  await settled(page);
  const { violations } = axe ? await new AxeBuilder({ page }).analyze() : { violations: [] };
  faults.push(
    ...violations
      .filter(({ impact }) => impact === "serious" || impact === "critical")
      .map(({ id, nodes }) => `${id}: ${nodes[0].html}`),
  );
  await page.setViewportSize({ width: 390, height: 844 });
  await expect.poll(() => page.evaluate(() => document.documentElement.scrollWidth), address).toBeLessThanOrEqual(390);
  expect(faults, address).toEqual([]);
}

export const MAIN_PAGES = [
  "/",
  "/runs",
  "/failures",
  "/trends",
  "/trends?view=regressions",
  "/performance",
  "/accuracy",
  "/hardware",
  "/release",
  "/experiments",
  "/upload",
  "/settings",
];
