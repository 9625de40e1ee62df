import fs from "node:fs";
import path from "node:path";
import { nightOf } from "../../lib/cli/demo/post";
import { CLUSTERS, disaggregatedStressPost } from "../../lib/cli/demo/stress-tests";
import { QWEN, sweepPost } from "../../lib/cli/demo/sweeps";
import { scratchFolder } from "../support/board";
import { nightlies, steady } from "../support/histories";
import { expectWellFormedPages } from "../support/page-checks";
import { MAIN_PAGES, pointAt, signInThrough } from "../support/pages";
import { IN_ONE_TAB } from "../support/tab";
import { test as base, expect, ownBoard } from "../support/test";

const test = base.extend(IN_ONE_TAB);
const own = ownBoard();
const night = nightOf(0, Date.UTC(2026, 5, 1));
const at = (address: string) => own.board.url + address;

test("an empty board shows how to post, and no page is broken", async ({ page }) => {
  await expectWellFormedPages(page, own.board.url, MAIN_PAGES.toReversed());
  await expect(page.getByText(`${own.board.url}/api/v1/runs`)).toHaveCount(2);
  await expect(page.getByText("npm run demo")).toBeVisible();
});

test("a posted sweep is found, filtered, charted and opened from a point", async ({ page }) => {
  const runs = [];
  for (const hardware of ["GB300", "H200"] as const) {
    const { files, fields } = sweepPost(night, { model: QWEN, hardware, concurrencies: [4, 64], gsm8k: 0.93 });
    runs.push(...(await own.api.runs(files, fields)));
  }
  const wanted = runs.find((run) => run.hardware === "H200" && run.concurrency === 64);
  const rows = page.getByRole("table", { name: "Runs" }).locator("tbody tr");
  await page.goto(at("/runs"));
  await expect(rows).toHaveCount(4);
  await page.getByRole("combobox", { name: "Hardware" }).selectOption("H200");
  await expect(rows).toHaveCount(2);
  await page.getByRole("combobox", { name: "Concurrency" }).selectOption("64");
  await page.reload();
  await expect(rows).toHaveCount(1);
  await expect(rows).toContainText("Qwen3-32B-FP8");

  await page.getByRole("navigation", { name: "Main" }).getByRole("link", { name: "Performance" }).click();
  await expect(page).toHaveURL(/performance\?hardware=H200/);
  const chart = page.getByRole("application", { name: /^Output throughput\./ }).first();
  const { x, y } = await pointAt(page, chart.locator(`[data-point="${wanted.id}"]`));
  await expect(page.getByRole("tooltip")).toContainText(night.fields.build);
  await expect(page.getByRole("tooltip")).toContainText(
    `${Math.round(wanted.metrics.output_throughput).toLocaleString("en-US")} tokens/s`,
  );
  await page.mouse.click(x, y);
  await expect(page).toHaveURL(wanted.url);
  await expect(page.getByRole("list", { name: "Gates" })).toContainText("All 192 planned requests");
});

test("a chart can be read by keyboard, and saved as CSV and PNG", async ({ page }) => {
  await page.goto(at("/hardware"));
  for (const [format, start] of [
    ["CSV", "\ufeffhardware,series,Throughput per user"],
    ["PNG", "\ufffdPNG"],
  ]) {
    const saved = page.waitForEvent("download");
    await page.getByRole("button", { name: new RegExp(`as ${format}`) }).click();
    expect(fs.readFileSync(await (await saved).path(), "utf8").slice(0, start.length)).toBe(start);
  }
  await page.getByRole("application").press("ArrowRight");
  await expect(page.getByRole("tooltip")).toContainText("H200");
  await page.keyboard.press("Enter");
  await expect(page).toHaveURL(/\/runs\/\w+$/);
});

test("a chart of runs that were not streamed says why it is empty", async ({ page }) => {
  const { files, fields } = disaggregatedStressPost(night, CLUSTERS.gptOss, { only: 600 });
  await own.api.runs(files, fields);
  await page.goto(at("/performance?model=GPT-OSS-120B"));
  await expect(page.getByText("These runs were not streamed, so they have no TTFT").first()).toBeVisible();
});

test("a missing label is edited on the run's page, and hostile text stays text", async ({ page }) => {
  const model = '<img src=x onerror="alert(1)">';
  const [run] = await own.api.runs({ "run.json": JSON.stringify({ model, metrics: { output_throughput: 800 } }) });
  await page.goto(run.url);
  await page.getByRole("button", { name: "Edit" }).click();
  const dialog = page.getByRole("dialog");
  await signInThrough(dialog);
  await dialog.getByLabel("Hardware").fill("NVIDIA B200-SXM-180GB");
  await dialog.getByLabel("GPUs").fill("4");
  await dialog.getByRole("button", { name: "Save" }).click();
  await expect(page.locator("h1")).toContainText(`${model}B200`);
  await expect(page.locator("dl > div", { hasText: "Output throughput per GPU" })).toContainText("200.0");
});

