import type { Locator, Page } from "@playwright/test";
import { ADMIN_TOKEN } from "./board";

export async function signInThrough(form: Page | Locator, token = ADMIN_TOKEN) {
  await form.getByLabel("Token", { exact: true }).fill(token);
  await form.getByLabel("Token", { exact: true }).press("Enter");
}

/** Charts listen as a whole, so a marker is pointed at by its place. */
export async function pointAt(page: Page, marker: Locator) {
  await marker.scrollIntoViewIfNeeded();
  const box = await marker.boundingBox();
  const place = { x: box.x + box.width / 2, y: box.y + box.height / 2 };
  await page.mouse.move(place.x, place.y);
  return place;
}

/** Keeps back the next request to such an address, until the function that it gives is called. */
export async function hold(page: Page, address: string) {
  let release: () => void;
  const released = new Promise<void>((resolve) => {
    release = resolve;
  });
  // The page may have given up on the request meanwhile.
  await page.route(address, (route) => released.then(() => route.continue()).catch(() => {}), { times: 1 });
  return release;
}

export async function settled(page: Page) {
  await page.waitForFunction(() => document.querySelector("h1") && !document.querySelector("[aria-busy=true]"), null, {
    polling: 100,
  });
}

export const MAIN_PAGES = [
  "/",
  "/runs",
  "/failures",
  "/trends",
  "/trends?view=regressions",
  "/trends?view=silent",
  "/performance",
  "/accuracy",
  "/hardware",
  "/release",
  "/release/baselines",
  "/release/plans",
  "/release/waivers",
  "/release/sign-offs",
  "/explore",
  "/experiments",
  "/upload",
  "/settings",
];
