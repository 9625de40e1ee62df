import { nightlies, nightly, steady } from "../support/histories";
import { expect, test } from "../support/test";

test("a case whose latest runs failed says so, on its page and on Trends", async ({ api, page }) => {
  const crashed = (night) => (night < 8 ? {} : { outcome: "failed" });
  const [run] = await api.history(nightlies("crashing", steady(19), crashed));
  await page.goto("/trends?model=crashing");
  await expect(page.getByRole("link", { name: "Latest run failed" })).toBeVisible();
  await page.goto(`/cases/${run.caseId}`);
  await expect(page.getByText("None of its last 11 runs passed")).toBeVisible();
  await expect(page.getByText("Within noise")).toHaveCount(0);
});

test("a link to a regression follows it until a setting fixes it, with the reviewer's reason", async ({
  api,
  page,
}) => {
  const night = (at, output_throughput, ttft, max_batch_size = 256) =>
    nightly("linked", at, 0, { metrics: { output_throughput, "ttft.p50": ttft }, profile: { max_batch_size } });
  await api.history([...steady(8).map((level, at) => night(at, level, 100)), night(8, 2000, 150), night(9, 4000, 150)]);
  const [{ id }] = (await api.get("/regressions?model=linked")).items;
  await page.goto(`/trends?view=regressions&item=${id}`);
  const shown = page.locator("details[open]");
  await expect(shown.getByRole("listitem")).toHaveText(["TTFT p50+50.0%", "Recovered: Output throughput"]);

  await api.write("PUT", `/regressions/${id}/acceptance`, { reason: "Until the cache is back" });
  await api.history([night(10, 4000, 100, 128)]);
  await page.reload();
  await expect(shown).toContainText("with max_batch_size 256 → 128");
  await expect(shown).toContainText("Until the cache is back");
  await expect(shown.getByRole("button", { name: "Reopen" })).toHaveCount(0);
});
