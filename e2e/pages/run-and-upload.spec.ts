import { nightOf } from "../../lib/cli/demo/post";
import { CLUSTERS, disaggregatedStressPost } from "../../lib/cli/demo/stress-tests";
import { access, log, TRTLLM_START, trtllm } from "../../lib/formats/server-log/fixtures/lines";
import { folderWith } from "../support/command";
import { nightlies, steady } from "../support/histories";
import { expectWellFormedPages } from "../support/page-checks";
import { signInThrough } from "../support/pages";
import { IN_ONE_TAB } from "../support/tab";
import { test as base, expect } from "../support/test";

const test = base.extend(IN_ONE_TAB);

const HEALTHY = log(TRTLLM_START, access());
const crashed = (what: string) => log(TRTLLM_START, access(), [trtllm(1, "E", `Error in event loop: ${what}`)]);

test("limits are drawn on a case's history and on Performance, and listed on the run", async ({ page, api, board }) => {
  const limits = { min: { output_throughput: 3900 }, max: { "tpot.p50": 5000 } };
  const runs = await api.history(nightlies("held", [...steady(4), 3850], () => limits));
  const last = runs.at(-1);
  await page.goto(last.url);
  await expect(page.getByRole("table", { name: "Limits" }).locator("tbody tr")).toHaveText([
    /TPOT p50.*max 5,000 ms.*Met/,
    /Output throughput.*min 3,900 tokens\/s.*Too low/,
  ]);
  await expect(page.getByRole("table", { name: "Distributions" })).toContainText("max 5,000");
  await expect(page.getByRole("img", { name: "Past its" })).toHaveCount(1);

  await page.goto(`${board.url}/cases/${last.caseId}`);
  await expect(page.locator("main header")).toContainText("below the minimum of 3,900 tokens/s");
  await expect(page.locator("[data-limit]")).toHaveAttribute("data-limit", "3900");
  await expect(page.locator("[data-mark=breach]")).toHaveAttribute("data-point", last.id);
  await page.getByRole("combobox", { name: "Metric" }).selectOption("tpot.p50");
  await expect(page.getByText("↑ max 5,000, off the scale")).toBeVisible();

  await page.goto(`${board.url}/performance?model=held`);
  await expect(page.locator('[data-limit="3900"]')).toHaveCount(2);
  await expectWellFormedPages(page, board.url, [`/runs/${last.id}`, `/cases/${last.caseId}`]);
});

test("a run's timeline draws the limit on the statistic that it shows", async ({ page, api }) => {
  const { files, fields } = disaggregatedStressPost(nightOf(0, Date.UTC(2026, 5, 1)), CLUSTERS.gptOss, {
    only: 600,
    records: true,
  });
  const [run] = await api.runs(files, { ...fields, "max.e2e.p99": 1000, "max.e2e.mean": 7 });
  await page.goto(run.url);
  await expect(page.getByRole("figure", { name: "End-to-end latency over the run" })).toContainText("p99 max 1,000");
  await expect(page.locator("[data-limit]")).toHaveCount(1);
});

test("the Upload page keeps two logs of one name, and counts one log once", async ({ page, board }) => {
  await page.goto(`${board.url}/upload`);
  await signInThrough(page.getByRole("main"));
  const rows = page.getByRole("table", { name: "Files found" }).locator("tbody tr");
  const dataTransfer = await page.evaluateHandle((text) => {
    const transfer = new DataTransfer();
    transfer.items.add(new File([text], "server.log"));
    return transfer;
  }, crashed("the context worker died"));
  await page.getByRole("region", { name: "Drop files or a folder" }).dispatchEvent("drop", { dataTransfer });
  await expect(rows).toHaveCount(1);
  const healthy = { name: "server.log", mimeType: "text/plain", buffer: Buffer.from(HEALTHY) };
  await page.getByLabel("Choose files").setInputFiles([healthy, healthy]);
  await expect(rows).toHaveCount(2);
  await page.getByRole("button", { name: "Send" }).click();
  await expect(page.getByText("1 run is stored")).toBeVisible();
  await expect(page.getByRole("table", { name: "Runs found" })).toContainText(/Fail.*the context worker died/);
});

test("the Upload page keeps two folders of one name apart, and takes limits", async ({ page, board }) => {
  await page.goto(`${board.url}/upload`);
  await signInThrough(page.getByRole("main"));
  const rows = page.getByRole("table", { name: "Runs found" }).locator("tbody tr");
  for (const [index, ttft] of [1500, 2500].entries()) {
    const result = JSON.stringify({ model: `folder-${ttft}`, metrics: { "ttft.p99": ttft } });
    await page.getByLabel("Choose a folder").setInputFiles(`${folderWith({ "results/run.json": result })}/results`);
    await expect(rows).toHaveCount(index + 1);
  }
  await page.getByRole("button", { name: "Add a limit" }).click();
  await page.getByLabel("Metric", { exact: true }).fill("ttft.p99");
  await page.getByLabel("Limit", { exact: true }).fill("2000");
  await page.getByRole("button", { name: "Send" }).click();
  await expect(page.getByText("2 runs are stored")).toBeVisible();
  await expect(rows.filter({ hasText: "folder-1500" })).toContainText("Pass");
  await expect(rows.filter({ hasText: "folder-2500" })).toContainText("above the limit of 2,000 ms");
});

test("a failure is new, then recurring, and known once its bug is linked on a run's page", async ({
  page,
  api,
  board,
}) => {
  const post = async (day: number) =>
    (
      await api.runs(
        { "server.log": crashed("the planner lost its place") },
        { model: "linked", startedAt: `2026-05-0${day}` },
      )
    )[0];
  const [first, second] = [await post(1), await post(2)];
  await page.goto(second.url);
  await expect(page.getByText("Recurring failure")).toBeVisible();
  await page.goto(first.url);
  await expect(page.getByText("New failure")).toBeVisible();
  await page.getByRole("button", { name: "Link a bug" }).click();
  await signInThrough(page.getByRole("dialog"));
  await page.getByLabel("Bug link").fill("https://bugs.example/BUG-7");
  await page.getByRole("button", { name: "Save" }).click();
  await expect(page.getByText("Known failure")).toBeVisible();
  await expect(page.getByRole("link", { name: "BUG-7" })).toHaveAttribute("href", "https://bugs.example/BUG-7");

  await page.goto(`${board.url}/failures?model=linked`);
  const row = page.getByRole("table", { name: "Failures" }).locator("tbody tr");
  await expect(row).toContainText("Known");
  await row.getByRole("button", { name: "Change" }).click();
  await page.getByLabel("Bug link").fill("");
  await page.getByRole("button", { name: "Save" }).click();
  await expect(row).toContainText("Recurring");
});
