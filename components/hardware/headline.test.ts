import fc from "fast-check";
import { expect, test } from "vitest";
import { atTarget } from "@/lib/analysis/hardware/frontier";
import { hardwareHeadline } from "./headline";

/** Its frontier, as tokens/s per user and tokens/s per GPU. */
function gpu(hardware: string, ...points: [number, number][]) {
  const front = points.map(([x, y]) => ({ x, y }));
  return { hardware, ...atTarget(front, 50, 1) };
}
const headline = (at, chosen = false) => hardwareHeadline({ at, relativeTo: "H200" }, "50", chosen);
const all = [
  gpu("GB300", [40, 3600], [60, 2400]),
  gpu("B200", [40, 2500], [60, 1500]),
  gpu("H200", [40, 900], [60, 600]),
];

test("the leader is held against each of the others, unless a base was chosen", () => {
  expect(headline(all)).toEqual({
    answer: "At 50, GB300 gives 1.50× the output per GPU of B200 and 4.00× that of H200",
    detail: "Interpolated between the two nearest runs of each.",
  });
  expect(headline(all, true).answer).toBe("At 50, GB300 gives 4.00× and B200 2.67× the output per GPU of H200");
});

test("an interpolated value is never held against a measured one", () => {
  expect(headline([gpu("GB300", [60, 2400]), all[1]])).toEqual({
    answer: "At 50, GB300 gives 1.60× the output per GPU of B200",
    detail: "By the best measured run of each.",
  });
});

test("what was measured leads where interpolation crosses a wide gap", () => {
  const { answer, detail } = headline([gpu("GB300", [20, 1625], [80, 15]), gpu("B200", [45, 520], [55, 450])]);
  expect(answer).toBe("At 50, B200 gives 30.0× the output per GPU of GB300");
  expect(detail).toContain("its best run that meets it gave 15.0 tokens/s per GPU, and interpolation says 820.0");
});

test("no third hardware changes the ratio of two others", () => {
  const point = fc.tuple(fc.integer({ min: 1, max: 200 }), fc.integer({ min: 1, max: 1400 }));
  fc.assert(
    fc.property(point, point, ([x, y], [further, more]) => {
      const third = gpu("L4", [x, y], [x + further, Math.min(y, more) / 2]);
      expect(headline([all[0], all[1], third]).answer).toContain("GB300 gives 1.50× the output per GPU of B200");
    }),
    { seed: 16 },
  );
  expect(headline([all[0], all[1], gpu("L4", [90, 24])]).detail).toBe(
    "The ratio with B200 is interpolated, and that with L4 is of the best measured runs.",
  );
});

test("a hardware that misses the target is named, and gets no ratio", () => {
  const { answer, detail } = headline([all[0], gpu("H200", [30, 900])], true);
  expect(answer).toBe("At 50, GB300 gives 2,400 output tokens/s per GPU");
  expect(detail).toContain("No run on H200 meets the target.");
});
