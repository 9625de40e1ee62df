import { describe, expect, test } from "vitest";
import { timedLoad } from "@/e2e/support/timed-load";
import {
  access,
  decodeBatch,
  everyTenSeconds,
  IN_ENGINE,
  log,
  sglang,
  traceback,
  vllm,
} from "@/lib/formats/server-log/fixtures/lines";
import { recordsJsonl, resultsJson, summaryJson } from "@/lib/formats/testing/samples";
import { judgeFiles } from "@/lib/services/ingest/testing/judge-files";

const verdictsOf = async (files) => (await judgeFiles(files)).map(({ verdict }) => verdict);
const served = (until, ...lines) =>
  log(sglang(-9, "server_args={}"), access(), everyTenSeconds(0, until, decodeBatch), ...lines);
const THREAD = "python3.12/threading.py _bootstrap_inner";
const KILLED = "run.sh: line 8: 4410 Killed   python3 -m sglang.launch_server";
const CHAIN = "\nThe above exception was the direct cause of the following exception:\n";

const KILLS = {
  "the shell's notice": () => KILLED,
  "a scheduler's exit code": (second) => [
    sglang(second, "Subprocess scheduler_0 crashed with exit code -9."),
    sglang(second, "SIGQUIT received."),
  ],
  "an engine that is gone": (second) => [
    vllm(second, "ERROR", "Engine core proc EngineCore_DP0 died unexpectedly, shutting down client."),
    vllm(second, "ERROR", traceback("EngineDeadError: gone", "a.py handler")),
  ],
  "a rank that lost its peer": (second) =>
    sglang(second, `Scheduler hit an exception: ${traceback("RuntimeError: Connection closed by peer", "s.py recv")}`),
  "compose's notice": () => "server-1 exited with code 137",
};

describe.each(Object.entries(KILLS))("a kill, told by %s,", (_name, lines) => {
  test("fails nothing after the load", async () => {
    expect(await verdictsOf({ ...timedLoad(), "server.log": served(600, lines(612)) })).toEqual(["pass"]);
  });

  test("fails a run whose other worker served the rest of it", async () => {
    expect(
      await verdictsOf({ ...timedLoad(), "server_a.log": served(600), "server_b.log": served(200, lines(205)) }),
    ).toEqual(["fail"]);
  });

  test("fails a run with nothing to show that its load was over", async () => {
    expect(await verdictsOf({ "server.log": served(600, lines(612)) })).toEqual(["fail"]);
  });

  test("fails a run if the server had other work by then", async () => {
    expect(await verdictsOf({ ...timedLoad(), "server.log": served(900, lines(905)) })).toEqual(["fail"]);
  });
});

test.each([
  ["an assertion, and then the kill", [sglang(631, traceback("AssertionError: no blocks to free", IN_ENGINE)), KILLED]],
  [
    "an assertion as it drains",
    [sglang(631, "SIGTERM received."), sglang(632, traceback("AssertionError", IN_ENGINE))],
  ],
  ["a segfault's exit code", [sglang(631, "Subprocess scheduler_0 crashed with exit code -11."), KILLED]],
  ["a dead engine that nothing killed", traceback("EngineDeadError: gone", "a.py handler")],
])("after the load, %s is the server's own", async (_name, lines) => {
  expect(await verdictsOf({ ...timedLoad(), "server.log": served(600, lines) })).toEqual(["fail"]);
});

test.each([
  [
    "misses its process",
    [
      traceback("FileNotFoundError: /proc/41/stat", "psutil/_pslinux.py wrapper"),
      CHAIN,
      traceback("psutil.NoSuchProcess: gone (pid=41)", THREAD, "psutil/__init__.py cpu_times"),
    ],
  ],
  ["loses its pipe", traceback("BrokenPipeError: [Errno 32] Broken pipe", THREAD, "stats.py publish")],
])("a thread that %s is never fatal", async (_name, lines) => {
  expect(await verdictsOf({ "server.log": served(60, "Exception in thread Thread-2 (monitor):", lines) })).toEqual([
    "pass",
  ]);
});

test("a sweep's shared log is judged by its last load", async () => {
  const last = timedLoad();
  const files = {
    "c4/s.json": summaryJson({ concurrency: 4 }, { start_time: "2026-05-13T20:50:00" }),
    "c8/s.json": last["profile_export_aiperf.json"],
  };
  expect(await verdictsOf({ ...files, "server.log": served(600, KILLED) })).toEqual(["pass", "pass"]);
});

describe("a client's log of lost connections", () => {
  const resets = (count) =>
    log(
      "2026-05-13 21:00:00.000 - aiperf.cli_runner - INFO - Starting AIPerf System",
      Array(count).fill(
        "2026-05-13 21:00:09.000 - AioHttpClient - ERROR - Error in aiohttp request: ClientOSError(104, 'Connection reset by peer')",
      ),
    );

  test("tells of the requests that failed, which the error rate judges", async () => {
    const [run] = await judgeFiles({ "r.jsonl": recordsJsonl({ ok: 999, errored: 1 }), "logs/aiperf.log": resets(1) });
    expect(run).toMatchObject({ verdict: "pass", findings: [{ severity: "error", count: 1 }] });
  });

  test("still fails a run if it has far more than the load counted", async () => {
    expect(
      await verdictsOf({ "r.jsonl": recordsJsonl({ ok: 999, errored: 1 }), "logs/aiperf.log": resets(40) }),
    ).toEqual(["fail"]);
  });
});

test.each([
  [-15, "pass"],
  [-9, "fail"],
])("after an evaluation, whose end has no time, the exit code %d is a %s", async (code, verdict) => {
  const stopped = sglang(90, `Subprocess scheduler_0 crashed with exit code ${code}.`);
  const [run] = await judgeFiles({ "r.json": resultsJson(0.9), "server.log": served(60, stopped) });
  expect(run.verdict).toBe(verdict);
});

test("a thread's death is not excused by a few more answers", async () => {
  const died = ["Exception in thread Thread-3:", traceback("KeyError: 4", THREAD, "conn.py transfer_worker")];
  expect(await verdictsOf({ "server.log": served(60, died, access(), access()) })).toEqual(["fail"]);
  expect(await verdictsOf({ "server.log": served(60, died, Array(20).fill(access())) })).toEqual(["pass"]);
});
