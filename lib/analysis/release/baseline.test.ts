import { expect, test } from "vitest";
import { freeze, promote, revise } from "./baseline";
import { pairRuns } from "./pair";
import { compared, exemption, FAILED, INVALID, run, SLOWER } from "./testing/compare";

const names = (runs) => runs.map(({ model }) => model);

test("failed, invalid and cut-down runs are left out", () => {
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
  expect(revised.summary.change).toBe("Added 1 case, replaced 1 case and left out 1 case with no sound, full run");
  expect(revise([kept], [run("a", FAILED)])).toBeNull();
});

test("a revision takes a case's sound run though another failed, and remembers a new case that only failed", () => {
  const [kept, retry, failed] = [run("a"), run("b"), run("c", FAILED)];
  const { runs, leftOut, summary } = revise([kept, run("b")], [run("b", FAILED), retry, failed]);
  expect([runs, names(leftOut)]).toEqual([
    [kept, retry],
    ["b", "c"],
  ]);
  expect(summary.change).toBe("Replaced 1 case and left out 1 case with no sound, full run");
  expect(revise([kept], [retry]).summary.change).toBe("Added 1 case");
});

test("a promotion still owes a case that failed and was then not run", () => {
  const base = [run("dropped", FAILED), run("again", FAILED), run("fixed", { ...FAILED, size: 9000 })];
  const head = [run("again", FAILED), run("fixed")];
  const next = promote(pairRuns(base, head), compared(base, head));
  expect([next.leftOut, names(next.runs)]).toEqual([[head[0], base[0]], ["fixed"]]);
});

test("a promotion follows a stress stage that moved", () => {
  const point = (concurrency) => run("m", { caseId: `point-${concurrency}`, concurrency, sweepPoint: true });
  const stage = (concurrency) => run("m", { caseId: `stage-${concurrency}`, concurrency, stressStage: true });
  const [base, head] = [
    [point(32), stage(128)],
    [stage(32), point(128)],
  ];
  expect(promote(pairRuns(base, head), compared(base, head)).runs).toEqual(head);
});

test("a promotion keeps the base's numbers where the build has none, except for retired cases", () => {
  const base = ["ran", "missing", "failed", "smoke", "retired"].map((name) => run(name));
  const head = [run("ran", SLOWER), run("failed", FAILED), run("smoke", { size: 8 })];
  const next = promote(
    pairRuns(base, head),
    compared(base, head, { exemptions: [exemption({ caseId: "retired@GB300" })] }),
  );
  expect(next.runs.map(({ id }) => id)).toEqual([head[0], base[1], base[2], base[3]].map(({ id }) => id));
  expect(names(next.leftOut)).toEqual(["failed", "smoke"]);
  expect(next.summary.change).toBe("Froze 1 case, and kept 3 cases from build 1.0");
});
