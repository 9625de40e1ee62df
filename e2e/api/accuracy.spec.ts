import { log, TRTLLM_START, trtllm } from "../../lib/formats/server-log/fixtures/lines";
import type { Api } from "../support/api";
import { aiperfFolder, closedLoop, gsm8kTable, junit } from "../support/harness";
import { dayOf } from "../support/histories";
import { expect, ownBoard, test } from "../support/test";

const gsm8k = (value: number, more = {}) => ({ task: "gsm8k", metric: "exact_match", value, samples: 1319, ...more });
const on = (model: string, night: number) => ({
  model,
  hardware: "B200",
  build: `${model}-${night}`,
  startedAt: dayOf(night),
});
const evaluated = (model: string, night: number, value: number, more = {}) => ({
  ...on(model, night),
  kind: "accuracy",
  accuracyThreshold: 0.9,
  scores: [gsm8k(value)],
  ...more,
});
const OUT_OF_MEMORY = log(trtllm(0, "E", "Failed to initialize executor on rank 3: CUDA out of memory."));
const crash = (api: Api, model: string, night: number, more = {}) =>
  api.runs({ "server.log": OUT_OF_MEMORY }, { ...on(model, night), kind: "accuracy", outcome: "failed", ...more });

const panelsOf = async (api: Api, query: string) =>
  (await api.get(`/accuracy?model=${query}`)).models.flatMap(({ panels }) => panels);
const standings = async (api: Api, query: string) =>
  (await panelsOf(api, query)).map(({ branch, standing }) => `${branch} ${standing.status}`);

test("main and release branches are judged apart, and a pull request only when asked for", async ({ api }) => {
  await api.history([
    evaluated("lines", 0, 0.85, { branch: "master" }),
    evaluated("lines", 1, 0.8, { branch: "release/1.3" }),
    evaluated("lines", 2, 0.95),
    evaluated("lines", 3, 0.5, { branch: "pr-7" }),
  ]);
  expect(await panelsOf(api, "lines")).toMatchObject([
    { branch: "main", points: [{ value: 0.85 }, { value: 0.95 }], standing: { status: "meets" } },
    { branch: "release/1.3", latest: { value: 0.8, below: true }, standing: { status: "below" } },
  ]);
  expect(await standings(api, "lines&branchRole=main,release,other")).toEqual([
    "main meets",
    "release/1.3 below",
    "pr-7 below",
  ]);
  expect(await standings(api, "lines&branch=pr-7")).toEqual(["pr-7 below"]);
  expect(await standings(api, "lines&build=lines-3")).toEqual(["pr-7 below"]);
  expect(await standings(api, `lines&to=${dayOf(0)}`)).toEqual(["master below"]);
  expect((await api.get("/accuracy?model=lines")).onOtherBranches).toBe(false);
});

test("with scores on another branch only, those are shown", async ({ api }) => {
  await api.history([evaluated("aside", 0, 0.8, { branch: "dev" })]);
  expect(await api.get("/accuracy?model=aside")).toMatchObject({ onOtherBranches: true, counts: { below: 1 } });
  expect(await api.get("/accuracy?model=aside&branchRole=main")).toMatchObject({ onOtherBranches: false, models: [] });
});

test("a run that does not count, or an old build's re-run, clears nothing", async ({ api }) => {
  await api.history([evaluated("stays", 0, 0.95), evaluated("stays", 1, 0.8)]);
  const judged = async () => {
    const { counts, problems, tightest, models } = await api.get("/accuracy?model=stays");
    return { counts, problems, tightest, panels: models[0].panels.map(({ latest, standing }) => [latest, standing]) };
  };
  const before = await judged();
  expect(before.problems).toMatchObject([{ status: "below", build: "stays-1" }]);
  const [excluded] = await api.history([
    evaluated("stays", 2, 0.95),
    evaluated("stays", 3, 0.95, { branch: "pr-1" }),
    evaluated("stays", 4, 0.95, { experiment: "stays", arm: "control" }),
    evaluated("stays", 5, 0.95, { scores: [gsm8k(1, { samples: 10 })] }),
    evaluated("stays", 6, 0.95, { build: "stays-0" }),
  ]);
  await api.write("PUT", `/runs/${excluded.id}/exclusion`, { reason: "The wrong weights" });
  expect(await judged()).toEqual(before);
  await api.history([evaluated("stays", 7, 0.95)]);
  expect(await standings(api, "stays")).toEqual(["main meets"]);
});

