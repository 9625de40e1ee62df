import { expect, test } from "../support/test";
import { trial, tuningStudy } from "../support/tuning";

test("a study's best configuration meets the limits, and comes with what reproduces it", async ({ api }) => {
  const [model, study] = ["explored", "explored-tuning"];
  await api.runs(tuningStudy(model), { study });
  const address = `/explore?study=${study}&x=profile.max_batch_size&y=output_throughput&by=profile.kv_cache_config.dtype`;
  const found = await api.get(`${address}&max.ttft.p99=2000`);
  expect(found.points.map(({ x, y, meets }) => [x, y, meets])).toEqual([
    [64, 960, true],
    [64, 640, true],
    [32, 480, true],
    [32, 320, true],
    [128, 1920, false],
    [128, 1280, false],
  ]);
  expect(found.best).toEqual(found.points[0]);
  expect(found.best.group).toEqual({ "profile.kv_cache_config.dtype": "fp8" });
  expect(found.leftOut).toMatchObject([{ reason: "failed", source: "cfg17/result.json" }]);
  expect((await api.get(`${address}&profile.max_batch_size=..32`)).best.y).toBe(480);
  expect((await api.get(`${address}&min.goodput=1`)).best).toBeNull();

  const [id] = found.best.runIds;
  const { configFiles, settings, commands } = await api.get(`/runs/${id}/reproduction`);
  expect(await api.get(`/artifacts/${configFiles[0].sha256}`)).toBe(
    "max_batch_size: 64\nkv_cache_config:\n  dtype: fp8\n",
  );
  expect(settings).toBe("kv_cache_config:\n  dtype: fp8\nmax_batch_size: 64\n");
  expect(commands).toMatchObject([{ of: "server", command: expect.stringContaining("cfg14/config.yaml"), line: 1 }]);
  expect(commands[0].command).not.toContain("sk-proj-0123");

  await api.runs(trial(model, "cfg14", 64, "fp8", { throughput: 200 }), { study });
  const repeated = await api.get(`${address}&max.ttft.p99=2000`);
  expect(repeated.points.slice(0, 2).map(({ y, runIds }) => [y, runIds.length])).toEqual([
    [640, 1],
    [580, 2],
  ]);
  expect(repeated.notes[0]).toMatch(/^Until a repeat was posted .*dtype fp8 · max_batch_size 64/);

  for (const [query, detail] of [
    ["x=concurency", "Did you mean concurrency?"],
    ["y=profile.max_bach_size", "Did you mean profile.max_batch_size?"],
    ["by=max_batch_size", "Did you mean profile.max_batch_size?"],
    ["max.ttft.p99=2s", "max.ttft.p99 must be a number"],
  ])
    expect(await api.send("GET", `/explore?study=${study}&${query}`)).toMatchObject({
      status: 422,
      body: { detail: expect.stringContaining(detail) },
    });
  expect((await api.get(`/explore?study=${study}&max.ttft.p95=1`)).warnings[0]).toMatch(
    /None .* "ttft.p95". Did you mean ttft.p99/,
  );
  expect(await api.get("/explore?study=never-posted&x=concurrency&y=ttft.p99")).toMatchObject({
    points: [],
    best: null,
  });
});

test("outside a study, a point is the runs of its latest build that counts", async ({ api }) => {
  const model = "explored-nightly";
  const line = (day: number, batch: number, throughput: number, more = {}) => ({
    ...{ model, hardware: "B200", concurrency: 8, build: `explored-${day}`, profile: { batch } },
    ...{ startedAt: `2026-03-0${day}T00:00:00Z`, metrics: { output_throughput: throughput, joules: batch }, ...more },
  });
  await api.history([
    ...[line(1, 8, 500), line(2, 8, 100), line(2, 8, 120, { startedAt: "2026-03-02T05:00:00Z" })],
    ...[line(1, 16, 200), line(2, 16, 900, { outcome: "failed" }), line(3, 8, 990, { branch: "faster" })],
  ]);
  const found = await api.get(`/explore?model=${model}&x=profile.batch&y=output_throughput`);
  expect(found.points.map(({ x, y, failed }) => [x, y, failed])).toEqual([
    [16, 200, 1],
    [8, 110, 0],
  ]);
  expect(found.leftOut.map(({ reason }) => reason)).toEqual(["failed", "other-branch"]);
  const byBuild = await api.get(`/explore?model=${model}&profile.batch=8&x=build&y=output_throughput`);
  expect(byBuild.points.map(({ x, y }) => [x, y])).toEqual([
    ["explored-1", 500],
    ["explored-2", 110],
  ]);
  expect((await api.get(`/explore?model=${model}&x=startedAt&y=joules&better=lower`)).best.y).toBe(8);
  const fields = (await api.get(`/dimensions?model=${model}`)).items.map(({ key }) => key);
  for (const by of [fields.slice(0, 35), fields.slice(35)])
    expect(Object.keys((await api.get(`/explore?model=${model}&by=${by}`)).best.group)).toEqual(by);
});

test("a saved view is replaced only on request, and each change is in the audit trail", async ({ api }) => {
  const view = { name: "Explored / best", note: "Keep 64", query: "study=a&x=concurrency" };
  const { id } = await api.write("POST", "/saved-views", view);
  expect((await api.json("POST", "/saved-views", { ...view, note: "Lost" })).status).toBe(409);
  expect((await api.get("/saved-views")).items).toContainEqual(expect.objectContaining(view));
  await api.write("POST", "/saved-views", { ...view, note: "Keep 128", replace: true });
  expect((await api.get(`/saved-views/${id}`)).note).toBe("Keep 128");
  await api.write("DELETE", `/saved-views/${id}`);
  expect((await api.send("GET", `/saved-views/${id}`)).status).toBe(404);
  const { items } = await api.get(`/audit?subject=${encodeURIComponent(view.name)}`);
  expect(items.map(({ action }) => action)).toEqual(["view.deleted", "view.saved", "view.saved"]);
});
