import { benchResult, VLLM_CRASH, vllmLog } from "../support/bench-results";
import { dayOf } from "../support/histories";
import { expect, test } from "../support/test";

const distinct = (runs, name = "caseId") => new Set(runs.map((run) => run[name])).size;
const folderOf = (model, speeds: Record<string, number>, name = (folder, load) => `${folder}/c${load}.json`) =>
  Object.fromEntries(
    Object.entries(speeds).flatMap(([folder, speed]) =>
      [2, 8, 32].map((load) => [name(folder, load), benchResult(model, load, speed * load)]),
    ),
  );
const curvesOf = (study) =>
  study.workloads.map(({ curves }) => curves.map(({ label, points }) => [label, points.map(({ x }) => x)]));

test("a study keeps what differs apart, joins repeats, and leaves out warm-ups", async ({ api }) => {
  const speeds = { "ray/run_1": 90, "ray/run_2": 94, "ray/run_3": 91, "vllm/run_1": 100, "vllm/warmup": 10 };
  const { body } = await api.post(folderOf("engines", speeds), { study: "engines", build: "study-build" });
  expect(body.runs).toHaveLength(12);
  expect(distinct(body.runs)).toBe(6);
  expect(body.runs[0]).toMatchObject({ study: "engines", source: "ray/run_1/c2.json", variant: "ray" });
  expect(body.warnings.join()).toContain("3 files are named as a warm-up");
  expect(body.runs.flatMap(({ regressions }) => regressions)).toEqual([]);
  expect((await api.get("/builds?limit=500")).items.map(({ name }) => name)).not.toContain("study-build");
  expect((await api.get("/runs?study=engines&path.1=vllm")).items).toHaveLength(3);

  // What differs is found over the whole study, whichever upload it came in.
  await api.runs(folderOf("engines", { sglang: 110 }), { study: "engines", build: "study-build" });
  const study = await api.get("/studies/engines");
  expect(study).toMatchObject({ runs: 15, x: "concurrency", metric: "output_throughput", leftOut: [] });
  expect(curvesOf(study)).toEqual([["sglang", "vllm", "ray"].map((label) => [label, [2, 8, 32]])]);
  expect(study.workloads[0].curves[2].points[0].metrics.output_throughput).toEqual({
    median: 182,
    least: 180,
    most: 188,
  });
  expect((await api.get("/studies")).items).toContainEqual(expect.objectContaining({ name: "engines", runs: 15 }));
  expect((await api.send("GET", "/studies/none")).status).toBe(404);
});

test("a number in a name is an axis, or follows the load", async ({ api }) => {
  await api.runs(
    folderOf("follows", { a: 90, b: 100 }, (folder, load) => `${folder}_np${load * 10}.json`),
    { study: "follows" },
  );
  expect(curvesOf(await api.get("/studies/follows"))).toEqual([["b", "a"].map((label) => [label, [2, 8, 32]])]);
  const sizes = Object.fromEntries([8, 16, 64].map((size) => [`bs${size}.json`, benchResult("axis", 64, size * 10)]));
  await api.runs(sizes, { study: "axis" });
  const study = await api.get("/studies/axis");
  expect([study.x, curvesOf(study)[0][0][1]]).toEqual(["path.bs", [8, 16, 64]]);
});

test("a failed or excluded run of a study is listed, and is in no median", async ({ api }) => {
  const files = {
    "a/run_1.json": benchResult("broken", 8, 100),
    "a/run_2.json": benchResult("broken", 8, 900, { completed: 50, failed: 50, isl: 500, osl: 500 }),
    "a/run_3.json": benchResult("broken", 8, 500),
  };
  const runs = await api.runs(files, { study: "broken" });
  await api.write("PUT", `/runs/${runs[2].id}/exclusion`, { reason: "A bad node" });
  const study = await api.get("/studies/broken");
  expect([study.broken, study.leftOut.length]).toEqual([1, 2]);
  expect(study.workloads[0].curves[0].points[0].metrics.output_throughput.most).toBe(100);
});

