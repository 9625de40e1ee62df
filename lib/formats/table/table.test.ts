import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { FIXTURES } from "@/lib/formats/testing/fixtures";
import { CLEAN_LOG, FATAL_LOG } from "@/lib/formats/testing/samples";
import { judgeFiles, readContent, readFiles } from "@/lib/services/ingest/testing/judge-files";

const LABELLED = FIXTURES["table.console-labels.csv"];
const csv = (...lines: string[]) => `${lines.join("\n")}\n`;
const runsOf = (...lines: string[]) => judgeFiles({ "sweep.csv": csv(...lines) });
const tableOf = async (...lines: string[]) => (await readFiles({ "sweep.csv": csv(...lines) })).tables[0];
const mapping = (columns: object[], file = "sweep.csv") => JSON.stringify({ tables: [{ file, columns }] });

describe("known headers", () => {
  test("benchmark_serving's console labels give a run to a row", async () => {
    const runs = await judgeFiles({ "sweep.csv": LABELLED });
    expect(runs.map(({ concurrency, variant, verdict }) => [concurrency, variant, verdict])).toEqual([
      [8, "router=kv", "pass"],
      [64, "router=kv", "pass"],
      [8, "router=random", "pass"],
      [64, "router=random", "fail"],
    ]);
    expect(runs[0]).toMatchObject({ model: "Tiny-1B", labels: { router: "kv" }, requests: { ok: 80, errored: 0 } });
    expect(runs[0].metrics).toEqual({
      duration: 20.48,
      output_throughput: 500,
      total_throughput: 4500,
      request_throughput: 80 / 20.48,
      "input_tokens.mean": 1024,
      "output_tokens.mean": 128,
      "ttft.mean": 41.25,
      "ttft.p99": 90.5,
      "tpot.p50": 15.1,
      "chunk_latency.mean": 15.3,
      peak_output_token_throughput_tok_s: 640,
    });
  });

  test("its JSON keys do too, and an empty cell is no value", async () => {
    const runs = await runsOf(
      "model_id,gpu_type,max_num_seqs,request_rate,num_prompts,completed,output_throughput,mean_ttft_ms,p99_e2el_ms",
      "org/Tiny-1B,NVIDIA B200,256,inf,100,100,900.5,,0",
      "org/Tiny-1B,NVIDIA B200,256,4,100,80,500,31,2200",
    );
    expect(runs).toMatchObject([
      { hardware: "B200", requestRate: null, verdict: "pass", labels: { gpu_type: "NVIDIA B200", max_num_seqs: 256 } },
      { requestRate: 4, verdict: "fail", requests: { errored: 20 }, metrics: { "ttft.mean": 31, "e2e.p99": 2200 } },
    ]);
    expect(runs[0].metrics).toEqual({ output_throughput: 900.5 });
  });

  test.each([
    ["Time to First Token (ms) avg", "ttft.mean", 2],
    ["Inter Token Latency p99 (ms)", "tpot.p99", 2],
    ["request_latency_p50_sec", "e2e.p50", 2000],
    ["Output Token Throughput Per User (tokens/sec/user) avg", "user_throughput.mean", 2],
    ["ttft.p99", "ttft.p99", 2],
    ["ttft.p99.9", "ttft.p99.9", 2],
    ["ttft.p99 (s)", "ttft.p99", 2000],
    ["ttft_median_us", "ttft.p50", 0.002],
    ["Min TTFT (ms)", "ttft.min", 2],
    ["Max ITL (ms)", "chunk_latency.max", 2],
    ["Mean E2E Latency (min)", "e2e.mean", 120_000],
    ["Output_token_throughput_tok_s", "output_throughput", 2],
    ["output_tok_s", "output_throughput", 2],
    ["Output throughput per GPU", "output_throughput_per_gpu", 2],
    ["Request throughput (req/min)", "request_throughput", 2 / 60],
  ])("%s is %s", async (header, key, value) => {
    const [run] = await runsOf(`concurrency,${header}`, "8,2");
    expect(run.metrics).toEqual({ [key]: expect.closeTo(value, 9) });
  });

  test("AIPerf's keys have AIPerf's units", async () => {
    const [run] = await runsOf(
      "concurrency,time_to_first_token_avg,inter_token_latency_p99,output_token_throughput_avg,request_count",
      "8,40,12,700,100",
    );
    expect(run).toMatchObject({
      metrics: { "ttft.mean": 40, "tpot.p99": 12, output_throughput: 700 },
      requests: { ok: 100 },
    });
  });

  test("SGLang's measured concurrency is not the setting", async () => {
    const [run] = await runsOf("Concurrency,Max request concurrency,Mean TTFT (ms)", "61.37,64,40");
    expect(run).toMatchObject({ concurrency: 64, labels: {} });
  });

  test("a unit in the cells is taken, cell by cell", async () => {
    const runs = await runsOf("concurrency,mean ttft", "1,300 ms", "2,1.5 s");
    expect(runs.map(({ metrics }) => metrics["ttft.mean"])).toEqual([300, 1500]);
  });

  test("so is a row of units under the header", async () => {
    expect(await runsOf("concurrency,mean ttft", "-,s", "1,0.3")).toMatchObject([{ metrics: { "ttft.mean": 300 } }]);
  });

  test("a plan with no count of answers loses no row", async () => {
    expect(await runsOf("num_prompts,mean_ttft_ms", "100,40")).toMatchObject([{ verdict: "unjudged" }]);
  });

  test("any order of columns, delimiter and decimal mark gives the same runs", async () => {
    const rows = LABELLED.trim()
      .split("\n")
      .map((line) => line.split(","));
    const whole = await judgeFiles({ "t.csv": LABELLED });
    const order = fc.shuffledSubarray([...rows[0].keys()], { minLength: rows[0].length });
    await fc.assert(
      fc.asyncProperty(order, fc.constantFrom(";", "\t"), fc.boolean(), async (columns, delimiter, commas) => {
        const lines = rows.map((row) =>
          columns.map((at) => (commas ? row[at].replace(".", ",") : row[at])).join(delimiter),
        );
        const runs = await judgeFiles({ "t.csv": csv("Results, by router", "", ...lines) });
        expect(runs.map(({ artifacts, ...run }) => run)).toEqual(whole.map(({ artifacts, ...run }) => run));
      }),
      { seed: 1, numRuns: 30 },
    );
  });
});

