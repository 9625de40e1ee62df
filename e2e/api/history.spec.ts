import { dayOf, nightlies, nightly, steady } from "../support/histories";
import { expect, test } from "../support/test";

const historyOf = (api, run, metric = "output_throughput") => api.get(`/cases/${run.caseId}/history?metric=${metric}`);
const statuses = ({ points }) => points.map((point) => point.status);

test("the answer to a post has the run's regressions, each explained", async ({ api }) => {
  await api.history(nightlies("answer", steady(8)));
  const [run] = await api.runs({ "run.json": JSON.stringify(nightly("answer", 8, 3600)) });
  expect(run.verdict).toBe("unjudged");
  expect(run.regressions.map(({ metric }) => metric).sort()).toEqual(["output_throughput", "tpot.p50"]);
  const [{ change, reference, explanation }] = run.regressions;
  expect([change, reference / 4000]).toEqual([expect.closeTo(-0.1, 2), expect.closeTo(1, 2)]);
  expect(explanation).toContain("8 earlier runs");
});

test("runs that arrive out of order are judged as if they had come in order", async ({ api }) => {
  const levels = [...steady(7), 3500, 4000];
  const [inOrder] = await api.history(nightlies("ordered", levels));
  const posted = [];
  for (const run of nightlies("reversed", levels).reverse()) posted.push(...(await api.history([run])));
  expect(posted[1].regressions).toEqual([]);
  expect(statuses(await historyOf(api, posted[0]))).toEqual(statuses(await historyOf(api, inOrder)));
  expect((await api.get(`/runs/${posted[1].id}`)).regressions).toHaveLength(2);
});

test("a run with the same start is not an earlier one", async ({ api }) => {
  const [first] = await api.history([nightly("equal", 0, 4000), nightly("equal", 0, 2000)]);
  expect(statuses(await historyOf(api, first))).toEqual(["unjudged", "unjudged"]);
});

for (const [name, aside] of Object.entries({
  branch: { branch: "faster-kernels" },
  trial: { experiment: "aside", arm: "control" },
  failed: { outcome: "failed" },
  invalid: { outcome: "timeout" },
  shortened: { requests: { planned: 8, ok: 8, errored: 0 } },
})) {
  test(`a ${name} run never shapes the reference`, async ({ api }) => {
    const full = { requests: { planned: 640, ok: 640, errored: 0 } };
    const runs = await api.history(
      nightlies(`aside-${name}`, [...steady(5), ...steady(8, 6000), 4000], (night) =>
        night >= 5 && night < 13 ? { ...full, ...aside } : full,
      ),
    );
    expect(runs.at(-1).judgements[0]).toMatchObject({ status: "steady", basis: 5 });
    expect(runs[6].cutDown !== null).toBe(name === "shortened");
  });
}

test("new serving settings are judged afresh, and those that return resume their history", async ({ api }) => {
  const runs = await api.history(
    nightlies("profile", [...steady(6), 3000, 3000, 3000], (night) => ({
      profile: { max_seq_len: night === 6 || night === 7 ? 16_384 : 49_152 },
    })),
  );
  const history = await historyOf(api, runs[0]);
  expect(statuses(history).slice(6)).toEqual(["unjudged", "steady", "regressed"]);
  expect(history.markers[0]).toEqual({
    runId: runs[6].id,
    differences: [{ key: "profile.max_seq_len", base: "49152", head: "16384" }],
  });
});

test("any metric has a history, and a missing value is no point", async ({ api }) => {
  const runs = await api.history(
    nightlies("any", steady(6), (night) => ({
      metrics: night === 2 ? { goodput: 1 } : { "chunk_latency.p75": night === 5 ? 90 : 30 },
    })),
  );
  const history = await historyOf(api, runs[0], "chunk_latency.p75");
  expect(history.points.map(({ value }) => value)).toEqual([30, 30, 30, 30, 90]);
  expect(history.points.at(-1).status).toBe("regressed");
});

test("a case whose latest run has no throughput is shown by another metric, in every run that has it", async ({
  api,
}) => {
  const runs = await api.history(
    nightlies("tail", steady(4), (night) => ({
      metrics: { "ttft.p95": 100 + night, ...(night < 2 && { output_throughput: 4000 }) },
    })),
  );
  const { metric, points } = await api.get(`/cases/${runs[0].caseId}/history`);
  expect([metric, points.map(({ value }) => value)]).toEqual(["ttft.p95", [100, 101, 102, 103]]);
  const earlier = await api.get(`/cases/${runs[0].caseId}/history?to=${dayOf(1)}`);
  expect([earlier.metric, earlier.points.length]).toEqual(["output_throughput", 2]);
});