test("outside a study, unlike paths in one case get a pattern that separates them", async ({ api }) => {
  const layouts = {
    "{variant}/**": (folder, load) => `${folder}/run_${load}/conc${load}.json`,
    "*/{variant}_*.json": (folder, load) => `out/${folder}_c${load}.json`,
    "{variant}/{variant}/**": (folder, load) => `${folder === "ray" ? "a/x" : "b/y"}/run_1/conc${load}.json`,
    "{variant}-{concurrency}C.json": (folder, load) => `${folder === "ray" ? "on-ray" : folder}-${load}C.json`,
  };
  for (const [pattern, name] of Object.entries(layouts)) {
    const files = folderOf("pooled", { ray: 90, vllm: 100 }, name);
    const warning = (await api.post(files, {}, "/previews")).body.warnings.find((each) => each.includes("pathPattern"));
    expect(warning).toContain(`pathPattern=${pattern} `);
    const { body } = await api.post(files, { pathPattern: pattern });
    expect([distinct(body.runs), distinct(body.runs, "variant")]).toEqual([6, 2]);
    expect(body.warnings.join()).not.toContain("pathPattern");
  }
  const repeats = await api.post(folderOf("repeats", { run_1: 90, trial_0002: 91, "20260101-120000": 92 }));
  expect(repeats.body.warnings.join()).not.toContain("pathPattern");
});

test("the suggested pattern takes each part that differs, and no repeat's number", async ({ api }) => {
  const folders = ["N2/on", "N2/off", "N4/on", "N4/off"].flatMap((each) => [`${each}/run_1`, `${each}/run_2`]);
  const files = Object.fromEntries(folders.map((each) => [`${each}/r.json`, benchResult("two-parts", 8, 100)]));
  const pathPattern = "{variant}/{variant}/**";
  expect((await api.post(files, {}, "/previews")).body.warnings.join()).toContain(`pathPattern=${pathPattern} `);
  expect(distinct(await api.runs(files, { pathPattern }))).toBe(4);
});

test("a warm-up is told inside a folder that is itself named for one", async ({ api }) => {
  const files = folderOf("top", { "cache_warmup/warmup": 10, "cache_warmup/measured": 100 });
  expect((await api.runs(files)).map(({ source }) => source)).toEqual(
    [2, 8, 32].map((load) => `cache_warmup/measured/c${load}.json`),
  );
});

test("a study is found by its name, and its hardware is in no grid", async ({ api }) => {
  await api.runs(folderOf("sought", { a: 90 }), { study: "Speculative drafts", hardware: "Z910" });
  expect((await api.get("/search?q=drafts")).studies).toEqual([{ name: "Speculative drafts" }]);
  expect((await api.get("/grid")).hardware).not.toContain("Z910");
});

test("in a study each evaluation is a run, with the console that printed it", async ({ api }) => {
  const saved = (value) =>
    JSON.stringify({
      results: { arc_easy: { "acc,none": value, "acc_stderr,none": 0.005 } },
      "n-shot": { arc_easy: 0 },
      versions: {},
      config: {},
    });
  const printed = (value) =>
    `|Tasks|Version|Filter|n-shot|Metric|   |Value|   |Stderr|\n|---|---|---|---|---|---|---|---|---|\n|arc_easy|1|none|0|acc|↑|${value}|±|0.005|\n`;
  const files = {
    "awq.txt": printed(0.71),
    "fp8/eval.log": printed(0.7812),
    "fp8/out/results_2026-01-02T03-04-05.678.json": saved(0.78123),
    "bf16/out/results_2026-01-02T04-04-05.678.json": saved(0.79),
  };
  const runs = await api.runs(files, { study: "quantised", model: "quantised" });
  expect(runs.map(({ precision, gatedScore }) => [precision, gatedScore.value])).toEqual([
    [null, 0.71],
    ["bf16", 0.79],
    ["fp8", 0.78123],
  ]);
  expect((await api.get("/studies/quantised")).workloads[0].summary).toBe(
    "bf16 and fp8 are too close to call in accuracy",
  );
  expect(await api.runs(files, { model: "quantised" })).toMatchObject([{ precision: null }]);
});

test("a path pattern outranks the artifacts, and yields to a field that is given", async ({ api }) => {
  const files = { "N4/kv/16/r.json": benchResult("pattern", 8, 100), "other.json": benchResult("pattern", 8, 101) };
  const pathPattern = "N{gpus}/{variant}/{concurrency}/**";
  const [matched, other] = await api.runs(files, { pathPattern, variant: "given" });
  expect(matched).toMatchObject({ gpus: 4, variant: "given", concurrency: 16 });
  expect(other.warnings.join()).toContain("does not match other.json");
  const inFolder = { "top/run.json": JSON.stringify({ pathPattern }), "top/N2/rr/8/r.json": files["other.json"] };
  const [below] = await api.runs(inFolder);
  expect(below).toMatchObject({ gpus: 2, variant: "rr" });
  expect(await api.write("PATCH", `/runs/${below.id}`, { pathPattern: "*/*/{framework}/**" })).toMatchObject({
    gpus: null,
    framework: "rr",
  });
  const refused = await api.post(files, { pathPattern: "{maxErrorRate}/**" });
  expect([refused.status, refused.body.detail]).toEqual([422, expect.stringContaining("{maxErrorRate} names none")]);
});

