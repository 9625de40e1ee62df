import { expect, test } from "vitest";
import { caseHeadline } from "./case-headline";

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
const drop = point("b", { status: "regressed", change: -0.09, onset: "b" });
const stillDown = point("c", { onset: "b" });
function said(points, runId = null, { recovery = {}, ...more } = {}) {
  const regression = { firstBad: drop, change: -0.09, limit: 0.02, changedSettings: [], recoveredWith: [] };
  const onsets = points.some(({ runId }) => runId === "b") ? [{ ...regression, recoveredIn: null, ...recovery }] : [];
  const history = { points, onsets, metric: "output_throughput", latestFailure: null, failedInARow: 0, ...more };
  const { look, answer, detail } = caseHeadline(history, runId);
  return `${look.label}. ${answer}. ${detail ?? ""}`.trim();
}

test("an open regression is the answer, though the latest run is steady at its new level", () => {
  expect(said([point("a"), drop, stillDown])).toBe(
    "Beyond noise. Output throughput regressed by 9.0% in b, against a noise limit of 2%. It has not come back in the 1 run since. It may still be a blip.",
  );
  expect(said([point("a"), drop, stillDown], "c")).toContain("part of the regression that began in b");
});

test("a regression says whether later runs bore it out", () => {
  const recovery = { recoveredIn: point("d") };
  expect(said([point("a"), drop])).toContain("No run has followed yet");
  expect(said([point("a"), drop, point("d")], "b", { recovery })).toContain("It lasted until d");
  expect(said([point("a"), drop, point("d")], null, { recovery })).toMatch(
    /^Within noise. Output throughput moved −0.4% in d/,
  );
});

test("a steady run of other settings does not hide an open regression", () => {
  expect(said([point("a"), drop, point("other")])).toMatch(/^Beyond noise/);
});

test("a regression names the settings that it began and ended with", () => {
  const changed = [{ key: "max_batch_size", base: "256", head: "64" }];
  const first = point("b", { status: "unjudged", change: null, limit: null, onset: "b" });
  expect(said([point("a"), first], null, { recovery: { changedSettings: changed } })).toMatch(
    /^Beyond noise. Output throughput regressed by 9.0% in b.*It began with max_batch_size 256 → 64.$/,
  );
  const recovery = { recoveredIn: point("d"), recoveredWith: changed };
  expect(said([drop, point("d")], "b", { recovery })).toContain("It recovered with max_batch_size 256 → 64.");
});

test("a crashed run is never called an improvement", () => {
  const crash = point("x", { status: "improved", change: 0.06, verdict: "fail", aside: "failed" });
  expect(said([point("a"), crash], "x")).toMatch(/^Fail. The run in x says nothing reliable/);
});

test("failed latest runs are the answer, though they left no point", () => {
  const failing = { latestFailure: point("x", { verdict: "fail" }), failedInARow: 11 };
  expect(said([point("a")], null, failing)).toMatch(/^Fail. None of its last 11 runs passed/);
  expect(said([], null, { ...failing, failedInARow: 1 })).toBe("Fail. Its latest run, in x, failed.");
  expect(said([point("a"), drop], null, failing)).toContain("Before that: Output throughput regressed by 9.0%");
  expect(said([point("a")], "a", failing)).toMatch(/^Within noise/);
});

test("a latest run that is past its limit is the answer, until a run meets it again", () => {
  const limits = [{ side: "min", metric: "output_throughput", limit: 900 }];
  const slow = point("x", { value: 899.99, limits, verdict: "fail", aside: "failed" });
  expect(said([point("a"), slow])).toContain(
    "Past its limit. Output throughput is 899.99 tokens/s, below the minimum of 900 tokens/s, in x",
  );
  expect(said([slow, point("d", { value: 900, limits })])).toMatch(/^Within noise/);
});
