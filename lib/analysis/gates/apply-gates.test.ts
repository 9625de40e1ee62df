import { describe, expect, test } from "vitest";
import { judgeDraft } from "@/lib/analysis/judge-run";
import { READ_FROM_FILES } from "@/lib/domain/draft";

const STRESS = "test_disaggregated.py::test_disaggregated_stress_test[input8k-output1k-conc512-qwen3_32b_fp8_stress]";
const MARATHON = "test_disagg_cancel_stress.py::test_disagg_cancellation_marathon[marathon_cpp_v1.yaml]";
const MIXED = "test_disaggregated.py::test_disaggregated_mixed_stress_test[req10k-conc512-qwen3_32b_fp8_mixed_stress]";

function judged({ given = {}, basis = {}, counts = null, ...read }) {
  const draft = {
    ...Object.fromEntries(READ_FROM_FILES.map((name) => [name, []])),
    outcomeMessage: null,
    measured: {},
    ...read,
    basis: {
      given,
      found: {},
      guessed: {},
      counts,
      load: counts && "described",
      powerGpus: null,
      warnings: [],
      ...basis,
    },
  };
  return judgeDraft(draft, { mend: {}, aliases: new Map(), receivedAt: "2026-05-13T21:00:00Z" });
}

const ABSENT = undefined;
const gateOf = (name, run) => judged(run).gates.find((gate) => gate.name === name);
const holds = (name, rows) =>
  describe(name, () => {
    test.each(rows)("%s: %s", (_case, status, run) => expect(gateOf(name, run)?.status).toBe(status));
  });

const counts = (ok, errored = 0, cancelled = 0) => ({ ok, errored, cancelled });
const planned = (plannedRequests, recorded, given = {}) => ({ given: { plannedRequests, ...given }, counts: recorded });

holds("accounting", [
  ["a perf run with no plan", ABSENT, { counts: counts(10) }],
  ["a marathon", ABSENT, { given: { test: MARATHON } }],
  ["a mixed stress test", ABSENT, { given: { test: MIXED } }],
  ["a stress run with records and no plan", "pass", { given: { kind: "stress" }, counts: counts(10) }],
  ["errors and cancellations are accounted for", "pass", planned(100, counts(50, 40, 10))],
  ["one request short", "unknown", planned(60_000, counts(59_999))],
  ["exactly minAccounted", "pass", planned(35_000, counts(31_500), { minAccounted: 0.9 })],
  ["one under minAccounted", "unknown", planned(35_000, counts(31_499), { minAccounted: 0.9 })],
  ["a plan and no records", "unknown", planned(100, null)],
  ["no records, though none need be", "unknown", planned(100, counts(0), { minAccounted: 0 })],
  ["a stress run with no records", "unknown", { given: { test: STRESS } }],
  ["files that disagree", "unknown", { ...planned(10, counts(10)), basis: { disagreement: "9 and 10" } }],
  ["an aborted load", "unknown", { ...planned(10, counts(10)), basis: { aborted: true } }],
]);

const unsplit = (ok, failed) => ({ counts: { ok, errored: null, cancelled: null, unsplit: failed } });
const successes = (ok) => ({ ok, errored: null, cancelled: null });

holds("error_rate", [
  ["no counts", ABSENT, {}],
  ["exactly 5%", "pass", { counts: counts(57_000, 3000) }],
  ["one error over 5%", "fail", { counts: counts(56_999, 3001) }],
  ["cancellations are no errors", "pass", { counts: counts(31_561, 0, 3439) }],
  ["cancellations do not dilute errors", "fail", { counts: counts(94, 6, 900) }],
  ["exactly a limit that was given", "pass", { given: { maxErrorRate: 0.07 }, counts: counts(93, 7) }],
  ["a limit of none", "fail", { given: { maxErrorRate: 0 }, counts: counts(599_999, 1) }],
  ["every request failed", "fail", { counts: counts(0, 10) }],
  ["every request was cancelled", "unknown", { counts: counts(0, 0, 10) }],
  ["errors or cancellations, and it matters", "unknown", unsplit(94, 6)],
  ["errors or cancellations, and it does not", "pass", unsplit(95, 5)],
  ["only successes, 5% short of the plan", "pass", planned(100, successes(95))],
  ["only successes, 6% short of the plan", "fail", planned(100, successes(94))],
]);

const score = (value, more = {}) => ({
  task: "gsm8k",
  filter: "flexible-extract",
  metric: "exact_match",
  value,
  ...more,
});
const atLeast = (scores, accuracyMetric = undefined) => ({
  given: { accuracyThreshold: 0.42, accuracyMetric },
  scores,
});
const strict = (value) => score(value, { filter: "strict-match" });
const task = (name, value) => score(value, { task: name, filter: "none", metric: "acc" });
const phases = (before, after) => [score(before, { phase: "before" }), score(after, { phase: "after" })];

