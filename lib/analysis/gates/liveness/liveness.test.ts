import { pick } from "es-toolkit";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { closedLoop, records } from "@/e2e/support/harness";
import { timedLoad } from "@/e2e/support/timed-load";
import {
  access,
  decodeBatch,
  everyTenSeconds,
  iteration,
  log,
  READY,
  report,
  SHUTTING_DOWN,
  sglang,
  TRTLLM_START,
  trtllm,
  VLLM_START,
  vllm,
} from "@/lib/formats/server-log/fixtures/lines";
import { recordsJsonl, resultsJson, summaryJson } from "@/lib/formats/testing/samples";
import { judgeFiles } from "@/lib/services/ingest/testing/judge-files";

const [SUMMARY, RECORDS, LOG] = ["profile_export_aiperf.json", "profile_export.jsonl", "logs/aiperf.log"];
const runOf = async (files, fields = {}) => (await judgeFiles(files, fields))[0];
const gateOf = async (files, fields = {}) => (await runOf(files, fields)).gates.find(({ name }) => name === "liveness");
const holds = (rows) =>
  test.each(rows)("%s: %s", async (_name, status, files, says = "") => {
    expect(await gateOf(files)).toMatchObject({ status, reason: expect.stringMatching(says) });
  });

const busy = (from, to) => everyTenSeconds(from, to, (second) => report(second, 800, 8));
const ofVllm = (...lines) => ({ "server.log": log(VLLM_START, access(), ...lines) });
const oneLongAnswer = (longest) => (start, index) => (start > 500 ? 1000 : index === 3 ? longest : 5);

describe("a timed load", () => {
  holds([
    ["that is served to its end", "pass", timedLoad()],
    [
      "that wedges",
      "fail",
      timedLoad({ wedgeAt: 120 }),
      /answering at 2 min.* last 8 min 3\d s, and 8 requests never returned/,
    ],
    ["that wedges at concurrency 1", "fail", timedLoad({ concurrency: 1, wedgeAt: 120 }), "1 request never returned"],
    ["that wedges in its last seconds", "fail", timedLoad({ wedgeAt: 598 })],
    ["that wedges at once", "fail", timedLoad({ wedgeAt: 0 }), "No request succeeded in 10 min 30 s"],
    ["that wedges, by its summary alone", "fail", pick(timedLoad({ wedgeAt: 120 }), [SUMMARY])],
    ["that wedges, with no summary", "fail", pick(timedLoad({ wedgeAt: 120 }), [RECORDS, LOG])],
    [
      "that pauses, recovers and then wedges for less",
      "fail",
      timedLoad({ wedgeAt: 540, latency: (start) => (start > 100 && start < 300 ? 301 - start : 4) }),
    ],
    [
      "with no answer in its last seconds",
      "unknown",
      timedLoad({ seconds: 20, grace: 0, wedgeAt: 14, latency: () => 0.5 }),
    ],
    [
      "on a saturated server",
      "pass",
      timedLoad({ concurrency: 64, latency: (_start, index) => 150 + (index % 50) }),
      /\d\d requests were still in flight/,
    ],
    ["whose requests finish in waves", "pass", timedLoad({ concurrency: 32, latency: () => 170 })],
    [
      "whose last request is a long one",
      "pass",
      timedLoad({ latency: (start, index) => (index === 9 || (start > 595 && index % 8 === 0) ? 45 : 2) }),
    ],
    [
      "that loses one request early",
      "fail",
      timedLoad({ latency: (_start, index) => (index === 20 ? 1e9 : 4) }),
      /sent at \d+.* never returned/,
    ],
    [
      "that loses one, with no log to say so",
      "unknown",
      pick(timedLoad({ latency: (_start, index) => (index === 20 ? 1e9 : 4) }), [SUMMARY, RECORDS]),
    ],
    [
      "that ends early",
      "unknown",
      pick(timedLoad({ summary: { end_time: "2026-05-13T21:03:00" } }), [SUMMARY]),
      "after 3 min of the 10 min",
    ],
    [
      "whose log stops",
      "unknown",
      { ...pick(timedLoad(), [RECORDS]), [LOG]: timedLoad()[LOG].split("\n")[0] },
      "log stops",
    ],
  ]);

  test("with a long answer at its end is alive if the server still generates, and wedged if it does not", async () => {
    const load = timedLoad({ concurrency: 1, latency: oneLongAnswer(40) });
    expect((await gateOf({ ...load, ...ofVllm(busy(0, 630)) })).status).toBe("pass");
    expect((await gateOf({ ...load, ...ofVllm(busy(0, 500)) })).status).toBe("fail");
  });

  test("shows a wedge that is shorter than its longest answer by the server's one line", async () => {
    const load = timedLoad({
      concurrency: 1,
      latency: oneLongAnswer(200),
      summary: { time_to_first_token: { unit: "ms", max: 900 } },
    });
    expect((await gateOf({ ...load, ...ofVllm(busy(0, 500)) })).status).toBe("pass");
    expect(await gateOf({ ...load, ...ofVllm(busy(0, 500), report(510, 0, 1)) })).toMatchObject({
      status: "fail",
      reason: expect.stringContaining("at 05-13 21:08:30 and never resumed, with 1 request running and 0 waiting"),
    });
  });

  test("that pauses and recovers passes, and shows the pause", async () => {
    const run = await runOf(timedLoad({ latency: (start) => (start > 100 && start < 300 ? 301 - start : 4) }));
    expect(run).toMatchObject({ verdict: "pass", observations: [{ kind: "stall", to: expect.closeTo(301) }] });
  });

  test("that wedges shows from when to when", async () => {
    const { observations, requests } = await runOf(timedLoad({ wedgeAt: 120 }));
    expect(requests).toMatchObject({ errored: 0, unanswered: 8 });
    expect(observations).toMatchObject([{ kind: "stall", from: expect.closeTo(120, -0.5), to: 630 }]);
  });

  test("finds its own phase in the console of a sweep", async () => {
    const [good, wedged] = [timedLoad(), timedLoad({ concurrency: 16, wedgeAt: 100 })];
    const runs = await judgeFiles({
      "a/s.json": good[SUMMARY],
      "b/s.json": wedged[SUMMARY],
      "console.txt": good[LOG] + wedged[LOG],
    });
    expect(runs.map(({ summary }) => summary)).toEqual([
      expect.stringContaining("passed"),
      expect.stringContaining("16 requests never"),
    ]);
  });
});

