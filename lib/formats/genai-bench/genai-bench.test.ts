import { expect, test } from "vitest";
import { edited } from "@/lib/formats/testing/edit";
import { judgeFiles } from "@/lib/services/ingest/testing/judge-files";
import { caseOf } from "./scenario";

function experiment(totals: Record<string, unknown> = {}, metadata = {}, others = {}) {
  const changes = Object.entries(totals).map(([path, value]) => [`aggregated_metrics.${path}`, value]);
  return judgeFiles({
    "D16_11_text-to-text_num_concurrency_1_time_4s.json": edited("genai-bench-result.ms.json", {
      ...Object.fromEntries(changes),
      ...others,
    }),
    "experiment_metadata.json": edited("genai-bench-metadata.json", metadata),
  });
}

test("a result is a run, with the model and server of its experiment", async () => {
  const runs = await experiment();
  expect(runs).toMatchObject([
    {
      verdict: "pass",
      loadTool: "genai-bench",
      model: "Tiny-1B",
      hardware: "H200",
      gpus: 2,
      framework: "vllm",
      warnings: [],
    },
  ]);
  expect(runs[0]).toMatchObject({
    isl: 16,
    osl: 11,
    concurrency: 1,
    env: { vllm: "v0.11.0" },
    requests: { ok: 2, errored: 0 },
  });
  expect(runs[0].metrics).toMatchObject({
    output_throughput: 5.5,
    total_throughput: 13.5,
    request_throughput: 0.5,
    "ttft.p99": 250,
    "tpot.mean": 150,
    "e2e.mean": 1750,
    "user_throughput.mean": 6.9,
  });
});

test.each([
  ["vllm-model", "acme/Tiny-1B", "Tiny-1B"],
  ["acme/Tiny-1B", "openai-community/gpt2", "Tiny-1B"],
])("asked for %s with the tokenizer %s, the model is %s", async (api_model_name, tokenizer, model) => {
  const metadata = { api_model_name, server_model_tokenizer: tokenizer, model: tokenizer.split("/")[1] };
  expect(await experiment({}, metadata)).toMatchObject([{ model }]);
});

test("times are in seconds unless the file says otherwise", async () => {
  const [{ metrics }] = await experiment({}, {}, { _time_unit: undefined });
  expect([metrics["ttft.mean"], metrics["user_throughput.mean"]]).toEqual([250_000, 6.9]);
});

test.each([
  ["D(100,1000)", 1, { isl: 100, osl: 1000 }],
  ["N(480,240)/(300,150)", 1, { isl: 480, osl: 300, variant: "N(480,240)/(300,150)" }],
  ["U(50, 100)/(200, 250)", 1, { isl: 75, osl: 225, variant: "U(50,100)/(200,250)" }],
  ["E(64)", 8, { variant: "E(64)-batch8" }],
])("%s in batches of %d is the case %j", (scenario, batch, fields) => {
  expect(caseOf(scenario, 4, batch)).toEqual({ ...fields, concurrency: 4 });
});

test("with a warm-up, the token rates are of all requests, as the time is", async () => {
  const [run] = await experiment({ "stats.e2e_latency.sum": 1750, mean_output_throughput_tokens_per_s: 2.75 });
  expect([run.metrics.output_throughput, run.warnings]).toEqual([5.5, [expect.stringContaining("warm-up")]]);
});

test("users who went unanswered until time ran out are no pass, unless the count of requests ended the load", async () => {
  expect(await experiment({ run_duration: 60.2 })).toMatchObject([
    { verdict: "invalid", summary: expect.stringContaining("may have stopped answering") },
  ]);
  expect(await experiment({ run_duration: 60.2 }, { max_time_per_run_s: 600 })).toMatchObject([{ verdict: "pass" }]);
});

test("what it saves when everything failed is a failed run, though its own count of errors is 0", async () => {
  const listed = { individual_request_metrics: [{ error_code: 503, error_message: "No healthy upstream" }] };
  const totals = { run_duration: 0, num_completed_requests: 0, error_codes_frequency: { 503: 1 } };
  expect(await experiment(totals, {}, listed)).toMatchObject([
    { verdict: "fail", requests: { ok: 0, errored: 1 }, errors: [{ code: 503, example: "No healthy upstream" }] },
  ]);
});

test("a planned load that left no file is named in a warning", async () => {
  const runs = await experiment({}, { num_concurrency: [1, 2] });
  expect(runs).toMatchObject([{ warnings: [expect.stringContaining("no results for D(16,11) at concurrency 2.")] }]);
});
