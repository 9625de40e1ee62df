import fs from "node:fs";
import { test as base, expect } from "@playwright/test";
import { apiOf } from "../support/api";
import { type Board, launch, scratchFolder, startBoard } from "../support/board";
import { expectWellFormedPages } from "../support/page-checks";
import { MAIN_PAGES } from "../support/pages";
import { IN_ONE_TAB } from "../support/tab";
import { keepAddresses } from "./demo/addresses";
import { findThings } from "./demo/finding";
import { askTenQuestions } from "./demo/ten-questions";

const test = base.extend(IN_ONE_TAB);
/** Seeding takes a minute, so these tests share one board. Name a folder here to keep it from one run to the next. */
const KEPT = process.env.STRESSBOARD_TEST_DEMO;
let board: Board;
const firstRun = async (filter: string) => (await apiOf(board.url).get(`/runs?${filter}&limit=1`)).items[0];
const crash = async () =>
  (await apiOf(board.url).get("/runs?verdict=fail&kind=stress&model=GPT-OSS-120B")).items.find(
    (run) => !run.experiment,
  );

test.describe.configure({ mode: "serial", timeout: 300_000 });
test.beforeAll(async () => {
  test.setTimeout(300_000);
  board = await startBoard({ command: "demo", data: KEPT ?? scratchFolder() });
});
test.afterAll(async () => {
  await board.stop();
  if (!KEPT) fs.rmSync(board.folder, { recursive: true });
});

test("the demo refuses a folder that holds anything else", async () => {
  const refused = launch(["demo", "--port", "0", "--data", process.env.STRESSBOARD_TEST_TEMPLATE]);
  expect(await refused.exited).not.toBe(0);
  expect(refused.output()).toContain("is not a demo's folder");
});

test("the demo has an open regression, an accepted one, a recovered one and a silent case", async () => {
  const api = apiOf(board.url);
  const { counts } = await api.get("/regressions");
  expect(Math.min(counts.open, counts.accepted, counts.recovered)).toBeGreaterThan(0);
  expect((await api.get("/silent-cases")).items).toMatchObject([{ case: { hardware: "H200", concurrency: 128 } }]);
  expect((await api.get("/frontier")).curves.map(({ hardware }) => hardware)).toEqual(["GB300", "B200", "H200"]);
});

askTenQuestions(() => board.url);
findThings(() => board.url);
keepAddresses(() => board.url);

test("the hang fails, and is told in words, though no line of its logs is fatal", async ({ page }) => {
  await page.goto((await firstRun("verdict=fail&hardware=H200&kind=stress")).url);
  await expect(page.locator("main header")).toContainText("Fail. The server stopped making progress");
  await expect(page.getByText(/KV-cache use on gen_0 drifted upward/)).toBeInViewport();
});

test("every page is well formed, accessible and labelled synthetic", async ({ page }) => {
  const [run, perf, api] = [await crash(), await firstRun("kind=perf&regressed=true"), apiOf(board.url)];
  const [[signOff], [experiment]] = [(await api.get("/sign-offs")).items, (await api.get("/experiments")).items];
  const details = [`/runs/${run.id}`, `/runs/${run.id}/logs`, `/runs/${perf.id}`, `/cases/${perf.caseId}`];
  const [live] = (await api.get("/live-runs")).items;
  details.push(`/compare?runs=${perf.id},${run.id}`, `/live/${live.id}`);
  await expectWellFormedPages(
    page,
    board.url,
    [...MAIN_PAGES, ...details, `/sign-offs/${signOff.id}`, `/experiments/${experiment.name}`, "/studies/router-modes"],
    {
      axe: "all",
      each: () => expect(page.getByText("all of this data is synthetic")).toBeVisible(),
    },
  );
});

test("the dark theme has enough contrast, on pages that show all its colours", async ({ page }) => {
  const { id } = await crash();
  await page.emulateMedia({ colorScheme: "dark" });
  await expectWellFormedPages(page, board.url, ["/", "/hardware", "/release", `/runs/${id}/logs`], { axe: "contrast" });
});