holds("accuracy", [
  ["no threshold", ABSENT, { scores: [score(0)] }],
  ["equal", "pass", atLeast([score(0.42)])],
  ["just below", "fail", atLeast([score(0.41999)])],
  ["a score of zero", "fail", atLeast([score(0)])],
  ["flexible-extract over strict-match", "pass", atLeast([strict(0.1), score(0.5)])],
  ["strict-match where there is no other", "fail", atLeast([strict(0.1)])],
  ["accuracyMetric over both", "fail", atLeast([strict(0.1), score(0.5)], "gsm8k/strict-match")],
  ["the only task", "pass", atLeast([task("mmlu", 0.5)])],
  ["GSM8K among others", "fail", atLeast([task("mmlu", 0.9), score(0.1)])],
  ["the score after the load", "fail", atLeast(phases(0.9, 0.1))],
  ["no score", "unknown", atLeast([])],
  ["a score that is no number", "unknown", atLeast([score(null)])],
  ["only a score from before the load", "unknown", atLeast([score(0.9, { phase: "before" })])],
  ["no score of that name", "unknown", atLeast([score(0.9)], "mmlu")],
  ["two tasks", "unknown", atLeast([task("mmlu", 0.9), task("gpqa", 0.9)])],
  ["two scores of no phase", "unknown", atLeast([score(0.9), score(0.8)])],
]);

holds("accuracy_drop", [
  ["no score before", ABSENT, { scores: [score(0.1, { phase: "after" })] }],
  ["exactly 5% of the score before", "pass", { scores: phases(0.8, 0.76) }],
  ["under five points, but over 5%", "fail", { scores: phases(0.8, 0.755) }],
  ["a rise", "pass", { scores: phases(0.5, 0.9) }],
  ["a limit that was given", "fail", { given: { maxAccuracyDrop: 0.01 }, scores: phases(0.8, 0.79) }],
  ["no score after", "unknown", { scores: [score(0.8, { phase: "before" })] }],
]);

const log = (file, role = null, more = {}) => ({ file, source: "server", role, state: "read", ...more });
const logged = (logs, given = {}) => ({
  given,
  logs,
  artifacts: logs.map(({ file, state }) => ({ name: file, bytes: state === "empty" ? 0 : 9 })),
});
const CLUSTER = [log("ctx.log", "context"), log("gen.log", "generation"), log("proxy.log", "proxy")];
const finding = (severity, role = "cause") => ({ severity, role, message: "KeyError", file: "gen.log", line: 4 });
const stress = { test: STRESS };

holds("logs", [
  ["a perf run with no log", ABSENT, {}],
  ["a perf run with only the client's log", ABSENT, logged([log("aiperf.log", null, { source: "client" })])],
  ["findings short of fatal", "pass", { ...logged([log("server.log")]), findings: [finding("error")] }],
  ["a fatal finding", "fail", { ...logged([log("server.log")]), findings: [finding("fatal")] }],
  ["a fatal finding, and logs missing", "fail", { ...logged([CLUSTER[1]], stress), findings: [finding("fatal")] }],
  ["the expected logs", "pass", logged(CLUSTER, { expectLogs: ["ctx.log", "g*.log"] })],
  ["an expected log missing", "unknown", logged([], { expectLogs: ["server.log"] })],
  ["an expected log empty", "unknown", logged([log("a.log", null, { state: "empty" })], { expectLogs: ["a.log"] })],
  ["a server log unreadable", "unknown", logged([log("server.log", null, { state: "unreadable" })])],
  ["a stress run with none", "unknown", logged([], stress)],
  ["a stress run with all three kinds", "pass", logged(CLUSTER, stress)],
  ...CLUSTER.map((lost) => [
    `a stress run with no ${lost.role} log`,
    "unknown",
    logged(
      CLUSTER.filter((each) => each !== lost),
      stress,
    ),
  ]),
  ["a router before an ordinary server", "pass", logged([CLUSTER[2], log("worker.log")], { kind: "stress" })],
  ["a stress run's captured output", "pass", logged([log("junit.xml", null, { source: "captured" })], stress)],
]);

holds("outcome", [
  ["none", ABSENT, {}],
  ...Object.entries({ passed: "pass", failed: "fail", skipped: "unknown", error: "unknown", timeout: "unknown" }).map(
    ([outcome, status]) => [outcome, status, { given: { outcome } }],
  ),
]);

holds("artifacts", [
  ["whole files", ABSENT, { artifacts: [{ name: "a.json", error: null }] }],
  ["a damaged file", "unknown", { artifacts: [{ name: "a.json", error: "it is cut short" }] }],
]);

test.each([
  ["fail", { given: { outcome: "skipped" }, counts: counts(1, 9) }],
  ["invalid", { given: { outcome: "skipped" }, counts: counts(10) }],
  ["pass", { counts: counts(10) }],
  ["unjudged", { scores: [score(0.5)] }],
])("the verdict is %s", (verdict, run) => expect(judged(run).verdict).toBe(verdict));

test.each([
  ["error_rate", { counts: counts(8950, 30, 1020) }, "30 of 8,980 requests that were not cancelled failed: 0.33%"],
  ["error_rate", { counts: counts(56_999, 3001) }, "5.002%, above the limit of 5%"],
  ["accounting", planned(100, counts(89), { minAccounted: 0.9 }), "90% must be: 11 missing"],
  ["accuracy", atLeast([score(0.41999)]), "scored 0.41999, below"],
  ["logs", logged([log("junit.xml", null, { source: "captured" })], stress), "TLLM_DISAGG_STRESS_KEEP_LOGS=1"],
  ["logs", { findings: [finding("fatal", "symptom")] }, "the cause is not in these logs"],
])("the reason of %s shows its working: %#", (name, run, words) => expect(gateOf(name, run).reason).toContain(words));