describe("what is not known is asked for", () => {
  test.each([
    ["mean_ttft", "unit"],
    ["ttft_p99", "unit"],
    ["time_to_first_token_avg", "unit"],
    ["Mean TTFT (ticks)", "unit"],
    ["Output throughput (k tok/s)", "unit"],
    ["output_throughput_ms", "unit"],
    ["ttft_ms", "meaning"],
    ["itl_p50_ms", "meaning"],
    ["throughput", "meaning"],
    ["tok/s", "meaning"],
  ])("%s needs its %s", async (header, needs) => {
    const lines = [`concurrency,${header},request_throughput`, "8,2,5"];
    expect((await tableOf(...lines)).columns[1]).toMatchObject({ header, needs });
    const [run] = await runsOf(...lines);
    expect([run.metrics, run.labels]).toEqual([{ request_throughput: 5 }, {}]);
    expect(run.warnings).toContainEqual(expect.stringContaining(`"${header}"`));
  });

  test.each([
    [["users,speed,first", "1,2,3"], "Map its columns"],
    [["request_id,ttft.mean,output_throughput", "1,2,3"], "a row to a request"],
    [["t,output_throughput", ...Array.from({ length: 40 }, (_, at) => `2026-01-01,${at + 1}`)], "samples over time"],
  ])("%j gives no runs", async (lines, note) => {
    expect(await tableOf(...lines)).toMatchObject({ state: "unread", note: expect.stringContaining(note) });
    expect(await runsOf(...lines)).toEqual([]);
  });

  test("seconds under headers that say ms are asked about, and read once they are mapped", async () => {
    const table = csv("Concurrency,Output Throughput/GPU (tok/s),Mean TTFT (ms),Mean TPOT (ms)", "4,49.5,1.5,0.0095");
    const [run] = await judgeFiles({ "sweep.csv": table });
    expect(run.metrics).toEqual({ output_throughput_per_gpu: 49.5 });
    expect(run.warnings).toContainEqual(expect.stringContaining("too small to be in ms"));
    const columns = ["TTFT", "TPOT"].map((name) => ({
      header: `Mean ${name} (ms)`,
      as: `${name.toLowerCase()}.mean`,
      unit: "s",
    }));
    const [partly] = await judgeFiles({ "sweep.csv": table, "run.json": mapping(columns.slice(1)) });
    expect(partly.metrics).toEqual({ output_throughput_per_gpu: 49.5, "tpot.mean": 9.5 });
    expect(await judgeFiles({ "sweep.csv": table, "run.json": mapping(columns) })).toMatchObject([
      { metrics: { "ttft.mean": 1500, "tpot.mean": 9.5 } },
    ]);
  });

  test("numbers that could be read two ways are refused", async () => {
    const { evidence } = await readContent(csv("concurrency;output_throughput", "8;1.200"), "t.csv");
    expect(evidence.damage).toContain("1.200");
  });
});