describe("a load of a planned size", () => {
  const ending = (shape) => ({
    [RECORDS]: records(closedLoop(2008, 8, (_start, index) => (index < 2000 ? {} : shape))),
  });
  const refusals = recordsJsonl({ ok: 500, errored: 16 }).replaceAll(
    '"code":500,"type":"Internal Server Error"',
    '"type":"ClientConnectorError"',
  );
  const summary = (overrides) => ({ [SUMMARY]: summaryJson({}, overrides) });
  holds([
    ["whose last requests all time out", "fail", ending({ fate: "dropped", seconds: 600 }), "all 8 requests"],
    ["whose last requests fail at once", "pass", ending({ fate: "refused" })],
    ["whose server is gone for the last few", "fail", { [RECORDS]: refusals }],
    [
      "that AIPerf calls incomplete",
      "unknown",
      summary({ is_complete: false, incomplete_reason: "stalled" }),
      "incomplete: stalled",
    ],
    [
      "that AIPerf calls invalid",
      "unknown",
      summary({ metadata: { submission_valid: false, submission_invalid_reasons: ["overflow"] } }),
      "overflow",
    ],
    ["that was aborted", "unknown", summary({ was_cancelled: true })],
    [
      "whose successes have no tokens",
      "fail",
      summary({ output_token_throughput: { unit: "tokens/sec", avg: 0 } }),
      "no tokens",
    ],
    ["in which everything failed", "unknown", { [SUMMARY]: summaryJson({ ok: 0, errored: 9 }) }],
  ]);

  test("that counts only its successes gets no pass from them", async () => {
    const result = { backend: "sglang", duration: 9, completed: 50, total_input_tokens: 900, output_throughput: 70 };
    expect((await runOf({ "out.json": JSON.stringify(result) })).verdict).toBe("unjudged");
  });
});