test("a folder is previewed, corrected and sent from the Upload page, its large files only once", async ({ page }) => {
  const folder = scratchFolder();
  for (const [name, content] of Object.entries(
    sweepPost(night, { model: "uploaded-model", hardware: "B200", concurrencies: [4, 16] }).files,
  )) {
    fs.mkdirSync(path.dirname(path.join(folder, name)), { recursive: true });
    fs.writeFileSync(path.join(folder, name), content);
  }
  await page.goto(at("/upload"));
  await signInThrough(page.getByRole("main"));
  await page.getByLabel("Choose a folder").setInputFiles(folder);
  await expect(page.getByText(/2 runs found/)).toBeVisible();
  await expect(page.getByRole("table", { name: "Files found" })).toContainText("AIPerf summary");
  await expect(page.getByLabel("Model")).toHaveAttribute("placeholder", "uploaded-model");
  expect((await own.api.get("/runs?model=uploaded-model")).items).toEqual([]);
  await page.getByLabel("Build").fill("by-hand");
  await page.getByRole("button", { name: "Send" }).click();
  await expect(page.getByText("2 runs are stored")).toBeVisible();
  expect((await own.api.get("/runs?build=by-hand")).items).toHaveLength(2);

  fs.writeFileSync(path.join(folder, "server.log"), "[TRT-LLM] [I] serving\n".repeat(800_000));
  await page.getByRole("button", { name: "Upload more" }).click();
  await page.getByLabel("Choose a folder").setInputFiles(folder);
  await expect(page.getByText("1 large file is not previewed (17.6 MB)")).toBeVisible();
  await expect(page.getByRole("table", { name: "Files found" })).not.toContainText("server.log");
  await expect(page.getByRole("table", { name: "Runs found" })).toContainText("Concurrency");
  await expect(page.getByRole("columnheader", { name: "Verdict" })).toHaveCount(0);
  await page.getByRole("button", { name: "Send" }).click();
  await expect(page.getByRole("table", { name: "Files found" })).toContainText("server.log");
  fs.rmSync(folder, { recursive: true });
});

test("the log viewer opens at the finding of a long log, searches, and links to a line", async ({ page }) => {
  const lines = Array.from({ length: 600_000 }, (_, index) => `[TRT-LLM] [I] step ${index + 1}`);
  lines[449_999] = "[TRT-LLM] [E] Error in event loop: the planted fault";
  lines[599_998] = "[TRT-LLM] [E] LLM is shutting down";
  const [run] = await own.api.runs({ "worker_gen_0.log": lines.join("\n") }, { hardware: "B200" });
  const chosen = page.getByRole("region", { name: "Log lines" }).locator("[aria-current]");
  await page.goto(run.url);
  await page.getByRole("link", { name: /Open worker_gen_0.log at line 450,000/ }).click();
  await expect(chosen).toContainText("the planted fault");
  await expect(chosen).toBeInViewport();
  await page.getByRole("button", { name: "Next error" }).click();
  await expect(chosen).toContainText("LLM is shutting down");
  await expect(page.getByText("step 600000")).toBeInViewport();
  await page.getByLabel("Find in this log").fill("STEP 77777");
  await page.getByRole("button", { name: "Previous match" }).click();
  await expect(page).toHaveURL(/line=77777$/);
  await page.reload();
  await expect(chosen).toContainText("step 77777");
  await expect(chosen).toBeInViewport();
});

test("a log pattern is previewed against a stored log before it is added", async ({ page }) => {
  await page.goto(at("/settings?section=log-patterns"));
  await page.getByRole("button", { name: "Add a pattern" }).click();
  const dialog = page.getByRole("dialog");
  await signInThrough(dialog);
  await dialog.getByLabel("Pattern").fill("planted (fault|bug)");
  await dialog.getByRole("button", { name: "Preview" }).click();
  await expect(dialog).toContainText("450000: [TRT-LLM] [E] Error in event loop");
  await dialog.getByRole("button", { name: "Add", exact: true }).click();
  await expect(page.getByRole("table", { name: "Log patterns" })).toContainText("planted (fault|bug)");
});

test("a regression is followed from the Overview to its builds, zoomed into, and accepted", async ({ page }) => {
  const runs = await own.api.history(
    nightlies("slower", [...steady(10), ...steady(3, 3400)], (index) => ({ image: `serve:${index < 10 ? 1 : 2}` })),
  );
  const marker = (index) => page.locator(`[data-point="${runs[index].id}"]`);
  await page.goto(at("/"));
  await page.getByRole("link", { name: /Regressed.*Output throughput −1/ }).click();
  await page.getByRole("link", { name: "slower", exact: true }).click();
  await expect(page.getByRole("definition").getByRole("link")).toHaveText(["slower-9", "slower-10"]);
  await expect(page.locator("[data-mark=bad]")).toHaveCount(3);
  const [from, to] = [await pointAt(page, marker(8)), await pointAt(page, marker(11))];
  await page.mouse.move(from.x - 8, from.y);
  await page.mouse.down();
  await page.mouse.move(to.x + 8, from.y, { steps: 4 });
  await page.mouse.up();
  await expect(page.locator("[data-point]")).toHaveCount(4);

  await page.goto(at("/trends?view=regressions&model=slower"));
  await page.getByRole("button", { name: "Accept as the new level" }).click();
  await signInThrough(page.getByRole("dialog"));
  await page.getByLabel("Why").fill("The price of a fix");
  await page.getByRole("dialog").getByRole("button", { name: "Accept" }).click();
  await expect(page.getByText(/Accepted by admin/)).toContainText("The price of a fix");
});
