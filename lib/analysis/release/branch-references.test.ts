import { describe, expect, test } from "vitest";
import { judgeRun } from "@/lib/analysis/regressions/detector/judge";
import { toHistoryRun } from "@/lib/analysis/regressions/history-run";
import type { ReleaseRun } from "@/lib/domain/release/baselines";
import { partAgainst } from "@/lib/domain/release/own-branch";
import { referencesOn } from "./branch-references";
import { type CompareInput, pairsOf, type SideRuns } from "./compare";
import { report } from "./reports/report";
import { BARE, compared, FAILED, INVALID, run, side, testOf } from "./testing/compare";

const PR = { branch: "faster", branchRole: "other" } as const;
const CONTEXT = { board: "http://board.example", page: "http://board.example/release" };
const at = (output_throughput: number, tpot = 20) => ({ metrics: { output_throughput, "tpot.p50": tpot } });
const nights = (name: string, count: number, more = {}) => Array.from({ length: count }, () => run(name, more));

function againstMain(history: ReleaseRun[], runs: ReleaseRun[], more: Partial<CompareInput> = {}) {
  const found = referencesOn("main", history, runs);
  const references = side(
    "main",
    found.runs.map((each) => ({ ...each, scores: [] })),
  );
  const base: SideRuns = { ...references, notes: found.notes, side: { ...references.side, kind: "branch" } };
  const head = side("pr", runs);
  return compared([], runs, { base, head, pairs: pairsOf(base, head, {}), history, ...more });
}

const linesOf = (comparison: ReturnType<typeof compared>, format: "markdown" | "table" = "markdown") =>
  report(format, comparison, CONTEXT).trimEnd().split("\n");
const MAIN = ["a", "b", "c"].flatMap((name) => nights(name, 12));

test("a gain in the cases that ran passes, leads the report, and nothing is missing", () => {
  const comparison = againstMain(MAIN, [run("a", { ...PR, ...at(1060) }), run("b", PR), run("z", PR)]);
  expect(comparison).toMatchObject({ verdict: "pass", counts: { improved: 1, steady: 1, new: 1, missing: 0 } });
  expect(linesOf(comparison)[6]).toMatch(/^\| improved \| \[a on GB300.*Output throughput \+6.0% \(1,000 → 1,060/);
});

test("the report is one line when nothing moved", () => {
  for (const format of ["markdown", "table"] as const)
    expect(linesOf(againstMain(MAIN, [run("a", PR), run("b", PR)]), format)).toEqual([
      expect.stringContaining("Nothing moved in 2 cases: build pr against branch main."),
    ]);
});

const tuned = (max_batch_size: number) => ({ profile: { max_batch_size } });
const planned = { planned: { tests: [{ test: testOf("b"), hardware: "GB300" }], emptySelections: [] } };

test.each<[string, ReleaseRun[], Partial<ReleaseRun>[], string, Partial<CompareInput>?]>([
  ["no runs", MAIN, [], "incomplete"],
  ["a crash", MAIN, [{ ...FAILED, ...BARE }], "fail"],
  ["a failure and a passing retry", MAIN, [FAILED, {}], "fail"],
  ["an invalid run", MAIN, [INVALID], "incomplete"],
  ["a shortened run", MAIN, [{ size: 10 }], "incomplete"],
  ["a lost metric", MAIN, [{ metrics: { output_throughput: 1000 } }], "incomplete"],
  ["no reference", [], [{}], "incomplete"],
  ["only smoke runs on main", nights("a", 5, { size: 10 }), [{}], "incomplete"],
  ["other serving settings", nights("a", 5, tuned(8)), [tuned(64)], "incomplete"],
  ["a planned test that did not run", MAIN, [{}], "incomplete", planned],
  ["some runs that could not be compared", nights("a", 5, tuned(8)), [tuned(8), tuned(64)], "pass"],
])("%s never reads as nothing moved", (_name, history, heads, verdict, more = {}) => {
  const comparison = againstMain(
    history,
    heads.map((each) => run("a", { ...PR, ...each })),
    more,
  );
  expect(comparison.verdict).toBe(verdict);
  for (const format of ["markdown", "table"] as const)
    expect(linesOf(comparison, format).join()).not.toContain("Nothing moved");
});

test("the branch's other tests and serving settings are not owed", () => {
  const alternating = Array.from({ length: 12 }, (_, night) => night % 2);
  const history = alternating.flatMap((odd) => [
    run("a", { ...tuned(odd ? 64 : 8), ...at(odd ? 2000 : 1000) }),
    run("b", { test: testOf(odd ? "b-long" : "b"), ...at(odd ? 500 : 1000) }),
  ]);
  const { cases } = againstMain(history, [run("a", { ...PR, ...tuned(8) }), run("b", PR)]);
  expect(cases.map(({ status, metrics }) => [status, metrics[0]?.base])).toEqual(Array(2).fill(["steady", 1000]));
});

test("each metric's base is the detector's reference, wherever its level began", () => {
  for (let seed = 1; seed <= 30; seed++) {
    const wobble = (night: number) => 1 + 0.004 * Math.sin(seed * 7.7 + night * night);
    const history = Array.from({ length: 25 }, (_, night) =>
      run("a", at((night < seed ? 1000 : 800) * wobble(night), (night < 30 - seed ? 20 : 30) * wobble(-night - 1))),
    );
    const head = run("a", PR);
    const { judgements } = judgeRun(toHistoryRun(head), history.map(toHistoryRun));
    expect(againstMain(history, [head]).cases[0]?.metrics.map(({ base }) => base)).toEqual(
      judgements.map(({ reference }) => reference),
    );
  }
});

test("a loss that the branch has too is pointed out", () => {
  const history = [...nights("a", 12), run("a", { ...at(900), regressed: true })];
  expect(againstMain(history, [run("a", { ...PR, ...at(900) })])).toMatchObject({
    verdict: "fail",
    notes: [expect.stringContaining("regressed too")],
  });
});

describe("a build name that several branches report", () => {
  const on = (branch: string) =>
    ({ branch, branchRole: branch === "main" ? "main" : "other", startedAt: "2026" }) as const;
  test.each<[string[], string[], string | null, string[], number]>([
    [["main", "one"], [], null, ["one"], 0],
    [["main", "one"], [], "main", ["main"], 0],
    [["main"], [], null, ["main"], 0],
    [["main"], [], "one", [], 0],
    [["main"], ["one"], null, [], 0],
    [["one", "two"], [], null, ["one"], 1],
    [["one", "two"], [], "two", ["two"], 0],
    [["one", "two"], [], "three", [], 0],
  ])("run on %j, planned on %j and asked for %s is %j", (runs, plans, wanted, own, gaps) => {
    const part = partAgainst(on("main"), wanted ? on(wanted) : null, runs.map(on), plans.map(on));
    expect([part.runs.map(({ branch }) => branch), part.gaps?.length ?? 0]).toEqual([own, gaps]);
  });
});
