import fs from "node:fs";
import type { Page } from "@playwright/test";
import { parse } from "csv-parse/sync";
import { nightly } from "../support/histories";
import { seriousViolations } from "../support/page-checks";
import { settled, signInThrough } from "../support/pages";
import { IN_ONE_TAB } from "../support/tab";
import { test as base, expect, ownBoard } from "../support/test";

const test = base.extend(IN_ONE_TAB);
const own = ownBoard();
const at = (address: string) => own.board.url + address;
const paramsOf = (page: Page) => Object.fromEntries(new URL(page.url()).searchParams);

function sweep(model: string, night: number, hardware: string[], more = {}) {
  const metrics = (concurrency: number) => ({
    output_throughput: 100 * concurrency,
    "tpot.p50": concurrency,
    "tpot.p99": 99,
  });
  return hardware.flatMap((each) =>
    [8, 64].map((concurrency) =>
      nightly(model, night, 1, { hardware: each, concurrency, metrics: metrics(concurrency), ...more }),
    ),
  );
}

async function savedCsv(page: Page, button: ReturnType<Page["locator"]>) {
  const saved = page.waitForEvent("download");
  await button.click();
  return parse(fs.readFileSync(await (await saved).path()), { columns: true, bom: true });
}

test("a link to Performance or Hardware shows the same after another model is posted @long", async ({ page }) => {
  await own.api.history(sweep("First", 0, ["B200", "H200"]));
  const links = [];
  for (const [address, pinned] of [
    [
      "/performance?stat=p99",
      { stat: "p99", tokens: "output", concurrency: "8", setups: expect.stringContaining(",") },
    ],
    ["/hardware?maxTtft=", { x: "user_throughput", at: "50", relativeTo: "H200" }],
  ] as const) {
    await page.goto(at(address));
    await expect.poll(() => paramsOf(page)).toMatchObject({ model: "First", lengths: "1024/1024", ...pinned });
    await settled(page);
    links.push({ url: page.url(), heading: await page.locator("main header").innerText() });
  }
  // The leader is held against the others, as it is until someone chooses a base.
  expect(links[1].heading).toContain("B200 gives 1.00× the output per GPU of H200");
  await page.getByRole("navigation", { name: "Main" }).getByRole("link", { name: "Runs" }).click();
  await expect(page).toHaveURL(at("/runs"));

  await own.api.history(sweep("Second", 9, ["GB300", "B200", "H200"]));
  for (const { url, heading } of links) {
    await page.goto(url);
    await expect(page.locator("main header")).toHaveText(heading, { useInnerText: true });
    expect(page.url()).toBe(url);
  }
  await page.goto(at("/performance"));
  await expect(page.locator("h1")).toContainText("Second");
  await page.getByRole("combobox", { name: "Model" }).selectOption("First");
  await expect.poll(() => paramsOf(page).setups?.split(",").length).toBe(2);
  await page.goBack();
  await expect(page.locator("h1")).toContainText("Second");
});

test("runs that are only on another branch are offered, and that branch can be made main", async ({ page }) => {
  await own.api.history(sweep("Trunked", 1, ["B200"], { branch: "trunk" }));
  for (const path of ["/performance", "/hardware"]) {
    await page.goto(at(`${path}?model=Trunked`));
    await expect(page.getByText("Nothing to chart on the main branch")).toBeVisible();
    await expect(page.getByRole("combobox", { name: "Branch" }).locator("option")).toHaveText(["Main", "trunk"]);
    await page.getByRole("button", { name: "Show trunk" }).click();
    const rows = await savedCsv(page, page.getByRole("button", { name: /as CSV/ }).first());
    expect(rows).toMatchObject([{ branch: "trunk" }, { branch: "trunk" }]);
  }
  await page.goto(at("/hardware?model=Trunked"));
  await page.getByRole("link", { name: "make it main in Settings" }).click();
  await page.getByRole("button", { name: "Edit" }).click();
  await signInThrough(page.getByRole("dialog"));
  await page.getByRole("dialog").getByLabel("Main").fill("main, tr*");
  await page.getByRole("button", { name: "Save" }).click();
  await expect(page.getByRole("dialog")).toBeHidden();
  await page.getByRole("link", { name: "Audit trail" }).click();
  await expect(page.getByText("Main: main, tr*")).toBeVisible();
  await page.goto(at("/hardware?model=Trunked"));
  await expect(page.getByText("B200 gives")).toBeVisible();
});

