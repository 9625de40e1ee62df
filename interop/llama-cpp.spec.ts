import { gateOf } from "../e2e/support/api";
import { following } from "../e2e/support/live";
import { expect, test } from "../e2e/support/test";
import { MODEL, programIn, runIn, TOKENIZER } from "./environments.mjs";
import { startLlamaServer, underLoad } from "./llama-server";
import { postFolder, resultsFolder } from "./results";

const COMMON = `profile -m ${MODEL.name} --tokenizer ${TOKENIZER} --endpoint-type completions
  --streaming --isl 4 --osl 3 --extra-inputs ignore_eos:true --concurrency 2 --artifact-dir aiperf
  --ui-type none --no-gpu-telemetry --workers-max 1 --record-processors 1`;

/** A timed load by the newest AIPerf. */
function load(folder: string, flags: string, fault?: NodeJS.Signals) {
  const run = (url: string) => runIn("newest", "aiperf", `${COMMON} --url ${url} ${flags}`.split(/\s+/), folder);
  return underLoad(folder, run, fault);
}

test("llama.cpp: a healthy timed load passes @long", async ({ api }, testInfo) => {
  const folder = resultsFolder(testInfo);
  await load(folder, "--benchmark-duration 10");
  const { runs } = await postFolder(api, folder);
  expect(runs).toMatchObject([{ model: "SmolLM2-135M-Instruct", verdict: "pass", requests: { errored: 0 } }]);
  expect(gateOf(runs[0], "liveness").status).toBe("pass");
  expect(runs[0].logs.find((log) => log.source === "server").answered).toBe(runs[0].requests.ok);
});

test("llama.cpp: a server that is frozen midway fails, with no error and nothing in its log @long", async ({
  api,
}, testInfo) => {
  const folder = resultsFolder(testInfo);
  await load(folder, "--benchmark-duration 40 --benchmark-grace-period 2", "SIGSTOP");
  const { runs } = await postFolder(api, folder);
  expect(runs).toMatchObject([{ verdict: "fail", requests: { errored: 0 }, findings: [] }]);
  expect(gateOf(runs[0], "liveness")).toMatchObject({
    status: "fail",
    reason: expect.stringContaining("2 requests never returned"),
  });
});

test("llama.cpp: a load is watched in the browser, and stopped when its server is killed", async ({
  api,
  board,
  page,
}, testInfo) => {
  const folder = resultsFolder(testInfo);
  const server = await startLlamaServer(folder);
  const aiperf = `${programIn("newest", "aiperf")} ${COMMON} --url ${server.url} --benchmark-duration 600 --request-rate 3`;
  const command = ["env", "-C", folder, "PYTHONDONTWRITEBYTECODE=", ...aiperf.split(/\s+/)];
  const flags = ["--stop-on", "fatal,stall,errors", "--stall-after", "10", "--scrape", `${server.url}/metrics`];
  const followed = following(board.url, api, "watched", ["run", ...flags, "--", ...command], folder);
  try {
    await page.goto("/runs");
    await page.getByRole("link", { name: /watched/ }).click();
    await expect(page.getByText(/of 10 min, about .* left/)).toBeVisible({ timeout: 300_000 });
    for (const curve of ["Output throughput", "TTFT p50"])
      await expect(page.getByLabel(`${curve} over the run`)).toBeVisible();
    await expect(page.getByText(/stop processing/).first()).toBeVisible();
    await page.screenshot({ path: testInfo.outputPath("running.png"), fullPage: true });
    server.signal("SIGKILL");
    await expect(page.getByText("Cannot pass.")).toBeVisible({ timeout: 120_000 });
    await page.screenshot({ path: testInfo.outputPath("cannot-pass.png"), fullPage: true });
    expect(await followed.exited, followed.output()).toBe(1);
    const [run] = await followed.runs();
    await expect(page).toHaveURL(`/runs/${run.id}`);
    expect(gateOf(run, "liveness").status).toBe("fail");
  } finally {
    followed.child.kill();
    await server.end("SIGKILL");
  }
});
