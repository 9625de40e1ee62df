import fs from "node:fs";
import path from "node:path";
import { sumBy } from "es-toolkit";
import { stringify } from "yaml";
import { expect, test } from "../e2e/support/test";
import { LOAD_TOOLS, MODEL, runIn, TOKENIZER } from "./environments.mjs";
import { underLoad } from "./llama-server";
import { filesNamed, postFolder, resultsFolder } from "./results";

const STAGES = [
  { rate: 1, duration: 3 },
  { rate: 2, duration: 3 },
];

const exactly = (tokens: number) => ({ min: tokens, max: tokens, mean: tokens, std_dev: 0, total_count: 20 });

const configFor = (url: string) => ({
  api: { type: "completion", streaming: true },
  data: { type: "random", input_distribution: exactly(4), output_distribution: exactly(4) },
  load: { type: "constant", stages: STAGES, interval: 0, num_workers: 1 },
  server: { type: "vllm", model_name: MODEL.name, base_url: url, ignore_eos: true },
  tokenizer: { pretrained_model_name_or_path: TOKENIZER },
  report: { request_lifecycle: { summary: true, per_stage: true, per_request: true } },
});

test("inference-perf: each stage is one run, with its own counts, numbers and timeline @long", async ({
  api,
}, testInfo) => {
  const folder = resultsFolder(testInfo);
  const { code, output } = await underLoad(folder, (url) => {
    fs.writeFileSync(path.join(folder, "load.yml"), stringify(configFor(url)));
    return runIn(LOAD_TOOLS, "inference-perf", ["--config_file", "load.yml"], folder);
  });
  expect(code, output).toBe(0);
  const own = filesNamed(folder, /stage_\d_lifecycle_metrics\.json$/).map((text) => JSON.parse(text).successes);
  const { runs } = await postFolder(api, folder);
  expect(runs).toMatchObject(
    STAGES.map(({ rate, duration }, at) => ({
      verdict: "pass",
      loadTool: "inference-perf",
      model: "SmolLM2-135M-Instruct",
      requestRate: rate,
      isl: 4,
      osl: 4,
      requests: { planned: rate * duration, ok: own[at].count, errored: 0, missing: 0 },
      metrics: {
        output_throughput: own[at].throughput.output_tokens_per_sec,
        request_throughput: own[at].throughput.requests_per_sec,
        "e2e.p50": own[at].latency.request_latency.median * 1000,
        "ttft.p99": own[at].latency.time_to_first_token.p99 * 1000,
        "tpot.mean": own[at].latency.time_per_output_token.mean * 1000,
      },
    })),
  );
  expect(runs[0].logs.find((log) => log.source === "server").answered).toBe(sumBy(own, ({ count }) => count));
  for (const run of runs) {
    const { timeline } = await api.get(`/runs/${run.id}/timeline`);
    expect(sumBy(timeline.buckets, ({ ok }) => ok ?? 0)).toBe(run.requests.ok);
  }
});
