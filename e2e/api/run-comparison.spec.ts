import { postComparedRuns } from "../support/compared-runs";
import { nightlies, nightly, steady } from "../support/histories";
import { expect, test } from "../support/test";

const comparing = (...runs: { id: string }[]) => `/run-comparison?runs=${runs.map(({ id }) => id).join()}`;
const rowOf = ({ metrics }, key: string) => metrics.find(({ metric }) => metric === key);

test("any runs are compared in the order asked for, and a run's latencies survive an edit and a reparse", async ({
  api,
}) => {
  const { quick, slow, reported } = await postComparedRuns(api, "compared-by-api");
  const comparison = await api.get(comparing(slow, quick, reported));
  expect(rowOf(comparison, "e2e.p50")).toMatchObject({
    values: [expect.closeTo(2400), expect.closeTo(1200), 600],
    changes: [0, expect.closeTo(-0.5), expect.closeTo(-0.75)],
    limits: [null, null, null],
  });
  expect(comparison.differences).toContainEqual({ key: "profile.max_batch_size", values: [64, 32, 128] });
  expect(comparison.warnings).toEqual(["The workloads differ: concurrency is 8 and 16."]);
  expect((await api.get(comparing(quick, slow))).differences.map(({ key }) => key)).toEqual(["profile.max_batch_size"]);

  const latencies = await api.get(`/runs/${slow.id}/latencies`);
  expect(latencies.records.requests).toBe(slow.requests.ok);
  expect(latencies.distributions[0].percentiles.at(-1)).toEqual([100, 7000]);
  const { items: charts } = await api.get(`/run-comparison/charts?runs=${reported.id},${slow.id}`);
  expect(charts).toMatchObject([
    { id: reported.id, records: null },
    { id: slow.id, ...latencies, ...(await api.get(`/runs/${slow.id}/timeline`)), serverMetrics: null },
  ]);
  expect((await api.send("GET", `/run-comparison/charts?runs=${slow.id},absent`)).status).toBe(404);
  await api.write("PATCH", "/runs", { ids: [slow.id], fields: { precision: "fp8" } });
  await api.write("POST", "/reparse", { runId: slow.id });
  expect(await api.get(`/runs/${slow.id}/latencies`)).toEqual(latencies);

  const nine = Array.from({ length: 9 }, (_, at) => ({ id: `${at}` }));
  for (const [runs, status, detail] of [
    [[], 422, "required"],
    [[quick], 422, "2 to 8"],
    [nine, 422, "2 to 8"],
    [[quick, quick], 422, "twice"],
    [[quick, { id: "absent" }], 404, "no run absent"],
  ] as const)
    expect(await api.send("GET", comparing(...runs))).toMatchObject({
      status,
      body: { detail: expect.stringContaining(detail) },
    });
});

test("a noise limit is the release comparison's, or that of a study's repeats, and no uncounted run moves it", async ({
  api,
}) => {
  const runs = await api.history(nightlies("compared-nightly", [...steady(6), 3700]));
  const pair = runs.slice(-2);
  const before = await api.get(comparing(...pair));
  const [released] = (await api.get(`/compare?base=run:${pair[0].id}&head=run:${pair[1].id}`)).cases;
  expect(rowOf(before, "output_throughput")).toMatchObject({
    limits: [null, rowOf(released, "output_throughput").limit],
    statuses: [null, "worse"],
  });
  expect(rowOf(before, "output_throughput_per_gpu").limits[1]).toBeGreaterThan(0);
  await api.history(
    [3.1, 4.1, 5.1].map((night) => nightly("compared-nightly", night, 900 * night, { branch: "pr-7" })),
  );
  expect(await api.get(comparing(...pair))).toEqual(before);

  const tuned = await api.history(
    nightlies("compared-study", [...steady(3), 3990], (night) => ({
      study: "compared",
      build: "b",
      profile: { batch: night < 3 ? 1 : 2 },
    })),
  );
  expect(rowOf(await api.get(comparing(tuned[0], tuned[3])), "output_throughput").statuses).toEqual([
    null,
    "within-noise",
  ]);
});
