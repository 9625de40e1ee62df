import fs from "node:fs";
import { summaryJson } from "../../lib/formats/testing/samples";
import { counter, gauge, serverJson } from "../../lib/formats/testing/server-samples";
import { dayOf } from "../support/histories";
import { expect, test } from "../support/test";

const RECORDING = fs.readFileSync("lib/services/server-metrics/fixtures/aiperf-0.13.tar.gz");

test("a real folder's server metrics are stored, and outlast an edit and a reparse", async ({ api }) => {
  const [run] = await api.runs({ "results.tar.gz": RECORDING }, { model: "Scraped-1B", hardware: "B200" });
  expect(run).toMatchObject({ verdict: "pass", metrics: { server_preemptions: 10, "server_waiting.max": 2 } });
  const read = () => Promise.all(["server-metrics", "timeline"].map((part) => api.get(`/runs/${run.id}/${part}`)));
  const stored = await read();
  expect(stored[0].serverMetrics).toMatchObject({ sources: [{ kind: "export" }], workers: [{}, {}] });
  expect(stored[1].timeline.series).toHaveLength(12);
  await api.write("PATCH", `/runs/${run.id}`, { build: "edited" });
  await api.write("POST", "/reparse", { runId: run.id });
  expect(await read()).toEqual(stored);
  expect((await api.send("GET", "/runs/none/server-metrics")).status).toBe(404);
});

test("they have a history and take limits, but raise no regression", async ({ api }) => {
  const post = async (night: number, waiting: number, fields = {}) => {
    const files = {
      "summary.json": summaryJson({ model: "Queued-1B" }),
      "server_metrics_export.json": serverJson(gauge("vllm:num_requests_waiting", waiting)),
    };
    return (
      await api.runs(files, { hardware: "B200", build: `queued-${night}`, startedAt: dayOf(night), ...fields })
    )[0];
  };
  for (let night = 0; night < 8; night++) await post(night, 1);
  const run = await post(8, 40);
  expect([run.verdict, run.regressions]).toEqual(["pass", []]);
  const history = await api.get(`/cases/${run.caseId}/history?metric=server_waiting.mean`);
  expect(history.points.map(({ value }) => value)).toEqual([...Array(8).fill(1), 40]);
  expect((await post(9, 40, { "max.server_waiting.mean": 2 })).verdict).toBe("fail");
});

test("a late export joins its run, and an unreadable one is only a warning", async ({ api }) => {
  const files = { "summary.json": summaryJson({ model: "Late-Scrape-1B" }), "server_metrics_export.parquet": "PAR1" };
  const [run] = await api.runs(files, { hardware: "B200" });
  expect(run.verdict).toBe("pass");
  expect(run.warnings).toContainEqual(expect.stringContaining("server_metrics_export.parquet: It was not read"));
  const late = { "server_metrics_export.json": serverJson(counter("vllm:num_preemptions", 3)) };
  expect((await api.post(late, {}, `/runs/${run.id}/artifacts`)).body.metrics.server_preemptions).toBe(3);
  expect((await api.get(`/runs/${run.id}/server-metrics`)).serverMetrics.raw).toHaveLength(1);
});
