import { corpusFile, hasCorpus, NO_CORPUS } from "../support/corpus";
import { aiperfFolder, closedLoop, junit } from "../support/harness";
import { compare, FAILING, line, testOf, WAIVER } from "../support/release";
import { expect, ownBoard, test } from "../support/test";

const own = ownBoard();
const statuses = ({ cases }) => Object.fromEntries(cases.map((each) => [each.model ?? each.test, each.status]));

test("a baseline is frozen, says what it left out, and changes only by a revision", async () => {
  const { api } = own;
  await api.history([
    line("f1", "f-a"),
    line("f1", "f-failed", FAILING),
    line("f1", "f-trial", { experiment: "f", arm: "control" }),
  ]);
  const made = await api.json("POST", "/baselines", { name: "f/1.0", build: "f1", note: "First" });
  expect(made.status).toBe(201);
  expect(made.body).toMatchObject({ runs: [{ model: "f-a" }], leftOut: [{ model: "f-failed", as: "failed" }] });
  expect((await api.json("POST", "/baselines", { name: "f/1.0", build: "f1" })).status).toBe(409);

  await api.history([line("f1", "f-a", { throughput: 5000 }), line("f1", "f-late")]);
  const [, , added] = await api.history([line("f2", "f-a"), line("f2", "f-failed"), line("f2", "f-new")]);
  const before = await compare(api, "baseline:f/1.0", "build:f2");
  expect(statuses(before)).toEqual({ "f-a": "steady", "f-failed": "new", "f-new": "new" });

  const revised = await api.write("POST", "/baselines/f%2F1.0/revisions", {
    build: "f2",
    caseIds: [added.caseId],
    note: "A new model",
  });
  expect(revised).toMatchObject({ revision: 2, summary: { change: "Added 1 case" } });
  expect(statuses(await compare(api, "baseline:f/1.0", "build:f2"))).toMatchObject({
    "f-failed": "new",
    "f-new": "steady",
  });
  expect((await compare(api, "baseline:f/1.0@1", "build:f2")).cases).toEqual(before.cases);
});

test("a baseline and a waiver still match once their case is merged into another", async () => {
  const { api } = own;
  const [old] = await api.history([line("m1", "m-old-name")]);
  await api.write("POST", "/baselines", { name: "m", runIds: [old.id] });
  await api.write("POST", "/waivers", { caseId: old.caseId, ...WAIVER });
  await api.history([line("m2", "m-new-name", { throughput: 700 })]);
  await api.write("PATCH", `/runs/${old.id}`, { model: "m-new-name" });
  expect(await compare(api, "baseline:m", "build:m2")).toMatchObject({
    verdict: "pass",
    cases: [{ status: "regressed", waived: true }],
  });
  expect(statuses(await compare(api, "baseline:m", "build:nothing", { model: "m-new-name" }))).toEqual({
    "m-new-name": "missing",
  });
});

test("trials and excluded runs count for nothing, and a crash fails its own case", async () => {
  const { api } = own;
  const [, , bad] = await api.history([
    line("x1", "x-a"),
    line("x2", "x-a"),
    line("x2", "x-a", FAILING),
    line("x2", "x-a", { ...FAILING, experiment: "x", arm: "control" }),
  ]);
  expect((await compare(api, "build:x1", "build:x2")).verdict).toBe("fail");
  await api.write("PUT", `/runs/${bad.id}/exclusion`, { reason: "A bad node" });
  expect((await compare(api, "build:x1", "build:x2")).verdict).toBe("pass");
  await api.runs({}, { build: "x3", hardware: "GB300", test: testOf("x-a"), outcome: "failed" });
  expect(statuses(await compare(api, "build:x1", "build:x3"))).toEqual({ "x-a": "failed" });
});

test("one run is compared with its own case only", async () => {
  const [base, , head] = await own.api.history([
    line("r1", "r-a"),
    line("r1", "r-b"),
    line("r2", "r-a", { throughput: 900 }),
  ]);
  for (const ref of [`run:${base.id}`, "build:r1"]) {
    const { cases } = await compare(own.api, ref, `run:${head.id}`);
    expect(cases).toMatchObject([{ status: "regressed" }]);
    expect(cases[0].metrics[0]).toEqual({
      metric: "output_throughput",
      base: 1000,
      head: 900,
      change: expect.closeTo(-0.1),
      limit: expect.any(Number),
      status: "regressed",
    });
  }
});

