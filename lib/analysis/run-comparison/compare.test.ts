import fc from "fast-check";
import { describe, expect, test } from "vitest";
import type { RunComparison } from "@/lib/domain/run-comparison/run-comparison";
import type { Score } from "@/lib/domain/runs/run";
import { judgeFiles } from "@/lib/services/ingest/testing/judge-files";
import { formatChange, formatMeasure } from "@/lib/util/display";
import { orNotFound } from "@/lib/util/problem";
import { compareRuns } from "./compare";
import type { Subject } from "./subject";

const METRICS = { output_throughput: 1000, "ttft.p50": 200, "ttft.p90": 400 };
const posted = { model: "m", hardware: "B200", isl: 1024, osl: 128, concurrency: 32, metrics: METRICS };
const usual = orNotFound((await judgeFiles({ "run.json": JSON.stringify(posted) }))[0], "run");
const STORED = { caseId: "case", receivedAt: "", regressions: [], judgements: [], cutDown: null, excluded: null };

function compared(...runs: Partial<Subject>[]): RunComparison {
  const [base, ...others] = runs.map((own, at) => ({
    ...usual,
    ...STORED,
    noise: null,
    repeats: [],
    id: `${at}`,
    ...own,
  }));
  return compareRuns(orNotFound(base, "run"), others);
}
const rowOf = ({ metrics }: RunComparison, key: string) => metrics.find(({ metric }) => metric === key);
const at = (throughput: number, more = {}) => ({ metrics: { ...METRICS, output_throughput: throughput, ...more } });
const repeats = (...levels: number[]) => levels.map((level, place) => ({ id: `repeat ${place}`, ...at(level) }));

describe("differences", () => {
  test("are only what differs, keyed as posted", () => {
    const { differences, runs, summary, warnings } = compared(
      { profile: { max_batch_size: 32, fraction: "0.90", same: 1 }, env: { cuda: "12.1" }, commit: "a1" },
      {
        profile: { max_batch_size: 64, fraction: 0.9, same: "1" },
        env: { cuda: "12.10" },
        labels: { node: 7 },
        startedAt: "2026-07-01T00:00:00Z",
        commit: "a1",
        ...at(1230, { "ttft.p50": 500 }),
      },
    );
    expect(differences).toEqual([
      { key: "label.node", values: [null, 7] },
      { key: "profile.max_batch_size", values: [32, 64] },
      { key: "env.cuda", values: ["12.1", "12.10"] },
    ]);
    expect(runs.map(({ name }) => name)).toEqual(["max_batch_size 32", "max_batch_size 64"]);
    expect(summary).toBe(
      "max_batch_size 64 has 23% higher output throughput than max_batch_size 32, but 2.5× the TTFT p50",
    );
    expect(warnings).toEqual([]);
  });

  test("are headed by a loss of throughput, though a latency gained more", () => {
    const { summary } = compared({ build: "a" }, { build: "b", ...at(500, { "ttft.p50": 20 }) });
    expect(summary).toBe("b has 50% lower output throughput than a, but 90% lower TTFT p50");
  });

  test("give each run a name of its own, whichever is the reference", () => {
    const run = fc.record({
      hardware: fc.constantFrom("B200", "H200", null),
      build: fc.constantFrom("a", "b", null),
      source: fc.constantFrom("x/run_1", "x/run_2", null),
      profile: fc.dictionary(fc.constantFrom("tp", "a.tp"), fc.constantFrom(1, 2, "1")),
    });
    const holds = (some: Partial<Subject>[]): void => {
      const runs = some.map((own, place) => ({ ...own, id: `id-${place}` }));
      const names = compared(...runs).runs.map(({ name }) => name);
      expect(new Set(names.filter(Boolean)).size).toBe(runs.length);
      expect(compared(...runs.toReversed()).runs.map(({ name }) => name)).toEqual(names.toReversed());
    };
    fc.assert(fc.property(fc.array(run, { minLength: 2, maxLength: 8 }), holds), { seed: 16, numRuns: 60 });
  });
});

