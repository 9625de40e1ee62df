import { test as base, expect } from "@playwright/test";
import { hold } from "../../support/pages";
import { IN_ONE_TAB } from "../../support/tab";

const test = base.extend(IN_ONE_TAB);
/** The filters that follow the reader, and the address that holds them. */
export function keepAddresses(origin: () => string) {
  test("filters follow the reader, also past pages that lack them, until they are cleared", async ({ page }) => {
    const go = (name: string) => page.getByRole("navigation", { name: "Main" }).getByRole("link", { name }).click();
    const menu = (name: string) => page.getByRole("combobox", { name });
    await page.goto(`${origin()}/runs`);
    await menu("Model").selectOption("GPT-OSS-120B");
    await menu("Hardware").selectOption("B200");
    await page.reload();
    await expect(page).toHaveURL(/runs\?model=GPT-OSS-120B&hardware=B200$/);
    await page.getByRole("link", { name: "GPT-OSS-120B" }).first().click();
    await expect(page).toHaveURL(/runs\/\w+$/);
    await go("Settings");
    await expect(page.locator("h1")).toHaveText("Settings");
    await page.reload();
    await expect(page.getByRole("region", { name: "Your filters" })).toContainText("B200");
    await go("Failures");
    await expect(page).toHaveURL(/failures\?model=GPT-OSS-120B&hardware=B200$/);
    await menu("Model").selectOption("");
    await expect(page.getByRole("region", { name: "Your filters" }).getByRole("listitem")).toHaveText(["B200"]);
    await go("Accuracy");
    await expect(page).toHaveURL(/accuracy\?hardware=B200$/);
    await page.getByRole("button", { name: "Clear your filters" }).click();
    await expect(page).toHaveURL(/accuracy$/);

    await page.setViewportSize({ width: 390, height: 844 });
    await page.getByRole("button", { name: "Menu" }).click();
    await go("Failures");
    await expect(page).toHaveURL(/failures$/);
    await expect(page.getByRole("navigation", { name: "Main" })).toBeHidden();
  });

  test("a filter that is chosen while the last one is being drawn never leaves the address", async ({ page }) => {
    await page.goto(`${origin()}/runs`);
    await expect(page.getByRole("combobox", { name: "Hardware" })).toBeVisible();
    const lapses = await page.evaluate(async () => {
      const pause = (ms: number) => new Promise((done) => setTimeout(done, ms));
      function choose(name: string, value: string) {
        const menu = document.querySelector<HTMLSelectElement>(`select[aria-label=${name}]`);
        menu.value = value;
        menu.dispatchEvent(new Event("change", { bubbles: true }));
      }
      const seen = [];
      for (const [turn, gap] of [0, 1, 2, 4, 6, 9].entries()) {
        const hardware = turn % 2 ? "" : "B200";
        choose("Model", turn % 2 ? "" : "GPT-OSS-120B");
        await pause(gap);
        choose("Hardware", hardware);
        const address = location.search;
        for (let look = 0; look < 40; look++, await pause(2))
          if (location.search !== address) seen.push(`${location.search} for ${address}`);
      }
      return seen;
    });
    expect(lapses).toEqual([]);
  });

  test("a reader who leaves the review before it has loaded is not held there", async ({ page }) => {
    const [answerBuilds, answerRuns] = [await hold(page, "**/builds?*"), await hold(page, "**/runs?_rsc=*")];
    // Until the page has asked, its scripts may not have begun, and a link would load another page whole.
    await Promise.all([page.waitForRequest("**/builds?*"), page.goto(`${origin()}/release`)]);
    await page.getByRole("navigation", { name: "Main" }).getByRole("link", { name: "Runs" }).click();
    const reviewing = page.waitForRequest("**/review?*");
    answerBuilds();
    await reviewing;
    answerRuns();
    await expect(page.locator("h1")).toHaveText("Runs");
  });
}
