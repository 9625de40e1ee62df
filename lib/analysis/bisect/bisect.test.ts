import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { FAILED, run } from "@/lib/analysis/release/testing/compare";
import { buildsApart, liesWithin } from "./between";
import { judgeStep } from "./judge-step";
import { bisectionOf } from "./narrow";

const hash = (at: number) => `c${String(at).padStart(3, "0")}`.padEnd(40, "a");
const COMMITS = 16;

function regression(fields = {}, limit = 0.03) {
  const made = (at: number) => run("llama", { build: `nightly-${100 + at}`, commit: hash(at), ...fields });
  const [lastGood, firstBad] = [made(0), made(COMMITS)];
  const levels = { metric: "output_throughput", reference: 1000, value: 900, change: -0.1, limit };
  return { firstBad, metrics: [{ ...levels, lastGood, firstBad, recoveredIn: null }] };
}

const tested = (output_throughput: number, fields = {}) => ({
  commitsSinceGood: null,
  commitsToBad: null,
  ...run("llama", { metrics: { output_throughput }, ...fields }),
});
const atCommit = (at: number, level: number, fields = {}) =>
  tested(level, {
    build: hash(at),
    commit: hash(at),
    commitsSinceGood: Math.max(0, at),
    commitsToBad: Math.max(0, COMMITS - at),
    ...fields,
  });
const narrowedBy = (...runs) => bisectionOf("nightly-116", [regression()], runs, "https://git.example/llm");

test.each([
  ["nightly-99", "nightly-104", 5],
  ["1.3.0rc2", "1.3.0rc1", -1],
  ["v1.3.0-9-g1a2b3c4", "v1.3.0-12-gf00ba47", 3],
  ["main-2026-05-31", "main-2026-06-01", 70],
  ["1.2.1", "1.3.0", null],
  ["1.3.0rc1", "1.3.0.dev5", null],
  ["1a2b3c4", "1a2b3c9", null],
  ["nightly", "nightly", null],
  [null, "7", null],
])("from build %s to %s is %s", (from, to, apart) => expect(buildsApart(from, to)).toBe(apart));

test("a build lies within a regression only on its branch, and if it was tested after the first bad one", () => {
  const range = { lastGood: "n-41", firstBad: "n-48", branch: "main", firstBadAt: "2026-05-02" };
  const late = { build: "n-45", branch: "main", startedAt: "2026-05-03" };
  const others = [
    { build: "n-41" },
    { build: "n-48" },
    { build: "n-49" },
    { branch: "pull/1" },
    { startedAt: "2026-05-01" },
  ];
  expect([{}, ...others].map((other) => liesWithin({ ...late, ...other }, range))).toEqual([
    true,
    ...others.map(() => false),
  ]);
});

describe("a commit's results", () => {
  const judged = (...runs) => judgeStep(runs, [regression()]);

  test.each([
    [1200, "good"],
    [966, "good"],
    [965, "skip"],
    [933, "skip"],
    [932, "bad"],
    [0, "bad"],
  ])("at %i, between 1,000 and 900, are %s", (level, verdict) => expect(judged(tested(level)).verdict).toBe(verdict));

  test.each([
    [FAILED, "The run failed: CUDA out of memory"],
    [{ cutDown: "It has 10 requests." }, "The run is shortened. It has 10 requests"],
    [{ metrics: {} }, "The run measured nothing"],
    [{ metrics: { "ttft.p50": 9 } }, "It has no Output throughput"],
  ])("are skipped, and never bad, for %j", (fields, reason) =>
    expect(judged(tested(900, fields))).toMatchObject({ verdict: "skip", reason, otherCase: false }),
  );

  test("under other serving settings are skipped", () => {
    const cases = [regression({ profile: { tp: 4 } })];
    expect(judgeStep([tested(900, { profile: { tp: 2 } })], cases).reason).toContain("tp 4 → 2");
  });

  test("give their median, leaving out a crash", () =>
    expect(judged(tested(905), tested(1000), tested(995), tested(0, FAILED))).toMatchObject({
      verdict: "good",
      reading: { value: 995 },
    }));

  test("of a sweep go by the case that moved most clearly, even where that one crashed alone", () => {
    const light = { caseId: "light", concurrency: 4 };
    const cases = [regression(light, 0.09), regression()];
    expect(judgeStep([tested(1000, light), tested(900)], cases).verdict).toBe("bad");
    expect(judgeStep([tested(1000, light), tested(900, FAILED)], [regression()])).toMatchObject({
      verdict: "skip",
      otherCase: false,
    });
  });

  test("that lack a field take the regression's, unless that leaves a choice", () => {
    const bare = { ...tested(900), caseId: "bare", hardware: null };
    expect(judged(bare)).toMatchObject({ verdict: "bad", reason: expect.stringContaining("It gives no hardware") });
    expect(judgeStep([bare], [regression(), regression({ hardware: "H200" })])).toMatchObject({
      otherCase: true,
      reason: expect.stringContaining("Give its hardware"),
    });
    expect(judged(tested(900, { hardware: "H200" }))).toMatchObject({
      verdict: "skip",
      otherCase: true,
      reason: expect.stringContaining("hardware is H200, not GB300"),
    });
  });
});