test("a smoke run does not clear a case that has never passed in full", async ({ api }) => {
  await api.history([evaluated("never", 0, 0.8), evaluated("never", 1, 1, { scores: [gsm8k(1, { samples: 10 })] })]);
  expect(await standings(api, "never")).toEqual(["main below"]);
});

test("a case, a test or a task that stopped running while below stays red", async ({ api }) => {
  const others = {
    case: { precision: "fp4" },
    test: { test: "test_eval.py::test_other" },
    task: { scores: [gsm8k(0.95, { task: "mmlu" })] },
  };
  for (const [what, other] of Object.entries(others)) {
    const [model, first] = [`stopped-${what}`, { precision: "fp8", test: `test_eval.py::test_${what}` }];
    await api.history([
      evaluated(model, 0, 0.8, first),
      ...[1, 2, 3].map((night) => evaluated(model, night, 0.95, { ...first, ...other })),
    ]);
    const { counts, models } = await api.get(`/accuracy?model=${model}`);
    expect(counts, what).toMatchObject({ below: 1, meets: 1 });
    expect(models[0].panels[0].latest, what).toMatchObject({ value: 0.8, below: true });
  }
});

test("another score is drawn when asked for, without the gated one's threshold", async ({ api }) => {
  const scores = [gsm8k(0.95), gsm8k(0.6, { task: "mmlu", metric: "acc" })];
  await api.history([0, 1].map((night) => evaluated("tasks", night, 0, { scores })));
  expect(await api.get("/accuracy?model=tasks&score=mmlu/acc")).toMatchObject({
    scoreNames: ["gsm8k/exact_match", "mmlu/acc"],
    counts: { ungated: 1, meets: 0 },
    models: [{ score: "mmlu/acc", panels: [{ points: [{ value: 0.6, threshold: null }, { value: 0.6 }] }] }],
  });
  await crash(api, "tasks", 2);
  expect(await standings(api, "tasks&score=mmlu/acc")).toEqual(["main failed"]);
});

test("two models that share a test are judged apart", async ({ api }) => {
  const shared = { test: "test_eval.py::test_any_model" };
  await api.history([evaluated("twin-a", 0, 0.8, shared), evaluated("twin-b", 1, 0.95, shared)]);
  expect([await standings(api, "twin-a"), await standings(api, "twin-b")]).toEqual([["main below"], ["main meets"]]);
});

test("a latest eval that crashed, is invalid, has no score or dropped is not green", async ({ api }) => {
  const load = { kind: "perf", concurrency: 8, metrics: { output_throughput: 900 } };
  const phases = [gsm8k(0.99, { phase: "before" }), gsm8k(0.91, { phase: "after" })];
  const latest = {
    failed: (model) => crash(api, model, 1),
    invalid: (model) => api.history([evaluated(model, 1, 0, { scores: [gsm8k(0.95, { phase: "before" })] })]),
    dropped: (model) => api.history([evaluated(model, 1, 0, { scores: phases })]),
    unscored: (model) => api.history([{ ...on(model, 1), ...load }]),
  };
  for (const [status, post] of Object.entries(latest)) {
    const [model, more] = [`latest-${status}`, status === "unscored" ? load : {}];
    await api.history([evaluated(model, 0, 0.95, more)]);
    const [{ id }] = await post(model);
    expect(await api.get(`/accuracy?model=${model}`)).toMatchObject({
      counts: { [status]: 1, meets: 0 },
      problems: [{ id, status }],
      tightest: null,
      models: [{ panels: [{ standing: { id, status } }] }],
    });
    await api.history([evaluated(model, 2, 0.95, more)]);
    expect(await standings(api, model)).toEqual(["main meets"]);
  }
});

test("a crash hides no low score, and a model whose only eval crashed appears", async ({ api }) => {
  await api.history([evaluated("low", 0, 0.8)]);
  await crash(api, "low", 1);
  expect((await api.get("/accuracy?model=low")).problems).toMatchObject([{ status: "below" }, { status: "failed" }]);

  const [{ id }] = await crash(api, "unborn", 0);
  expect((await api.get("/accuracy?model=unborn")).models).toMatchObject([
    { model: "unborn", panels: [], unscored: [{ id, hardware: "B200", status: "failed" }] },
  ]);
  await api.history([evaluated("unborn", 1, 0.95, { precision: "fp8" })]);
  expect((await api.get("/accuracy?model=unborn")).problems).toEqual([]);
});

