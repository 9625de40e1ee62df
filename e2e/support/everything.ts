/** A small board with every kind of stored thing on it, and what it then answers. */

import { setTimeout as sleep } from "node:timers/promises";
import {
  CLEAN_LOG,
  FATAL_LOG,
  junitXml,
  recordsJsonl,
  resultsJson,
  summaryJson,
} from "../../lib/formats/testing/samples";
import { type Api, apiOf } from "./api";
import { benchResult } from "./bench-results";
import { folderWith, resultOf, startReceiver, steadyHistory, stressboard } from "./command";
import { FAILING, testOf, WAIVER } from "./release";

/** Over the least size that retention drops, and next to nothing once compressed. */
export const bulkyLog = (mark: string) => `${CLEAN_LOG}${`INFO: ${mark} is serving\n`.repeat(8000)}`;

async function postRuns(api: Api) {
  const test = testOf("kept");
  const history = await api.history(steadyHistory("kept", { test, labels: { odd: `"ü" \\ '$1' \t 🙂` } }));
  const [slow] = await api.history([resultOf("kept", 700, { test, build: "slow", startedAt: "2026-03-20T02:00:00Z" })]);
  await api.history(
    [{ requests: { ok: 1000, errored: 0 } }, FAILING].map((requests) =>
      resultOf("flaky", 1000, { build: "flaky", ...requests }),
    ),
  );
  const [stress] = await api.runs(
    {
      "summary.json": summaryJson({ errored: 5 }),
      "records.jsonl": recordsJsonl({ errored: 5 }),
      "server.log": FATAL_LOG,
      "report.xml": junitXml(["stress/test_serve.py::test_load"]),
      "core.bin": Buffer.from([0, 1, 2, 255]),
      "empty.txt": "",
    },
    { hardware: "GB300", gpus: 4, build: "stress", "profile.max_seq_len": 49152, "env.aiperf": "0.8.0" },
  );
  await api.post({ "results.json": resultsJson(0.9) }, {}, `/runs/${stress.id}/artifacts`);
  const [trial] = await api.runs(
    { "run.json": JSON.stringify(resultOf("tiny")), "server.log": bulkyLog("dropped") },
    { experiment: "fix", arm: "control", build: "trial" },
  );
  await api.runs(
    { "ray/tp2/c8.json": benchResult("studied", 8, 900), "vllm/tp2/c8.json": benchResult("studied", 8, 1000) },
    { study: "engines", pathPattern: "{label.engine}/**", hardware: "H100 PCIe" },
  );
  await api.write("POST", "/prune", { days: 1e-9, minBytes: 100_000 });
  await api.write("PATCH", `/runs/${stress.id}`, { variant: "mended" });
  await api.write("PUT", `/runs/${history[0].id}/exclusion`, { reason: "A bad node" });
  await api.write("PATCH", `/failures/${stress.findings[0].signature}`, { bug: WAIVER.bug });
  return { slow, stress, trial, excluded: history[0] };
}

async function changeSettings(api: Api) {
  await api.write("POST", "/settings/aliases", { alias: "tiny", model: "acme/Tiny-1B" });
  await api.write("POST", "/settings/gate-rules", { model: "kept", maxErrorRate: 0.01 });
  await api.write("POST", "/settings/gate-rules", { model: "tiny", "max.ttft.p99": 2000 });
  await api.write("POST", "/settings/log-patterns", { action: "ignore", pattern: "harmless" });
  await api.write("PUT", "/settings/least-changes/ttft", { change: 0.1 });
  await api.write("POST", "/saved-views", { name: "Engines", query: "study=engines" });
  await api.write("POST", "/people", { email: "reviewer@example.com", role: "review" });
  await api.write("PUT", "/settings/hardware/B200", { pricePerHour: 3.25 });
  await api.write("PUT", "/settings/general", { repositoryUrl: "https://git.example/engine" });
}

