import { expect, test } from "vitest";
import { isAcceptedOnTrends } from "./accepted";
import { freeze, promote, revise } from "./baseline";
import { pairRuns } from "./pair";
import { compared, exemption, FAILED, INVALID, run, SLOWER } from "./testing/compare";

const promoted = (base, head, accepted = false, more = {}) =>
  promote(pairRuns(base, head), { ...compared(base, head, more), isAccepted: () => accepted });
const names = (runs) => runs.map(({ model }) => model);

test("failed, invalid and shortened runs are left out", () => {
  const full = run("d");
  const { runs, summary } = freeze([
    run("a", FAILED),
    run("b", INVALID),
    run("c", { cutDown: "small" }),
    run("d", { size: 8 }),
    full,
  ]);
  expect(runs).toEqual([full]);
  expect(summary).toEqual({ cases: 1, runs: 1, leftOut: 4, hardware: ["GB300"], change: "Froze 1 case" });
});

test("a revision adds and replaces whole cases, and never with a failed run", () => {
  const [kept, slower, added] = [run("a"), run("b", SLOWER), run("c")];
  const revised = revise([kept, run("b"), run("b")], [run("a", FAILED), slower, added]);
  expect(revised.runs).toEqual([kept, slower, added]);
  expect(revised.summary.change).toBe("Added 1 case, replaced 1 case and left out 1 case with no valid, full run");
  expect(revise([kept], [run("a", FAILED)])).toBeNull();
});

test("a revision takes a case's valid run though another failed, and remembers a new case that only failed", () => {
  const [kept, retry, failed] = [run("a"), run("b"), run("c", FAILED)];
  const { runs, leftOut, summary } = revise([kept, run("b")], [run("b", FAILED), retry, failed]);
  expect([runs, names(leftOut)]).toEqual([
    [kept, retry],
    ["b", "c"],
  ]);
  expect(summary.change).toBe("Replaced 1 case and left out 1 case with no valid, full run");
  expect(revise([kept], [retry]).summary.change).toBe("Added 1 case");
});

test("a promotion still owes a case that failed and was then not run", () => {
  const base = [run("dropped", FAILED), run("again", FAILED), run("fixed", { ...FAILED, size: 9000 })];
  const head = [run("again", FAILED), run("fixed")];
  const next = promoted(base, head);
  expect([next.leftOut, names(next.runs)]).toEqual([[head[0], base[0]], ["fixed"]]);
});

test("a promotion follows a stress stage that moved", () => {
  const point = (concurrency) => run("m", { caseId: `point-${concurrency}`, concurrency, sweepPoint: true });
  const stage = (concurrency) => run("m", { caseId: `stage-${concurrency}`, concurrency, stressStage: true });
  const [base, head] = [
    [point(32), stage(128)],
    [stage(32), point(128)],
  ];
  expect(promoted(base, head).runs).toEqual(head);
});

test("a promotion keeps the base's numbers where the build has none, except for retired cases", () => {
  const base = ["ran", "missing", "failed", "smoke", "retired"].map((name) => run(name));
  const head = [run("ran", SLOWER), run("failed", FAILED), run("smoke", { size: 8 })];
  const next = promoted(base, head, true, { exemptions: [exemption({ caseId: "retired@GB300" })] });
  expect(next.runs.map(({ id }) => id)).toEqual([head[0], base[1], base[2], base[3]].map(({ id }) => id));
  expect(names(next.leftOut)).toEqual(["failed", "smoke"]);
  expect(next.summary.change).toBe("Froze 1 case, and kept 3 cases from build 1.0");
});

test("a promotion keeps the base's numbers for a regression that nobody accepted, and for a metric that is gone", () => {
  const [base, slower] = [[run("a")], [run("a", SLOWER)]];
  expect(promoted(base, slower).runs).toEqual(base);
  expect(promoted(base, [run("a", FAILED), ...slower]).runs).toEqual(base);
  expect(promoted(base, slower, true).runs).toEqual(slower);
  expect(promoted(base, [run("a", { metrics: { output_throughput: 1000 } })], true).runs).toEqual(base);
});

test.each([
  ["test", { test: "a.py::one" }, { test: "a.py::two" }],
  ["set of serving settings", { profile: { tp: 4 } }, { profile: { tp: 8 } }],
])("a promotion still owes the other %s of a case", (_name, one, other) => {
  const [base, head] = [[run("a", one), run("a", other)], [run("a", one)]];
  expect(promoted(base, head).runs).toEqual([head[0], base[1]]);
});

test("a revision of one test of a case keeps the other", () => {
  const [one, two, again] = ["one", "two", "two"].map((name) => run("a", { test: `a.py::${name}` }));
  expect(revise([one, two], [again]).runs).toEqual([again, one]);
});

test.each([
  [{ output_throughput: 795, "tpot.p50": 20 }, null, true],
  [{ output_throughput: 400, "tpot.p50": 20 }, null, false],
  [{ output_throughput: 800, "tpot.p50": 40 }, null, false],
  [{ output_throughput: 800, "tpot.p50": 20 }, "2000", false],
])("an acceptance on Trends is of one level and its metrics: %#", (metrics, recoveredAt, accepted) => {
  const [base, firstBad, head] = [run("a"), run("a", SLOWER), run("a", { metrics })];
  const onTrends = [{ firstBad, metrics: [{ metric: "output_throughput", value: 800 }], recoveredAt }];
  expect(isAcceptedOnTrends(compared([base], [head]).cases[0], head, onTrends)).toBe(accepted);
});