describe("a row that went wrong never passes", () => {
  const HEADER = "max_concurrency,completed,failed,output_throughput,status";
  test.each([
    ["64,,,,", "invalid", "Row 2 of sweep.csv has no results"],
    ["64,10,0,OOM,", "invalid", '"OOM" under output_throughput'],
    ["64,10,0,-5,", "invalid", '"-5" under output_throughput'],
    ["64,9.5,0,700,", "invalid", '"9.5" under completed'],
    ["64,10,0,1,700.5,ok", "invalid", "more cells than its header"],
    ["64,10,0,700,FAILED", "fail", "failed"],
    ["64,0,10,0,", "fail", "10 of 10"],
  ])("%s is %s", async (row, verdict, summary) => {
    expect(await runsOf(HEADER, "8,10,0,500,ok", row)).toMatchObject([
      { verdict: "pass" },
      { verdict, summary: expect.stringContaining(summary) },
    ]);
  });

  test("a rate of errors that is not read keeps a clean log from passing it", async () => {
    const table = csv("concurrency,output_throughput,error_rate", "8,500,0.0", "64,700,0.4");
    const runs = await judgeFiles({ "t.csv": table, "server.log": CLEAN_LOG });
    expect(runs.map(({ verdict }) => verdict)).toEqual(["pass", "invalid"]);
  });

  test("a crash in the log beside a table fails its runs", async () => {
    const runs = await judgeFiles({ "t.csv": LABELLED, "server.log": FATAL_LOG });
    expect(runs.map(({ verdict }) => verdict)).toEqual(Array(4).fill("fail"));
  });

  test("totals, comments and a repeated header are no runs", async () => {
    const header = "name,concurrency,output_throughput";
    const runs = await runsOf("# made on node7, by hand", header, "a,8,500", header, "a,16,700", "Average,12,600");
    expect(runs.map(({ concurrency }) => concurrency)).toEqual([8, 16]);
    expect(runs[0].warnings).toContainEqual(expect.stringContaining('"Average"'));
  });
});

