import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { NEARBY_RUNS } from "@/lib/domain/regressions/regression";
import { judgeRun } from "./detector/judge";
import { toHistoryRun } from "./history-run";
import { followRegressions, rankOf } from "./regressions";
import { groupId, groupWithId, regressedCase, triageItem } from "./triage";

const timeOf = (night) => new Date(night * 86_400_000).toISOString();
const times = (count, ...nights) => Array.from({ length: count }, () => nights).flat();
const withBatch = (batch) => (value, more?) => ({ value, profile: { batch }, ...more });
const [A, B, C] = [withBatch(256), withBatch(64), withBatch(128)];

/** A night is its throughput, or that with other fields. The detector judges them. */
function nightsOf(nights) {
  const runs = nights.map((given, night) => {
    const { value, total, ...more } = typeof given === "number" ? { value: given, total: undefined } : given;
    return {
      id: String(night),
      build: `build ${night}`,
      startedAt: timeOf(night),
      position: timeOf(night),
      branchRole: "main",
      verdict: "pass",
      profile: {},
      env: {},
      size: null,
      fullSize: { requests: null, samples: null },
      gatedScore: null,
      peerNoise: null,
      metrics: { output_throughput: value, ...(total && { total_throughput: total }) },
      ...more,
    };
  });
  const history = runs.map(toHistoryRun);
  return runs.map((run, at) => ({ ...run, judgements: judgeRun(history[at], history).judgements }));
}

const inOrder = (regressions) => regressions.toSorted((a, b) => a.runsBefore - b.runsBefore);
const fromScratch = (runs) => inOrder(followRegressions({ since: "", runs, runsBefore: 0, standing: [], drops: [] }));

/** Each regression as `first bad night..night of recovery`. */
const spansOf = (...nights) =>
  fromScratch(nightsOf(nights.flat())).map(
    ({ firstBad, metrics }) => `${firstBad.id}..${metrics[0].recoveredIn?.id ?? ""}`,
  );

describe("a recovery", () => {
  const dropped = [...times(20, 1000), ...times(5, 940)];

  test("is not made by one run that scrapes inside the limit, on any night", () => {
    const after = [980, ...times(5, 940)];
    for (let nights = 0; nights <= after.length; nights++)
      expect(spansOf(dropped, after.slice(0, nights))).toEqual(["20.."]);
  });

  test("is made by one clear return, or by three runs inside the limit", () => {
    expect(spansOf(dropped, 998)).toEqual(["20..25"]);
    expect(spansOf(dropped, 980, 980)).toEqual(["20.."]);
    expect(spansOf(dropped, 980, 980, 980)).toEqual(["20..25"]);
  });

  test("is undone by a relapse that the detector takes for a steady run", () => {
    expect(spansOf(dropped, 1000, 940)).toEqual(["20.."]);
    expect(spansOf(dropped, 1000, 1000, 970)).toEqual(["20.."]);
    expect(spansOf(dropped, 1000, 940, 1000)).toEqual(["20..27"]);
  });

  test("is undone by a deeper drop, whose own recovery is only to the worse level", () => {
    expect(spansOf(dropped, 1000, 800, 940)).toEqual(["20..", "26..27"]);
  });

  test("stands when the next drop is flagged against the old level", () => {
    expect(spansOf(dropped, times(4, 1000), 940)).toEqual(["20..25", "29.."]);
  });

  test("never leaves a case closed that ends at the worse level", () => {
    const between = fc.array(fc.constantFrom(800, 940, 965, 980, 1000), { maxLength: 14 });
    fc.assert(
      fc.property(between, (nights) => {
        const open = spansOf(dropped, nights, times(5, 940)).filter((span) => span.endsWith(".."));
        expect(open).not.toEqual([]);
      }),
      { seed: 3, numRuns: 300 },
    );
  });
});

