import { expect, test } from "vitest";
import { winsOf } from "./means";
import { report } from "./reports/report";
import { compared, FAILED, run } from "./testing/compare";

const at = (output_throughput: number, more = {}) => ({ metrics: { output_throughput, "tpot.p50": 20 }, ...more });
const CONTEXT = { board: "http://board.example", page: "http://board.example/release" };

test("each hardware has one geometric mean, in which a doubling and a halving cancel", () => {
  const onB200 = { hardware: "B200" };
  const { means } = compared(
    [run("a"), run("b"), run("crashes"), run("dropped"), run("a", onB200), run("b", onB200)],
    [run("a", at(2000)), run("b", at(500)), run("crashes", at(5000)), run("crashes", FAILED), run("new")].concat([
      run("a", at(1000, onB200)),
      run("b", at(1210, onB200)),
    ]),
  );
  expect(means.find(({ hardware }) => hardware === "GB300")).toMatchObject({
    change: expect.closeTo(0, 10),
    ...{ cases: 2, leftOut: 3, improved: 1, regressed: 1 },
  });
  expect(means.find(({ hardware }) => hardware === "B200")).toMatchObject({
    change: expect.closeTo(0.1, 10),
    cases: 2,
  });
});

test("a hardware with no throughput has no mean, rather than one of zero", () => {
  const latency = { metrics: { "tpot.p50": 20 } };
  expect(compared([run("a", latency)], [run("a", latency)]).means).toEqual([]);
});

test("wins are told however many losses come first, and a case that also lost is none", () => {
  const names = Array.from({ length: 600 }, (_, index) => `slower-${index}`);
  const comparison = compared(
    [...names, "faster", "fastest", "mixed"].map((name) => run(name)),
    [
      ...names.map((name) => run(name, at(500))),
      run("faster", at(1100)),
      run("fastest", at(1300)),
      run("mixed", { metrics: { output_throughput: 2000, "tpot.p50": 40 } }),
    ],
  );
  expect(winsOf(comparison.cases).map(({ of }) => of.model)).toEqual(["fastest", "faster"]);
  for (const format of ["markdown", "table"] as const)
    expect(report(format, comparison, CONTEXT)).toMatch(/geometric mean of 603 cases.*fastest.*\+30\.0%/s);
  expect(report("markdown", comparison, CONTEXT).length).toBeLessThan(65_000);
});

test("steady with a wide limit says so, whatever the verdict", () => {
  const noisy = at(950, { noise: { output_throughput: { spread: 0.03, leansOn: null } } });
  const passed = compared([run("a"), run("b")], [run("a", noisy), run("b")]);
  const said = /1 steady case has a limit of 1\d[.\d]*%, so a smaller loss there would not show/;
  expect(passed).toMatchObject({ verdict: "pass", summary: expect.stringMatching(said) });
  expect(compared([run("a"), run("b")], [run("a", noisy)]).notes).toEqual([expect.stringMatching(said)]);
  expect(compared([run("a")], [run("a")]).summary).not.toContain("limit");
});