describe("changes", () => {
  test("are null where a side lacks the metric or the reference is zero", () => {
    const comparison = compared({ metrics: { output_throughput: 0, goodput: 4 } }, at(50), at(0, { goodput: 3 }));
    expect(rowOf(comparison, "output_throughput")).toMatchObject({
      changes: [0, null, 0],
      statuses: [null, "better", null],
    });
    expect(rowOf(comparison, "goodput")).toMatchObject({ values: [4, null, 3], changes: [0, null, -0.25] });
    expect(rowOf(comparison, "ttft.p50")).toMatchObject({ values: [null, 200, 200], changes: [null, null, null] });
  });

  test("have no limit until there are three repeats, and are then never called noise without one", () => {
    const few = compared({ repeats: repeats(1000, 1001) }, at(990));
    expect(rowOf(few, "output_throughput")).toMatchObject({ limits: [null, null], statuses: [null, null] });
    expect(few.summary).toBe("The headline metrics differ by 1% at most");
    const steady = compared({ repeats: repeats(1000, 1001, 999) }, at(990));
    expect(rowOf(steady, "output_throughput")?.statuses).toEqual([null, "within-noise"]);
    expect(steady.summary).toBe("No headline metric moved beyond its noise limit");
  });

  test("between two cases are held to the noisier", () => {
    const quiet = { repeats: repeats(1000, 1001, 999, 1000) };
    const statusOf = (head: Partial<Subject>) =>
      rowOf(compared(quiet, { caseId: "other", ...at(950), ...head }), "output_throughput")?.statuses[1];
    expect([statusOf({}), statusOf({ repeats: repeats(950, 990, 920, 975, 930, 985) })]).toEqual([
      "worse",
      "within-noise",
    ]);
  });

  test("of a failed run are shown, and are never better", () => {
    const comparison = compared(
      { build: "good" },
      { build: "bad", verdict: "fail", summary: "It crashed", ...at(500, { "ttft.p50": 20 }) },
    );
    expect(rowOf(comparison, "ttft.p50")).toMatchObject({ changes: [0, -0.9], statuses: [null, null] });
    expect(comparison.summary).toBe("bad did not pass. bad has 50% lower output throughput than good");
    expect(comparison.warnings).toEqual(["bad failed: It crashed."]);
  });

  test("read in units that suit them", () => {
    expect([267, 0.99, -0.5].map(formatChange)).toEqual(["268×", "+99.0%", "−50.0%"]);
    expect([561_400, 12_300, 85].map((ms) => formatMeasure(ms, "ms"))).toEqual(["9.36 min", "12.3 s", "85.0 ms"]);
  });
});

test.each<[Partial<Subject>, Partial<Subject>, string[]]>([
  [
    {},
    { concurrency: 64, osl: 256 },
    ["The workloads differ: output length (OSL) is 128 and 256; concurrency is 32 and 64."],
  ],
  [
    at(1, { "output_tokens.mean": 128 }),
    at(1, { "output_tokens.mean": 61.2 }),
    ["The workloads differ: the measured output length averages 128 and 61 tokens."],
  ],
  [at(1, { "output_tokens.mean": 128 }), at(1, { "output_tokens.mean": 124 }), []],
  [{ loadTool: "aiperf" }, { loadTool: "guidellm" }, [expect.stringContaining("aiperf and guidellm")]],
  [
    { requests: { ...usual.requests, ok: 5000 } },
    { requests: { ...usual.requests, ok: 50 } },
    [expect.stringContaining("5,000 and 50")],
  ],
  [{}, { hardware: "H200", gpus: 4, framework: "vllm" }, []],
])("unlike workloads are warned of, and keep their numbers (%#)", (base, head, warnings) => {
  const comparison = compared(base, head);
  expect(comparison.warnings).toEqual(warnings);
  expect(rowOf(comparison, "output_throughput")?.changes).toEqual([0, 0]);
});

test("scores have their intervals, and are held to their standard errors", () => {
  const scored = (value: number, stderr: number | null, samples = 1319): Partial<Subject> => {
    const score: Score = { task: "gsm8k", filter: "strict-match", metric: "exact_match", value, stderr, samples };
    return { scores: [score] };
  };
  const { scores, warnings } = compared(scored(0.9, 0.01), scored(0.89, 0.01), scored(0.8, 0.01), scored(1, 0, 20));
  expect(scores).toMatchObject([
    { score: "gsm8k/strict-match/exact_match", statuses: [null, "within-noise", "worse", "within-noise"] },
  ]);
  expect(scores[0]?.intervals[0]).toEqual([expect.closeTo(0.8804, 4), expect.closeTo(0.9196, 4)]);
  // Wilson's interval for 20 of 20.
  expect(scores[0]?.intervals[3]).toEqual([expect.closeTo(0.8389, 4), 1]);
  expect(warnings).toEqual(["The evaluations differ: GSM8K has 1,319 and 20 samples."]);
});