const sweepOf = (model: string, concurrencies: number[], requests = (_: number) => 128) =>
  Object.assign(
    {},
    ...concurrencies.map((concurrency, at) =>
      aiperfFolder(`artifacts/${model}-concurrency${concurrency}`, closedLoop(requests(at), concurrency), {
        ...{ model, concurrency, isl: 64, osl: 128 },
        start: at * 30,
      }),
    ),
  );

test("a sweep's one eval is drawn once, whichever points are excluded or no longer run", async ({ api }) => {
  const night = (at: number, concurrencies: number[], value: number) =>
    api.runs(
      { ...sweepOf("swept", concurrencies), "eval.txt": gsm8kTable(value) },
      { ...on("swept", at), accuracyThreshold: 0.9 },
    );
  const runs = await night(0, [4, 8, 16], 0.8);
  for (const { id } of runs) {
    expect(await api.get("/accuracy?model=swept")).toMatchObject({
      counts: { below: 1 },
      models: [{ panels: [{ points: [{ value: 0.8 }] }] }],
    });
    await api.write("PUT", `/runs/${id}/exclusion`, { reason: "A faulty node" });
  }
  expect(await panelsOf(api, "swept")).toEqual([]);

  await night(1, [4, 8, 16], 0.81);
  await night(2, [8, 32], 0.95);
  expect(await api.get("/accuracy?model=swept")).toMatchObject({
    counts: { below: 0, meets: 1 },
    models: [{ panels: [{ points: [{ value: 0.81 }, { value: 0.95 }] }] }],
  });
});

test("a stress stage is followed from one concurrency to the next", async ({ api }) => {
  const id =
    "stress_test/stress_test.py::test_run_stress_test[Staged_tp8-stress_time_300s_timeout_450s-GUARANTEED_NO_EVICT-stress-test-with-accuracy]";
  const scores = (after: number) => [
    `${gsm8kTable(0.8)}\nBaseline accuracy: 0.8000`,
    `${gsm8kTable(after)}\nPost-stress accuracy: ${after.toFixed(4)}`,
  ];
  const night = async (at: number, stageAt: number, output: string[], failure = "") => {
    const files = sweepOf("Staged", [8, 16, 32, stageAt], (index) => (index === 3 ? 900 : 128));
    const report = junit(id, { failure, output: log(TRTLLM_START, ...output) });
    await api.runs({ ...files, "results.xml": report }, { ...on("Staged", at), accuracyThreshold: 0.5 });
    const { counts } = await api.get("/accuracy?model=Staged");
    return Object.entries(counts).filter(([, count]) => count);
  };
  expect(await night(0, 16, scores(0.7))).toEqual([["dropped", 1]]);
  expect(await night(1, 32, scores(0.8))).toEqual([["meets", 1]]);
  expect(await night(2, 8, [OUT_OF_MEMORY], "The server died")).toContainEqual(["failed", 1]);
  expect(await night(3, 16, scores(0.79))).toEqual([["meets", 1]]);
  expect(await panelsOf(api, "Staged")).toMatchObject([{ points: [{ value: 0.7 }, { value: 0.8 }, { value: 0.79 }] }]);
});

test.describe("on a large board @long", () => {
  const own = ownBoard();

  test("a failing model comes first and is counted, past 1,000 scores and 100 models", async () => {
    const passing = Array.from({ length: 1100 }, (_, at) => evaluated(`m${at % 110}`, 1 + Math.floor(at / 110), 0.95));
    await own.api.history([evaluated("oldest", 0, 0.8), ...passing]);
    for (const models of [1, 100]) {
      const accuracy = await own.api.get(`/accuracy?models=${models}`);
      expect(accuracy).toMatchObject({ counts: { below: 1, meets: 110 }, problems: [{ model: "oldest" }] });
      expect([accuracy.models.length, accuracy.models[0].model, accuracy.moreModels]).toEqual([models, "oldest", true]);
    }
  });
});
