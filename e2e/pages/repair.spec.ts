import { nightlies, steady } from "../support/histories";
import { seriousViolations } from "../support/page-checks";
import { signInThrough } from "../support/pages";
import { expect, ownBoard, test } from "../support/test";

const own = ownBoard();
const count = async (query: string) => (await own.api.get(`/run-ids?${query}`)).ids.length;

test("all the runs with no hardware are selected past the first page, and edited in one form @long", async ({
  page,
}) => {
  const lacking = (night) =>
    night >= 3 && { hardware: undefined, variant: `v${night % 2}`, profile: { tp: 2, ep: night } };
  await own.api.history(nightlies("lacking", steady(63), lacking));
  await page.goto(`${own.board.url}/runs`);
  await page.getByRole("combobox", { name: "Hardware" }).selectOption({ label: "No hardware" });
  await expect(page.locator("main header")).toContainText("60 runs match");
  await expect(page).toHaveURL(/\?without=hardware$/);
  const [bar, dialog] = [page.getByRole("region", { name: "Selection" }), page.getByRole("dialog")];
  await page.getByLabel("Select all on this page").check();
  await expect(bar).toContainText("50 selected");
  await bar.getByRole("button", { name: "Select all 60 that match" }).click();
  await expect(bar).toContainText("60 selected");
  await bar.getByRole("button", { name: "Edit" }).click();
  await signInThrough(dialog);
  await expect(dialog.getByLabel("Model")).toHaveValue("lacking");
  await expect(dialog.getByLabel("Build")).toHaveAttribute("placeholder", "Mixed");
  await dialog.getByLabel("Hardware").fill("B200");
  await dialog.getByRole("button", { name: "Clear Variant" }).click();
  await dialog.getByText("Serving settings").click();
  await dialog.getByLabel("tp", { exact: true }).fill("");
  await dialog.getByRole("button", { name: "Add a setting" }).click();
  await dialog.getByLabel("The new setting's name").fill("pp");
  await dialog.getByLabel("The new setting's value").fill("4");
  expect(await seriousViolations(page)).toEqual([]);
  await dialog.getByRole("button", { name: "Save 60 runs" }).click();
  await expect(page.getByText("Edited 60 runs. No verdict changed.")).toBeVisible();
  expect(await count("hardware=B200&profile.pp=4&profile.ep=3..&without=variant,profile.tp")).toBe(60);
  expect(await count("without=build")).toBe(0);
});

test("a range is ticked with Shift, excluded, included and deleted, and a new filter drops it", async ({ page }) => {
  const runs = await own.api.history(nightlies("ranged", steady(8)));
  await page.goto(`${own.board.url}/runs?model=ranged`);
  const [bar, dialog] = [page.getByRole("region", { name: "Selection" }), page.getByRole("dialog")];
  async function tickRange() {
    const boxes = page.locator("tbody").getByRole("checkbox");
    await boxes.nth(4).click();
    await boxes.nth(1).click({ modifiers: ["Shift"] });
    await expect(bar).toContainText("4 selected");
  }
  await tickRange();
  await page.getByRole("combobox", { name: "Hardware" }).selectOption("B200");
  await expect(bar).toBeHidden();
  await expect(page.locator("[aria-busy=true]")).toHaveCount(0);

  await tickRange();
  await bar.getByRole("button", { name: "Exclude" }).click();
  await signInThrough(dialog);
  await dialog.getByLabel("Reason").fill("A bad node");
  await dialog.getByRole("button", { name: "Exclude" }).click();
  await expect(page.getByText("Excluded 4 runs.")).toBeVisible();
  expect(await count("model=ranged&without=excluded")).toBe(4);
  await tickRange();
  await bar.getByRole("button", { name: "Include" }).click();
  await dialog.getByRole("button", { name: "Include" }).click();
  await expect(page.getByText("Included 4 runs.")).toBeVisible();
  await tickRange();
  await bar.getByRole("button", { name: "Delete" }).click();
  await dialog.getByRole("button", { name: "Delete 4 runs" }).click();
  await expect(page.getByText("Deleted 4 runs.")).toBeVisible();
  expect((await own.api.get("/run-ids?model=ranged")).ids).toEqual([7, 2, 1, 0].map((at) => runs[at].id));

  await page.goto(runs[0].url);
  await page.getByRole("button", { name: "Delete" }).click();
  await dialog.getByRole("button", { name: "Delete this run" }).click();
  await expect(page).toHaveURL(/\/runs(?:\?|$)/);
  expect(await count("model=ranged")).toBe(3);
});

test("a slower treatment is headed so, with its chart first", async ({ page }) => {
  const arms = ["control", "treatment", "treatment", "control"];
  const trial = (at) => ({
    experiment: "slow",
    arm: arms[at],
    build: arms[at],
    metrics: { "ttft.p50": [200, 268, 270, 201][at] },
  });
  await own.api.history(nightlies("tried", steady(4), trial));
  await page.goto(`${own.board.url}/experiments/slow`);
  await expect(page.locator("main header")).toContainText("Regressed. The treatment is slower: TTFT p50 +34.2%");
  await expect(page.getByRole("main").getByRole("heading", { level: 2 }).first()).toHaveText(
    "Treatment against control",
  );
});
