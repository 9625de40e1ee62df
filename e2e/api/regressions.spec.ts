import { dayOf, nightlies, nightly, steady } from "../support/histories";
import { expect, test } from "../support/test";

/** Each regression as `state first-bad-night [night of recovery]`. */
async function storyOf(api, model) {
  const { items } = await api.get(`/regressions?model=${model}`);
  const night = (run) => run?.build.replace(`${model}-`, "") ?? "";
  return items.flatMap(({ cases }) =>
    cases.map(({ state, firstBad, recoveredIn }) => `${state} ${night(firstBad)} ${night(recoveredIn)}`.trim()),
  );
}

const batch = (size) => ({ profile: { max_batch_size: size } });
const DROPPED = [...steady(20, 1000), ...steady(5, 940)];

test("one night inside the limit closes nothing, and a return that does not last reopens", async ({ api }) => {
  const runs = nightlies("blip", [...DROPPED, 980, ...steady(5, 940), 1000, 940]);
  const [first] = await api.history(runs.slice(0, 20));
  for (const [at, run] of runs.slice(20).entries()) {
    await api.history([run]);
    expect(await storyOf(api, "blip"), run.build).toEqual([at === 11 ? "recovered 20 31" : "open 20"]);
  }
  expect((await api.get(`/cases/${first.caseId}/history`)).onsets).toMatchObject([{ recoveredIn: null }]);
});

test("a long history followed in pieces, in any order, is as one posted at once", async ({ api }) => {
  const levels = [...DROPPED, ...steady(45, 940), 1000, 940, ...steady(12, 1000), ...steady(8, 800)];
  const settings = (night) => batch(night < 84 ? 256 : 64);
  await api.history(nightlies("whole", levels, settings));
  const runs = nightlies("pieces", levels, settings);
  for (const [from, to] of [
    [0, 30],
    [30, 71],
    [72, 84],
    [85, 92],
    [71, 72],
    [84, 85],
  ]) {
    await api.history(runs.slice(from, to));
    await storyOf(api, "pieces");
  }
  for (const model of ["whole", "pieces"]) {
    expect(await storyOf(api, model)).toEqual(["open 84", "recovered 20 72"]);
    const { items } = await api.get(`/regressions?model=${model}`);
    expect(items.map(({ cases }) => cases[0].runsSince)).toEqual([7, 71]);
  }
});

test("a late run of the last good build stays with its build, until that build's first run is gone", async ({
  api,
}) => {
  const runs = await api.history(nightlies("rerun", DROPPED));
  const [late] = await api.history([nightly("rerun", 30, 1000, { build: "rerun-19" })]);
  const lines = async () => [
    (await api.get(`/cases/${late.caseId}/history`)).points,
    (await api.get("/trends?model=rerun")).items[0].points,
  ];
  expect(await storyOf(api, "rerun")).toEqual(["open 20"]);
  for (const points of await lines()) {
    expect(points[20]).toMatchObject({ runId: late.id, startedAt: dayOf(30), drawnAt: dayOf(19) });
    expect(points.at(-1).build).toBe("rerun-24");
  }
  await api.write("PUT", `/runs/${runs[19].id}/exclusion`, { reason: "A faulty node" });
  expect((await lines()).map((points) => points.at(-1).runId)).toEqual([late.id, late.id]);
  await api.write("DELETE", `/runs/${runs[19].id}/exclusion`);
  expect(await storyOf(api, "rerun")).toEqual(["open 20"]);
  await api.write("PATCH", `/runs/${runs[19].id}`, { build: "rerun-other" });
  expect(await storyOf(api, "rerun")).toEqual(["recovered 20 19"]);
});

test("a re-run that is posted before its build's first run is put back with it", async ({ api }) => {
  const runs = nightlies("overtaken", DROPPED);
  await api.history([...runs.toSpliced(19, 1), nightly("overtaken", 30, 1000, { build: "overtaken-19" })]);
  expect(await storyOf(api, "overtaken")).toEqual(["recovered 20 19"]);
  await api.history([runs[19]]);
  expect(await storyOf(api, "overtaken")).toEqual(["open 20"]);
});

