/** Small things that make a page trustworthy in daily use. */
import { execSync } from "node:child_process";
import { range } from "es-toolkit";
import { ADMIN_TOKEN } from "../support/board";
import { nightlies, nightly, steady } from "../support/histories";
import { signInThrough } from "../support/pages";
import { expect, ownBoard, test } from "../support/test";

const own = ownBoard();
const at = (address: string) => own.board.url + address;

test("an empty board's command can be pasted, and gives a chart", async ({ page }) => {
  await page.goto(at("/"));
  const command = await page.locator("pre").filter({ hasText: "sweep.csv" }).innerText();
  execSync(command, { env: { ...process.env, STRESSBOARD_TOKEN: ADMIN_TOKEN, no_proxy: "127.0.0.1" }, stdio: "pipe" });
  await page.goto(at("/studies/synthetic"));
  await expect(page.locator("main svg.recharts-surface").first()).toBeVisible();
});

test("a first build is checked against a plan, whose name a new plan cannot take", async ({ page }) => {
  await own.api.history([nightly("first", 0, 4000, { test: "a.py::test_ran" })]);
  await own.api.send("PUT", "/plans/nightly", "a.py::test_ran\na.py::test_forgotten\n");
  await page.goto(at("/release"));
  await expect(page.getByText("Coverage: 1 of 2 planned tests ran")).toBeVisible();
  await page.goto(at("/release/plans"));
  await page.getByRole("button", { name: "New plan" }).click();
  await signInThrough(page.getByRole("dialog"));
  await page.getByLabel("Name").fill("nightly");
  await page.getByLabel("Test list", { exact: true }).fill("b.py::test_other");
  await page.getByRole("button", { name: "Save" }).click();
  await expect(page.getByText("There is already a plan nightly")).toBeVisible();
  await page.getByLabel("Name").fill("weekly");
  await expect(page.getByText("There is already a plan")).toBeHidden();
  const { cases } = await own.api.get("/review?base=build:first-0&head=build:first-0&plan=nightly&model=first");
  expect(cases.items.map(({ status }) => status)).toContain("missing");
});

test("a baseline takes short run ids, names its fields by their labels, and is sent once", async ({ page }) => {
  const [run] = await own.api.history([nightly("short-ids", 0, 4000)]);
  const sent: string[] = [];
  page.on(
    "request",
    (request) => request.method() === "POST" && request.url().endsWith("/baselines") && sent.push(request.url()),
  );
  await page.goto(at("/release/baselines"));
  await page.getByRole("button", { name: "New baseline" }).click();
  await signInThrough(page.getByRole("dialog"));
  await page.getByLabel("Name").fill("by-short-id");
  await page.getByLabel("Or only these runs").fill("nothing");
  await page.getByRole("button", { name: "Freeze" }).click();
  await expect(page.getByText("“Or only these runs” names run nothing")).toBeVisible();
  await page.getByLabel("Or only these runs").fill(run.id.slice(0, 8));
  await page
    .getByRole("button", { name: "Freeze" })
    .evaluate((button: HTMLElement) => [button.click(), button.click()]);
  await expect(page.getByRole("dialog")).toBeHidden();
  expect([sent.length, (await own.api.get("/baselines/by-short-id")).runs[0].id]).toEqual([2, run.id]);
});

test("a run that passed its gates and regressed is headed so, and the worst case is the one that lost most", async ({
  page,
}) => {
  const quiet = nightlies("headed", [...steady(10), 3776], () => ({ concurrency: 1, outcome: "passed" }));
  const noisy = nightlies("headed", [4000, 4100, 3900, 4090, 3910, 4000, 4100, 3900, 4080, 3920, 3520]);
  const runs = await own.api.history([...quiet, ...noisy]);
  await page.goto(at(`/runs/${runs[10].id}`));
  await expect(page.locator("main header").first()).toContainText(
    /Regressed\. Output throughput is −5\.\d% against its history/,
  );
  const { items } = await own.api.get("/regressions?model=headed&state=open");
  expect(items[0].summary).toMatch(/^Output throughput −1[12]\.\d%.*the worst of 2 cases/);
});

test("search takes a model as it was posted, lengths and a symptom, and Export has what was just typed", async ({
  page,
}) => {
  const log =
    "RuntimeError: CUDA error: an illegal memory access was encountered\n[E] Request failed: RuntimeError('LLM is shutting down')\n";
  const [run] = await own.api.runs({ "server.log": log }, { model: "deepseek-ai/DeepSeek-R1", isl: 8192, osl: 1024 });
  for (const q of ["deepseek-ai/DeepSeek-R1", "8192/1024", "shutting down"])
    expect((await own.api.get(`/search?q=${q}`)).runs, q).toMatchObject([{ id: run.id }]);
  await page.goto(at("/runs"));
  await page.getByLabel("Filter runs by words").fill("8192/1024");
  const [download] = await Promise.all([
    page.waitForEvent("download"),
    page.getByRole("link", { name: "Export CSV" }).click(),
  ]);
  expect(download.url()).toContain("q=8192/1024");
});

test("find wraps round, brings a far match into view, and lines can be wrapped", async ({ page }) => {
  const lines = range(400).map((line) => (line === 4 ? `${"x ".repeat(600)}needle` : `line ${line}`));
  const [run] = await own.api.runs({ "server.log": lines.join("\n") }, { model: "long-lines", outcome: "passed" });
  await page.goto(at(`/runs/${run.id}/logs?file=server.log&line=300`));
  await page.getByLabel("Find in this log").fill("needle");
  await page.keyboard.press("Enter");
  await expect(page.getByText("Went on from the top.")).toBeVisible();
  await expect(page.locator("mark")).toBeInViewport();
  await page.getByRole("button", { name: "Wrap lines" }).click();
  await expect.poll(() => page.getByLabel("Log lines").evaluate((box) => box.scrollWidth - box.clientWidth)).toBe(0);
  await expect(page.locator("mark")).toBeInViewport();
});

test("an import names the waivers that it renewed, a row says why a platform's waiver misses it, and hardware can be removed", async () => {
  const waiver = {
    test: "a.py::test_old",
    bug: "https://bugs.example/1",
    reason: "Old",
    covers: ["failed", "invalid", "missing"],
  };
  await own.api.write("POST", "/waivers", { ...waiver, expiresAt: "2020-01-01" });
  const imported = await own.api.send(
    "POST",
    "/waiver-imports?expiresAt=2099-01-01",
    "a.py::test_old SKIP\nfull:B200/a.py::test_staged SKIP\n",
  );
  expect(imported.body.warnings).toContain("1 waiver had expired, and was renewed: a.py::test_old.");
  await own.api.history(
    nightlies("staged", steady(2), (night) => ({
      hardware: "DGX_B200",
      test: "a.py::test_staged",
      outcome: night ? "failed" : "passed",
    })),
  );
  const { cases } = await own.api.get("/compare?base=build:staged-0&head=build:staged-1");
  expect(cases[0].reasons.at(-1)).toMatch(/full:B200\/ covers only .* DGX_B200/);
  await own.api.write("PUT", "/settings/hardware/B2000", {});
  await own.api.write("DELETE", "/settings/hardware/B2000");
  expect((await own.api.get("/board")).hardware).not.toContain("B2000");
});
