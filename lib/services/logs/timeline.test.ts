import { sumBy } from "es-toolkit";
import { describe, expect, test } from "vitest";
import { closedLoop, records } from "@/e2e/support/harness";
import { assembleRuns } from "@/lib/analysis/ingest/assembly/assemble";
import { readFile } from "@/lib/formats/read-file";
import { IN_ENGINE, iteration, log, traceback, trtllm, vllm } from "@/lib/formats/server-log/fixtures/lines";
import { compileTeamPatterns } from "@/lib/formats/server-log/team-patterns";
import { readContent } from "@/lib/services/ingest/testing/judge-files";

async function runOf(requests, { serverLog = "", plannedRequests = requests.length } = {}) {
  const files = [];
  for (const [name, text] of Object.entries({ "profile_export.jsonl": records(requests), "server.log": serverLog })) {
    const bytes = Buffer.from(text);
    files.push({ name, bytes: bytes.length, ...(await readFile(name, 1, () => [bytes], compileTeamPatterns([]))) });
  }
  const [{ draft, timeline }] = assembleRuns(files, { plannedRequests }).runs;
  return { timeline, observations: draft.observations };
}

const cancelling = (_start, index) => (index % 10 === 9 ? { fate: "cancelled", seconds: 0.5 } : {});
const steady = closedLoop(4000, 8, cancelling);
const everySecond = (from, to, line) => Array.from({ length: to - from }, (_, step) => line(from + step));
const near = (value, within = 2) => expect.toSatisfy((actual) => Math.abs(actual - value) <= within);

describe("a healthy run says nothing", () => {
  test.each([
    ["a steady load with cancellations", steady],
    [
      "one burst, which finishes in order of latency",
      closedLoop(256, 256, (_start, index) => ({ seconds: 1 + index / 8 })),
    ],
    [
      "one user, with an occasional long answer",
      closedLoop(200, 1, (_start, index) => (index % 7 ? {} : { seconds: 9 })),
    ],
    ["sparse arrivals", steady.slice(0, 60).map((request, index) => ({ ...request, start: index * 30 }))],
    ["a slow start", closedLoop(2000, 8, (start) => (start < 1 ? { seconds: 60 } : {}))],
  ])("%s", async (_name, requests) => {
    expect((await runOf(requests)).observations).toEqual([]);
  });

  test("a KV cache that fills and then holds its level", async () => {
    const serverLog = log(everySecond(0, 520, (second) => iteration(second, Math.min(0.8, second / 250))));
    expect((await runOf(steady, { serverLog })).observations).toEqual([]);
  });
});

describe("the buckets", () => {
  test("are few, and hold every request and every token", async () => {
    const { buckets, stepSeconds, histogram } = (await runOf(steady)).timeline;
    const total = (name) => sumBy(buckets, (bucket) => bucket[name]);
    expect(buckets).toHaveLength(120);
    expect([total("ok"), total("cancelled"), total("errored")]).toEqual([3600, 400, 0]);
    expect(total("outputThroughput") * stepSeconds).toEqual(near(360_000, 20));
    expect(sumBy(histogram, ({ count }) => count)).toBe(3600);
    expect(buckets[60]).toMatchObject({ e2eP50: near(1100, 40), ttftP50: null });
  });

  test("never show more in flight than the concurrency, whatever cancelled records are stamped", async () => {
    const requests = closedLoop(400, 4, (_start, index) => (index % 3 ? {} : { fate: "cancelled", seconds: 5 }));
    const inFlight = (await runOf(requests)).timeline.buckets.map((bucket) => bucket.inFlight);
    expect(Math.max(...inFlight)).toBeCloseTo(4, 1);
    expect(Math.min(...inFlight.slice(2, -3))).toBeCloseTo(4, 1);
  });
});

