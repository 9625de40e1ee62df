import fs from "node:fs";
import path from "node:path";
import { FATAL_LOG } from "../../lib/formats/testing/samples";
import { resultOf, stressboard } from "../support/command";
import { bulkyLog } from "../support/everything";
import { expect, ownBoard, test } from "../support/test";

const own = ownBoard({ env: { STRESSBOARD_RETAIN_DAYS: "90" } });
const AT_ONCE = { days: 1e-9, minBytes: 100_000 };
const runs: Record<string, { id: string; artifacts: { name: string; sha256: string }[] }> = {};

const filesOf = (build: string, log = bulkyLog(build)) => ({
  "run.json": JSON.stringify(resultOf("retained", 1000, { build })),
  "server.log": log,
});
const logOf = ({ artifacts }) => artifacts.findLast(({ name }) => name.endsWith(".log")).sha256;
const download = (run) => own.api.send("GET", `/artifacts/${logOf(run)}`);
const OLD_LOG = bulkyLog("old") + FATAL_LOG;

test("old bulky files go, and never results, small files, or what a baseline or sign-off rests on", async () => {
  const { api, board } = own;
  for (const build of ["frozen", "revised", "base", "signed"]) [runs[build]] = await api.runs(filesOf(build));
  runs.late = (await api.post({ "late.log": bulkyLog("late") }, {}, `/runs/${runs.frozen.id}/artifacts`)).body;
  [runs.sharing] = await api.runs(filesOf("sharing", bulkyLog("signed")));
  [runs.small] = await api.runs(filesOf("small", FATAL_LOG));
  [runs.old] = await api.runs(filesOf("old", OLD_LOG));
  const [bulkyResult] = await api.runs({ "run.json": JSON.stringify(resultOf("bulky")) + " ".repeat(200_000) });
  await api.write("POST", "/baselines", { name: "1.0", build: "frozen" });
  await api.write("POST", "/baselines/1.0/revisions", { build: "revised", note: "Later" });
  await api.write("POST", "/sign-offs", { build: "signed", base: "build:base", decision: "approved" });

  const prune = (...flags: string[]) => stressboard(board.url, ["prune", "--min-bytes", "100kB", ...flags]);
  expect(await api.write("POST", "/prune", { ...AT_ONCE, days: 1 })).toEqual({ dropped: 0, bytes: 0 });
  expect(await api.write("POST", "/prune", { ...AT_ONCE, dryRun: true })).toEqual({
    dropped: 1,
    bytes: OLD_LOG.length,
  });
  expect((await download(runs.old)).status).toBe(200);
  expect((await prune("--days", "1e-9")).stdout).toMatch(/^Dropped 1 file/);
  for (const [name, run] of Object.entries(runs))
    expect((await download(run)).status, name).toBe(name === "old" ? 410 : 200);
  expect((await api.send("GET", `/artifacts/${bulkyResult.artifacts[0].sha256}`)).status).toBe(200);
  const hash = logOf(runs.old);
  expect(fs.existsSync(path.join(board.folder, "artifacts", hash.slice(0, 2), hash))).toBe(false);
});

test("a dropped file reads as dropped, and its run keeps its verdict", async ({ page }) => {
  const { api, board } = own;
  const { id } = runs.old;
  for (const ending of ["", "/lines", "/search?after=0"])
    expect((await api.send("GET", `/artifacts/${logOf(runs.old)}${ending}`)).body).toMatchObject({
      status: 410,
      detail: expect.stringContaining("Retention dropped this file on"),
    });
  expect(await stressboard(board.url, ["reparse"])).toMatchObject({
    status: 0,
    output: expect.stringContaining("retention dropped their files: 1 upload"),
  });
  expect((await api.post({ "late.log": FATAL_LOG }, {}, `/runs/${id}/artifacts`)).status).toBe(410);
  const { artifacts, verdict, findings } = await api.get(`/runs/${id}`);
  expect([verdict, findings[0].severity]).toEqual(["fail", "fatal"]);
  expect(artifacts.filter(({ droppedAt }) => droppedAt).map(({ name }) => name)).toEqual(["server.log"]);

  await page.goto(`${board.url}/runs/${id}/logs`);
  await expect(page.getByText(/^Retention dropped this file on \d/)).toBeVisible();
  await page.getByRole("link", { name: "Back to the run" }).click();
  await expect(page.getByRole("row", { name: /server\.log.*Dropped on/ })).toBeVisible();
});

test("posting a dropped file again brings it back, in a retry or in a new run", async () => {
  for (const build of ["old", "new"]) {
    await own.api.runs(filesOf(build, OLD_LOG));
    expect((await download(runs.old)).body).toBe(OLD_LOG);
    expect((await own.api.write("POST", "/prune", { ...AT_ONCE, days: 1 })).dropped).toBe(0);
    expect((await own.api.write("POST", "/prune", AT_ONCE)).dropped).toBe(1);
  }
});

test("with STRESSBOARD_RETAIN_DAYS the server sweeps by itself, once a day", async () => {
  await expect.poll(() => own.board.output().match(/"dropped":0,"bytes":0,"msg":"old files dropped"/g)).toHaveLength(1);
});