test("a chart's export marks the runs that do not count", async ({ page }) => {
  const [, failed] = await own.api.history([
    nightly("Marked", 0, 900),
    nightly("Marked", 1, 500, { outcome: "failed" }),
  ]);
  await page.goto(at("/performance?model=Marked"));
  await expect(page).toHaveURL(/concurrency=64/);
  await settled(page);
  const rows = await savedCsv(page, page.getByRole("button", { name: "Save Output throughput as CSV" }).last());
  expect(rows).toMatchObject([{ verdict: "no checks" }, { runId: failed.id, verdict: "fail", branch: "main" }]);

  const [excluded] = await own.api.history([
    nightly("Marked", 2, 901),
    nightly("Marked", 3, 902, { experiment: "revert", arm: "control" }),
    nightly("Marked", 4, 903, { branch: "fix" }),
  ]);
  await own.api.write("PUT", `/runs/${excluded.id}/exclusion`, { reason: "A bad node" });
  await page.goto(at(`/cases/${failed.caseId}?metric=output_throughput`));
  expect(await savedCsv(page, page.getByRole("button", { name: /as CSV/ }))).toMatchObject([
    { excluded: "", trial: "", branch: "" },
    { verdict: "fail" },
    { runId: excluded.id, excluded: "yes" },
    { trial: "yes" },
    { branch: "fix" },
  ]);
});

test("runs are filtered, sorted, grouped and exported by a label, a setting and a metric", async ({ page }) => {
  const tuned = (night: number, level: number, team: string, batch?: number) =>
    nightly("Tuned", night, level, { labels: { team }, profile: batch ? { batch } : {} });
  await own.api.history([
    tuned(0, 900, "red", 64),
    tuned(1, 1100, "red", 128),
    tuned(2, 700, "red"),
    tuned(3, 5, "blue", 8),
  ]);
  const [dialog, rows] = [page.getByRole("dialog"), page.locator("tbody tr")];
  const button = (name: string | RegExp) => page.getByRole("button", { name, exact: true });
  await page.goto(at("/runs?model=Tuned&countsFor=tally&gpu=8"));
  await expect(page.getByText("No excluded, trial, study, bisection, shortened or other-branch runs")).toBeVisible();
  await expect(page.getByText("The address has “gpu”")).toBeVisible();

  await button("Add a filter").click();
  await button("team").click();
  await button("red 3 runs").click();
  await expect(rows).toHaveCount(3);
  await button("Add a filter").click();
  await button("Output throughput tokens/s").click();
  await dialog.getByLabel("At least").fill("800");
  await page.keyboard.press("Enter");
  await expect(rows).toHaveCount(2);
  await button("Remove the filter Output throughput ≥ 800 tokens/s").click();

  await button("Columns").click();
  await dialog.getByRole("searchbox").fill("batch");
  // It differs among the rows, so it is shown unasked.
  await expect(dialog.getByRole("checkbox")).toBeChecked();
  expect(await seriousViolations(page)).toEqual([]);
  await button("Done").click();
  await button("batch setting").click();
  await page.reload();
  await expect(rows.locator("[data-label='batch, setting']")).toHaveText(["128", "64", "–"]);
  const listed = await savedCsv(page, page.getByRole("link", { name: "Export CSV" }));
  expect(listed.map((run) => run["profile.batch"])).toEqual(["128", "64", ""]);

  await button("Remove the filter Label team = red").click();
  await button("Group by").click();
  await dialog.getByLabel("team").click();
  await button("Done").click();
  await expect(rows).toHaveText([/^blue1/, /^red3900.*3 runs, 3 configurations joined/]);
  await button("Output tokens/s").click();
  await expect(rows).toHaveText([/^red/, /^blue/]);
  expect(await savedCsv(page, button("Export CSV"))).toMatchObject([
    { "label.team": "blue", runs: "1" },
    { "label.team": "red", runs: "3", "median output_throughput": "900" },
  ]);
  await page.getByRole("link", { name: "3 runs" }).click();
  await expect(page.getByText("3 runs match")).toBeVisible();
});

test("the icons are served", async ({ page }) => {
  await page.goto(at("/settings"));
  const icons = await page
    .locator("link[rel=icon]")
    .evaluateAll((links: HTMLLinkElement[]) => links.map(({ href }) => href));
  expect(icons).toHaveLength(2);
  for (const icon of icons) expect((await fetch(icon)).headers.get("content-type")).toMatch(/^image\//);
});
