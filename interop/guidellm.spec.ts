import { sumBy } from "es-toolkit";
import { gateOf } from "../e2e/support/api";
import { expect, test } from "../e2e/support/test";
import { LOAD_TOOLS, MODEL, runIn, TOKENIZER } from "./environments.mjs";
import { underLoad } from "./llama-server";
import { filesNamed, postFolder, resultsFolder } from "./results";

async function load(folder: string, flags: string, fault?: NodeJS.Signals) {
  const common = `--tokenizer kind=hf_auto,model=${TOKENIZER} --data kind=synthetic_text,prompt_tokens=4,output_tokens=3
    --output kind=json --output kind=yaml --output kind=csv --disable-progress`;
  const backend = (url: string) => `kind=openai_http,target=${url},model=${MODEL.name},request_format=/v1/completions`;
  const run = (url: string) =>
    runIn(LOAD_TOOLS, "guidellm", `run --backend ${backend(url)} ${common} ${flags}`.split(/\s+/), folder);
  const { code, output } = await underLoad(folder, run, fault);
  expect(code, output).toBe(0);
  return JSON.parse(filesNamed(folder, /^benchmarks\.json$/)[0]).benchmarks;
}

test("GuideLLM: each timed load is one run that passes, with its own counts and numbers @long", async ({
  api,
}, testInfo) => {
  const folder = resultsFolder(testInfo);
  const own = await load(
    folder,
    "--profile kind=concurrent --override profile.streams 1,2 --constraint kind=max_duration,seconds=8",
  );
  const { runs, files } = await postFolder(api, folder);
  expect(files.map(({ format }) => format)).toEqual(
    expect.arrayContaining(["guidellm-json", "guidellm-yaml", "guidellm-csv"]),
  );
  expect(runs).toMatchObject(
    own.map(({ metrics }, at: number) => ({
      verdict: "pass",
      loadTool: "guidellm",
      model: "SmolLM2-135M-Instruct",
      concurrency: at + 1,
      isl: 4,
      osl: 3,
      requests: { ok: metrics.request_totals.successful, errored: 0 },
      metrics: {
        output_throughput: metrics.output_tokens_per_second.successful.mean,
        request_throughput: metrics.requests_per_second.successful.mean,
        "e2e.p99": metrics.request_latency.successful.percentiles.p99 * 1000,
        "ttft.mean": metrics.time_to_first_token_ms.successful.mean,
        "tpot.mean": metrics.inter_token_latency_ms.successful.mean,
        "output_tokens.mean": expect.closeTo(3),
      },
    })),
  );
  expect(runs.map((run) => run.requests.unanswered ?? 0)).toEqual(
    own.map(({ metrics }) => metrics.request_totals.incomplete),
  );
  const answered = runs[0].logs.find((log) => log.source === "server").answered;
  expect(answered).toBeGreaterThanOrEqual(sumBy(own, ({ metrics }) => metrics.request_totals.successful));
});

test("GuideLLM: a server that is frozen midway fails, with no error @long", async ({ api }, testInfo) => {
  const folder = resultsFolder(testInfo);
  await load(folder, "--profile kind=concurrent,streams=2 --constraint kind=max_duration,seconds=35", "SIGSTOP");
  const { runs } = await postFolder(api, folder);
  expect(runs).toMatchObject([{ verdict: "fail", requests: { errored: 0, unanswered: 2 } }]);
  expect(gateOf(runs[0], "liveness").reason).toContain("2 requests never returned");
});