test("a drop that comes with a setting is listed by its name, and recovers with another", async ({ api }) => {
  await api.history(nightlies("tuned", steady(8), () => batch(256)));
  expect(await storyOf(api, "tuned")).toEqual([]);
  const [run] = await api.history([nightly("tuned", 8, 3000, batch(64))]);
  const changedSettings = [{ key: "max_batch_size", base: "256", head: "64" }];
  expect((await api.get("/regressions?model=tuned")).items).toMatchObject([
    { state: "open", summary: expect.stringContaining("when max_batch_size changed"), cases: [{ changedSettings }] },
  ]);
  expect(await api.get("/trends?model=tuned")).toMatchObject({ open: 1, items: [{ regression: { changedSettings } }] });
  expect((await api.get(`/cases/${run.caseId}/history`)).onsets).toMatchObject([{ changedSettings }]);
  await api.history([nightly("tuned", 9, 4000, batch(128))]);
  expect((await api.get("/regressions?model=tuned")).items).toMatchObject([
    { state: "recovered", cases: [{ recoveredWith: [{ key: "max_batch_size", base: "64", head: "128" }] }] },
  ]);
});

test("two sets of settings that take turns neither raise a regression nor close the other's", async ({ api }) => {
  const levels = steady(24).map((level, night) => (night % 2 === 0 ? level : night < 16 ? 3000 : 2500));
  for (const [night, run] of nightlies("turns", levels, (at) => batch(at % 2 === 0 ? 256 : 64)).entries()) {
    await api.history([run]);
    expect(await storyOf(api, "turns"), run.build).toEqual(night < 17 ? [] : ["open 17"]);
  }
});

test("a regression leads with what is still worse, and keeps its id, reason and bug to the end", async ({ api }) => {
  const night = (at, output_throughput, ttft) =>
    nightly("kept-id", at, 0, { metrics: { output_throughput, "ttft.p50": ttft } });
  await api.history([...steady(8).map((level, at) => night(at, level, 100)), night(8, 2000, 200), night(9, 4000, 200)]);
  const [open] = (await api.get("/regressions?model=kept-id")).items;
  expect(open.summary).toMatch(/^TTFT p50 \S+ on B200$/);
  for (const [metric, state, count] of [
    ["ttft.p50", "open", 1],
    ["output_throughput", "recovered", 0],
  ])
    expect(await api.get(`/trends?model=kept-id&metric=${metric}`)).toMatchObject({ open: count, items: [{ state }] });

  const acceptance = { reason: "The price of a fix", bug: "https://bugs.example/7" };
  expect(await api.write("PUT", `/regressions/${open.id}/acceptance`, acceptance)).toMatchObject({ id: open.id });
  expect((await api.json("PUT", `/regressions/${open.id}/acceptance`, acceptance)).status).toBe(409);
  await api.history([night(10, 4000, 100)]);
  expect((await api.get(`/regressions?id=${open.id}`)).items).toMatchObject([
    { id: open.id, state: "recovered", acceptance, cases: [{ acceptance }] },
  ]);
});

test("runs that do not count change nothing on Trends, whose counts are the lengths of its lists", async ({ api }) => {
  const full = { requests: { planned: 640, ok: 640, errored: 0 } };
  const sized = (concurrency, levels, more = (_) => ({})) =>
    nightlies("lawful", levels, (night) => ({ ...full, concurrency, ...more(night) }));
  const [first] = await api.history([
    ...sized(1, DROPPED),
    ...sized(2, steady(1)),
    ...sized(4, steady(17), (night) => (night < 6 ? {} : { outcome: "failed" })),
  ]);
  const read = async () => {
    const trends = await api.get("/trends?model=lawful");
    const items = trends.items.map((each) => ({ ...each, points: each.points.filter(({ aside }) => !aside) }));
    const { onsets, failedInARow } = await api.get(`/cases/${first.caseId}/history`);
    const [regressions, stopped] = [
      await api.get("/regressions?model=lawful"),
      await api.get("/silent-cases?model=lawful"),
    ];
    return { ...trends, items, onsets, failedInARow, regressions, stopped };
  };
  const before = await read();
  expect(before).toMatchObject({
    total: 2,
    open: 1,
    single: 1,
    items: [
      { state: "open", latestFailure: null },
      { state: null, latestFailure: { build: "lawful-16" } },
    ],
  });
  expect((await api.get(`/cases/${before.items[1].case.id}/history`)).failedInARow).toBe(11);
  const asides = [
    { branch: "pr-7" },
    { experiment: "e", arm: "control" },
    { requests: { planned: 8, ok: 8, errored: 0 } },
  ];
  await api.history(
    asides.flatMap((aside, at) =>
      [1, 2, 4].map((concurrency) => nightly("lawful", 26 + at, 1000, { ...full, concurrency, ...aside })),
    ),
  );
  expect(await read()).toEqual(before);
});