test("a late study or pattern takes no run out of its build", async ({ api }) => {
  const [run] = await api.runs({ "a/r.json": benchResult("late", 8, 100) }, { outcome: "failed" });
  const late = { study: "hide", pathPattern: "{branch}/**" };
  const { body } = await api.post({ "note.txt": "x" }, late, `/runs/${run.id}/artifacts`);
  expect(body).toMatchObject({ study: null, branch: "main", caseId: run.caseId });
});

test("measured lengths keep workloads apart, and their wandering does not", async ({ api }) => {
  const night = async (number, more) =>
    (
      await api.runs(
        { "r.json": benchResult("lengths", 8, 100, more) },
        { startedAt: dayOf(number), gpus: 1, hardware: "B200" },
      )
    )[0];
  const [even, long] = [await night(0, {}), await night(0, { isl: 100, osl: 1900 })];
  expect([even, long]).toMatchObject([
    { isl: 1000, osl: 1000, lengthsMeasured: true },
    { isl: 100, osl: 1900 },
  ]);
  expect((await api.get("/frontier?model=lengths")).allLengths).toEqual(["100/1900", "1000/1000"]);
  const dataset = [await night(1, { isl: 234.1, osl: 201.7 }), await night(2, { isl: 262.3, osl: 188.2 })];
  expect(distinct(dataset)).toBe(1);
  const cutShort = await night(3, { osl: 800 });
  expect([cutShort.caseId, cutShort.warnings]).toEqual([even.caseId, [expect.stringContaining("measured 1000/800")]]);
});

test("a run that broke stays in its case, whatever its files lack or add", async ({ api }) => {
  const post = async (night, files) => (await api.runs(files, { hardware: "B200", startedAt: dayOf(night) }))[0];
  const good = await post(0, { "r.json": benchResult("broke", 8, 100) });
  const nothing = await post(1, { "r.json": benchResult("broke", 8, 100, { completed: 0, failed: 100 }) });
  const log = vllmLog("'tensor_parallel_size': 4", VLLM_CRASH);
  const crashed = await post(2, { "r.json": benchResult("broke", 8, 100), "server.log": log });
  expect([nothing, crashed]).toMatchObject([1, 2].map(() => ({ verdict: "fail", caseId: good.caseId })));
});

test("a server's arguments give its size and settings", async ({ api }) => {
  const job = (size) => ({
    [`job_${size}/r.json`]: benchResult("served", 8, 100),
    [`job_${size}/server.log`]: vllmLog(`'tensor_parallel_size': ${size}, 'max_num_seqs': 32`),
  });
  expect(await api.runs({ ...job(2), ...job(4) })).toMatchObject(
    [2, 4].map((gpus) => ({ gpus, framework: "vllm", profile: { max_num_seqs: 32 }, verdict: "pass" })),
  );
  const [own] = await api.runs(job(2), { "profile.mode": "fast" });
  expect(own.profile).toEqual({ mode: "fast" });
});

test("a rule for a chip holds for each of its forms", async ({ api }) => {
  await api.write("POST", "/settings/gate-rules", {
    model: "forms",
    hardware: "H100",
    min: { output_throughput: 500 },
  });
  const [run] = await api.runs({ "r.json": benchResult("forms", 8, 100) }, { hardware: "NVIDIA H100 PCIe" });
  expect(run).toMatchObject({ hardware: "H100 PCIe", verdict: "fail" });
});

test("in a flat folder, a log that is named for some loads is theirs alone", async ({ api }) => {
  const loads = { "a_c2.json": benchResult("flat", 2, 100), "b_c2.json": benchResult("flat", 2, 101) };
  const logs = { "a_server.log": vllmLog("'tensor_parallel_size': 2"), "b_server.log": vllmLog("", VLLM_CRASH) };
  const verdicts = async (files) => (await api.runs(files, { study: "flat" })).map(({ verdict }) => verdict);
  expect(await verdicts({ ...loads, ...logs })).toEqual(["pass", "fail"]);
  expect(await verdicts({ ...loads, "b_server.log": logs["b_server.log"] })).toEqual(["fail", "fail"]);
});
