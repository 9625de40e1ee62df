import { expect, test } from "vitest";
import { hardwareHeadline } from "./headline";

const row = (hardware, value, best) => ({ hardware, value, best: best && { y: best } });
const headline = (at, chosen = false) => hardwareHeadline({ at, relativeTo: "H200" }, "50", chosen);
const all = [row("GB300", 3000, 2400), row("B200", 2000, 1200), row("H200", 750, 600)];

test("the leader is held against each of the others, unless a base was chosen", () => {
  expect(headline(all).answer).toBe("At 50, GB300 gives 1.50× the output per GPU of B200 and 4.00× that of H200");
  expect(headline(all, true).answer).toBe("At 50, GB300 gives 4.00× and B200 2.67× the output per GPU of H200");
});

test("an interpolated value is never held against a measured one", () => {
  expect(headline([row("GB300", null, 2400), all[1]])).toEqual({
    answer: "At 50, GB300 gives 2.00× the output per GPU of B200",
    detail: "By the best measured run of each.",
  });
});

test("a hardware that misses the target is named, and gets no ratio", () => {
  const { answer, detail } = headline([all[0], row("H200", null, null)], true);
  expect(answer).toBe("At 50, GB300 gives 3,000 output tokens/s per GPU");
  expect(detail).toContain("No run on H200 meets the target.");
});
