import { describe, expect, test } from "vitest";
import { fisherExact, fisherOf, trialsNeeded } from "./fisher";
import { criticalT, differenceOf } from "./interval";

const arm = (failed: number, passed: number) => ({ failed, passed });

describe("Fisher's exact test", () => {
  test.each([
    [arm(2, 0), arm(0, 2), 1 / 3, 1 / 6],
    [arm(0, 3), arm(3, 0), 1 / 10, 1 / 20],
    [arm(4, 0), arm(0, 4), 1 / 35, 1 / 70],
    [arm(3, 1), arm(1, 3), 17 / 35, 17 / 70],
    [arm(8, 2), arm(1, 5), 280 / 8008, 196 / 8008],
    [arm(1, 1), arm(1, 1), 1, 5 / 6],
    [arm(0, 2), arm(0, 2), 1, 1],
    [arm(1, 0), arm(0, 1), 1, 1 / 2],
  ])("%o against %o", (a, b, p, oneSided) => {
    expect(fisherExact(a, b).p).toBeCloseTo(p, 9);
    expect(fisherExact(b, a).p).toBeCloseTo(p, 9);
    expect(fisherExact(a, b).oneSided).toBeCloseTo(oneSided, 9);
  });

  test("a clean split needs four trials an arm, a flaky one more, and equal rates never do", () => {
    expect(trialsNeeded(arm(2, 0), arm(0, 2))).toBe(4);
    expect(trialsNeeded(arm(1, 1), arm(0, 2))).toBe(10);
    expect(trialsNeeded(arm(1, 1), arm(2, 2))).toBeNull();
  });

  test("says what two trials an arm cannot prove, and what four can", () => {
    expect(fisherOf(arm(2, 0), arm(0, 2)).meaning.join(" ")).toMatch(
      /33.3% .* 2 trials an arm cannot prove .* takes 4 trials/,
    );
    expect(fisherOf(arm(4, 0), arm(0, 4)).meaning[1]).toMatch(/rare enough/);
    expect(fisherOf(arm(0, 2), arm(0, 2)).meaning[1]).toMatch(/64% of the time. It takes 14/);
    expect(fisherOf(arm(0, 0), arm(0, 2))).toBeNull();
  });
});

describe("the interval of a difference", () => {
  test.each([
    [1, 12.706],
    [2, 4.303],
    [3, 3.182],
    [4, 2.776],
    [9, 2.262],
    [30, 2.042],
    [1000, 1.962],
  ])("t for %i degrees of freedom is %d", (freedom, t) => expect(criticalT(freedom)).toBeCloseTo(t, 3));

  test("is Welch's, as a share of the control", () => {
    const { change, interval } = differenceOf("output_throughput", [99, 101], [109, 111]);
    expect(change).toBeCloseTo(0.1);
    expect(interval.high - change).toBeCloseTo((4.3027 * Math.SQRT2) / 100, 4);
    expect(differenceOf("output_throughput", [99, 101], [109, 111]).status).toBe("improved");
    expect(differenceOf("tpot.p50", [99, 101], [109, 111]).status).toBe("regressed");
    expect(differenceOf("tpot.p50", [99, 101], [103, 105]).status).toBe("steady");
  });

  test("is unknown with one trial an arm, or a control of zero", () => {
    expect(differenceOf("score", [1], [2, 3]).interval).toBeNull();
    expect(differenceOf("score", [0, 0], [2, 3])).toMatchObject({ change: null, interval: null });
  });
});
