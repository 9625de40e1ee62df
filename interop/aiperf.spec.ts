import fs from "node:fs";
import path from "node:path";
import { gateOf } from "../e2e/support/api";
import { expect, test } from "../e2e/support/test";
import { ENVIRONMENTS, runIn, TOKENIZER, tagsOf } from "./environments.mjs";
import { expectNeverStored, filesNamed, postFolder, resultsFolder } from "./results";
import { type Fate, startStub } from "./stub";

const SECRET = "interop-secret-7f3a91";
/** Far longer than an answer takes, so that only stalled requests reach it. */
const PATIENCE_SECONDS = 6;
const SUMMARY = /profile_export_aiperf\.json$/;
const FAMILIES = {
  e2e: "request_latency",
  ttft: "time_to_first_token",
  tpot: "inter_token_latency",
  user_throughput: "output_token_throughput_per_user",
  input_tokens: "input_sequence_length",
  output_tokens: "output_sequence_length",
};
const RATES = {
  output_throughput: "output_token_throughput",
  total_throughput: "total_token_throughput",
  request_throughput: "request_throughput",
};

function distributionsOf(summary) {
  return Object.entries(FAMILIES).flatMap(([family, key]) =>
    Object.entries(summary[key] ?? {})
      .filter(([stat]) => /^(?:avg|min|max|std|p\d+)$/.test(stat))
      .map(([stat, value]) => [`${family}.${stat.replace("avg", "mean")}`, value]),
  );
}

const ratesOf = (summary) => Object.entries(RATES).map(([ours, key]) => [ours, summary[key].avg]);

function expectMetrics(run, wanted, tolerance: number) {
  expect(wanted.length).toBeGreaterThan(2);
  for (const [key, value] of wanted) expect(Math.abs(run.metrics[key] - value), key).toBeLessThanOrEqual(tolerance);
}

for (const environment of ENVIRONMENTS) {
  async function profile(folder: string, fateOf: (arrival: number) => Fate, flags: string) {
    const stub = await startStub({ fateOf });
    const common = `profile -m stub/Interop-1B --tokenizer ${TOKENIZER} --url ${stub.url} --isl 32 --osl 12 --random-seed 1
      --ui-type none --no-gpu-telemetry --no-server-metrics --workers-max 1 --record-processors 1`;
    const { output } = await runIn(environment, "aiperf", `${common} ${flags}`.split(/\s+/), folder);
    stub.stop();
    fs.writeFileSync(path.join(folder, "console.txt"), output);
    return { sent: stub.fates.length, output };
  }

  test(
    `${environment} AIPerf: a streamed load with a warm-up, errors and cancellations`,
    { tag: tagsOf(environment) },
    async ({ api }, testInfo) => {
      const folder = resultsFolder(testInfo);
      const fates: Record<number, Fate> = { 6: "fail", 17: "fail", 30: "fail", 9: "stall", 12: "stall" };
      const { sent, output } = await profile(
        folder,
        (arrival) => fates[arrival] ?? "answer",
        `--endpoint-type chat --streaming --concurrency 4 --request-count 40 --warmup-request-count 3 --slice-duration 1
      --request-cancellation-rate 100 --request-cancellation-delay ${PATIENCE_SECONDS} -H X-Team-Pass:${SECRET}`,
      );
      expect(sent, output).toBe(43);
      const { runs } = await postFolder(api, folder);
      const requests = { ok: 35, errored: 3, cancelled: 2 };
      const fields = { model: "Interop-1B", kind: "stress", concurrency: 4, isl: 32, osl: 12, streaming: true };
      expect(runs).toMatchObject([{ ...fields, verdict: "fail", requests: { ...requests, planned: 40, missing: 0 } }]);
      expect(gateOf(runs[0], "error_rate").value).toBeCloseTo(3 / 38, 9);
      expect(gateOf(runs[0], "accounting").status).toBe("pass");
      await expectNeverStored(api, runs[0], SECRET);

      const summary = JSON.parse(filesNamed(folder, SUMMARY)[0]);
      expect(distributionsOf(summary)).toHaveLength(78);
      expectMetrics(runs[0], [...distributionsOf(summary), ...ratesOf(summary)], 0);
      const alone = async (name: RegExp) => (await api.runs({ nameless: filesNamed(folder, name)[0] }))[0];
      const fromRecords = await alone(/profile_export\.jsonl$/);
      expect(fromRecords.requests).toMatchObject(requests);
      expectMetrics(fromRecords, distributionsOf(summary), 1e-6);
      const fromCsv = await alone(/profile_export_aiperf\.csv$/);
      expect(fromCsv.requests).toMatchObject({ ok: 35, errored: null, cancelled: null });
      expectMetrics(fromCsv, [...distributionsOf(summary), ...ratesOf(summary)], 0.00501);
      const fromConsole = await alone(/^console\.txt$/);
      expect(fromConsole).toMatchObject({ ...fields, requests });
      const printed = distributionsOf(summary).filter(([key]) => /\.(?:mean|p50|p99)$/.test(key));
      expectMetrics(fromConsole, printed, 0.00501);
    },
  );

  test(`${environment} AIPerf: a sweep, not streamed, in which stalled requests time out @long`, async ({
    api,
  }, testInfo) => {
    const folder = resultsFolder(testInfo);
    const { sent, output } = await profile(
      folder,
      (arrival) => (arrival % 20 === 0 ? "stall" : "answer"),
      `--endpoint-type completions --concurrency 2,4 --request-count 20 --request-timeout-seconds ${PATIENCE_SECONDS}`,
    );
    expect(sent, output).toBe(40);
    const { runs } = await postFolder(api, folder);
    const requests = { planned: 20, ok: 19, errored: 1, cancelled: 0, missing: 0 };
    expect(runs).toMatchObject(
      [2, 4].map((concurrency) => ({ concurrency, kind: "perf", streaming: false, verdict: "pass", requests })),
    );
    const summaries = filesNamed(folder, SUMMARY).map((text) => JSON.parse(text));
    for (const [at, run] of runs.entries()) {
      expectMetrics(run, [...distributionsOf(summaries[at]), ...ratesOf(summaries[at])], 0);
      expect(run.metrics["ttft.mean"]).toBeUndefined();
    }
  });

  test(`${environment} AIPerf: a load in which everything fails @long`, async ({ api }, testInfo) => {
    const folder = resultsFolder(testInfo);
    const { sent, output } = await profile(
      folder,
      () => "fail",
      "--endpoint-type completions --concurrency 2 --request-count 8",
    );
    expect(sent, output).toBe(8);
    const { runs } = await postFolder(api, folder);
    expect(runs).toMatchObject([
      { model: "Interop-1B", concurrency: 2, verdict: "fail", requests: { ok: 0, errored: 8, cancelled: 0 } },
    ]);
    expect(runs[0].metrics).toEqual({});
  });
}
