import fc from "fast-check";
import { expect, test } from "vitest";
import { configurationsOf } from "@/lib/analysis/explore/configurations";
import { limitsOf } from "@/lib/domain/gates/metric-limits";
import { capacityOf, RATE_MEASURES, replicasFor } from "./capacity";

const USUAL = {
  ...{ model: "M", hardware: "B200", gpus: 8, isl: 1000, osl: 100, concurrency: 8, study: null, precision: null },
  ...{ verdict: "pass", branch: "main", branchRole: "main", profile: {}, labels: {}, env: {}, pathParts: {} },
};
const run = (id: string, metrics: object, more = {}) => ({ ...USUAL, id, caseId: id, metrics, ...more });

function capacity(runs, requestRate: number, asked = {}) {
  const limits = limitsOf(asked);
  const { configurations } = configurationsOf(runs, {}, { measures: RATE_MEASURES, limits });
  const seen = runs.map(({ hardware }) => hardware);
  return capacityOf(configurations, seen, { requestRate, limits }, [{ name: "B200", pricePerHour: 0.1 }]);
}
const TTFT = { max: { "ttft.p99": 2000 } };

test.each([
  [2.1, 0.3, 7],
  [0.9, 0.3, 3],
  [20, 9.97, 3],
  [0.001, 50, 1],
])("%d requests/s at %d each takes %d replicas", (demand, rate, replicas) => {
  expect(replicasFor(demand, rate)).toBe(replicas);
});

test("a small deployment wins where whole replicas of the most efficient one would be wasted", () => {
  const runs = [run("large", { request_throughput: 100 }), run("small", { request_throughput: 5 }, { gpus: 1 })];
  expect(capacity(runs, 12).items).toMatchObject([{ runIds: ["small"], replicas: 3, gpus: 3, costPerHour: 0.3 }]);
  expect(capacity(runs, 150).items).toMatchObject([{ runIds: ["large"], replicas: 2, gpus: 16 }]);
});

test("no configuration that meets the limits serves the rate on fewer GPUs", () => {
  const whole = (max: number) => fc.integer({ min: 1, max });
  const measured = fc.record({ gpus: whole(8), rate: whole(40), ttft: fc.option(whole(4000)), failed: fc.boolean() });
  fc.assert(
    fc.property(fc.array(measured, { minLength: 1 }), whole(300), (all, demand) => {
      const runs = all.map(({ gpus, rate, ttft, failed }, at) =>
        run(`r${at}`, { request_throughput: rate, "ttft.p99": ttft }, { gpus, verdict: failed ? "fail" : "pass" }),
      );
      const needs = all
        .filter(({ ttft, failed }) => !failed && ttft !== null && ttft <= 2000)
        .map(({ gpus, rate }) => Math.ceil(demand / rate) * gpus);
      const { items, unanswered } = capacity(runs, demand, TTFT);
      expect(items.map(({ gpus }) => gpus)).toEqual(needs.length > 0 ? [Math.min(...needs)] : []);
      expect(items.length + unanswered.length).toBe(1);
    }),
    { seed: 16 },
  );
});

test("the rate is what was served: in requests, else in tokens over the measured length, else the set one", () => {
  const rateOf = (metrics: object) => capacity([run("a", metrics, { requestRate: 99 })], 1).items[0];
  expect(rateOf({ request_throughput: 3, output_throughput: 800 })).toMatchObject({
    ratePerReplica: 3,
    rateFromTokens: false,
  });
  expect(rateOf({ output_throughput: 800, "output_tokens.mean": 200 })).toMatchObject({ ratePerReplica: 4 });
  expect(rateOf({ output_throughput: 800 })).toMatchObject({ ratePerReplica: 8, rateFromTokens: true });
});

test("a hardware with no price has no cost", () => {
  expect(capacity([run("a", { request_throughput: 3 }, { hardware: "L4" })], 1).items).toMatchObject([
    { costPerHour: null },
  ]);
});

test.each([
  [{ request_throughput: 3 }, {}, "TTFT p99 was not recorded"],
  [{ request_throughput: 3, "ttft.p99": 2000.04 }, {}, "TTFT p99 is 2,000.04 ms, above the limit of 2,000 ms"],
  [{ request_throughput: 3, "ttft.p99": 2000 }, { gpus: null }, "has a GPU count"],
  [{ request_throughput: 0, "ttft.p99": 5 }, {}, "No run has a request throughput above 0"],
  [{ output_throughput: 9, "ttft.p99": 5 }, { osl: null }, "No run has a request throughput"],
  [{ request_throughput: 3, "ttft.p99": 5 }, { cutDown: "Ten requests" }, "None of its runs counts"],
])("%j with %j has no answer: %s", (metrics, more, reason) => {
  expect(capacity([run("a", metrics, more)], 1, TTFT)).toMatchObject({
    items: [],
    unanswered: [{ hardware: "B200", reason: expect.stringContaining(reason) }],
  });
});

test("the nearest miss is the one named", () => {
  const runs = [9000, 2500, null, 4000].map((ttft) => run(`${ttft}`, { request_throughput: 1, "ttft.p99": ttft }));
  expect(capacity(runs, 1, TTFT).unanswered).toMatchObject([{ runIds: ["2500"] }]);
});

test("unlike workloads are never sized together", () => {
  const runs = [run("a", { request_throughput: 3 }), run("b", { request_throughput: 30 }, { isl: 10 })];
  expect(() => capacity(runs, 1)).toThrow("M at 10/100 and M at 1000/100. Choose one");
});
