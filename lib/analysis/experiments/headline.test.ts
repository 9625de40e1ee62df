import { expect, test } from "vitest";
import { run } from "@/lib/analysis/release/testing/compare";
import { experimentOf } from "./experiment";

const METRICS = {
  output_throughput: 1000,
  total_throughput: 2000,
  ...{ "ttft.p50": 100, "tpot.p50": 20, "e2e.p50": 5000, "ttft.p99": 300, "tpot.p99": 30, "e2e.p99": 7000 },
};
const WHOLE = { requests: { planned: 400, ok: 400 }, logs: [], artifacts: [], findings: [], gates: [], inputs: {} };
const failing = (gate: string) => ({ verdict: "fail", gates: [{ name: gate, status: "fail", reason: "It failed" }] });

const having = (metric: string, values: number[], more = {}) =>
  values.map((value) => ({ metrics: { ...METRICS, [metric]: value }, ...more }));
const ttft = (values: number[], more = {}) => having("ttft.p50", values, more);
const scored = (values: number[], more = {}) =>
  values.map((value) => ({ gatedScore: { task: "gsm8k", filter: null, metric: "em", value, stderr: 0.008, ...more } }));

function experiment(control: object[], treatment: object[]) {
  const trials = Object.entries({ control, treatment }).flatMap(([arm, own]) =>
    own.map((fields) => ({ ...run("m"), ...WHOLE, metrics: METRICS, arm, ...fields })),
  );
  return experimentOf("e", trials);
}

test.each([
  [
    "regressed",
    ttft([100, 101]),
    ttft([134, 135.5]),
    /^The treatment is slower: TTFT p50 \+34.1%. Every trial passed.$/,
  ],
  ["improved", ttft([134, 135.5]), ttft([100, 101]), /^The treatment is faster: TTFT p50 −25.4%/],
  ["may-have-regressed", ttft([100, 106, 94]), ttft([125, 135, 119]), /^The treatment may be slower: TTFT p50 \+26/],
  // Beyond its own interval, but small, and one metric of eight.
  ["not-reproduced", ttft([100, 101, 99]), ttft([103, 104, 102]), /not reproduced/],
  ["not-reproduced", ttft([80, 120]), ttft([100, 168]), /not reproduced/],
  ["not-reproduced", ttft([100]), ttft([134]), /not reproduced/],
  ["not-reproduced", ttft([100, 100]), ttft([100.1, 100.1]), /not reproduced/],
  ["not-reproduced", ttft([100, 101]), ttft([134, 135], { cutDown: "A smoke run" }), /not reproduced/],
  [
    "regressed",
    ttft([100, 101]),
    [134, 135].map((value) => ({ metrics: { ...METRICS, "ttft.p50": value, output_throughput: 2000 } })),
    /slower: TTFT p50 \+33.8%. It gains in Output throughput 2×/,
  ],
  ["regressed", scored([0.9, 0.901]), scored([0.8, 0.801]), /less accurate: Accuracy −11.1%/],
  // The same questions give the same score each time, whatever its standard error.
  ["not-reproduced", scored([0.9, 0.9]), scored([0.888, 0.888]), /not reproduced/],
  ["regressed", scored([5, 5], { lowerIsBetter: true }), scored([6, 6], { lowerIsBetter: true }), /less accurate/],
  ["treatment-fails", ttft([100, 101]), ttft([134, 135], failing("limits")), /always failed.* is slower: TTFT/],
  ["treatment-fails", ttft([134, 135]), ttft([100, 101], failing("logs")), /^The treatment always failed[^:]*$/],
  [
    "regressed",
    ttft([100, 101], failing("accuracy")),
    ttft([134, 135]),
    /^The treatment is slower.* control always failed/,
  ],
  // A server that crashed early was never under the full load.
  ["effect-supported", ttft([100, 101], failing("logs")), ttft([134, 135]), /^The control always failed[^:]*$/],
  ["regressed", ttft([100, 101], { verdict: "unjudged" }), ttft([134, 135], { verdict: "unjudged" }), /\+33.8%.$/],
  ["invalid", ttft([100, 101]), ttft([134, 135], { image: "other" }), /^Nothing can be concluded/],
])("%s (%#)", (headline, control, treatment, summary) => {
  expect(experiment(control, treatment)).toMatchObject({ headline, summary: expect.stringMatching(summary) });
});

test.each([2, 3, 5])("with %i trials an arm and eight noisy metrics, chance alone is seldom confirmed", (size) => {
  let state = size;
  function uniform(): number {
    state = (state * 48_271) % 2_147_483_647;
    return state / 2_147_483_647;
  }
  const normal = (): number => Math.sqrt(-2 * Math.log(uniform())) * Math.cos(2 * Math.PI * uniform());
  const arm = () =>
    Array.from({ length: size }, () => ({
      metrics: Object.fromEntries(Object.entries(METRICS).map(([key, value]) => [key, value * (1 + 0.03 * normal())])),
    }));
  const all = Array.from({ length: 600 }, () => experiment(arm(), arm()).differences);
  const share = (fits): number => all.filter((differences) => differences.some(fits)).length / all.length;
  expect(share(({ evidence }) => evidence === "confirmed")).toBeLessThan(0.065);
  if (size > 2) expect(share(({ status }) => status !== "steady")).toBeGreaterThan(0.15);
});