/** Three cases fall together, which is confirmed at once. */
async function regressSweep(api: Api) {
  const loads = [4, 8, 16].map((concurrency) => ({ concurrency }));
  await api.history(loads.flatMap((load) => steadyHistory("swept", load).slice(0, 5)));
  const night = { build: "swept-slow", startedAt: "2026-03-15T02:00:00Z" };
  await api.runs(
    Object.fromEntries(
      loads.map((load) => [
        `c${load.concurrency}/run.json`,
        JSON.stringify(resultOf("swept", 800, { ...load, ...night })),
      ]),
    ),
  );
  const [{ id }] = (await api.get("/regressions?model=swept&confirmed=true")).items;
  await api.write("PATCH", `/regressions/${id}`, { owner: "kernels" });
  await api.write("POST", `/regressions/${id}/comments`, { text: "Seen on every node" });
}

/** The webhook's one message is delivered here, and it asks only for sign-offs, so a copy of the board sends nothing. */
async function review(api: Api, caseId: string) {
  const receiver = await startReceiver();
  await api.write("POST", "/webhooks", { url: receiver.url, events: ["sign-off"] });
  await api.write("POST", "/baselines", { name: "1.0", build: "kept-8" });
  await api.write("POST", "/baselines/1.0/revisions", { build: "kept-9", note: "A night later" });
  await api.send("PUT", "/plans/release", testOf("kept"));
  await api.write("POST", "/builds/slow/planned-tests", { hardware: "B200", tests: [testOf("kept")] });
  await api.write("POST", "/waivers", { caseId, ...WAIVER });
  await api.write("POST", "/exemptions", { kind: "retired", test: "old.py", reason: "Removed" });
  const [regression] = (await api.get("/regressions?model=kept")).items;
  await api.write("PUT", `/regressions/${regression.id}/acceptance`, { reason: "Expected" });
  const decision = { build: "slow", base: "baseline:1.0", plan: "release", decision: "approved", comment: "Waived" };
  const signOff = await api.write("POST", "/sign-offs", decision);
  while ((await api.get("/webhooks")).items[0].lastDelivery?.state !== "delivered") await sleep(100);
  await receiver.stop();
  return signOff;
}

/** Each answer by its route, with the board's own address left out. */
export async function answersAt(url: string, routes: string[]): Promise<Record<string, unknown>> {
  const answers = {};
  for (const route of routes) {
    const { status, body } = await apiOf(url).send("GET", route);
    answers[route] = status === 200 ? JSON.parse(JSON.stringify(body).replaceAll(url, "")) : { status };
  }
  return answers;
}

/** Resolves to routes that show all of it, and whose answers do not change with the date. */
export async function fillWithEverything(url: string) {
  const api = apiOf(url);
  const { slow, stress, trial, excluded } = await postRuns(api);
  const followed = folderWith({ "run.json": JSON.stringify(resultOf("followed")) });
  await stressboard(url, ["run", followed, "--no-detect", "--", "true"]);
  await regressSweep(api);
  await changeSettings(api);
  const signOff = await review(api, slow.caseId);
  const [live, revoked] = [
    await api.write("POST", "/tokens", { name: "ci", role: "upload" }),
    await api.write("POST", "/tokens", { name: "former", role: "review" }),
  ];
  await api.write("DELETE", `/tokens/${revoked.id}`);
  const files = [...(await api.get(`/runs/${stress.id}`)).artifacts, ...trial.artifacts];
  const routes = [
    ...[slow, stress, trial, excluded].map(({ id }) => `/runs/${id}`),
    ...files.map(({ sha256 }) => `/artifacts/${sha256}`),
    `/runs/${stress.id}/timeline`,
    `/runs/${stress.id}/latencies`,
    `/runs/${stress.id}/failure`,
    `/audit?subject=${stress.id}`,
    `/cases/${trial.caseId}/history?metric=output_throughput`,
    `/cases/${slow.caseId}/history?metric=output_throughput`,
    "/compare?base=baseline:1.0@1&head=build:slow&plan=release",
    `/sign-offs/${signOff.id}`,
    "/regressions?model=kept&state=accepted",
    "/regressions?model=swept",
    "/saved-views",
    "/builds",
    "/baselines/1.0",
    "/plans/release",
    "/experiments/fix",
    "/runs?study=engines",
    "/waivers",
    "/exemptions",
    "/settings",
    "/webhooks",
    "/tokens",
  ];
  return { routes, liveToken: live.token, revokedToken: revoked.token };
}
