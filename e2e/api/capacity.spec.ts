import { nightly } from "../support/histories";
import { expect, test } from "../support/test";

const served = (model: string, night: number, hardware: string, rate: number, ttft: number | undefined, more = {}) =>
  nightly(model, night, 0, {
    hardware,
    metrics: { request_throughput: rate, output_throughput: rate * 1024, "ttft.p99": ttft, "tpot.p50": 10 },
    ...more,
  });

test("capacity is sized from each configuration's latest runs that count", async ({ api }) => {
  const run = (...given: [number, string, number, number | undefined, object?]) => served("sized", ...given);
  const runs = await api.history([
    run(0, "C100", 90, 900),
    run(1, "C100", 30, 900),
    run(1, "C100", 60, 2400, { concurrency: 256 }),
    run(2, "C100", 500, 1, { outcome: "failed" }),
    run(2, "C100", 500, 1, { branch: "fix" }),
    run(2, "C100", 500, 1, { experiment: "sized", arm: "control" }),
    run(2, "C100", 500, 1, { study: "sized elsewhere" }),
    run(2, "C100", 500, 1, { concurrency: 2 }),
    run(1, "C200", 9, 700, { gpus: 2 }),
    run(1, "C300", 500, undefined),
    run(1, "C400", 500, 1, { gpus: undefined }),
  ]);
  await api.write("PUT", `/runs/${runs[7].id}/exclusion`, { reason: "A bad node" });
  await api.write("PUT", "/settings/hardware/C100", { pricePerHour: 2.5 });
  const query = "/capacity?model=sized&isl=1024&osl=1024&requestRate=100";
  expect(await api.get(`${query}&max.ttft.p99=2000`)).toMatchObject({
    items: [
      { hardware: "C200", runIds: [runs[8].id], replicas: 12, gpus: 24, costPerHour: null },
      { hardware: "C100", runIds: [runs[1].id], replicas: 4, gpus: 32, costPerHour: 80, failedRunIds: [runs[3].id] },
    ],
    unanswered: [
      { hardware: "C400", reason: expect.stringContaining("GPU count") },
      { hardware: "C300", reason: expect.stringContaining("TTFT p99 was not recorded") },
    ],
  });
  expect((await api.get(`${query}&hardware=C100`)).items).toMatchObject([{ runIds: [runs[2].id], gpus: 16 }]);
  expect((await api.get(`${query}&min.goodput=1`)).items).toEqual([]);

  const frontier = await api.get("/frontier?model=sized&hardware=c100,C200&at=50");
  expect(frontier).toMatchObject({
    allHardware: ["C400", "C300", "C200", "C100"],
    at: [
      { hardware: "C200", reach: "beats" },
      { hardware: "C100", reach: "beats" },
    ],
    targetLimits: { "max.tpot.p50": 20 },
  });
});

test("in a study a configuration is the median of its repeats, and one workload is sized at a time", async ({
  api,
}) => {
  const run = (night: number, rate: number, batch: number, more = {}) =>
    served("tuned-size", night, "C100", rate, 900, { study: "sizing", build: "one", profile: { batch }, ...more });
  const runs = await api.history([
    run(0, 10, 64),
    run(1, 90, 64),
    run(2, 25, 64),
    run(3, 20, 32),
    run(4, 99, 32, { isl: 8 }),
  ]);
  expect((await api.get("/capacity?study=sizing&isl=1024&requestRate=50")).items).toMatchObject([
    { runIds: runs.slice(0, 3).map(({ id }) => id), replicas: 2, gpus: 16, settings: { "profile.batch": 64 } },
  ]);
  expect((await api.get("/frontier?study=sizing")).at).toMatchObject([{ best: { y: 3200, repeats: 3 } }]);
  expect(await api.get("/capacity?model=tuned-size&requestRate=50")).toMatchObject({
    items: [],
    warnings: [/No run/].map(expect.stringMatching),
  });
  for (const [query, detail] of [
    ["study=sizing&requestRate=50", /at 1024\/1024 and .* at 8\/1024. Choose one/],
    ["model=tuned-size", /requestRate/],
    ["model=tuned-size&requestRate=0", /requestRate must be a number above 0/],
    ["model=tuned-size&requestRate=5&max.ttft.p99=fast", /max.ttft.p99 must be a number/],
    ["requestRate=5", /Name a model/],
  ]) {
    const { status, body } = await api.send("GET", `/capacity?${query}`);
    expect([status, body.detail]).toEqual([422, expect.stringMatching(detail)]);
  }
});
