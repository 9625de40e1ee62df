import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { comparisonSchema } from "@/lib/domain/release/comparison";
import { pairsOf } from "./compare";
import {
  BARE,
  compared,
  exemption,
  FAILED,
  INVALID,
  run,
  SKIPPED,
  SLOWER,
  side,
  testOf,
  waiver,
} from "./testing/compare";

const gsm8k = (value: number, more = {}) => ({
  gatedScore: { task: "gsm8k", filter: null, metric: "exact_match", value, stderr: 0.01, samples: 1319, ...more },
});
const at = (output_throughput: number) => ({ metrics: { output_throughput, "tpot.p50": 20 } });
const long = { profile: { max_seq_len: 49152 } };
const short = { profile: { max_seq_len: 16384 } };
const tail = (p99: number, size: number) => ({ metrics: { "e2e.p50": 10, "e2e.p99": p99 }, size });

/** Beside a steady case, so that something is always compared. */
function judged(base: object[], head: object[], more = {}) {
  const of = (sides: object[]) => [run("other"), ...sides.map((fields) => run("a", fields))];
  const comparison = compared(of(base), of(head), more);
  expect(comparisonSchema.parse(comparison)).toEqual(comparison);
  return { ...comparison.cases.find(({ model }) => model === "a"), verdict: comparison.verdict };
}

