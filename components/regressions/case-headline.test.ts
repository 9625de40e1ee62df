import { expect, test } from "vitest";
import { caseHeadline, pointInQuestion } from "./case-headline";

const point = (runId, more = {}) => ({
  runId,
  build: runId,
  status: "steady",
  verdict: "pass",
  change: -0.004,
  limit: 0.02,
  aside: null,
  onset: null,
  limits: [],
  ...more,
});
const fall = point("b", { status: "regressed", change: -0.09, onset: "b" });
const stillDown = point("c", { onset: "b" });
function said(points, runId = null) {
  const { look, answer, detail } = caseHeadline(
    { points, metric: "output_throughput" },
    pointInQuestion(points, runId),
  );
  return `${look.label}. ${answer}. ${detail ?? ""}`.trim();
}

test("a standing fall is the answer, though the latest run is steady at its new level", () => {
  expect(said([point("a"), fall, stillDown])).toBe(
    "Beyond noise. Output throughput regressed by 9.0% in b, against a noise limit of 2%. It has not come back in the 1 run since.",
  );
  expect(said([point("a"), fall, stillDown], "c")).toContain("part of the regression that began in b");
});

test("a fall says whether later runs bore it out", () => {
  expect(said([point("a"), fall])).toContain("No run has followed yet");
  expect(said([point("a"), fall, point("d")], "b")).toContain("It lasted until d");
  expect(said([fall, point("d", { status: "unjudged" })], "b")).toContain("cannot be held against it");
  expect(said([point("a"), fall, point("d")])).toMatch(/^Within noise. Output throughput moved −0.4% in d/);
});

test("a crashed run is never called an improvement", () => {
  const crash = point("x", { status: "improved", change: 0.06, verdict: "fail", aside: "failed" });
  expect(said([point("a"), crash], "x")).toMatch(/^Unjudged. The run in x is not sound/);
});

test("a latest run that is past its limit is the answer, until a run meets it again", () => {
  const limits = [{ side: "min", metric: "output_throughput", limit: 900 }];
  const slow = point("x", { value: 899.99, limits, verdict: "fail", aside: "failed" });
  expect(said([point("a"), slow])).toContain(
    "Past its limit. Output throughput is 899.99 tokens/s, below the minimum of 900 tokens/s, in x",
  );
  expect(said([slow, point("d", { value: 900, limits })])).toMatch(/^Within noise/);
});