describe("a server's log", () => {
  const stuck = (from, to) => everyTenSeconds(from, to, (second) => report(second, 0, 24, 90));
  const timeouts = (to) =>
    everyTenSeconds(30, to, (second) => trtllm(second, "W", "Terminating request 4 due to KV cache transfer timeout"));
  const unhealthy = (second) => sglang(second, "Health check failed. Server couldn't get a response");
  const noBlock = [120, 180, 240].map((second) =>
    vllm(second, "INFO", "No available shared memory broadcast block found in 60 seconds."),
  );
  const queued = decodeBatch(10).replace("#queue-req: 0", "#queue-req: 90");
  const draining = everyTenSeconds(100, 200, (second) => sglang(second, "Exiting... Remaining number of requests 41."));
  // The client writes its date when it has finished.
  const timedOutBench = JSON.stringify({
    date: "20260513-211200",
    backend: "vllm",
    num_prompts: 1000,
    completed: 992,
    failed: 8,
    duration: 720,
    p99_e2el_ms: 3000,
  });
  const ofSglang = (...lines) => ({
    "server.log": log(
      sglang(-9, "server_args={}"),
      sglang(0, "The server is fired up and ready to roll!"),
      decodeBatch(5),
      ...lines,
    ),
  });
  holds([
    ["of a server that became ready", "pass", { "server.log": log(VLLM_START) }],
    ["that begins in mid-load", "pass", { "server.log": log(busy(0, 60)) }],
    [
      "of a server that never became ready",
      "unknown",
      { "server.log": log(VLLM_START[0], vllm(900, "INFO", "Compiling")) },
      "16 min 30 s",
    ],
    ["whose second start never became ready", "unknown", ofVllm(SHUTTING_DOWN, VLLM_START[0]), "started again"],
    [
      "of a role that never became ready",
      "unknown",
      { "worker_ctx_0.log": log(TRTLLM_START), "worker_gen_0.log": log(TRTLLM_START.slice(0, 2)) },
      "gen_0",
    ],
    [
      "of one worker of two that never became ready",
      "unknown",
      { "worker_gen_0.log": log(TRTLLM_START, access()), "worker_gen_1.log": log(TRTLLM_START.slice(0, 2)) },
      "gen_1",
    ],
    [
      "that never became ready, beside a proxy that did",
      "unknown",
      { "server.log": log(VLLM_START[0]), "proxy.log": log(READY) },
      "server.log",
    ],
    [
      "of a server's other node, which never says that it is ready",
      "pass",
      { "server-0.log": log(VLLM_START), "server-1.log": log(sglang(0, "server_args=ServerArgs(node_rank=1)")) },
    ],
    [
      "of SGLang hanging in its warm-up",
      "unknown",
      { "server.log": log(sglang(-9, "server_args={}"), READY, decodeBatch(1), everyTenSeconds(9, 300, unhealthy)) },
      "Nothing in server.log",
    ],
    ["that was started again with no shutdown", "unknown", ofVllm(VLLM_START[0]), "started again"],
    ["of vLLM's gRPC server", "pass", { "server.log": log(vllm(0, "INFO", "Server is ready to accept requests")) }],
    ["whose engine waits for its workers", "fail", ofVllm(busy(0, 60), noBlock), "waiting for its workers"],
    ["that says so while idle", "pass", ofVllm(busy(0, 60), report(70, 0, 0), noBlock)],
    ["whose last batch left a queue", "unknown", ofSglang(queued, sglang(900, "SIGTERM received.")), "90 requests"],
    ["that works off its queue", "pass", ofSglang(queued, decodeBatch(20), sglang(900, "SIGTERM received."))],
    ["whose shutdown waits for requests", "fail", ofSglang(sglang(90, "SIGTERM received."), draining), "shutting down"],
    ["that finishes them", "pass", ofSglang(sglang(90, "SIGTERM received."), draining, decodeBatch(201))],
    ["that ends in errors", "fail", ofVllm(Array(20).fill(access("500 Internal Server Error"))), "last 20 requests"],
    ["that answers again", "pass", ofVllm(Array(20).fill(access("500 Internal Server Error")), access())],
    [
      "of a context worker that goes on without generation",
      "fail",
      {
        "worker_ctx_0.log": log(TRTLLM_START, timeouts(400), iteration(401)),
        "worker_gen_0.log": log(TRTLLM_START, iteration(20)),
      },
      "Generation stopped at 2026-05-13 21:00:20",
    ],
    [
      "with one such line, while the last requests of a load timed out",
      "fail",
      { "r.json": timedOutBench, ...ofVllm(busy(0, 120), stuck(130, 130), vllm(725, "INFO", "Shutdown initiated")) },
      "21:02:10 and never resumed",
    ],
    ["of a helper that says nothing, beside a load", "pass", { ...timedLoad(), "cache_server.log": "up\n" }],
    ["that says nothing, beside scores", "pass", { "r.json": resultsJson(0.9), "server.log": "up\n" }],
    [
      "that ends idle",
      "pass",
      ofVllm(
        busy(0, 60),
        everyTenSeconds(70, 900, (second) => report(second, 0, 0)),
      ),
    ],
    [
      "that reports no throughput to its end",
      "fail",
      ofVllm(busy(0, 60), stuck(70, 400)),
      "21:01:10 and never resumed, with 24 requests running and 90 waiting",
    ],
    ["that goes on opening streams meanwhile", "fail", ofVllm(busy(0, 60), stuck(70, 400), access(), access())],
    [
      "with one such line, and its shutdown much later",
      "fail",
      ofVllm(busy(0, 60), stuck(70, 70), vllm(900, "INFO", "Shutdown initiated")),
    ],
    ["with one such line, and nothing more", "unknown", ofVllm(busy(0, 60), stuck(70, 70))],
    [
      "with one such line after a load's cancellations",
      "pass",
      {
        ...timedLoad({ latency: () => 50 }),
        ...ofVllm(busy(0, 630), stuck(640, 640), vllm(900, "INFO", "Shutdown initiated")),
      },
    ],
    ["in which one engine of two stops", "fail", ofVllm(report(0, 0, 3, 0, "001"), busy(0, 300))],
    [
      "in which a wedged server is started again",
      "fail",
      ofVllm(stuck(0, 400), SHUTTING_DOWN, VLLM_START, busy(500, 600)),
    ],
    [
      "whose transfers time out to its end",
      "fail",
      { "server.log": log(TRTLLM_START, iteration(1), timeouts(400)) },
      "KV cache transfers",
    ],
    ["whose transfers time out for a moment", "pass", { "server.log": log(TRTLLM_START, iteration(1), timeouts(50)) }],
    [
      "whose transfers time out, and then work",
      "pass",
      { "server.log": log(TRTLLM_START, timeouts(400), iteration(401)) },
    ],
    ["whose health checks fail to its end", "fail", ofSglang(everyTenSeconds(30, 200, unhealthy))],
    ["whose last health check failed", "unknown", ofSglang(unhealthy(900))],
    [
      "whose health checks fail until it is ready",
      "pass",
      {
        "server.log": log(
          READY,
          sglang(1, 'INFO:     ::1:2 - "GET /health HTTP/1.1" 503 Service Unavailable'),
          sglang(9, "The server is fired up and ready to roll!"),
        ),
      },
    ],
  ]);

  test("shows a pause that it came out of", async () => {
    const run = await runOf(ofVllm(busy(0, 60), stuck(70, 70), busy(400, 500)));
    expect(run).toMatchObject({ verdict: "pass", observations: [{ kind: "stall", from: 70, to: 400 }] });
  });
});