describe("unlike rows stay apart", () => {
  const variantsOf = async (header: string, ...rows: string[]) =>
    (await runsOf(`concurrency,${header},output_throughput`, ...rows.map((row, at) => `${row},${100 + at}`))).map(
      ({ variant }) => variant,
    );

  test.each([
    ["two settings", "tp,kv", ["8,1,a", "8,2,a", "8,2,b"], ["tp=1 kv=a", "tp=2 kv=a", "tp=2 kv=b"]],
    ["a setting, and its other name", "tp,name", ["8,1,small", "8,2,large"], ["tp=1", "tp=2"]],
    [
      "a fraction",
      "gpu_memory_utilization",
      ["8,0.85", "8,0.9"],
      ["gpu_memory_utilization=0.85", "gpu_memory_utilization=0.9"],
    ],
    ["a flag that one lacks", "flags", ["8,", "8,--eager"], [null, "flags=--eager"]],
    ["names that hold the load", "name", ["1,a_c1", "2,a_c2", "1,b_c1"], ["name=a", "name=a", "name=b"]],
    [
      "engines at other loads",
      "engine",
      ["1,a", "2,a", "4,b", "8,b"],
      ["engine=a", "engine=a", "engine=b", "engine=b"],
    ],
    ["named runs", "run", ["8,base", "8,tuned"], ["run=base", "run=tuned"]],
    ["repeats", "run,seed", ["8,1,7", "8,2,9"], [null, null]],
    ["times", "began", ["8,20260915-144453", "8,20260915-145843"], [null, null]],
    ["parallelism at other loads", "tp", ["8,2", "64,8"], ["tp=2", "tp=8"]],
    ["what follows the load", "max_num_seqs", ["8,8", "16,16"], [null, null]],
    ["hardware", "gpu", ["8,B200", "8,H200"], [null, null]],
  ])("%s", async (_what, header, rows, variants) => {
    expect(await variantsOf(header, ...rows)).toEqual(variants);
  });

  test("what was measured, timed or numbered is no label, since a study would take it for a setting", async () => {
    const runs = await runsOf(
      "concurrency,run_id,ts,cache_hit_rate,kv_share,output_throughput",
      "8,1,2026-05-01 10:00:00,0.5,0.9,500",
      "16,2,2026-05-01 11:00:00,0.25,0.9,700",
    );
    expect(runs.map(({ labels, metrics, startedAt }) => [labels, metrics.cache_hit_rate, startedAt])).toEqual([
      [{ run: 1, kv_share: 0.9 }, 0.5, "2026-05-01T10:00:00.000Z"],
      [{ run: 2, kv_share: 0.9 }, 0.25, "2026-05-01T11:00:00.000Z"],
    ]);
  });

  test("rows under headings", async () => {
    const runs = await runsOf("concurrency,output_throughput", "fp8,", "8,500", "bf16,", "8,400");
    expect(runs.map(({ variant }) => variant)).toEqual(["section=fp8", "section=bf16"]);
  });

  test("rows that are joined over a column that looks measured say so", async () => {
    const runs = await runsOf("concurrency,gpu_util,output_throughput", "8,71.38,500", "8,69.02,505");
    expect(runs[0]).toMatchObject({
      variant: null,
      warnings: expect.arrayContaining([expect.stringContaining("only in gpu_util")]),
    });
  });

  test("whatever the settings, two rows share a variant and a load only if they share all of them", () => {
    const row = fc.tuple(
      fc.constantFrom(1, 8),
      fc.constantFrom("a", "b", ""),
      fc.constantFrom(1, 2, 4),
      fc.constantFrom(0.8, 0.95),
    );
    return fc.assert(
      fc.asyncProperty(fc.array(row, { minLength: 2, maxLength: 12 }), async (rows) => {
        const variants = await variantsOf("mode,tp,share", ...rows.map(String));
        expect(new Set(rows.map(([load], at) => `${load} ${variants[at]}`)).size).toBe(new Set(rows.map(String)).size);
      }),
      { seed: 1, numRuns: 60 },
    );
  });
});

describe("a mapping", () => {
  const OWN = csv("users,first_token,speed,notes", "8,0.25,30000,a", "16,0.5,48000,b");
  const COLUMNS = [
    { header: "users", as: "concurrency" },
    { header: "first_token", as: "ttft.p50", unit: "s" },
    { header: "speed", as: "output_throughput", unit: "tokens/min" },
    { header: "notes", as: "ignore" },
  ];

  test.each(["sweep.csv", "*.csv", "b200/sweep.csv"])("for %s converts its units", async (file) => {
    const runs = await judgeFiles({ "b200/sweep.csv": OWN, "run.json": mapping(COLUMNS, file) });
    expect(runs.map(({ concurrency, metrics, labels }) => [concurrency, metrics, labels])).toEqual([
      [8, { "ttft.p50": 250, output_throughput: 500 }, {}],
      [16, { "ttft.p50": 500, output_throughput: 800 }, {}],
    ]);
  });

  test("with no unit reads nothing of that column", async () => {
    const { tables } = await readFiles({
      "sweep.csv": OWN,
      "run.json": mapping([{ header: "first_token", as: "ttft.p50" }]),
    });
    expect(tables).toMatchObject([{ state: "unread", note: expect.stringContaining('The unit of "first_token"') }]);
  });

  test("applies only at and below its folder, and says when it fits nothing", async () => {
    const { files, tables } = await readFiles({ "a/sweep.csv": OWN, "b/run.json": mapping(COLUMNS) });
    expect(tables[0].state).toBe("unread");
    expect(files[1].evidence.warnings).toEqual([expect.stringContaining("names sweep.csv")]);
  });

  test.each([
    [{ header: "a", as: "ttft" }, "tables.0.columns.0.as must be a field"],
    [{ header: "a", as: "metrics.ttft.p50" }, "must be a field"],
    [{ header: "a", as: "ttft.p50", unit: "tokens/s" }, "unit must be one of ms, s"],
    [{ header: "a", as: "concurrency", unit: "s" }, "must be left out"],
  ])("%j is refused", (column, reason) => expect(readContent(mapping([column]), "run.json")).rejects.toThrow(reason));
});