describe("serving settings", () => {
  const usual = times(10, A(1000));

  test("that fix a drop recover it, and those that do not leave it as one", () => {
    expect(spansOf(usual, times(5, A(900)), B(1000))).toEqual(["10..15"]);
    expect(spansOf(usual, times(5, A(900)), times(30, B(900)))).toEqual(["10.."]);
    expect(spansOf(usual, times(5, A(900)), A(1000), times(5, B(900)))).toEqual(["10.."]);
  });

  test("that bring a drop raise one, which going back recovers", () => {
    expect(spansOf(usual, times(30, B(900)))).toEqual(["10.."]);
    expect(spansOf(usual, C(1000), B(900))).toEqual(["11.."]);
    expect(spansOf(usual, times(5, B(900)), A(1000))).toEqual(["10..15"]);
    expect(spansOf(usual, times(5, B(900)), times(2, A(1000)), times(5, B(900)))).toEqual(["10.."]);
    expect(spansOf(usual, times(5, B(1000)))).toEqual([]);
  });

  test("that take turns raise nothing", () => {
    const turns = times(8, A(1000), B(700));
    for (let nights = 1; nights <= turns.length; nights++) expect(spansOf(turns.slice(0, nights))).toEqual([]);
    expect(spansOf(usual, turns)).toEqual([]);
    expect(spansOf(times(5, ...times(6, A(1000)), B(700)))).toEqual([]);
    expect(spansOf(usual, A(1000, { build: "both" }), B(700, { build: "both", startedAt: timeOf(10) }))).toEqual([]);
  });

  test("that take turns close nothing of each other's, and hide nothing", () => {
    const turns = times(8, A(1000), B(700));
    expect(spansOf(turns, times(15, A(1000), B(600)))).toEqual(["17.."]);
    expect(spansOf(turns, times(4, A(900), B(700)), A(1000), B(700))).toEqual(["16..24"]);
  });
});

test("a regression leads with a metric that is still worse, and is recovered only when all are back", () => {
  const nights = [
    ...times(10, { value: 1000, total: 2000 }),
    { value: 500, total: 1800 },
    { value: 1000, total: 1800 },
  ];
  const [regression] = fromScratch(nightsOf(nights));
  const shown = regressedCase({ ...regression, state: "open", runsSince: 1, acceptedAs: [] });
  expect(shown.metrics).toMatchObject([{ metric: "total_throughput", recovered: false }, { recovered: true }]);
  expect(shown.size).toBeLessThan(5);
  const extent = { caseCount: 1, hardware: [], models: ["m"], modelCount: 1, acceptedAs: [] };
  expect(triageItem(extent, [shown], new Map()).summary).toBe("Total throughput −10.0%");
  expect(rankOf(regression).recoveredAt).toBeNull();
  expect(rankOf(fromScratch(nightsOf([...nights, nights[0]]))[0]).recoveredAt).toBe(timeOf(12));
});

test("an id outlives a change of state, and tells apart the states of one build", () => {
  const [open, accepted, recovered] = ["open", "accepted", "recovered"].map((state) => ({ state, firstBadBuild: "b" }));
  const all = [open, accepted, recovered];
  const ids = all.map((group) => groupId(group, all));
  expect(ids.map((id) => groupWithId(id, all))).toEqual(all);
  expect(all.map((group) => groupId(group, [group]))).toEqual(times(3, ids[0]));
  expect(ids.map((id) => groupWithId(id, [recovered]))).toEqual(times(3, recovered));
});

test("following on from any night, after the later ones have changed, gives what reading it all again gives", () => {
  const spell = fc
    .tuple(
      fc.integer({ min: 1, max: 9 }),
      fc.constantFrom(A, A, B, C, (value) => value),
      fc.constantFrom(800, 940, 980, 1000, 1000),
    )
    .map(([count, settings, value]) => times(count, settings(value)));
  const nights = (minLength, maxLength) => fc.array(spell, { minLength, maxLength }).map((spells) => spells.flat());
  const inShort = (regressions) =>
    inOrder(regressions).map(({ firstBad, runsBefore, metrics }) => [
      firstBad.id,
      runsBefore,
      metrics.map(({ metric, change, lastGood, recoveredIn }) => [metric, change, lastGood?.id, recoveredIn?.id]),
    ]);
  fc.assert(
    fc.property(nights(6, 14), nights(0, 3), nights(0, 3), (kept, replaced, replacing) => {
      const start = Math.max(0, kept.length - NEARBY_RUNS);
      const since = timeOf(start);
      const stored = fromScratch(nightsOf([...kept, ...replaced])).filter((each) => each.runsBefore < start);
      const isOver = (each) => (rankOf(each).recoveredAt ?? since) < since;
      const runs = nightsOf([...kept, ...replacing]);
      const followed = followRegressions({
        since,
        runs: runs.slice(Math.max(0, start - NEARBY_RUNS)),
        runsBefore: start,
        drops: [],
        standing: stored.filter((each) => !isOver(each)),
      });
      expect(inShort([...stored.filter(isOver), ...followed])).toEqual(inShort(fromScratch(runs)));
    }),
    { seed: 8, numRuns: 150 },
  );
}, 60_000);