describe("observations", () => {
  test("a stall that ends", async () => {
    const requests = closedLoop(2000, 8, (start) => (start > 100 && start < 220 ? { seconds: 221 - start } : {}));
    const { observations } = await runOf(requests);
    expect(observations).toMatchObject([{ kind: "stall", from: near(101), to: near(221) }]);
    expect(observations[0].text).toMatch(/stalled at 1 min 4\d s: nothing finished for 2 min.*8 requests in flight\.$/);
  });

  test.each(["dropped", "refused"])("a hang that ends with every request %s", async (fate) => {
    const requests = closedLoop(800, 8, (start) => (start > 100 ? { seconds: start < 110 ? 300 : 0.1, fate } : {}));
    const [stall] = (await runOf(requests)).observations;
    expect(stall).toMatchObject({ kind: "stall", from: near(101), to: near(400) });
    expect(stall.text).toContain("none succeeded again");
  });

  test("a hang at the end, of which the records show nothing", async () => {
    const serverLog = log(everySecond(0, 900, iteration));
    const { observations, timeline } = await runOf(steady, { serverLog, plannedRequests: 6000 });
    expect(observations).toMatchObject([{ kind: "stall", from: near(520, 5), to: 899 }]);
    expect(observations[0].text).toContain("2,000 planned requests were never recorded");
    expect(timeline.buckets.at(-1)).toMatchObject({ ok: null, inFlight: null });
  });

  test("a storm of errors after scattered ones", async () => {
    const fails = (start, index) => start > 200 || index % 500 === 100;
    const requests = closedLoop(3000, 8, (start, index) =>
      fails(start, index) ? { fate: "refused", seconds: 0.1 } : {},
    );
    const { observations } = await runOf(requests, { plannedRequests: 5000 });
    expect(observations).toMatchObject([{ kind: "errors", from: near(200) }]);
    expect(observations[0].text).toMatch(
      /^After 3 scattered errors, a storm of errors began at 3 min 2\d s.*from then on/,
    );
  });

  test("a storm that passes does not hide a later hang", async () => {
    const requests = closedLoop(2000, 8, (start) => (start > 50 && start < 60 ? { fate: "refused" } : {}));
    const { observations } = await runOf(requests, { plannedRequests: 5000 });
    expect(observations).toMatchObject([{ kind: "stall" }, { kind: "errors", from: near(50), to: near(60) }]);
  });

  test("latency and KV use that drift upward", async () => {
    const requests = closedLoop(2000, 8, (start) => ({ seconds: 1 + start / 300 }));
    const serverLog = log(everySecond(0, 390, (second) => iteration(second, 0.3 + second / 1000)));
    expect((await runOf(requests, { serverLog })).observations).toMatchObject([
      { kind: "latency-drift" },
      { kind: "kv-drift" },
    ]);
  });
});

test("a leak is found in any of many workers, and its gauge is among those kept", async () => {
  const worker = (number) =>
    log(everySecond(0, 390, (second) => iteration(second, number === 11 ? 0.3 + second / 1000 : 0.4)));
  const files = await Promise.all(
    Array.from({ length: 12 }, (_, number) => readContent(worker(number), `worker_gen_${number}.log`)),
  );
  const [{ draft, timeline }] = assembleRuns(files, {}).runs;
  expect(draft.observations).toMatchObject([{ kind: "kv-drift", text: expect.stringContaining("gen_11") }]);
  expect(timeline.gauges.map((gauge) => gauge.worker)).toContain("gen_11");
});

describe("logs in another zone", () => {
  const crashed = (shift) => [
    ...everySecond(shift, shift + 300, iteration),
    trtllm(shift + 300, "E", traceback("KeyError: 4", IN_ENGINE)),
  ];

  test.each([
    ["UTC", 0],
    ["UTC−7", -7],
    ["UTC+5:30", 5.5],
    ["UTC+9", 9],
  ])("are placed as %s", async (zone, hours) => {
    const { timeline } = await runOf(steady, { serverLog: log(crashed(hours * 3600)) });
    expect(timeline.clock).toContain(`as ${zone},`);
    expect(timeline.markers).toMatchObject([{ at: 300, line: 304, label: "server.log: KeyError: 4" }]);
    expect([timeline.gauges[0].kvCacheUse[10], timeline.gauges[0].kvCacheUse[100]]).toEqual([0.25, null]);
  });

  test("are given the load's year where they have none", async () => {
    const line = (second) => vllm(second, "INFO", "Running: 4 reqs, Waiting: 21 reqs, GPU KV cache usage: 50.0%");
    const { timeline } = await runOf(steady, { serverLog: log(everySecond(0, 500, line)) });
    expect([timeline.gauges[0].kvCacheUse[10], timeline.gauges[0].queued[10]]).toEqual([0.5, 21]);
  });

  test("are left off the axis if they are of another day", async () => {
    const { timeline } = await runOf(steady, { serverLog: log(crashed(3 * 86_400)) });
    expect(timeline).toMatchObject({ gauges: [], markers: [], clock: expect.stringContaining("no time zone") });
  });
});