test("a lasting drop is one open regression with its builds, until it is accepted; a further drop is a new one", async ({
  api,
}) => {
  const model = "lasting";
  const extra = (night) => ({ commit: `c${night}`, image: night < 8 ? "serve:1" : "serve:2" });
  const levels = [...steady(8), ...steady(10, 3400)];
  const runs = await api.history([
    ...nightlies(model, levels, extra),
    ...nightlies(model, levels, (night) => ({ ...extra(night), concurrency: 8 })),
  ]);
  await api.write("PUT", "/settings/general", { repositoryUrl: "https://git.example/team/serve.git" });
  expect((await historyOf(api, runs[0])).changePoints).toEqual([
    { runId: runs[8].id, change: expect.closeTo(-0.15, 2) },
  ]);

  const { items } = await api.get(`/regressions?model=${model}`);
  expect(items).toMatchObject([{ state: "open", build: `${model}-8` }]);
  expect(items[0].cases).toHaveLength(2);
  expect(items[0].cases[0]).toMatchObject({
    lastGood: { build: `${model}-7` },
    commitRange: "https://git.example/team/serve/compare/c7...c8",
    differences: [{ key: "image", base: "serve:1", head: "serve:2" }],
  });

  const ofOne = `caseId=${runs[0].caseId}`;
  expect((await api.get(`/regressions?${ofOne}`)).items).toMatchObject([{ cases: [{ case: { id: runs[0].caseId } }] }]);
  const alone = await api.write("PUT", `/regressions/${items[0].id}/acceptance?${ofOne}`, { reason: "Only this one" });
  expect((await api.get(`/regressions?model=${model}`)).counts).toEqual({
    open: 1,
    accepted: 1,
    dismissed: 0,
    recovered: 0,
  });
  await api.write("DELETE", `/regressions/${alone.id}/acceptance?${ofOne}`);

  const accepted = await api.write("PUT", `/regressions/${items[0].id}/acceptance`, {
    reason: "The price of a fix",
    bug: "https://bugs.example/1",
  });
  expect(accepted).toMatchObject({ state: "accepted", acceptance: { by: "admin", reason: "The price of a fix" } });
  await api.history([nightly(model, 18, 2800)]);
  expect((await api.get(`/regressions?model=${model}`)).counts).toEqual({
    open: 1,
    accepted: 1,
    dismissed: 0,
    recovered: 0,
  });
  await api.history([nightly(model, 19, 4000), nightly(model, 19, 4000, { concurrency: 8 })]);
  expect((await api.get(`/regressions?model=${model}`)).counts).toEqual({
    open: 0,
    accepted: 0,
    dismissed: 0,
    recovered: 2,
  });
});

test("excluding a bad run closes its regression, and restoring it opens it again", async ({ api }) => {
  const runs = await api.history(nightlies("excluded", [...steady(6), 2000]));
  const open = async () => (await api.get("/regressions?model=excluded")).counts.open;
  await api.write("PUT", `/runs/${runs[6].id}/exclusion`, { reason: "A faulty node" });
  expect(await open()).toBe(0);
  await api.write("DELETE", `/runs/${runs[6].id}/exclusion`);
  expect(await open()).toBe(1);
});

test("the frontier counts every GPU, takes each case's latest usable run, and does not extrapolate", async ({
  api,
}) => {
  const point = (hardware, night, concurrency, perUser, total, more = {}) =>
    nightly("frontier", night, 0, {
      hardware,
      concurrency,
      precision: "fp8",
      metrics: { output_throughput: total, "tpot.p50": 1000 / perUser, "ttft.p99": concurrency * 20 },
      ...more,
    });
  const disaggregated = { gpus: null, topology: "ctx4xtp1-gen1xtp4" };
  await api.history([
    point("GB300", 0, 8, 100, 400, disaggregated),
    point("GB300", 1, 8, 100, 800, disaggregated),
    point("GB300", 2, 8, 100, 9999, { ...disaggregated, outcome: "failed" }),
    point("GB300", 2, 8, 100, 9999, { ...disaggregated, experiment: "frontier", arm: "control" }),
    point("GB300", 1, 256, 20, 7200, disaggregated),
    point("GB300", 1, 64, 19, 4000, disaggregated),
    point("H200", 1, 4, 40, 1600, { precision: "bf16" }),
  ]);
  await api.write("PUT", "/settings/hardware/GB300", { pricePerHour: 7.2 });
  const query = "/frontier?model=frontier&isl=1024&osl=1024&at=50";
  const { curves, at, cautions } = await api.get(query);
  expect(curves[0]).toMatchObject({
    hardware: "GB300",
    points: [
      { x: 20, y: 900 },
      { x: 100, y: 100 },
    ],
    others: [{ concurrency: 64 }],
  });
  expect(at).toMatchObject([
    { hardware: "GB300", value: 600, best: { y: 100 }, costPerMillionTokens: expect.closeTo(20) },
    { hardware: "H200", value: null, best: null },
  ]);
  expect(cautions[0]).toContain("bf16 and fp8");
  expect((await api.get(`${query}&maxTtft=2000`)).curves[0].points.map(({ concurrency }) => concurrency)).toEqual([
    64, 8,
  ]);
  expect((await api.get(`${query}&asOf=${dayOf(0).slice(0, 10)}`)).curves).toMatchObject([
    { points: [{ y: 50, ageDays: 0 }] },
  ]);
  const grid = await api.get("/grid?model=frontier&hardware=GB300,H200");
  expect(grid.rows.find((row) => row.model === "frontier" && row.concurrency === 8).cells).toMatchObject([
    { verdict: "fail" },
    null,
  ]);
});
