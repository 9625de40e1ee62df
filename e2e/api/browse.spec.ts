import { parse } from "csv-parse/sync";
import { dayOf, nightlies, nightly, steady } from "../support/histories";
import { expect, test } from "../support/test";

test("runs are filtered, sorted and paged on the server, with unknown values last", async ({ api }) => {
  const values = [300, null, 100, 300, 200, null, 300];
  await api.history(
    nightlies("paged", steady(7), (night) => ({
      hardware: night < 2 ? "H200" : "B200",
      labels: { night: `n${night}` },
      metrics: values[night] ? { output_throughput: values[night] } : { goodput: 1 },
    })),
  );
  async function all(query) {
    const seen = [];
    for (let cursor = ""; cursor !== null; ) {
      const page = await api.get(`/runs?model=paged&limit=2&${query}&cursor=${cursor}`);
      seen.push(...page.items);
      cursor = page.nextCursor;
    }
    return seen;
  }
  const sorted = async (order) =>
    (await all(`sort=output_throughput&order=${order}`)).map(({ metrics }) => metrics.output_throughput ?? null);
  const builds = async (query) => (await all(query)).map(({ build }) => build);
  expect(await sorted("desc")).toEqual([300, 300, 300, 200, 100, null, null]);
  expect(await sorted("asc")).toEqual([100, 200, 300, 300, 300, null, null]);
  expect(await builds("hardware=DGX_H200")).toEqual(["paged-1", "paged-0"]);
  expect(await builds(`from=${dayOf(3).slice(0, 10)}&to=${dayOf(4).slice(0, 10)}`)).toEqual(["paged-4", "paged-3"]);
  expect(await builds("q=NIGHT%3Dn5")).toEqual(["paged-5"]);
  expect(await builds("q=%25")).toEqual([]);
  expect(await api.get("/facets?model=paged&hardware=H200")).toMatchObject({
    hardware: ["B200", "H200"],
    build: ["paged-1", "paged-0"],
    verdict: ["unjudged"],
  });
});

test("a wrong query names its parameter", async ({ api }) => {
  for (const [query, named] of [
    ["limit=501", "limit"],
    ["cursor=nonsense", "cursor"],
    ["concurrency=many", "concurrency"],
    ["verdict=green", "verdict"],
    ["from=yesterday", "from"],
  ]) {
    const { status, body } = await api.send("GET", `/runs?${query}`);
    expect([status, body.detail.split(" ")[0]]).toEqual([422, named]);
  }
});

test("the CSV has every matching run, an empty cell for what is unknown, and no formulas", async ({ api }) => {
  await api.history([nightly("exported", 0, 4000, { variant: '=HYPERLINK("x"),\nnext' })]);
  const { body, headers } = await api.send("GET", "/runs.csv?model=exported");
  expect(headers.get("content-disposition")).toContain("attachment");
  expect(parse(body, { columns: true, bom: true })).toMatchObject([
    { variant: `'=HYPERLINK("x"),\nnext`, output_throughput: "4000", "ttft.p50": "", "requests.errored": "" },
  ]);
});

test("a curve joins only cases that differ in concurrency, each by its latest sound run", async ({ api }) => {
  const run = (night, level, more) => nightly("curves", night, 0, { metrics: { output_throughput: level }, ...more });
  await api.history([
    run(0, 1, { concurrency: 1 }),
    run(1, 2, { concurrency: 1 }),
    run(2, 3, { concurrency: 1, outcome: "failed" }),
    run(0, 4, { concurrency: 8 }),
    run(0, 5, { concurrency: 8, precision: "fp4" }),
  ]);
  const { setups } = await api.get("/performance?model=curves&concurrency=1");
  const levels = (points) => points.map(({ metrics }) => metrics.output_throughput);
  expect(setups.map(({ curve, overTime }) => [levels(curve), levels(overTime)])).toEqual([
    [
      [2, 4],
      [1, 2, 3],
    ],
    [[5], []],
  ]);
});

test("a history holds only the charted metrics, of the first statistic that there is", async ({ api }) => {
  const metrics = { output_throughput: 9, total_throughput: 18, "ttft.p99": 40, "ttft.mean": 20 };
  await api.history([nightly("statistics", 0, 0, { metrics, gpus: null })]);
  const charted = async (more: string) => {
    const { stats, setups } = await api.get(`/performance?model=statistics${more}`);
    return [stats, setups[0].overTime[0].metrics];
  };
  expect(await charted("")).toEqual([["p99", "mean"], metrics]);
  expect(await charted("&tokens=total")).toEqual([["p99", "mean"], { total_throughput: 18, "ttft.p99": 40 }]);
  expect(await charted("&tokens=output&stat=p50")).toEqual([["p50", "p99", "mean"], { output_throughput: 9 }]);
});

test("a score keeps the threshold of its time, and cases held to different ones are charted apart", async ({ api }) => {
  const scored = (model, night, value, accuracyThreshold, more = {}) =>
    nightly(model, night, 0, {
      metrics: {},
      accuracyThreshold,
      scores: [{ task: "gsm8k", filter: "flexible-extract", metric: "exact_match", value, ...more }],
      variant: more.limit ? "smoke" : null,
    });
  await api.history([
    scored("stepped", 0, 0.91, 0.9),
    scored("stepped", 1, 0.91, 0.92),
    scored("apart", 0, 0.93, 0.9),
    scored("apart", 0, 0.75, 0.42, { limit: 8 }),
  ]);
  const points = async (model) =>
    (await api.get(`/accuracy?model=${model}`)).models.map(({ panels }) => panels[0].points);
  expect(await points("stepped")).toMatchObject([
    [
      { threshold: 0.9, below: false },
      { threshold: 0.92, below: true, margin: expect.closeTo(-0.01) },
    ],
  ]);
  expect((await points("apart")).map(([{ threshold, limited }]) => [threshold, limited]).sort()).toEqual([
    [0.42, true],
    [0.9, false],
  ]);
});

test("a hardware's latest build leaves out trials and branches", async ({ api }) => {
  const run = (night, more) => nightly("latest", night, 4000, { hardware: "X900", ...more });
  await api.history([
    run(0, { outcome: "failed" }),
    run(1, { outcome: "passed" }),
    run(1, { outcome: "skipped", concurrency: 8 }),
    run(2, { experiment: "latest", arm: "control" }),
    run(3, { branch: "try" }),
  ]);
  const { latest, attention } = await api.get("/overview");
  expect(latest.find(({ hardware }) => hardware === "X900")).toMatchObject({
    build: "latest-1",
    counts: { pass: 1, fail: 0, invalid: 1, unjudged: 0 },
  });
  expect(attention.filter(({ hardware }) => hardware === "X900")).toMatchObject([{ verdict: "invalid" }]);
});

test("a run is the same in its post's answer, in a list and by itself", async ({ api }) => {
  const labels = { note: 'a "quote", a } and a − sign', tiny: 1e-9 };
  await api.history(nightlies("thrice", steady(9)));
  const posted = [];
  for (const [night, level] of [
    [9, 4000],
    [10, 2000],
  ])
    posted.unshift(...(await api.runs({ "run.json": JSON.stringify(nightly("thrice", night, level, { labels })) })));
  expect(posted.map(({ regressions }) => regressions.length > 0)).toEqual([true, false]);
  expect((await api.get("/runs?model=thrice&limit=2")).items).toEqual(posted);
  for (const run of posted) expect(await api.get(`/runs/${run.id}`)).toEqual(run);
});
