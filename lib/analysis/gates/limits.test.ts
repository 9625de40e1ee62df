import { expect, test } from "vitest";
import type { Fields } from "@/lib/domain/runs/fields";
import { judgeFiles, readContent } from "@/lib/services/ingest/testing/judge-files";

const metrics = { "ttft.p50": 300, "ttft.p90": 900, "ttft.p99": 2000.04, "ttft.max": 2500, output_throughput: 900 };

async function judge(fields: Fields, manifest = {}) {
  const [run] = await judgeFiles({ "run.json": JSON.stringify({ metrics, outcome: "passed", ...manifest }) }, fields);
  return { verdict: run?.verdict, ...run?.gates.find(({ name }) => name === "limits") };
}

test.each<[Fields, string, string]>([
  [{ max: { "ttft.p99": 2000 } }, "fail", "TTFT p99 is 2,000.04 ms, above the limit of 2,000 ms"],
  [{ max: { "ttft.p99": 2000.04 } }, "pass", "TTFT p99 is 2,000.04 ms, within the limit of 2,000.04 ms"],
  [{ max: { "ttft.p99": 12_345 } }, "pass", "TTFT p99 is 2,000 ms, within the limit of 12,345 ms"],
  [{ max: { "ttft.p50": 0 } }, "fail", "above the limit of 0 ms"],
  [{ min: { output_throughput: 900 } }, "pass", "which meets the minimum of 900 tokens/s"],
  [{ min: { output_throughput: 900.01 } }, "fail", "is 900.0 tokens/s, below the minimum of 900.01 tokens/s"],
  [{ min: { output_throughput_per_gpu: 225 }, gpus: 4 }, "pass", "per GPU is 225.0 tokens/s"],
  [{ min: { output_throughput_per_gpu: 225 } }, "invalid", "only output_throughput. Give gpus"],
  [{ max: { "ttft.p99.9": 1e6 } }, "invalid", "no ttft.p99.9. The nearest that it has is ttft.p99"],
  [{ max: { ttft: 1e6 } }, "invalid", "The nearest that it has is ttft.p99"],
  [{ min: { throughput: 1 } }, "invalid", "The nearest that it has is output_throughput"],
  [{ max: { "e2e.p99": 1e6 } }, "invalid", "no e2e.p99, only output_throughput and ttft"],
  [{ max: { error_rate: 1 } }, "invalid", "The field for that is maxErrorRate"],
  [{ max: { constructor: 1 } }, "invalid", "the run has no constructor"],
  [{ min: { score: 0.4 } }, "invalid", "There is no score"],
  [{ max: { "e2e.p99": 1, "ttft.p50": 1, "ttft.p90": 1e6 } }, "fail", "TTFT p50 is 300.0 ms"],
])("%j gives %s: %s", async (fields, verdict, reason) => {
  expect(await judge(fields)).toMatchObject({ verdict, reason: expect.stringContaining(reason) });
});

test("a team's own metric, and the gated score, can be limited", async () => {
  const own = { metrics: { queue_depth: 0.1 + 0.2 }, scores: [{ task: "gsm8k", value: 0.39 }] };
  expect(await judge({ max: { queue_depth: 0.3 } }, own)).toMatchObject({ verdict: "pass" });
  expect(await judge({ max: { queue_depth: 0.29 } }, own)).toMatchObject({ verdict: "fail", limit: 0.29 });
  expect((await judge({ max: { queue_dept: 1 } }, own)).reason).toContain("nearest that it has is queue_depth");
  expect(await judge({ min: { score: 0.4 } }, own)).toMatchObject({ verdict: "fail", value: 0.39 });
});

test("a post's limit outranks its run.json's on that metric alone", async () => {
  const manifest = { max: { ttft: { p50: 100, p99: 100 } } };
  expect(await judge({ max: { "ttft.p99": 3000 } }, manifest)).toMatchObject({
    reason: "TTFT p50 is 300.0 ms, above the limit of 100 ms",
  });
});

test.each([
  ["run.yaml", "metrics:\n  ttft.p99: 2500\nmax:\n  ttft:\n    p99: 2000\n"],
  ["run.yaml", "metrics:\n  ttft.p99: 2500\nmax.ttft.p99: 2e3\n"],
  ["runs.jsonl", '{"metrics": {"ttft.p99": 2500}, "max": {"ttft.p99": "2000"}}\n'],
  ["upload", '{"metrics": {"ttft.p99": 2500}, "max": {"ttft.p99": 2000}, "min": {"ttft.p99": 1}}'],
  ["upload", '{"hardware": "B200", "metrics": {"ttft.p99": 2500}, "max": {"ttft.p99": 2000}}'],
])("%s carries limits: %j", async (name, text) => {
  expect(await judgeFiles({ [name]: text })).toMatchObject([{ verdict: "fail", max: { "ttft.p99": 2000 } }]);
});

test.each([
  '{"model": "m", "min": 1, "max": 9}',
  '{"test": "sampler", "min": {"latency": 1}, "max": {"latency": 9}}',
  '{"requests": {"ok": 4}, "min": 1, "max": 9}',
])("another tool's %s is no run.json", async (text) => {
  const { evidence } = await readContent(text, "stats.json");
  expect([evidence.manifest, evidence.damage, evidence.warnings]).toEqual([undefined, undefined, undefined]);
});
