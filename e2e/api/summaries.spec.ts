import { nightlies, nightly, steady } from "../support/histories";
import { expect, test } from "../support/test";

const casesOf = async (api, model) =>
  (await api.get(`/regressions?model=${model}`)).items.flatMap(({ cases }) =>
    cases.map(({ state, lastGood, firstBad, recoveredIn, runsSince }) =>
      [state, lastGood.startedAt, firstBad.startedAt, recoveredIn?.startedAt, runsSince].join(" "),
    ),
  );

test("regressions followed post by post, in any order, are those of the whole history posted at once", async ({
  api,
}) => {
  const levels = [...steady(6), 3000, 4000, 4000, 3400, 3400, 2500, 3400, 3400];
  await api.history(nightlies("at-once", levels));
  const runs = nightlies("piecemeal", levels);
  for (const nights of [[0, 1, 2, 3, 4, 5], [6], [9], [13], [7, 8], [11], [10], [12]]) {
    await api.history(nights.map((night) => runs[night]));
    await casesOf(api, "piecemeal");
  }
  const whole = await casesOf(api, "at-once");
  expect(whole.map((each) => each.replace(/ .* /, " "))).toEqual(["open 4", "open 2", "recovered 7"]);
  expect(await casesOf(api, "piecemeal")).toEqual(whole);
});

test("an edited run takes its regression, its build and its test out of the lists", async ({ api }) => {
  const runs = await api.history(
    nightlies("moved", [...steady(6), 2000], (night) => ({ test: `t.py::moved_${night}` })),
  );
  const listed = async () => {
    const { builds, tests } = await api.get("/search?q=moved+6");
    return [(await casesOf(api, "moved")).length, ...[...builds, ...tests].map(({ name }) => name)];
  };
  expect(await listed()).toEqual([1, "moved-6", "t.py::moved_6"]);
  await api.write("PATCH", `/runs/${runs[6].id}`, { model: "elsewhere", build: "other", test: "t.py::other" });
  expect(await listed()).toEqual([0]);
});

test("a word finds its runs on any day, however late they come and after an edit", async ({ api }) => {
  const at = (startedAt, image) => nightly("worded", 0, 4000, { startedAt, image, build: "worded" });
  const starts = async (query) => {
    const { items } = await api.get(`/runs?model=worded&${query}`);
    expect((await api.get(`/run-rows?model=worded&${query}`)).total, query).toBe(items.length);
    return items.map(({ startedAt }) => startedAt.slice(5, 10));
  };
  const [run] = await api.history([at("2026-03-10T00:00:00Z", "serve:Quartz")]);
  expect([await starts("q=quartz"), await starts("q=zq"), await starts("q=onyx")]).toEqual([["03-10"], [], []]);
  await api.history([at("2026-05-01T23:59:59.999Z", "quartzite"), at("2026-01-05T00:00:00Z", "serve:Quartz")]);
  expect(await starts("q=tz")).toEqual(["05-01", "03-10", "01-05"]);
  expect(await starts("q=quartz+serve:")).toEqual(["03-10", "01-05"]);
  expect(await starts("q=quartz&from=2026-02-01&to=2026-04-01")).toEqual(["03-10"]);
  expect(await starts(`q=${run.id.slice(3, 15)}`)).toEqual(["03-10"]);

  await api.write("PATCH", `/runs/${run.id}`, { image: "onyx" });
  expect([await starts("q=onyx"), await starts("q=quartz")]).toEqual([["03-10"], ["05-01", "01-05"]]);
  const menus = { model: ["worded"], build: ["worded"], branch: ["main"], verdict: [run.verdict] };
  expect(await api.get("/facets?q=onyx")).toMatchObject(menus);
  expect(await api.get("/facets?q=onyx&build=other")).toMatchObject({ build: ["worded"], model: [], verdict: [] });
  expect(await api.get("/facets?q=onyx&model=other")).toMatchObject({ build: [], model: ["worded"] });
});

test("text that is part of thousands of words still finds every run", async ({ api }) => {
  const labelsOf = (night) => Object.fromEntries(Array.from({ length: 50 }, (_, at) => [`k${at}`, `ticket-${night}`]));
  await api.history(nightlies("ticketed", steady(45), (night) => ({ labels: labelsOf(night) })));
  expect((await api.get("/run-rows?q=ticket-")).total).toBe(45);
});

test("a regression says how many cases it has when it lists only the worst, and the grid is paged by model", async ({
  api,
}) => {
  const scope = { isl: 777, osl: 7 };
  const fallen = (model, hardware, level) =>
    nightlies(model, [...steady(6), level], (night) => ({ ...scope, hardware, build: `wide-${night}` }));
  await api.history([
    ...fallen("wide-10", "H200", 3000),
    ...fallen("wide-9", "B200", 2000),
    ...fallen("wide-2", "B200", 3500),
  ]);
  const [item] = (await api.get("/regressions?isl=777&cases=1")).items;
  expect(item).toMatchObject({
    caseCount: 3,
    subject: "wide-9, wide-10 and wide-2",
    cases: [{ case: { model: "wide-9" } }],
  });
  expect(item.summary).toContain("the worst of 3 cases on B200 and H200");
  expect((await api.get(`/regressions?isl=777&id=${item.id}`)).items[0].cases).toHaveLength(3);
  const first = await api.get("/grid?isl=777&limit=2");
  const second = await api.get(`/grid?isl=777&limit=2&cursor=${first.nextCursor}`);
  expect([first, second].map(({ rows }) => rows.map(({ model }) => model))).toEqual([
    ["wide-2", "wide-9"],
    ["wide-10"],
  ]);
  await api.history([...fallen("wide-3", "B200", 3600), ...fallen("wide-4", "B200", 3700)]);
  expect((await api.get("/regressions?isl=777&cases=1")).items).toMatchObject([
    { caseCount: 5, subject: "wide-9, wide-10, wide-2 and 2 more" },
  ]);
});

test("a nightly that stopped reporting is listed until it is retired", async ({ api }) => {
  const daysAgo = (days) => ({ startedAt: new Date(Date.now() - days * 86_400_000).toISOString() });
  const [run] = await api.history([
    ...nightlies("stopped", steady(5), (night) => daysAgo(10 - night)),
    nightly("going-on", 0, 4000, daysAgo(0)),
  ]);
  expect((await api.get("/silent-cases?model=stopped")).items).toMatchObject([{ silentDays: 6, usualDays: 1 }]);
  await api.write("POST", "/exemptions", { kind: "retired", caseId: run.caseId, reason: "Replaced" });
  expect((await api.get("/silent-cases?model=stopped")).total).toBe(0);
});

test("a search takes % and _ as themselves", async ({ api }) => {
  await api.history(["100%_sure", "100-x-sure"].map((model) => nightly(model, 0, 4000)));
  const found = await api.get(`/search?q=${encodeURIComponent("0%_S")}`);
  expect([found.models, found.runs.length]).toEqual([[{ name: "100%_sure" }], 1]);
});
