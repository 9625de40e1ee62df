import { describe, expect, test } from "vitest";
import { judgeDraft } from "@/lib/analysis/ingest/judge-run";
import { READ_FROM_FILES } from "@/lib/domain/ingest/draft";
import { accountFor } from "./requests";

const STRESS = "test_disaggregated.py::test_disaggregated_stress_test[input8k-output1k-conc512-qwen3_32b_fp8_stress]";
const MARATHON = "test_disagg_cancel_stress.py::test_disagg_cancellation_marathon[marathon_cpp_v1.yaml]";
const MIXED = "test_disaggregated.py::test_disaggregated_mixed_stress_test[req10k-conc512-qwen3_32b_fp8_mixed_stress]";

function judged({ given = {}, inputs = {}, counts = null, ...read }) {
  const draft = {
    ...Object.fromEntries(READ_FROM_FILES.map((name) => [name, []])),
    outcomeMessage: null,
    measured: {},
    ...read,
    inputs: {
      given,
      found: {},
      guessed: {},
      counts,
      load: counts && "described",
      powerGpus: null,
      warnings: [],
      ...inputs,
    },
  };
  return judgeDraft(draft, { edits: {}, aliases: new Map(), receivedAt: "2026-05-13T21:00:00Z" });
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
  ["files that disagree", "unknown", { ...planned(10, counts(10)), inputs: { disagreement: "9 and 10" } }],
  ["an aborted load", "unknown", { ...planned(10, counts(10)), inputs: { aborted: true } }],
  ["an aborted load with no plan", "unknown", { counts: counts(10), inputs: { aborted: true } }],
  ["files that disagree, with no plan", "unknown", { counts: counts(10), inputs: { disagreement: "9 and 10" } }],
  ["failures of an unknown kind are accounted for", "pass", planned(100, { ...counts(94, null, null), unsplit: 6 })],
]);

test("the share accounted for is missing, not zero, with no plan or no records", () => {
  const runs = [planned(100, null), { given: { kind: "stress" }, counts: counts(10) }, planned(100, counts(50))];
  expect(runs.map((run) => gateOf("accounting", run).value)).toEqual([null, null, 0.5]);
});

test.each([
  ["no plan", counts(90), null, false, { errored: 0, missing: null }],
  ["successes and no plan", counts(90, null, null), null, false, { errored: null, missing: null }],
  ["successes short of the plan", counts(90, null, null), 100, false, { errored: 10, missing: 0 }],
  ["successes of a load that cancels", counts(90, null, null), 100, true, { errored: null, unsplit: 10, missing: 0 }],
  ["all successes of a load that cancels", counts(100, null, null), 100, true, { errored: 0, missing: 0 }],
  ["successes and cancellations", counts(90, null, 4), 100, true, { errored: 6, cancelled: 4, missing: 0 }],
  ["failures of an unknown kind", { ...counts(90, null, null), unsplit: 4 }, 100, false, { errored: null, missing: 6 }],
  ["no count of successes", counts(null, null, 4), 100, false, { errored: null, missing: 96 }],
])("the rest of the requests, from %s", (_case, recorded, plan, cancels, wanted) => {
  expect(accountFor(recorded, plan, cancels)).toMatchObject(wanted);
});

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
  ["only successes and no plan", ABSENT, { counts: successes(10) }],
  ["only successes and no plan, in a stress run", "unknown", { given: { kind: "stress" }, counts: successes(10) }],
  ["only successes and no plan, with a limit", "unknown", { given: { maxErrorRate: 0.1 }, counts: successes(10) }],
  ["no successes and no plan", "unknown", { counts: successes(0) }],
  ["no count of successes", "unknown", { counts: counts(null, 3) }],
  ["as many errors as successes", "fail", { counts: counts(5, 5) }],
  ["only errors or cancellations", "unknown", unsplit(0, 6)],
  ["too many errors, whatever the rest are", "fail", { counts: { ...counts(90, 6, null), unsplit: 4 } }],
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
  ["a perfect score", "pass", atLeast([score(1)])],
  ["a score that is no fraction", "unknown", atLeast([score(7.5)])],
  ["a score that is better when lower", "unknown", atLeast([score(0.9, { lowerIsBetter: true })])],
  ["the metric named", "fail", atLeast([score(0.9), score(0.1, { metric: "f1" })], "gsm8k/flexible-extract/f1")],
  ["GSM8K over its variants", "fail", atLeast([task("gsm8k_cot", 0.9), score(0.1)])],
  ["two tasks, one by flexible-extract", "unknown", atLeast([score(0.9, { task: "drop" }), task("gpqa", 0.1)])],
]);

