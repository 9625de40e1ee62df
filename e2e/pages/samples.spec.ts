import { answered, evaluation } from "@/lib/formats/testing/lm-eval";
import { nightlies, nightly, steady } from "../support/histories";
import { expect, test } from "../support/test";

const MARKUP = '<img src="x" alt="made"><b>bold</b>';

test("wrong and changed answers are browsed by address, and output stays text", async ({ api, page }) => {
  const said = (id: number) => (id === 0 ? { output: MARKUP } : id === 6 ? { output: "" } : {});
  const [base] = await api.runs(evaluation({ sums: answered(40, 0, 30) }), { model: "browsed", build: "browsed-1" });
  const [head] = await api.runs(evaluation({ sums: answered(40, 12, 31, said) }), {
    model: "browsed",
    build: "browsed-2",
  });
  const [card, questions] = [
    page.locator("#answers"),
    page.getByRole("list", { name: "Questions" }).getByRole("listitem"),
  ];
  await page.goto(`/runs/${head.id}`);
  await expect(questions.first()).toContainText(MARKUP);
  await expect(card.locator("img, b")).toHaveCount(0);
  await card.getByRole("button", { name: "Empty 1" }).click();
  await page.reload();
  await expect(questions).toHaveText([/What is 6 plus 1\?.*No output/]);

  await page.goto(`/compare?runs=${base.id},${head.id}`);
  await expect(card).toContainText("got worse: 12 answers went from right to wrong, and 1 the other way (p = 0.0035)");
  await expect(questions.first().locator("pre:visible")).toHaveText(["It is 1.", MARKUP]);
  await card.getByRole("button", { name: "Next page" }).click();
  await expect(card).toContainText("6 to 10 of 12");
  await card.getByRole("button", { name: "Wrong to right 1" }).click();
  await expect(questions).toHaveText([/What is 30 plus 1/]);
});

test("a bisection's run leads to its regression, which shows the narrowed range", async ({ api, page }) => {
  await api.history(nightlies("narrowed", [...steady(12), ...steady(3, 3600)]));
  const step = { bisect: "narrowed-12", build: "c0ffee123", commit: "c0ffee123", commitsSinceGood: 1, commitsToBad: 5 };
  const [run] = await api.history([nightly("narrowed", 20, 3600, step)]);
  await page.goto(`/runs/${run.id}`);
  await page.getByRole("link", { name: "the regression that began in narrowed-12" }).click();
  await expect(page.locator("#bisection")).toContainText("Narrowed to one commit, c0ffee123");
  await page.goto("/trends?view=regressions&model=narrowed");
  await expect(page.locator("summary").filter({ hasText: "Narrowed to one commit" })).toBeVisible();
});
