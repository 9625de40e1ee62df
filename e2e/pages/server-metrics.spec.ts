import fs from "node:fs";
import { expectWellFormedPages } from "../support/page-checks";
import { expect, test } from "../support/test";

test("a run's page shows its server, the worker that stands apart, and every other metric", async ({
  page,
  api,
  board,
}) => {
  const files = { "results.tar.gz": fs.readFileSync("lib/services/server-metrics/fixtures/aiperf-0.8.tar.gz") };
  const [run] = await api.runs(files, { model: "Shown-Scrape-1B", hardware: "B200" });
  await expectWellFormedPages(page, board.url, [`/runs/${run.id}?serverMetric=requests`], { axe: "all" });
  const server = page.locator("#server");
  await expect(server).toContainText(/From server_metrics_export.json.*Preemptions10.*hit rate50%/);
  const rows = page.getByRole("table", { name: "Workers" }).getByRole("row");
  await expect(rows.filter({ has: page.getByLabel("Unlike its peers") })).toHaveText([/599.1 ms/]);

  await page.getByLabel("Find a metric").fill("drafts");
  await expect(page).toHaveURL(/serverMetric=drafts/);
  await expect(page.getByRole("list", { name: "The server's metrics" })).toHaveText(
    /^vllm:spec_decode_num_drafts.*increase/,
  );
  await server.getByRole("link", { name: "10", exact: true }).click();
  await expect(page).toHaveURL(/metric=server_preemptions/);
});