test("a single-server stress test whose stage moved passes", async () => {
  const id =
    "stress_test/stress_test.py::test_run_stress_test[s-model_tp1-stress_time_300s_timeout_450s-GUARANTEED_NO_EVICT-pytorch-stress-test]";
  for (const [build, stage] of [
    ["s1", 16],
    ["s2", 32],
  ] as const) {
    const folders = [8, 16, 32, 64].map((concurrency) =>
      aiperfFolder(
        `artifacts/s-model-openai-completions-concurrency${concurrency}`,
        closedLoop(concurrency === stage ? stage * 40 : 128, concurrency),
        { model: "s-model", concurrency, isl: 64, osl: 128, start: concurrency === stage ? 900 : concurrency },
      ),
    );
    await own.api.runs(
      Object.assign({ "junit.xml": junit(id, { output: "INFO:     Application startup complete.\n" }) }, ...folders),
      { build, hardware: "H200" },
    );
  }
  const { verdict, cases, excused } = await compare(own.api, "build:s1", "build:s2");
  expect(cases.map(({ status }) => status)).toEqual(["steady", "steady", "steady"]);
  expect([verdict, excused.length]).toEqual(["pass", 2]);
});

test("a plan and a job's planned tests are both owed, and a job that selected nothing is never green", async () => {
  const { api } = own;
  await api.history([line("p1", "p-a"), line("p2", "p-a")]);
  const judged = (more = {}) => compare(api, "build:p1", "build:p2", more);
  const save = async (names: string[]) => (await api.send("PUT", "/plans/p", names.map(testOf).join("\n"))).body;
  await save(["p-a", "p-guard"]);
  expect(await judged({ plan: "p" })).toMatchObject({
    verdict: "incomplete",
    coverage: { counts: { ran: 1, missing: 1 } },
  });
  await save(["p-a"]);
  expect(await save(["p-a"])).toMatchObject({ revision: 2, left: [testOf("p-guard")] });
  expect(await judged({ plan: "p" })).toMatchObject({ verdict: "pass", coverage: { leftPlan: [testOf("p-guard")] } });

  await api.write("POST", "/builds/p2/planned-tests", { hardware: "DGX_B200", tests: [] });
  expect((await judged()).summary).toBe("The evidence for build p2 is incomplete: a job on B200 selected no tests.");
  expect((await judged({ hardware: "GB300" })).verdict).toBe("pass");
  await api.write("DELETE", "/builds/p2/empty-selections?reason=Intended");

  await api.write("POST", "/builds/p2/planned-tests", { hardware: "DGX_B200", tests: [testOf("p-a")] });
  expect((await judged()).cases[0]).toMatchObject({ status: "missing", hardware: "B200", test: testOf("p-a") });
  await api.runs({}, { build: "p2", hardware: "B200", test: testOf("p-a"), outcome: "skipped" });
  expect((await judged()).coverage.counts.skipped).toBe(1);
  const { id } = await api.write("POST", "/exemptions", {
    kind: "not-applicable",
    test: testOf("p-a"),
    hardware: "b200",
    reason: "Needs NVL72",
  });
  expect((await judged()).verdict).toBe("pass");
  await api.write("DELETE", `/exemptions/${id}`);
  expect((await judged()).verdict).toBe("incomplete");
});

test("an imported waiver keeps to its platform, and is pointed out when its test passes again", async () => {
  const { api } = own;
  const on = (hardware: string, more = {}) => ({ hardware, ...more });
  await api.history([
    line("w1", "w-a", on("B200")),
    line("w2", "w-a", on("DGX_B200", FAILING)),
    line("w3", "w-a", on("B200_PCIe", FAILING)),
  ]);
  const list = `full:DGX_B200/${testOf("w-a")} SKIP (https://bugs.example/7)\n`;
  expect((await api.send("POST", "/waiver-imports", list)).body).toMatchObject({ imported: 1 });
  expect((await api.send("POST", "/waiver-imports", list)).body).toMatchObject({ imported: 0, alreadyWaived: 1 });
  expect((await compare(api, "build:w1", "build:w2")).verdict).toBe("pass");
  expect((await compare(api, "build:w1", "build:w3")).verdict).toBe("fail");

  const mine = async () => (await api.get("/waivers")).items.find(({ platform }) => platform === "DGX_B200");
  expect(await mine()).toMatchObject({ state: "active", bug: "https://bugs.example/7" });
  const [passed] = await api.history([line("w4", "w-a", on("DGX_B200"))]);
  expect(await mine()).toMatchObject({ state: "passing", passingRunId: passed.id });
  await api.write("DELETE", `/waivers/${(await mine()).id}`);
  await api.write("POST", "/waivers", { test: testOf("w-a"), ...WAIVER, expiresAt: "2020-01-01T00:00:00Z" });
  expect((await compare(api, "build:w1", "build:w2")).verdict).toBe("fail");
});

test("a line that left waives.txt is warned of, and withdrawn by a replacing import", async () => {
  const { api } = own;
  const names = ["fixed", "by-hand", "still"];
  await api.history(names.flatMap((name) => [line("left1", name), line("left2", name, FAILING)]));
  const imported = async (listed: string[], query = "") => {
    const list = listed.map((name) => `${testOf(name)} SKIP (https://bugs.example/8)`).join("\n");
    return (await api.send("POST", `/waiver-imports${query}`, list)).body;
  };
  const blocking = async () =>
    (await compare(api, "build:left1", "build:left2")).cases.filter(({ waived }) => !waived).map(({ test }) => test);
  await api.write("POST", "/waivers", { test: testOf("by-hand"), ...WAIVER });
  await imported(["fixed", "still"], "?replace=true");
  expect(await imported(["still"])).toMatchObject({
    withdrawn: 0,
    warnings: [expect.stringMatching(/^1 waiver from/)],
  });
  expect(await blocking()).toEqual([]);
  expect(await imported(["still"], "?replace=true")).toEqual({
    imported: 0,
    alreadyWaived: 1,
    withdrawn: 1,
    warnings: [],
  });
  expect(await blocking()).toEqual([testOf("fixed")]);
});