describe("requests that wait until they are given up", () => {
  const START = Date.UTC(2026, 4, 13, 21) * 1e6;
  const record = (index, from, to, error) => {
    // A cancelled record starts at the moment of its cancellation.
    const start = error?.code === 499 ? to : from;
    const times = { credit_issued_ns: from, request_start_ns: start, request_end_ns: start + to - from };
    const metadata = Object.fromEntries(Object.entries(times).map(([key, second]) => [key, START + second * 1e9]));
    const metrics = error ? {} : { request_latency: { value: (to - from) * 1000, unit: "ms" } };
    return JSON.stringify({ metadata: { session_num: index, ...metadata }, metrics, error });
  };
  const then = (count, seconds, error) => ({
    [RECORDS]: log(
      Array.from({ length: 100 }, (_, index) => record(index, index, index + 1)),
      Array.from({ length: count }, (_, at) => record(100 + at, 100 + at * seconds, 100 + (at + 1) * seconds, error)),
    ),
  });
  const CANCELLED = { code: 499, type: "RequestCancellationError", message: "cancelled" };
  const TIMEOUT = { type: "TimeoutError", message: "timed out" };
  const summary = (endTime) => ({
    [SUMMARY]: JSON.stringify({
      ...JSON.parse(summaryJson({ ok: 992, errored: 8 })),
      benchmark_duration: { unit: "sec", avg: 120 },
      error_summary: [{ error_details: TIMEOUT, count: 8 }],
      start_time: "2026-05-13T21:00:00",
      end_time: endTime,
    }),
  });
  holds([
    ["a lone request's timeout", "fail", then(1, 600, TIMEOUT)],
    ["cancellations after a long wait", "fail", then(8, 30, CANCELLED), "8 requests waited until they were cancelled"],
    ["cancellations before an answer was due", "pass", then(200, 0.5, CANCELLED)],
    ["timeouts that end a summary's load", "fail", summary("2026-05-13T21:12:00"), "8 requests timed out"],
    ["timeouts on the way", "pass", summary("2026-05-13T21:02:02")],
  ]);
});

