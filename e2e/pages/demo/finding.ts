import { test as base, expect } from "@playwright/test";
import { apiOf } from "../../support/api";
import { seriousViolations } from "../../support/page-checks";
import { hold } from "../../support/pages";
import { IN_ONE_TAB } from "../../support/tab";

const test = base.extend(IN_ONE_TAB);
/** The search box. */
export function findThings(origin: () => string) {
  test("the search box opens from the keyboard, and finds a build, a model, a test and a run", async ({ page }) => {
    const [run] = (await apiOf(origin()).get("/runs?kind=perf&limit=1")).items;
    const box = page.getByRole("dialog", { name: "Search" });
    const rows = page.getByRole("table", { name: "Runs" }).locator("tbody tr");
    // Typed with no pause, so the first keys come before the box has loaded and Enter before its answer.
    async function find(shortcut: string, text: string) {
      await page.keyboard.press(shortcut);
      await page.keyboard.type(text);
      await page.keyboard.press("Enter");
      await expect(box).toBeHidden();
    }
    await page.goto(`${origin()}/experiments`);
    await expect(page.locator("h1")).toBeVisible();
    await page.keyboard.press("/");
    await page.keyboard.type("gpt-oss");
    await expect(box.getByRole("group", { name: "Models" })).toContainText("GPT-OSS-120B");
    await expect(box.getByRole("combobox")).toHaveValue("gpt-oss");
    expect(await seriousViolations(page)).toEqual([]);
    await page.keyboard.press("Enter");
    await expect(page).toHaveURL(/runs\?model=GPT-OSS-120B$/);

    await find("Control+k", "cancellation_marathon");
    await expect(page.getByText("Test marathon_python")).toBeVisible();
    await expect(rows.first()).toContainText("marathon_python_v2_deepseek.yaml");
    await find("Meta+k", run.id);
    await expect(page).toHaveURL(run.url);

    await page.keyboard.press("/");
    await page.keyboard.type(run.build);
    await expect(box.getByRole("option", { name: `Can ${run.build} ship?` })).toBeVisible();
    await page.keyboard.press("ArrowDown");
    await page.keyboard.press("Enter");
    await expect(page).toHaveURL(new RegExp(`head=build:${run.build}.*plan=release-stress`));

    await page.keyboard.press("/");
    await page.keyboard.type("no such thing");
    await expect(box.getByRole("status")).toContainText("Nothing matches");
    await page.keyboard.press("Escape");
    await expect(box).toBeHidden();
  });

  test("an entry chosen while the answer is on its way is the one that opens", async ({ page }) => {
    const [{ build }] = (await apiOf(origin()).get("/runs?kind=perf&limit=1")).items;
    const box = page.getByRole("dialog", { name: "Search" });
    const question = box.getByRole("option", { name: `Can ${build} ship?` });
    for (const answerFirst of [false, true]) {
      const answer = await hold(page, `**/search?q=${build}`);
      await page.goto(`${origin()}/experiments`);
      await page.getByRole("button", { name: "Search" }).click();
      await page.keyboard.type(build.slice(0, -1));
      await expect(box.getByRole("status")).toContainText("to choose");
      await page.keyboard.type(build.slice(-1));
      await question.hover();
      await expect(box.getByRole("status")).toHaveText("Searching…");
      if (answerFirst) {
        answer();
        await expect(box.getByRole("status")).toContainText("to choose");
      }
      await page.keyboard.press("Enter");
      answer();
      await expect(page).toHaveURL(new RegExp(`head=build:${build}`));
    }
  });
}