test("a sign-off needs a reason to overrule, refuses a stale view, and stays as it stood", async () => {
  const { api } = own;
  await api.history([line("o1", "o-a"), line("o1", "o-b"), line("o2", "o-a")]);
  const { digest } = await compare(api, "build:o1", "build:o2");
  const given = { build: "o2", base: "build:o1", decision: "approved" };
  const refused = async (more: object) => (await api.json("POST", "/sign-offs", { ...given, ...more })).body;
  expect(await refused({})).toMatchObject({ status: 422, detail: expect.stringContaining("comment") });
  await api.history([line("o2", "o-c")]);
  expect(await refused({ comment: "Fine", digest })).toMatchObject({ status: 409 });
  await api.write("POST", "/baselines", { name: "o-taken", build: "o1" });
  expect(await refused({ comment: "Fine", promoteTo: "o-taken" })).toMatchObject({ status: 409 });
  expect((await api.get("/sign-offs?build=o2")).items).toEqual([]);

  const signed = await api.write("POST", "/sign-offs", {
    ...given,
    comment: "The node for o-b is down",
    promoteTo: "o-next",
  });
  await api.history([line("o2", "o-b"), line("o3", "o-a"), line("o3", "o-c")]);
  expect(await api.get(`/sign-offs/${signed.id}`)).toEqual({ ...signed, verdict: "incomplete" });
  expect((await api.get("/baselines")).items[0].name).toBe("o-next");
  expect(statuses(await compare(api, "baseline:o-next", "build:o3"))).toEqual({
    "o-a": "steady",
    "o-b": "missing",
    "o-c": "steady",
  });
});

test("bad input is refused with its cause", async () => {
  const { api } = own;
  await api.history([line("b1", "b-a"), line("b-failed", "b-a", FAILING)]);
  const refusals: [string, string, unknown, number, string][] = [
    ["GET", "/compare?head=build:b1", undefined, 422, "base is required"],
    ["GET", "/compare?base=b1&head=build:b1", undefined, 422, "build:NAME"],
    ["GET", "/compare?base=baseline:none&head=build:b1", undefined, 404, "baseline none"],
    ["GET", "/compare?base=build:none&head=build:b1", undefined, 404, "build none"],
    ["GET", "/compare?base=build:b1&head=run:none", undefined, 404, "run none"],
    ["GET", "/compare?base=build:b1&head=build:b1&plan=none", undefined, 404, "plan none"],
    ["GET", "/experiments/none", undefined, 404, "none"],
    ["POST", "/baselines", { name: "b" }, 422, "build or runIds"],
    ["POST", "/baselines", { name: "b", build: "b-failed" }, 422, "none gives reference numbers"],
    ["POST", "/baselines", { name: "b", runIds: ["none"] }, 422, "does not exist"],
    ["POST", "/waivers", WAIVER, 422, "caseId or a test"],
    ["POST", "/waivers", { ...WAIVER, caseId: "none" }, 422, "caseId"],
    ["POST", "/waivers", { ...WAIVER, test: "a.py", bug: "javascript:0" }, 422, "bug"],
    ["POST", "/waivers", { ...WAIVER, test: "a.py", expiresAt: "2026-02-30" }, 422, "expiresAt"],
    ["POST", "/builds/b1/planned-tests", { hardware: "B200" }, 422, "tests is required"],
    ["POST", "/sign-offs", { build: "b1", base: "run:any", decision: "approved" }, 422, "base"],
    ["PUT", "/plans/b", undefined, 422, "names no test"],
  ];
  for (const [method, route, body, status, detail] of refusals)
    expect((await api.json(method, route, body)).body, route).toMatchObject({
      status,
      detail: expect.stringContaining(detail),
    });
});

test("TensorRT-LLM's own stress list and waives.txt work together", async () => {
  test.skip(!hasCorpus, NO_CORPUS);
  const { api } = own;
  await api.history([line("c1", "c-a"), line("c2", "c-a")]);
  await api.send("PUT", "/plans/c?hardware=B200,GB300", corpusFile("ci/llm_function_stress.txt").toString());
  await api.send("POST", "/waiver-imports", corpusFile("ci/waives.excerpt.txt").toString());
  // Two of its tests are waived everywhere, and two more on B200.
  expect((await compare(api, "build:c1", "build:c2", { plan: "c" })).coverage.counts).toMatchObject({
    waived: 6,
    missing: 20,
  });
});