describe("the server's metrics", () => {
  const csv = (running) =>
    `# AIPerf Server Metrics Export (CSV)\nEndpoint,Type,Metric,Unit,avg,p50\nh:1,gauge,sglang:num_running_reqs,,1,${running}\nh:1,gauge,sglang:num_queue_reqs,,6,8\n`;
  const series = (p50) => ({ series: [{ stats: { p50 } }] });
  const json = JSON.stringify({
    summary: { endpoints_configured: [] },
    metrics: { "vllm:num_requests_running": series(0), "vllm:num_requests_waiting": series(8) },
  });
  holds([
    ["with requests waiting and none running", "fail", { [RECORDS]: recordsJsonl(), "m.csv": csv(0) }, "8 waiting"],
    ["the same in JSON", "fail", { [RECORDS]: recordsJsonl(), "m.json": json }],
    ["of a busy server", "pass", { [RECORDS]: recordsJsonl(), "m.csv": csv(2) }],
    ["of a load that was served to its end", "pass", { ...timedLoad(), "m.csv": csv(0) }],
  ]);
});

describe("a pass is proved", () => {
  const loads = fc.record({
    concurrency: fc.constantFrom(1, 2, 8, 48),
    grace: fc.constantFrom(0, 30),
    usual: fc.constantFrom(2, 9, 25),
    spread: fc.integer({ min: 0, max: 3 }),
  });
  const withLatency = ({ usual, spread, ...load }) => ({
    ...load,
    latency: (_start, index) => usual * (1 + (spread * ((index * 7919) % 100)) / 100),
  });
  const options = { seed: 13, numRuns: 40 };

  test("a healthy load passes, whichever of its files are left beside the summary", async () => {
    await fc.assert(
      fc.asyncProperty(loads, fc.subarray([RECORDS, LOG]), async (load, others) => {
        expect((await runOf(pick(timedLoad(withLatency(load)), [SUMMARY, ...others]))).verdict).toBe("pass");
      }),
      options,
    );
  });

  test("a wedged one never does, so long as a file says how long it was to run", async () => {
    const kept = fc.subarray([SUMMARY, RECORDS, LOG]).filter((names) => names.includes(SUMMARY) || names.includes(LOG));
    await fc.assert(
      fc.asyncProperty(loads, fc.integer({ min: 0, max: 380 }), kept, async (load, wedgeAt, names) => {
        const files = { ...pick(timedLoad({ ...withLatency(load), wedgeAt }), names), "server.log": log(VLLM_START) };
        expect((await runOf(files)).verdict).toMatch(/fail|invalid/);
      }),
      options,
    );
  });
});