describe("the range", () => {
  test("is the nearest good and bad commits, in whatever order they were tested", () =>
    fc.assert(
      fc.property(
        fc.integer({ min: 1, max: COMMITS }),
        fc.array(fc.integer({ min: -2, max: COMMITS + 2 })),
        (cause, places) => {
          const { narrowed, cautions } = narrowedBy(...places.map((at) => atCommit(at, at < cause ? 1000 : 900)));
          const good = Math.max(0, ...places.filter((at) => at < cause));
          const bad = Math.min(COMMITS, ...places.filter((at) => at >= cause));
          expect(cautions).toEqual([]);
          if (bad - good === COMMITS) expect(narrowed).toBeNull();
          else
            expect(narrowed).toMatchObject({
              commits: bad - good,
              commitRange: `https://git.example/llm/compare/${hash(good)}...${hash(bad)}`,
            });
        },
      ),
      { seed: 1, numRuns: 300 },
    ));

  test("goes by build numbers, or else by the latest tests, and then counts no commits", () => {
    const builds = (...all) => all.map(([build, level]) => tested(level, { build }));
    expect(
      narrowedBy(...builds(["nightly-109", 1000], ["nightly-111", 900], ["nightly-104", 1000], ["nightly-114", 900]))
        .narrowed,
    ).toMatchObject({ summary: "Narrowed to nightly-109 → nightly-111", commits: null });
    expect(narrowedBy(...builds(["oak", 1000], ["elm", 900], ["ash", 1000])).narrowed.summary).toBe(
      "Narrowed to ash → elm",
    );
  });

  test("is not narrowed by results that contradict each other, or the history", () => {
    const crossed = narrowedBy(atCommit(2, 1000), atCommit(5, 900), atCommit(8, 1000), atCommit(12, 900));
    expect(crossed).toMatchObject({
      narrowed: { commits: 10 },
      cautions: [expect.stringContaining("is bad, but the later")],
    });
    for (const surprise of [atCommit(COMMITS, 1000), atCommit(0, 900)])
      expect(narrowedBy(atCommit(15, 1000), surprise)).toMatchObject({
        narrowed: null,
        cautions: [expect.stringContaining("the machine")],
      });
  });

  test("names no commit for a case that was last good before the commits that were counted", () => {
    const weekly = regression({ hardware: "H200" }, 0.05);
    weekly.metrics[0].lastGood = run("llama", { hardware: "H200", build: "nightly-70", commit: "0ddba11" });
    const { narrowed } = bisectionOf(
      "nightly-116",
      [regression(), weekly],
      [atCommit(1, 900, { hardware: "H200" })],
      null,
    );
    expect(narrowed).toMatchObject({ commits: null, lastGood: { build: "nightly-70" } });
  });
});
