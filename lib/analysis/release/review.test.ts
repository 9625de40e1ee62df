import { expect, test } from "vitest";
import { reviewViewSchema } from "@/lib/domain/release/review";
import { recordOf, reviewOf } from "./review";
import { changesOf, scoresOf } from "./review-charts";
import { compared, FAILED, run, SLOWER, testOf, waiver } from "./testing/compare";

const view = (given = {}) => reviewViewSchema.parse(given);
const names = (prefix: string, count: number) => Array.from({ length: count }, (_, at) => `${prefix}-${at}`);
const [slow, steady] = [names("slow", 30), names("steady", 40)];
const onB200 = { hardware: "B200" };

const comparison = compared(
  [...[...slow, ...steady, "waived"].map((name) => run(name)), run("calm", onB200)],
  [
    ...slow.map((name) => run(name, SLOWER)),
    ...[...steady, "first"].map((name) => run(name)),
    run("waived", FAILED),
    run("calm", onB200),
  ],
  {
    waivers: [waiver({ test: testOf("waived") })],
    planned: {
      tests: [
        { test: testOf("calm"), hardware: "B200" },
        { test: testOf("steady-0"), hardware: "GB300" },
        { test: testOf("absent"), hardware: "GB300" },
      ],
      emptySelections: [],
    },
  },
);

test("the worst cases come first, and asking for more reaches each case once", () => {
  const { cases, changes, caseCount } = reviewOf(comparison, view());
  expect([cases.items.length, cases.notable, cases.total, caseCount]).toEqual([25, 33, 74, 74]);
  expect(cases.items.every(({ status }) => status === "regressed")).toBe(true);
  expect(changes.items).toHaveLength(10);
  for (const whole of [reviewOf(comparison, view({ moreCases: 49 })), recordOf(comparison, view())])
    expect(whole.cases.items.map(({ key }) => key).sort()).toEqual(comparison.cases.map(({ key }) => key).sort());
});

test("a filter that leaves only good cases changes neither the verdict nor a count of the whole", () => {
  const review = reviewOf(comparison, view({ hardware: "b200" }));
  expect(review).toMatchObject({
    verdict: "fail",
    summary: comparison.summary,
    digest: comparison.digest,
    cases: { items: [], total: 1, notable: 0 },
    offered: { statuses: { regressed: 30, missing: 1, waived: 1, "needs-baseline": 1 }, hardware: ["GB300", "B200"] },
    coverage: {
      counts: { ran: 2, missing: 1 },
      tests: { total: 1 },
      byHardware: [
        { hardware: "GB300", counts: { ran: 1, missing: 1 } },
        { hardware: "B200", counts: { ran: 1, missing: 0 } },
      ],
    },
  });
});

test.each([
  [{ status: "waived" }, ["waived"]],
  [{ status: "needs-baseline" }, ["first"]],
  [{ status: "steady", model: "STEADY-7" }, ["steady-7"]],
  [{ status: "steady", kind: "stress" }, []],
])("%o lists %o", (filters, models) => {
  expect(reviewOf(comparison, view(filters)).cases.items.map(({ model }) => model)).toEqual(models);
});

test("a regression is charted before a larger gain, and a rise in latency is for the worse", () => {
  const changed = (output_throughput: number, tpot: number) => ({ metrics: { output_throughput, "tpot.p50": tpot } });
  const { cases } = compared(
    [run("gain"), run("loss"), run("drift")],
    [run("gain", changed(3000, 20)), run("loss", SLOWER), run("drift", changed(1000, 20.1))],
  );
  const signs = (metric?: string) => changesOf(cases, metric).map(({ of, excess }) => [of.title, Math.sign(excess)]);
  expect(signs()).toEqual([
    ["loss", -1],
    ["gain", 1],
    ["drift", -1],
  ]);
  expect(signs("ttft.p50")).toEqual([]);
});

test("a score is below its threshold exactly when the gate would fail it, and a sweep's eval is drawn once", () => {
  const scored = (title: string, head: number) => ({
    ...comparison.cases[0],
    title,
    accuracy: { task: "gsm8k", base: null, head, stderr: null, threshold: 0.1 + 0.2 },
  });
  const scores = scoresOf([scored("far", 0.9), scored("far", 0.9), scored("equal", 0.3), scored("under", 0.29)]);
  expect(scores.map(({ of, below, cases }) => [of.title, below, cases])).toEqual([
    ["under", true, 1],
    ["equal", false, 1],
    ["far", false, 2],
  ]);
});
