import { gateOf } from "../e2e/support/api";
import { expect, test } from "../e2e/support/test";
import { MODEL, runIn, TOKENIZER } from "./environments.mjs";
import { underLoad } from "./llama-server";
import { postFolder, resultsFolder } from "./results";

/** A timed load by the newest AIPerf. */
function load(folder: string, flags: string, fault?: NodeJS.Signals) {
  const common = `profile -m ${MODEL.name} --tokenizer ${TOKENIZER} --endpoint-type completions
    --streaming --isl 4 --osl 3 --extra-inputs ignore_eos:true --concurrency 2 --artifact-dir aiperf
    --ui-type none --no-gpu-telemetry --workers-max 1 --record-processors 1`;
  const run = (url: string) => runIn("newest", "aiperf", `${common} --url ${url} ${flags}`.split(/\s+/), folder);
  return underLoad(folder, run, fault);
}

test("llama.cpp: a healthy timed load passes", async ({ api }, testInfo) => {
  const folder = resultsFolder(testInfo);
  await load(folder, "--benchmark-duration 10");
  const { runs } = await postFolder(api, folder);
  expect(runs).toMatchObject([{ model: "SmolLM2-135M-Instruct", verdict: "pass", requests: { errored: 0 } }]);
  expect(gateOf(runs[0], "liveness").status).toBe("pass");
  expect(runs[0].logs.find((log) => log.source === "server").answered).toBe(runs[0].requests.ok);
});

test("llama.cpp: a server that is frozen midway fails, with no error and nothing in its log", async ({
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

test("llama.cpp: a server that is killed midway fails, whatever error rate is allowed", async ({ api }, testInfo) => {
  const folder = resultsFolder(testInfo);
  await load(folder, "--benchmark-duration 25 --request-rate 2", "SIGKILL");
  const { runs } = await postFolder(api, folder, { maxErrorRate: 1 });
  expect(runs).toMatchObject([{ verdict: "fail" }]);
  expect([gateOf(runs[0], "error_rate").status, gateOf(runs[0], "liveness").status]).toEqual(["pass", "fail"]);
});
