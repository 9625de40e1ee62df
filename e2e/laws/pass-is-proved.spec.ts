/** Law 1: taking evidence away never makes an answer greener. */
import fc from "fast-check";
import { CLEAN_LOG, FATAL_LOG, recordsJsonl, resultsJson, summaryJson } from "../../lib/formats/testing/samples";
import { expect, test } from "../support/test";
import { cases, postAll, sample, teamOf } from "./boards";

const uploads = fc.record({
  errored: fc.constantFrom(0, 0, 8),
  score: fc.constantFrom(0.95, 0.95, 0.4),
  log: fc.constantFrom(CLEAN_LOG, CLEAN_LOG, FATAL_LOG),
  lost: fc.subarray(["load", "score", "log"], { minLength: 1, maxLength: 2 }),
  how: fc.constantFrom("absent", "empty", "cut"),
});

test("a run that has lost a file it was to have does not pass", async ({ api }) => {
  for (const [at, { errored, score, log, lost, how }] of sample(uploads, 40).entries()) {
    const model = `proved-${at}`;
    const parts = {
      load: {
        "profile_export_aiperf.json": summaryJson({ errored, model }),
        "profile_export.jsonl": recordsJsonl({ errored }),
      },
      score: { "results.json": resultsJson(score, model) },
      log: { "server.log": log },
    };
    const damaged = (files) =>
      how === "absent"
        ? []
        : Object.entries(files).map(([name, text]) => [
            name,
            how === "cut" && name !== "server.log" ? text.slice(0, 50) : "",
          ]);
    const fields = { model, plannedRequests: 20 + errored, accuracyThreshold: 0.9, expectLogs: "server.log" };
    const verdictsWithout = async (gone) => {
      const files = Object.entries(parts).flatMap(([name, own]) =>
        gone.includes(name) ? damaged(own) : Object.entries(own),
      );
      return (await api.runs(Object.fromEntries(files), fields)).map(({ verdict }) => verdict);
    };
    expect(await verdictsWithout([])).toEqual([errored || score < 0.9 || log === FATAL_LOG ? "fail" : "pass"]);
    for (const verdict of await verdictsWithout(lost)) expect(["fail", "invalid"], `${lost} ${how}`).toContain(verdict);
  }
});

const MMLU = { task: "mmlu", metric: "acc", value: 0.85, stderr: 0.003, samples: 14_042 };
const LOSSES = {
  "the run": () => [],
  "its metrics": (run) => [{ ...run, metrics: {} }],
  "one metric": (run) => [{ ...run, metrics: { "tpot.p50": run.metrics["tpot.p50"] } }],
  "its scores": (run) => [{ ...run, scores: [], accuracyThreshold: undefined }],
  "one task": (run) => [{ ...run, scores: run.scores.slice(0, 1) }],
  "most requests": (run) => [{ ...run, requests: { planned: 10, ok: 10, errored: 0, cancelled: 0 } }],
  "its branch": (run) => [{ ...run, branch: "pull/1" }],
  "its standing": (run) => [{ ...run, experiment: "aside", arm: "control" }],
  "its end": (run) => [{ ...run, outcome: "timeout" }],
};

const releases = fc.record({
  of: fc.array(cases, { minLength: 2, maxLength: 3 }),
  twin: fc.constantFrom({ test: "perf/test_serve.py::test_other" }, { profile: { max_batch_size: 8 } }),
  result: fc.constantFrom("fine", "fine", "slow", "errors"),
  victim: fc.nat(),
});

test("a release that has lost any part of its evidence does not pass", async ({ api }) => {
  for (const [at, { of, twin, result, victim }] of sample(releases, 8).entries()) {
    const team = teamOf(20 + at);
    const runsOf = (night, outcome) => {
      const runs = of.map((each, index) => {
        const run = team.run(index, { ...each, scored: true }, night, index === 0 ? outcome : "fine");
        return { ...run, scores: [...run.scores, MMLU], accuracyMetric: "gsm8k", profile: { max_batch_size: 64 } };
      });
      return [...runs, { ...runs.at(-1), ...twin }];
    };
    const verdictOf = async (night, runs) => {
      await postAll(api, runs);
      return (await api.get(`/compare?base=build:${team.build(0)}&head=build:${team.build(night)}`)).verdict;
    };
    await postAll(api, runsOf(0, "fine"));
    expect(await verdictOf(1, runsOf(1, result))).toBe(result === "fine" ? "pass" : "fail");
    for (const [index, [loss, lose]] of Object.entries(LOSSES).entries()) {
      const runs = runsOf(2 + index, result);
      const left = runs.flatMap((run, place) => (place === victim % runs.length ? lose(run) : run));
      expect(await verdictOf(2 + index, left), `board ${at}, run ${victim % runs.length} without ${loss}`).not.toBe(
        "pass",
      );
    }
  }
});