describe("a case's status, and the verdict that follows", () => {
  test.each([
    ["slower", [{}], [SLOWER], "regressed", "fail", /Output throughput fell 20%, from 1,000 to 800.0 tokens\/s/],
    ["a lower score", [gsm8k(0.9)], [gsm8k(0.8)], "regressed", "fail", /Accuracy fell/],
    ["slower, and lacking a metric", [{}], [{ metrics: { output_throughput: 800 } }], "regressed", "fail", /lacks/],
    ["failed", [{}], [FAILED], "failed", "fail", /out of memory/],
    ["failed, then passed", [{}], [FAILED, {}], "failed", "fail", /retry/],
    ["failed in the base too", [FAILED], [FAILED], "failed", "fail", /out of memory/],
    ["a failed smoke run", [{}], [{ ...FAILED, size: 8 }, {}], "failed", "fail", /out of memory/],
    ["only invalid", [{}], [INVALID], "invalid", "incomplete", /aborted/],
    ["skipped", [{}], [SKIPPED], "invalid", "incomplete", /skipped/],
    ["lacking a metric", [{}], [{ metrics: { output_throughput: 1000 } }], "invalid", "incomplete", /TPOT p50/],
    ["lacking the score", [gsm8k(0.9)], [{}], "invalid", "incomplete", /Accuracy/],
    ["scored on another task", [gsm8k(0.9)], [gsm8k(0.9, { task: "mmlu" })], "invalid", "incomplete", /Accuracy/],
    ["a pass with no numbers", [{}], [BARE], "invalid", "incomplete", /lacks/],
    ["not run", [{}], [], "missing", "incomplete", /not run/],
    ["failed in the base, then dropped", [FAILED], [], "missing", "incomplete", /not run/],
    ["another profile", [long], [{ ...short, ...SLOWER }], "incomparable", "incomplete", /max_seq_len 49152 → 16384/],
    ["another profile than a partly silent base", [{}, long], [short], "incomparable", "incomplete", /max_seq_len/],
    [
      "under half of the base's size",
      [{}],
      [{ size: 8 }],
      "incomparable",
      "incomplete",
      /shortened: it ran 8 requests/,
    ],
    ["under its registered size", [{}], [{ cutDown: "It ran 8." }], "incomparable", "incomplete", /shortened/],
    ["a limited eval", [gsm8k(0.9)], [gsm8k(0.9, { limit: 8, samples: 8 })], "incomparable", "incomplete", /8 eval/],
    ["against a smoke run", [{ size: 8 }], [{}], "incomparable", "incomplete", /base's run is shortened/],
    ["first run", [], [SLOWER], "new", "pass", /no run of this case on GB300/],
    ["first sound run", [FAILED, INVALID], [SLOWER], "new", "pass", /only failed and invalid runs/],
    ["first run, failed", [], [FAILED], "failed", "incomplete", /out of memory/],
    ["first run, invalid", [], [INVALID], "new", "incomplete", /aborted/],
    ["first run, shortened", [], [{ cutDown: "It ran 8." }], "new", "incomplete", /shortened/],
    ["faster", [{}], [at(1300)], "improved", "pass", /rose 30%/],
    ["within noise", [{}], [at(990)], "steady", "pass", /^$/],
    ["no settings recorded", [long], [{}], "steady", "pass", /^$/],
    [
      "both of the base's settings",
      [long, { ...short, ...at(2000) }],
      [long, { ...short, ...at(2000) }],
      "steady",
      "pass",
      /^$/,
    ],
    ["one of the base's two settings", [long, short], [long], "missing", "incomplete", /with max_seq_len 16384/],
    [
      "one of two settings timed out",
      [long, short],
      [long, { ...short, ...INVALID }],
      "invalid",
      "incomplete",
      /^With max_seq_len 16384: The load/,
    ],
    [
      "one of two settings shortened",
      [long, short],
      [long, { ...short, size: 8 }],
      "incomparable",
      "incomplete",
      /16384/,
    ],
    ["two settings, against a head that records none", [long, short], [{}], "missing", "incomplete", /49152/],
    [
      "settings that failed in the base, then dropped",
      [long, { ...short, ...FAILED }],
      [long],
      "missing",
      "incomplete",
      /16384/,
    ],
    [
      "a base's crash that recorded only some settings",
      [long, { profile: { tp: 8 }, ...FAILED }],
      [long],
      "steady",
      "pass",
      /^$/,
    ],
    ["an invalid run beside a sound one", [{}], [{ ...INVALID, ...SLOWER }, {}], "steady", "pass", /1 invalid/],
    [
      "a smoke run beside a full one",
      [{ size: 8, ...at(5000) }, {}],
      [{ size: 8, ...at(5) }, {}],
      "steady",
      "pass",
      /left out/,
    ],
    ["one slow repeat of three", [{}], [{}, SLOWER, {}], "steady", "pass", /^$/],
    ["the tail of under 100 requests", [tail(20, 100)], [tail(90, 60)], "steady", "pass", /^$/],
    ["no gate applied", [{ verdict: "unjudged" }], [{ verdict: "unjudged" }], "steady", "pass", /^$/],
    ["a tail, with no known size", [tail(20, 100)], [tail(90, null)], "regressed", "fail", /p99/],
    ["a metric that only some of the base has, lacking", [{}, tail(20, 1000)], [{}], "invalid", "incomplete", /p99/],
    [
      "a score of one of the base's two tasks",
      [gsm8k(0.9), gsm8k(0.5, { task: "mmlu" })],
      [gsm8k(0.9)],
      "invalid",
      "incomplete",
      /Accuracy on mmlu/,
    ],
    [
      "a limited eval beside a full one",
      [gsm8k(0.99, { samples: 8 }), gsm8k(0.99, { samples: 8 }), gsm8k(0.9)],
      [gsm8k(0.9)],
      "steady",
      "pass",
      /^$/,
    ],
    [
      "a limited eval, like most of the base's",
      [gsm8k(0.5, { samples: 8 }), gsm8k(0.5, { samples: 8 }), gsm8k(0.9)],
      [gsm8k(0.5, { samples: 8 })],
      "incomparable",
      "incomplete",
      /8 eval/,
    ],
    ["a failed run that was larger", [{ ...FAILED, size: 9000 }, {}, {}], [{}], "steady", "pass", /^$/],
    ["slower under one of two profiles", [long, short], [long, { ...short, ...SLOWER }], "regressed", "fail", /fell/],
    ["slower at another concurrency, in one case", [{}], [{ ...SLOWER, concurrency: 8 }], "regressed", "fail", /fell/],
    ["failed, with no retry", [{}], [FAILED, INVALID], "failed", "fail", /^CUDA out of memory$/],
    ["failed, then slower", [{}], [FAILED, SLOWER], "failed", "fail", /1 run failed and 1 did not.*fell 20%[^;]*%$/],
    ["failed, then faster", [{}], [FAILED, at(1300)], "failed", "fail", /clear a failure$/],
    ["a functional test", [BARE], [BARE], "steady", "pass", /^$/],
  ])("%s", (_name, base, head, status, verdict, reason) => {
    const found = judged(base, head);
    expect(found).toMatchObject({ status, verdict });
    expect(found.reasons.join(" ")).toMatch(reason);
  });

  test("a case that the base has only a smoke run of is not owed", () => {
    expect(judged([{ cutDown: "It ran 8." }], [])).toEqual({ verdict: "pass" });
  });

  test.each([
    [[], { cutDown: false, skipped: false }],
    [[{ size: 8 }], { cutDown: true, skipped: false }],
    [[{ size: 8 }, {}], { cutDown: false, skipped: false }],
    [[SKIPPED], { skipped: true }],
    [[SKIPPED, {}], { skipped: false }],
    [[INVALID], { skipped: false }],
    [[{ ...SKIPPED, ...FAILED }], { skipped: false }],
  ])("a row is marked only by what all of the head's runs are: %#", (head, marks) => {
    expect(judged([{}, { ...FAILED, size: 9000 }], head)).toMatchObject(marks);
  });

  test("a row names the runs that it rests on, their scores and what differs", () => {
    const base = [
      { id: "sound", ...gsm8k(0.9), image: "old" },
      { id: "broken", ...FAILED },
    ];
    const head = [
      { id: "scored", ...FAILED, ...gsm8k(0.3), image: "new" },
      { id: "crashed", ...FAILED },
    ];
    expect(judged(base, head)).toMatchObject({
      baseRunIds: ["sound"],
      headRunIds: ["scored", "crashed"],
      accuracy: { base: 0.9, head: 0.3 },
      differences: [{ key: "image", base: "old", head: "new" }],
    });
    expect(judged([base[0]], [])).toMatchObject({ headRunIds: [], accuracy: null });
    expect(judged([base[1]], [{}]).baseRunIds).toEqual(["broken"]);
  });

  test("a noisy case has a wider limit than one with no history", () => {
    const history = [1000, 900, 1100, 950, 1080, 880, 1020, 1120, 930, 1000].map((value) => run("a", at(value)));
    expect(judged([{}], [at(900)]).status).toBe("regressed");
    expect(judged([{}], [at(900)], { history }).status).toBe("steady");
  });

  test("the same test on other hardware is no base", () => {
    const { cases } = compared([run("a")], [run("a"), run("a", { hardware: "B200", ...SLOWER })]);
    expect(cases.map(({ hardware, status }) => `${hardware} ${status}`)).toEqual(["B200 new", "GB300 steady"]);
  });
});

describe("the verdict", () => {
  test("fail outranks incomplete, and the worst comes first", () => {
    const names = ["gone", "slow", "slowest", "dead", "fine"];
    const head = [run("fine"), run("slow", at(900)), run("slowest", at(500)), run("dead", FAILED)];
    const { verdict, summary, cases } = compared(
      names.map((name) => run(name)),
      head,
    );
    expect(verdict).toBe("fail");
    expect(cases.map(({ model }) => model)).toEqual(["dead", "slowest", "slow", "gone", "fine"]);
    expect(summary).toBe("Build 1.1 fails against build 1.0: of 5 cases, 1 failed, 2 regressed and 1 did not run.");
  });

  test.each([
    [[run("a"), run("b")], {}, "Build 1.1 passes against build 1.0: of 2 cases, 2 are steady."],
    [
      [run("a"), run("b", SLOWER)],
      { waivers: [waiver({ test: testOf("b") })] },
      "Build 1.1 passes against build 1.0: of 2 cases, 1 is steady and 1 is waived.",
    ],
    [[run("a")], {}, "The evidence for build 1.1 is incomplete: of 2 cases, 1 did not run."],
    [[], {}, "The evidence for build 1.1 is incomplete: it has no runs, so nothing was compared."],
    [
      [run("a"), run("b")],
      { planned: { tests: [], emptySelections: [null] } },
      "The evidence for build 1.1 is incomplete: a job selected no tests.",
    ],
    [
      [run("a"), run("b"), run("a", { hardware: "B200", ...FAILED })],
      {},
      "The evidence for build 1.1 is incomplete: of 3 cases, 1 failed on B200.",
    ],
    [
      [run("a"), run("a", { hardware: "B200", ...FAILED })],
      {},
      "The evidence for build 1.1 is incomplete: of 3 cases, 1 failed and 1 did not run.",
    ],
  ])("is told in one sentence: %#", (head, more, summary) => {
    expect(compared([run("a"), run("b")], head, more).summary).toBe(summary);
  });

  test("puts a waived failure after what blocks, and before what is sound", () => {
    const base = ["dead", "fine", "gone"].map((name) => run(name));
    const { cases, waived } = compared(base, [run("dead", FAILED), run("fine")], {
      waivers: [waiver({ test: testOf("dead") })],
    });
    expect([cases.map(({ model }) => model), waived]).toEqual([["gone", "dead", "fine"], 1]);
  });

  test("lists sound cases by hardware and name, and the commonest difference first", () => {
    const of = (more) => [
      run("b", more),
      run("a10", more),
      run("a9", { ...more, commit: more.image }),
      run("a", { hardware: "H200" }),
    ];
    const { cases, differences } = compared(of({ image: "old" }), of({ image: "new" }));
    expect(cases.map(({ model }) => model)).toEqual(["a9", "a10", "b", "a"]);
    expect(differences[0]).toMatchObject({ key: "image", cases: 3 });
  });

  test("has notes on shared runs and on waivers that need attention", () => {
    const [a, b] = [run("a"), run("b")];
    const expired = waiver({ test: "suite", expiresAt: "2026-05-31T00:00:00Z" });
    expect(compared([a, b], [run("a"), run("b", SLOWER)]).notes).toEqual([]);
    expect(compared([a], []).notes).toEqual([]);
    expect(compared([a, b], [a, b]).notes).toEqual([expect.stringContaining("compared with themselves")]);
    expect(compared([a, b], [a, run("b")]).notes).toEqual(["1 run is on both sides"]);
    const head = [run("a"), run("b", SLOWER)];
    expect(compared([a, b], head, { waivers: [expired] }).notes).toEqual(["The waiver of 1 case has expired"]);
    expect(compared([a, b], head, { waivers: [waiver({ test: "suite" })] }).notes).toEqual([
      "1 waived case passes again",
    ]);
  });

  test.each([
    [{ model: "a" }, "pass"],
    [{ model: "b" }, "fail"],
    [{ kind: "perf" }, "pass"],
    [{ kind: "perf,stress" }, "fail"],
    [{ hardware: "GB300" }, "pass"],
    [{ hardware: "GB300,H200" }, "fail"],
    [{ hardware: "GB300,B200" }, "incomplete"],
  ])("within %j is %s", (narrowing, verdict) => {
    const b = { kind: "stress", hardware: "H200" };
    const planned = { tests: [], emptySelections: narrowing.hardware ? ["DGX_B200"] : [] };
    const sides = [
      [run("a"), run("b", b)],
      [run("a"), run("b", { ...b, ...FAILED }), run("c", { ...b, model: null })],
    ];
    expect(compared(...sides, { narrowing, planned }).verdict).toBe(verdict);
  });

  test.each([
    [
      "an empty job of no known hardware, within a filter",
      [run("a")],
      [run("a")],
      { narrowing: { hardware: "GB300" }, planned: { tests: [], emptySelections: [null] } },
    ],
    ["no runs at all", [], [], {}],
    ["only a new case's waived crash", [], [run("a", FAILED)], { waivers: [waiver({ test: testOf("a") })] }],
    ["only new cases", [], [run("a")], {}],
    ["only a waived absence", [run("a")], [run("b")], { waivers: [waiver({ test: testOf("a") })] }],
    ["a filter that matches nothing", [run("a")], [run("a")], { narrowing: { hardware: "H200" } }],
    ["a job that selected nothing", [run("a")], [run("a")], { planned: { tests: [], emptySelections: ["B200"] } }],
  ])("is incomplete with %s", (_name, base, head, more) => {
    expect(compared(base, head, more)).toMatchObject({ verdict: "incomplete", gaps: [expect.any(String)] });
  });

  test("never passes unless every case of the base has a sound, full run, and none failed", () => {
    const kinds = fc.constantFrom<object>({}, FAILED, INVALID, SKIPPED, SLOWER, { size: 8 }, short);
    const heads = fc.array(fc.tuple(fc.constantFrom("a", "b", "c"), kinds), { maxLength: 6 });
    fc.assert(
      fc.property(heads, (made) => {
        const [base, head] = [[run("a", long), run("b", long)], made.map(([name, fields]) => run(name, fields))];
        const sound = (name: string) =>
          head.some((each) => each.model === name && each.verdict === "pass" && each.size === 1000);
        const { verdict } = compared(base, head);
        expect(compared(base.toReversed(), head.toReversed()).verdict).toBe(verdict);
        return verdict !== "pass" || (sound("a") && sound("b") && head.every((each) => each.verdict !== "fail"));
      }),
      { seed: 6, numRuns: 200 },
    );
  });
});

describe("matching", () => {
  const test_ =
    "stress_test/stress_test.py::test_run_stress_test[m_tp1-stress_time_300s_timeout_450s-GUARANTEED_NO_EVICT-pytorch-stress-test]";
  const point = (concurrency: number, more = {}) =>
    run("m", { test: test_, caseId: `point-${concurrency}`, concurrency, sweepPoint: true, ...more });
  const stage = (concurrency: number, more = {}) =>
    run("m", {
      test: test_,
      caseId: `stage-${concurrency}`,
      concurrency,
      kind: "stress",
      stressStage: true,
      size: concurrency * 100,
      ...at(concurrency),
      ...more,
    });

  test("a stress stage that moved, and the points that it wrote over, are neither missing nor new", () => {
    const { verdict, cases, excused } = compared([point(8), point(32), stage(128)], [point(8), stage(32), point(128)]);
    expect(verdict).toBe("pass");
    expect(cases.map(({ status }) => status)).toEqual(["steady", "steady"]);
    expect(cases.find(({ kind }) => kind === "stress")).toMatchObject({
      metrics: [],
      reasons: [expect.stringMatching(/128 to 32/)],
    });
    expect(excused.map(({ why }) => why)).toEqual(["overwritten", "overwritten"]);
  });

  test("a moved stage still fails, loses accuracy, and excuses no other point", () => {
    expect(compared([stage(16)], [stage(32, FAILED)]).cases).toMatchObject([{ status: "failed" }]);
    expect(compared([stage(16, gsm8k(0.9))], [stage(32, gsm8k(0.7))]).cases).toMatchObject([{ status: "regressed" }]);
    expect(compared([point(8), stage(16)], [stage(32)]).cases[0]).toMatchObject({ status: "missing", concurrency: 8 });
    expect(compared([stage(16)], [point(16, FAILED), stage(32)]).verdict).toBe("fail");
  });

  test.each([
    ["its marks alone", { test: testOf("m") }],
    ["its test id alone", { stressStage: false, sweepPoint: false }],
  ])("a stage is known by %s", (_name, more) => {
    const { verdict, excused } = compared([point(32, more), stage(128, more)], [stage(32, more), point(128, more)]);
    expect(verdict).toBe("pass");
    expect(excused.map(({ reason }) => reason.slice(0, 8))).toEqual(["The head", "The base"]);
  });

  test("only a sweep point is excused, and only by a stage that left files", () => {
    const other = { test: testOf("m"), stressStage: false, sweepPoint: false };
    const missing = (base, head) => compared(base, head).counts.missing;
    expect(missing([stage(16, other)], [stage(32, other)])).toBe(1);
    expect(missing([point(32, other)], [stage(32, { test: other.test })])).toBe(1);
    expect(missing([point(32, { kind: "accuracy", sweepPoint: false })], [stage(32)])).toBe(1);
    expect(missing([point(32)], [stage(32, BARE)])).toBe(1);
    expect(missing([point(32)], [point(32, { caseId: "other-lengths" })])).toBe(1);
  });

  test("a stage's numbers are compared at a concurrency that both sides have", () => {
    const { cases } = compared([stage(16), stage(32)], [stage(32, at(20))]);
    expect(cases).toMatchObject([{ status: "regressed", reasons: [expect.stringContaining("from 32.0 to 20.0")] }]);
  });

  test.each([[{ hasLoad: true }], [gsm8k(0.9)], [{ metrics: { startup_time: 9 } }], [{ test: null }]])(
    "a run with %j is no crash, and stays in its own case",
    (fields) => {
      const base = [run("a", "test" in fields ? fields : {})];
      expect(compared(base, [run("a", { ...BARE, caseId: "another", ...fields })]).counts).toMatchObject({
        missing: 1,
        new: 1,
      });
    },
  );

  test("stages with no test id are not matched, and a crash is matched to its stage", () => {
    expect(compared([stage(16, { test: null })], [stage(32, { test: null })]).counts).toMatchObject({
      missing: 1,
      new: 1,
    });
    const crash = run("m", { ...BARE, ...FAILED, test: testOf("m"), caseId: "by-test-id" });
    const own = { test: testOf("m") };
    expect(compared([stage(16, own)], [crash, stage(32, own)]).cases).toMatchObject([
      { status: "failed", metrics: [] },
    ]);
  });

  test("one run is held only against its own case", () => {
    const single = (runs) => ({ ...side("", runs), side: { kind: "run" } });
    const keys = (base, head) => pairsOf(base, head, {}).map(({ shown }) => shown.model);
    const build = side("1.0", [run("a"), run("b")]);
    expect(keys(build, single([run("b")]))).toEqual(["b"]);
    expect(keys(single([run("a")]), build)).toEqual(["a"]);
    expect(keys(single([run("a")]), single([run("b")]))).toEqual(["a", "b"]);
  });

  test("a crash with only a test id fails its case, even if it was posted first", () => {
    const crash = run("a", { ...BARE, ...FAILED, caseId: "by-test-id", model: null, concurrency: null });
    expect(compared([run("a")], [crash]).cases).toMatchObject([{ status: "failed", model: "a" }]);
  });

  test("a sweep gives one curve, with a gap where a side has no point", () => {
    const { curves } = compared([point(8), point(16)], [point(8, SLOWER), point(16, FAILED)]);
    expect(curves).toHaveLength(1);
    expect(curves[0].points.map(({ base, head }) => [base.output_throughput, head.output_throughput])).toEqual([
      [1000, 800],
      [1000, undefined],
    ]);
  });
});

describe("several tests in one case", () => {
  const [A, B, C] = ["a", "b", "c"].map((name) => ({ test: testOf(name) }));
  const nameless = { test: null };

  test.each([
    ["both run", [A, { ...B, ...SLOWER }], [A, { ...B, ...SLOWER }], "pass", ["a steady", "b steady"]],
    ["one is absent", [A, B], [A], "incomplete", ["b missing", "a steady"]],
    ["one timed out", [A, B], [A, { ...B, ...INVALID }], "incomplete", ["b invalid", "a steady"]],
    ["one is shortened", [A, B], [A, { ...B, size: 8 }], "incomplete", ["b incomparable", "a steady"]],
    ["one is slower among repeats", [A, B], [A, A, { ...B, ...SLOWER }], "fail", ["b regressed", "a steady"]],
    ["an added one timed out", [A], [A, { ...B, ...INVALID }], "incomplete", ["b invalid", "a steady"]],
    ["an added one has its own settings", [{ ...A, ...long }], [A, { ...B, ...short }], "pass", ["b new", "a steady"]],
    ["a smoke test is added", [A], [A, { ...B, size: 8 }], "pass", ["b steady"]],
    ["the only one is renamed", [A], [B], "pass", ["b steady"]],
    ["the only one is renamed and slower", [A], [{ ...B, ...SLOWER }], "fail", ["b regressed"]],
    ["one of two is replaced", [A, B], [A, C], "incomplete", ["b missing", "c new", "a steady"]],
    ["the base has no ids", [nameless], [A, B], "pass", ["a steady", "b steady"]],
    [
      "the base has no ids, and other settings",
      [{ ...nameless, ...long }],
      [
        { ...A, ...short },
        { ...B, ...short },
      ],
      "incomplete",
      ["- missing", "a new", "b new"],
    ],
    ["the head has no ids", [A, B], [nameless, nameless], "pass", ["b steady"]],
    ["the head has no ids, and too few runs", [A, B], [nameless], "incomplete", ["a missing", "b missing", "- new"]],
  ])("%s", (_name, base, head, verdict, rows) => {
    const found = compared(...[base, head].map((side) => side.map((fields) => run("a", fields))));
    expect(found.cases.map(({ test, status }) => `${test?.at(-2) ?? "-"} ${status}`)).toEqual(rows);
    expect(found.verdict).toBe(verdict);
    expect(new Set(found.cases.map(({ label }) => label)).size).toBe(rows.length);
  });
});

describe("waivers", () => {
  const onB200 = (typed: string) => ({ hardware: "B200", hardwareAsTyped: typed, ...FAILED });
  const byTest = (more = {}) => ({ waivers: [waiver({ test: testOf("a"), ...more })] });

  test.each([
    ["its case", { test: null, caseId: "a@B200" }, "B200", true],
    ["its test", {}, "B200", true],
    ["its function", { test: "suite/test_load.py::test_load" }, "B200", true],
    ["its file", { test: "suite/test_load.py" }, "B200", true],
    ["its folder", { test: "suite" }, "B200", true],
    ["its folder, with a slash", { test: "suite/" }, "B200", true],
    ["a chip that its driver does not name", { platform: "H200" }, "NVIDIA B200-SXM-180GB", false],
    ["a name that its own begins with", { test: "suite/test_load.py::test_lo" }, "B200", false],
    ["its hardware", { hardware: "B200" }, "DGX_B200", true],
    ["other hardware", { hardware: "GB200" }, "B200", false],
    ["its platform", { platform: "DGX_B200" }, "DGX_B200", true],
    ["another platform of its chip", { platform: "DGX_B200" }, "B200_PCIe", false],
    ["the plain platform of its chip", { platform: "B200" }, "DGX_B200", false],
    ["the chip that its driver names", { platform: "B200" }, "NVIDIA B200-SXM-180GB", true],
    ["its compute capability", { platform: "sm100" }, "B200", true],
    ["another compute capability", { platform: "sm103" }, "B200", false],
  ])("one for %s", (_name, scope, typed, waived) => {
    const found = judged([{ hardware: "B200" }], [onB200(typed)], byTest(scope));
    expect(found).toMatchObject({ status: "failed", waived, verdict: waived ? "pass" : "fail" });
  });

  test("must cover every failed run of the case", () => {
    const head = [onB200("DGX_B200"), onB200("B200_PCIe")];
    expect(judged([{ hardware: "B200" }], head, byTest({ platform: "DGX_B200" })).waived).toBe(false);
  });

  test("of a failure does not hide another test's regression in the same case", () => {
    const other = { test: testOf("renamed") };
    expect(judged([{}], [FAILED, { ...other, ...SLOWER }], byTest()).verdict).toBe("fail");
    expect(judged([{}], [FAILED, other], byTest()).verdict).toBe("pass");
  });

  test.each([
    [["failed"], [{}], [FAILED], true],
    [["failed"], [{}], [SLOWER], false],
    [["failed"], [{}], [FAILED, SLOWER], false],
    [["failed", "regressed"], [{}], [FAILED, SLOWER], true],
    [["failed"], [{}], [FAILED, { size: 8 }], true],
    [["failed"], [long, short], [{ ...long, ...FAILED }], false],
    [["regressed"], [{}], [FAILED], false],
    [["regressed"], [{}], [{ metrics: { output_throughput: 800 } }], false],
    [["missing"], [{}], [SKIPPED], true],
    [["missing"], [{}], [INVALID], false],
  ])("one for %j covers only that: %#", (covers, base, head, waived) => {
    const found = judged(base, head, byTest({ covers }));
    expect([found.waived, found.verdict === "pass"]).toEqual([waived, waived]);
    expect(/^Its waiver is for .*, and does not cover/.test(found.reasons.at(-1))).toBe(!waived);
  });

  test("by test or platform covers no run that lacks one", () => {
    const nameless = [{ test: null }];
    expect(judged(nameless, [{ test: null, ...FAILED }], byTest()).waived).toBe(false);
    const nowhere = { ...FAILED, hardware: null, hardwareAsTyped: null };
    expect(judged([{}], [nowhere], byTest({ platform: "GB300" })).waived).toBe(false);
  });

  test("an expired one stops counting, and one that is not needed is pointed out", () => {
    const expired = judged([{}], [SLOWER], byTest({ expiresAt: "2026-05-31T00:00:00Z" }));
    expect(expired).toMatchObject({ waived: false, verdict: "fail" });
    expect(expired.reasons).toContain("Its waiver expired on 2026-05-31");
    expect(judged([{}], [{}], byTest()).reasons).toEqual([expect.stringMatching(/passes again/)]);
  });

  test("retiring excuses an absence, and never a failure", () => {
    const retired = { exemptions: [exemption({ caseId: "a@GB300" })] };
    expect(judged([{}], [], retired)).toEqual({ verdict: "pass" });
    expect(judged([{}], [FAILED], retired).verdict).toBe("fail");
    expect(judged([{}], [INVALID], retired).verdict).toBe("incomplete");
    expect(judged([{}], [SKIPPED, FAILED], retired).verdict).toBe("fail");
  });

  test("retiring one test does not excuse the skip of another in its case", () => {
    const retired = { exemptions: [exemption({ test: testOf("a") })] };
    expect(judged([{}], [SKIPPED], retired).verdict).toBe("pass");
    expect(judged([{}], [SKIPPED, { ...SKIPPED, test: testOf("other") }], retired).verdict).toBe("incomplete");
  });
});
