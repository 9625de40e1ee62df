import { corpusFolder, hasCorpus, NO_CORPUS } from "../support/corpus";
import { expectWellFormedPages } from "../support/page-checks";
import { IN_ONE_TAB } from "../support/tab";
import { test as base, expect, ownBoard } from "../support/test";

const test = base.extend(IN_ONE_TAB);
test.skip(!hasCorpus, NO_CORPUS);
const own = ownBoard();

test("the history imports as 1,277 runs, the perf ones in 342 cases @long", async () => {
  const runs = await own.api.runs(corpusFolder("history"));
  expect(runs).toHaveLength(1277);
  expect(new Set(runs.filter(({ kind }) => kind === "perf").map(({ caseId }) => caseId)).size).toBe(342);
  expect(runs.filter(({ verdict }) => verdict === "fail")).toMatchObject([
    { hardware: "GB300", build: "nightly-2026-04-19" },
  ]);
});

test("the GB300 GSM8K failure is plain to see @long", async ({ page }) => {
  await page.goto(own.board.url);
  await expect(page.getByRole("link", { name: /scored 0.879/ })).toBeInViewport();
  await page.goto(`${own.board.url}/accuracy`);
  await expect(page.getByText("DeepSeek-R1-0528 on GB300 is below its threshold")).toBeVisible();
  await expect(page.locator("[data-mark=bad]")).toBeInViewport();
});

test("the drops of May 2026 are recovered regressions, with the image change beside them @long", async () => {
  const { items } = await own.api.get("/regressions?state=recovered&isl=8192&osl=1024&framework=sglang&precision=fp8");
  for (const [build, hardware, concurrency, fall] of [
    ["nightly-2026-05-13", "H200", 64, -0.79],
    ["nightly-2026-05-15", "B200", 4, -0.37],
  ]) {
    const found = items
      .find((item) => item.build === build)
      .cases.find((each) => each.case.hardware === hardware && each.case.concurrency === concurrency);
    // The reference is a median of recent runs, where the quoted falls are from the run just before.
    expect(Math.abs(found.metrics.find(({ metric }) => metric === "output_throughput").change - fall)).toBeLessThan(
      0.015,
    );
    expect(found).toMatchObject({
      recoveredIn: { build: "nightly-2026-05-17" },
      differences: [{ key: "image", head: expect.stringContaining("v0.5.11") }],
    });
  }
});

test("a link opens a regression from a later page, and a case that gained throughput owns up to its TTFT @long", async ({
  page,
}) => {
  const { items } = await own.api.get("/regressions?limit=100");
  await page.goto(`${own.board.url}/trends?view=regressions&item=${items.at(-1).id}`);
  await expect(page.locator("details[open] summary")).toContainText(items.at(-1).summary);

  const { cases } = items.find(({ summary }) => summary === "TTFT p50 +45.3% on B200");
  await page.evaluate((to) => Reflect.get(window, "next").router.push(to), `/cases/${cases[0].case.id}`);
  await expect(page.getByText(/Output throughput improved by/)).toBeVisible();
  await page.getByRole("link", { name: "TTFT p50 +45.3%" }).click();
  await expect(page.getByText(/TTFT p50 regressed by 45.3%/)).toBeVisible();
});

test("a regressed run stands clear of the noise band, though the next run's band takes it in @long", async ({
  page,
}) => {
  const { items } = await own.api.get("/regressions?hardware=B200&framework=dynamo-trt&concurrency=4");
  const [fallen] = items.find(({ build }) => build === "nightly-2026-02-12").cases;
  await page.goto(`${own.board.url}/cases/${fallen.case.id}`);
  const band = page.locator(".recharts-area-area");
  await expect(band).toBeVisible();
  const mark = await page.locator("[data-mark=bad]").evaluate((dot: SVGGElement) => {
    const { e, f } = dot.transform.baseVal.getItem(0).matrix;
    return { x: e, y: f };
  });
  const isInBand = (offset: number) =>
    band.evaluate((path: SVGPathElement, { x, y }) => path.isPointInFill(new DOMPoint(x, y)), {
      ...mark,
      x: mark.x + offset,
    });
  expect(await Promise.all([-5, 5, 700].map(isInBand))).toEqual([false, false, true]);
});

test("the Hardware page has all three GPUs for DeepSeek-R1 fp8 at 8192/1024 @long", async ({ page }) => {
  await page.goto(`${own.board.url}/hardware?model=DeepSeek-R1-0528&lengths=8192/1024&precision=fp8`);
  await expect(page.getByRole("table", { name: "Hardware at the target" }).locator("tbody td:first-child")).toHaveText([
    "GB300",
    "B200",
    "H200",
  ]);
  await expect(
    page.getByText(/At 50 tokens\/s per user, \w+ gives [\d.]+× the output per GPU of \w+ and [\d.]+× that of H200/),
  ).toBeVisible();
});

test("the pages that a long history crowds are well formed @long", async ({ page }) => {
  const pages = ["/", "/trends", "/performance", "/accuracy", "/hardware", "/release"];
  await expectWellFormedPages(page, own.board.url, pages);
});