holds("accuracy_drop", [
  ["no score before", ABSENT, { scores: [score(0.1, { phase: "after" })] }],
  ["exactly 5% of the score before", "pass", { scores: phases(0.8, 0.76) }],
  ["under five points, but over 5%", "fail", { scores: phases(0.8, 0.755) }],
  ["a rise", "pass", { scores: phases(0.5, 0.9) }],
  ["a limit that was given", "fail", { given: { maxAccuracyDrop: 0.01 }, scores: phases(0.8, 0.79) }],
  ["no score after", "unknown", { scores: [score(0.8, { phase: "before" })] }],
  ["a score before that is no number", "unknown", { scores: phases(null, 0.8) }],
  ["a score after that is no number", "unknown", { scores: phases(0.8, null) }],
  ["a score of zero before", "unknown", { scores: phases(0, 0) }],
  ["a rise where lower is better", "fail", { scores: phases(7, 9).map((each) => ({ ...each, lowerIsBetter: true })) }],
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
const captured = (more = {}) => log("junit.xml", null, { source: "captured", ...more });
const ROUTED = [CLUSTER[2], log("worker.log")];
const workers = (context, generation, topology = "ctx3xtp1-gen4xtp1") => {
  const of = (role, length) => Array.from({ length }, (_, at) => log(`${role}${at}.log`, role));
  return logged([CLUSTER[2], ...of("context", context), ...of("generation", generation)], { kind: "stress", topology });
};
const beside = (bytes) => ({
  ...logged([log("server.log")], { expectLogs: ["a.bin"] }),
  artifacts: [{ name: "a.bin", bytes }],
});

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
  ["a router before a worker, in a disaggregated test", "unknown", logged(ROUTED, stress)],
  ["a router before a worker, in a mixed test", "unknown", logged(ROUTED, { test: MIXED })],
  [
    "a router before a worker, by its topology",
    "unknown",
    logged(ROUTED, { kind: "stress", topology: "ctx1xtp1-gen1xtp1" }),
  ],
  ["a router before a worker and a context server", "unknown", logged([...ROUTED, CLUSTER[0]], { kind: "stress" })],
  ["a router and captured output", "unknown", logged([CLUSTER[2], captured()], { kind: "stress" })],
  ["a perf run with one worker's log", "pass", logged([CLUSTER[0]])],
  ["a log for every worker", "pass", workers(3, 4)],
  ["one log for each role's workers", "pass", workers(1, 1)],
  ["a context worker's log lost", "unknown", workers(2, 4)],
  ["a generation worker's log lost", "unknown", workers(3, 3)],
  ["several workers of no known number", "pass", workers(2, 2, "custom")],
  ["an expected log missing beside another", "unknown", logged([log("server.log")], { expectLogs: ["gen.log"] })],
  ["an expected file that is no log", "unknown", beside(9)],
  [
    "an expected log of the client's",
    "pass",
    logged([log("a.log", null, { source: "client" })], { kind: "stress", expectLogs: ["a.log"] }),
  ],
  ["an empty stderr beside a server log", "pass", logged([log("server.log"), captured({ state: "empty" })])],
  ["a stress run's captured output", "pass", logged([log("junit.xml", null, { source: "captured" })], stress)],
]);

holds("outcome", [
  ["none", ABSENT, {}],
  ["an invalid trial that passed", "unknown", { given: { outcome: "passed" }, inputs: { invalidTrial: "no logs" } }],
  ["an invalid trial that failed", "fail", { given: { outcome: "failed" }, inputs: { invalidTrial: "no logs" } }],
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
  ["KeyError (gen.log line 4)", { given: { outcome: "failed" }, counts: counts(1, 9), findings: [finding("fatal")] }],
  ["The test failed", { given: { outcome: "failed" }, counts: counts(10) }],
  ["The test was skipped", { given: { outcome: "skipped", test: STRESS } }],
  ["The test passed", { given: { outcome: "passed" } }],
  ["All 2 gates passed", { given: { outcome: "passed" }, counts: counts(10) }],
])("the summary is the most telling reason: %s", (summary, run) => expect(judged(run).summary).toBe(summary));

test.each([
  [true, logged([captured()], stress)],
  [false, logged([captured(), ...CLUSTER], stress)],
  [false, logged([], { ...stress, outcome: "skipped" })],
  [false, logged([captured()], { kind: "stress" })],
  [false, logged([captured()], { kind: "perf", topology: "ctx1xtp1-gen1xtp1" })],
  [false, logged([captured()], { test: MARATHON, topology: "ctx1xtp1-gen1xtp1" })],
])("advice to keep worker logs is given only where they were deleted: %#", (advised, run) => {
  expect(judged(run).warnings.join().includes("KEEP_LOGS")).toBe(advised);
});

test.each([
  ["accuracy", atLeast([score(0.5)]), "GSM8K (flexible-extract) scored"],
  ["accuracy", atLeast([task("mmlu", 0.5)]), "mmlu scored"],
  ["accuracy", atLeast([]), "There is no score. Post"],
  ["accuracy", atLeast([score(0.5, { filter: null })], "mmlu"), "no score for mmlu, only gsm8k/none/exact_match"],
  ["accuracy", atLeast([score(null)]), "not a number"],
  ["logs", logged([captured()]), "in the captured output"],
  ["logs", logged([captured(), log("server.log")]), "in 2 logs"],
  ["logs", beside(0), "a.bin is empty"],
  ["error_rate", { counts: counts(8950, 30, 1020) }, "30 of 8,980 requests that were not cancelled failed: 0.33%"],
  ["error_rate", { counts: counts(56_999, 3001) }, "5.002%, above the limit of 5%"],
  ["accounting", planned(100, counts(89), { minAccounted: 0.9 }), "90% must be: 11 missing"],
  ["accuracy", atLeast([score(0.41999)]), "scored 0.41999, below"],
  ["logs", logged([log("junit.xml", null, { source: "captured" })], stress), "TLLM_DISAGG_STRESS_KEEP_LOGS=1"],
  ["logs", { findings: [finding("fatal", "symptom")] }, "the cause is not in these logs"],
])("the reason of %s shows its working: %#", (name, run, words) => expect(gateOf(name, run).reason).toContain(words));
