import fs from "node:fs";
import { expect, test } from "@playwright/test";
import { apiOf } from "../support/api";
import { type Board, launch, scratchFolder, startBoard } from "../support/board";
import { expectSoundPage, MAIN_PAGES } from "../support/pages";

let board: Board;
const firstRun = async (filter: string) => (await apiOf(board.url).get(`/runs?${filter}&limit=1`)).items[0];
const crash = async () =>
  (await apiOf(board.url).get("/runs?verdict=fail&kind=stress&model=GPT-OSS-120B")).items.find(
    (run) => !run.experiment,
  );

test.describe.configure({ mode: "serial", timeout: 300_000 });
test.beforeAll(async () => {
  test.setTimeout(300_000);
  board = await startBoard({ command: "demo", data: scratchFolder() });
});
test.afterAll(async () => {
  await board.stop();
  fs.rmSync(board.folder, { recursive: true });
});

test("the demo refuses a folder that holds anything else", async () => {
  const refused = launch(["demo", "--port", "0", "--data", process.env.STRESSBOARD_TEST_TEMPLATE]);
  expect(await refused.exited).not.toBe(0);
  expect(refused.output()).toContain("is not a demo's folder");
});

test("the demo has an open regression, an accepted one, a recovered one and a silent case", async () => {
  const api = apiOf(board.url);
  const { counts } = await api.get("/regressions");
  expect(Object.values(counts).every((count) => count > 0)).toBe(true);
  expect((await api.get("/silent-cases")).items).toMatchObject([{ case: { hardware: "H200", concurrency: 128 } }]);
  expect((await api.get("/frontier")).curves.map(({ hardware }) => hardware)).toEqual(["GB300", "B200", "H200"]);
});

test("the crash's cause, its symptoms and its accounting are on the first screen", async ({ page }) => {
  await page.goto((await crash()).url);
  for (const text of [
    /gen_0 · rank 2/,
    /Request failed: RuntimeError\('LLM is shutting down'\)/,
    "Known failure",
    /Errors began at 25 min/,
    "60,000 planned",
  ])
    await expect(page.getByText(text).first()).toBeInViewport();
});

test("the hang is told in words, though no line of its logs is fatal", async ({ page }) => {
  await page.goto((await firstRun("verdict=invalid&q=timed out")).url);
  await expect(page.getByText(/The run stalled at 10 min/)).toBeInViewport();
  await expect(page.getByText(/KV-cache use on gen_0 drifted upward/)).toBeInViewport();
});

for (const colorScheme of ["light", "dark"] as const) {
  test(`pages are sound and labelled synthetic, in ${colorScheme}`, async ({ page }) => {
    const [run, perf] = [await crash(), await firstRun("kind=perf&regressed=true")];
    const details = [`/runs/${run.id}`, `/runs/${run.id}/logs`, `/cases/${perf.caseId}`];
    // Dark differs only in its colours, and a few pages show all of those.
    const addresses = colorScheme === "dark" ? ["/", "/release", "/hardware"] : [...MAIN_PAGES, `/runs/${perf.id}`];
    await page.emulateMedia({ colorScheme });
    for (const address of [...addresses, ...details]) {
      await expectSoundPage(page, board.url + address);
      await expect(page.getByText("all of this data is synthetic")).toBeVisible();
    }
  });
}