describe("beside the files that it was made from", () => {
  const result = (concurrency: number, rate: number, ttft: number) =>
    JSON.stringify({
      backend: "openai",
      num_prompts: 50,
      completed: 50,
      duration: 9,
      max_concurrency: concurrency,
      output_throughput: rate,
      mean_ttft_ms: ttft,
    });
  const FILES = {
    "raw/c8_1.json": result(8, 501.2345, 40.111),
    "raw/c8_2.json": result(8, 521.9876, 44.777),
    "raw/c64_1.json": result(64, 2400.5555, 180.333),
    "raw/c64_2.json": result(64, 2500.4444, 190.666),
  };
  const HEADER = "concurrency,output_throughput,mean_ttft_ms";
  const told = (runs) =>
    runs.map(({ concurrency, metrics, verdict, variant }) => ({ concurrency, metrics, verdict, variant }));

  describe.each(["summary.csv", "raw/summary.csv", "analysis/summary.csv"])("%s changes no run", (name) => {
    test.each([
      ["rounded", [HEADER, "8,501.2,40.1", "8,522,45", "64,2400.56,180.33", "64,2500,191"]],
      ["averaged", [HEADER, "8,511.61,42.44", "64,2450.5,185.5"]],
      ["with rows of other nights", [HEADER, "8,501.23,40.11", "128,3000,400", "256,,"]],
      ["damaged", ["concurrency;output_throughput", "64;2.400"]],
      ["with other figures", ["concurrency,p99_tpot_ms", "8,17"]],
    ])("%s", async (_how, lines) => {
      expect(told(await judgeFiles({ ...FILES, [name]: csv(...lines) }))).toEqual(told(await judgeFiles(FILES)));
    });
  });

  test("rows that no file has are named, and are read once a run.json lists the table", async () => {
    const files = { ...FILES, "sweep.csv": csv(HEADER, "8,501.23,40.11", "128,3000,400") };
    expect((await judgeFiles(files))[0].warnings).toContainEqual(expect.stringContaining("To read the 1 row"));
    const runs = await judgeFiles({ ...files, "run.json": mapping([]) });
    expect(runs.map(({ concurrency }) => concurrency)).toEqual([8, 8, 64, 64, 128]);
  });

  test("a table that only looks like an average says so, and is read once it is listed", async () => {
    const files = { ...FILES, "sweep.csv": csv(HEADER, "8,510,42") };
    expect((await judgeFiles(files))[0].warnings).toContainEqual(expect.stringContaining("seems to average"));
    expect(await judgeFiles({ ...files, "run.json": mapping([]) })).toHaveLength(5);
  });

  test("a table of other runs is read, unless it is named as a reference", async () => {
    const other = csv(HEADER, "8,300,70", "64,1500,300");
    expect(await judgeFiles({ ...FILES, "sglang/results.csv": other })).toHaveLength(6);
    expect(await judgeFiles({ ...FILES, "baseline.csv": other })).toHaveLength(4);
  });

  test("a table that gathers other tables is the one that is read", async () => {
    const runs = await judgeFiles({
      "a.csv": csv(HEADER, "8,300,70"),
      "b.csv": csv(HEADER, "8,400,60"),
      "all.csv": csv(`engine,${HEADER}`, "a,8,300,70", "b,8,400,60"),
    });
    expect(runs.map(({ variant }) => variant)).toEqual(["engine=a", "engine=b"]);
  });

  test.each([
    ["b/pareto.csv", 3],
    ["means.csv", 2],
  ])("%s, which lies between the rows of another table, leaves %i runs", async (name, count) => {
    const files = { "a/pareto.csv": csv(HEADER, "8,300,70", "8,340,80"), [name]: csv(HEADER, "8,320,75") };
    expect(await judgeFiles(files)).toHaveLength(count);
  });

  test("two tables of like settings and other figures are both read", async () => {
    const files = { "a.csv": csv(HEADER, "8,300,70", "16,350,80"), "b.csv": csv(HEADER, "8,300,70", "16,340,80") };
    expect(await judgeFiles(files)).toHaveLength(4);
  });
});
