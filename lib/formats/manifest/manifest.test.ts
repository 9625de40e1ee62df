import { describe, expect, test } from "vitest";
import { FIXTURES } from "@/lib/formats/testing/fixtures";
import { judgeFiles, readContent } from "@/lib/services/ingest/testing/judge-files";

test("in YAML a build or a version stays as it was typed", async () => {
  expect(await judgeFiles({ "run.yaml": FIXTURES["run-yaml.yaml"] })).toMatchObject([
    { hardware: "B200", build: "1.10", env: { cuda: "13.0" }, metrics: { output_throughput: 900.5 }, verdict: "fail" },
  ]);
});

test("a history has a run for each line, and a null is no value", async () => {
  const runs = await judgeFiles({ "runs.jsonl": FIXTURES["runs-jsonl.jsonl"] });
  expect(runs.map((run) => run.metrics)).toEqual([{ "ttft.p50": 40 }, { output_throughput: 7.5 }]);
});

test.each([
  ["run.json", '{"scores": [{"task": "gsm8k", "value": 75}]}', "0.75, not 75"],
  ["run.json", '{"metrics": {"ttft.p50": -1}}', "must not be negative"],
  ["runs.jsonl", '{"outcome": "passed"}\n{"outcome": "fine"}', "runs.jsonl line 2: outcome must be one of"],
  ["runs.jsonl", '{"outcome": "passed"}\n{"outc', "line 2 is not a JSON object"],
])("a wrong %s is refused: %s", (name, text, reason) => expect(readContent(text, name)).rejects.toThrow(reason));

test("YAML that is not valid names its line", async () => {
  expect((await readContent("model: a\nmodel: b\n", "run.yaml")).evidence.damage).toContain("at line 2");
});

test.each(["run.yaml", "job.yaml"])("a %s that stops inside a line says that it may be cut", async (name) => {
  const whole = "hardware: B200\naccuracyThreshold: 0.42\n";
  expect((await readContent(whole, name)).evidence.warnings).toEqual([]);
  expect((await readContent(whole.slice(0, -2), name)).evidence.warnings).toEqual([expect.stringContaining("cut")]);
});

test.each(["run.json", "runs.jsonl"])("%s takes numbers written as text", async (name) => {
  const line = {
    gpus: "4",
    metrics: { "ttft.p50": " 40.5", output_throughput: "1e3", "tpot.p50": "" },
    requests: { ok: "9", errored: "1", cancelled: "N/A" },
    scores: [{ task: "gsm8k", value: "0.75", stderr: "0.01", samples: "200" }],
  };
  const [run] = await judgeFiles({ [name]: JSON.stringify(line) });
  expect(run).toMatchObject({ requests: { ok: 9, errored: 1 }, scores: [{ value: 0.75, stderr: 0.01, samples: 200 }] });
  expect(run.metrics).toEqual({ "ttft.p50": 40.5, output_throughput: 1000, output_throughput_per_gpu: 250 });
  for (const text of ["1,024", "fast", "0x10"])
    await expect(readContent(JSON.stringify({ metrics: { "ttft.p50": text } }), name)).rejects.toThrow(text);
});

describe.each([
  ["a code fence", (json: string) => `\`\`\`json\n${json}\n\`\`\`\n`],
  ["a comment", (json: string) => `// from the nightly\n${json}`],
  ["a comment", (json: string) => `# from the nightly\n${json}`],
  ["a comment", (json: string) => `${json} // the last one`],
  ["a comment", (json: string) => json.replace(", ", ", /* in ms */ ")],
])("JSON with %s is refused with that cause", (cause, decorate) => {
  const own = '{"ciUrl": "https://ci.example/7#log", "metrics": {"ttft.p50": 40}}';
  test.each([
    ["run.json", own],
    ["job.json", own],
    ["result.json", FIXTURES["benchmark-serving-json.vllm.json"].trim()],
  ])("as %s", async (name, json) => {
    expect((await readContent(decorate(json), name)).evidence.damage).toContain(`it has ${cause}`);
  });
  test("as runs.jsonl", () => expect(readContent(decorate(own), "runs.jsonl")).rejects.toThrow(`has ${cause}`));
  test("but a team's own settings stay an attachment", async () => {
    expect((await readContent(decorate('{"model": "a", "port": 8000}'), "config.json")).format).toBeNull();
  });
});
