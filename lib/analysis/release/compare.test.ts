import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { comparisonSchema } from "@/lib/domain/comparison";
import { BARE, compared, exemption, FAILED, INVALID, run, SKIPPED, SLOWER, testOf, waiver } from "./testing/compare";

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
    ["under half of the base's size", [{}], [{ size: 8 }], "incomparable", "incomplete", /cut-down: it ran 8 requests/],
    ["under its registered size", [{}], [{ cutDown: "It ran 8." }], "incomparable", "incomplete", /cut-down/],
    ["a limited eval", [gsm8k(0.9)], [gsm8k(0.9, { limit: 8, samples: 8 })], "incomparable", "incomplete", /8 eval/],
    ["against a smoke run", [{ size: 8 }], [{}], "incomparable", "incomplete", /base's run is cut-down/],
    ["first run", [], [SLOWER], "new", "pass", /no run of this case on GB300/],
    ["first sound run", [FAILED, INVALID], [SLOWER], "new", "pass", /only failed and invalid runs/],
    ["first run, failed", [], [FAILED], "new", "incomplete", /out of memory/],
    ["first run, invalid", [], [INVALID], "new", "incomplete", /aborted/],
    ["first run, cut-down", [], [{ cutDown: "It ran 8." }], "new", "incomplete", /cut-down/],
    ["faster", [{}], [at(1300)], "improved", "pass", /rose 30%/],
    ["within noise", [{}], [at(990)], "steady", "pass", /^$/],
    ["no settings recorded", [long], [{}], "steady", "pass", /^$/],
    ["a profile that the base also has", [long, { ...short, ...at(2000) }], [long], "steady", "pass", /^$/],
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
    ["a functional test", [BARE], [BARE], "steady", "pass", /^$/],
  ])("%s", (_name, base, head, status, verdict, reason) => {
    const found = judged(base, head);
    expect(found).toMatchObject({ status, verdict });
    expect(found.reasons.join(" ")).toMatch(reason);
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
    ["no runs at all", [], [], {}],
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

describe("waivers", () => {
  const onB200 = (typed: string) => ({ hardware: "B200", hardwareAsTyped: typed, ...FAILED });
  const byTest = (more = {}) => ({ waivers: [waiver({ test: testOf("a"), ...more })] });

  test.each([
    ["its case", { test: null, caseId: "a@B200" }, "B200", true],
    ["its test", {}, "B200", true],
    ["its function", { test: "suite/test_load.py::test_load" }, "B200", true],
    ["its file", { test: "suite/test_load.py" }, "B200", true],
    ["its folder", { test: "suite" }, "B200", true],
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
  });
});
