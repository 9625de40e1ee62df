/** Builds that must not pass, though most of what they posted looks well. */
import { compare, FAILING, line, testOf, WAIVER } from "../support/release";
import { expect, ownBoard, test } from "../support/test";

const own = ownBoard();
const rows = ({ cases }) => cases.map(({ status }) => status);
const judged = (base: string, head: string, more = {}) => compare(own.api, `build:${base}`, `build:${head}`, more);
const plan = (build: string, body: object) => own.api.write("POST", `/builds/${build}/planned-tests`, body);
const PULL_REQUEST = { branch: "fix/speed" };

test("a pull request's runs and plans change nothing of the build whose name they share", async () => {
  const { api } = own;
  await api.history([line("n1", "n-a"), line("n1", "n-b"), line("n2", "n-a", { throughput: 800 })]);
  const before = await judged("n1", "n2");
  expect(rows(before)).toEqual(["regressed", "missing"]);

  await api.history([
    ...["n-a", "n-a", "n-b"].map((model) => line("n2", model, PULL_REQUEST)),
    line("n1", "n-c", { ...PULL_REQUEST, ...FAILING }),
  ]);
  await plan("n2", { ...PULL_REQUEST, tests: [testOf("n-d")] });
  await plan("n2", { ...PULL_REQUEST, tests: [] });
  expect(await judged("n1", "n2")).toEqual({
    ...before,
    notes: [
      "Left out of build n1: 1 run on branch fix/speed, of which 1 failed",
      "Left out of build n2: 3 runs on branch fix/speed",
    ],
  });
  expect(await api.get("/builds/n2/planned-tests")).toMatchObject({ tests: [], emptySelections: [] });
  const frozen = await api.write("POST", "/baselines", { name: "n", build: "n2" });
  expect(frozen).toMatchObject({ summary: { runs: 1 }, note: expect.stringContaining("3 runs on branch") });
  const revised = await api.write("POST", "/baselines/n/revisions", { build: "n1", note: "Back" });
  expect(revised.summary).toMatchObject({ runs: 2, leftOut: 0 });
});

test("a build of one other branch is compared, unless a job on main planned it", async () => {
  await own.api.history([line("q1", "q-a"), line("q2", "q-a", PULL_REQUEST)]);
  expect(await judged("q1", "q2")).toMatchObject({ verdict: "pass", notes: [] });
  await plan("q2", { ...PULL_REQUEST, tests: [testOf("q-b")] });
  expect(rows(await judged("q1", "q2"))).toEqual(["missing", "steady"]);
  await plan("q2", { branch: "main", tests: [testOf("q-a")] });
  expect(await judged("q1", "q2")).toMatchObject({ verdict: "incomplete", head: { runs: 0 } });
});

test("each test of a case, and each set of serving settings, is owed", async () => {
  const second = { test: testOf("second") };
  const settings = (max_batch_size: number) => ({ profile: { max_batch_size } });
  await own.api.history([
    ...[line("t1", "t-a"), line("t1", "t-a", second)],
    line("t2", "t-a"),
    ...[line("t3", "t-a"), line("t3", "t-a", { ...second, outcome: "timeout" })],
    ...[line("u1", "u-a", settings(8)), line("u1", "u-a", settings(64)), line("u2", "u-a", settings(8))],
  ]);
  expect(await judged("t1", "t2")).toMatchObject({
    verdict: "incomplete",
    cases: [{ status: "missing", ...second }, {}],
  });
  expect(await judged("t1", "t3")).toMatchObject({
    verdict: "incomplete",
    cases: [{ status: "invalid", ...second }, {}],
  });
  expect((await judged("u1", "u2")).cases).toMatchObject([
    { status: "missing", reasons: [expect.stringContaining("max_batch_size 64")] },
  ]);
});

test("a task that vanishes or falls beside a steady GSM8K is seen, against a build or a baseline", async () => {
  const { api } = own;
  const score = (task: string, value: number) => ({ task, metric: "acc", value, stderr: 0.01, samples: 1000 });
  const mmlu = (value: number) =>
    ["mmlu", ...Array.from({ length: 57 }, (_, at) => `mmlu_s${at}`)].map((task) => score(task, value));
  const scored = (build: string, more: object[]) => line(build, "s-a", { scores: [score("gsm8k", 0.9), ...more] });
  await api.history([scored("s1", mmlu(0.85)), scored("s2", []), scored("s3", mmlu(0.25)), scored("s4", mmlu(0.84))]);
  await api.write("POST", "/baselines", { name: "s", build: "s1" });
  for (const base of ["build:s1", "baseline:s"]) {
    const [gone, fallen, steady] = await Promise.all(
      ["s2", "s3", "s4"].map((head) => compare(api, base, `build:${head}`)),
    );
    expect([gone.verdict, fallen.verdict, steady.verdict]).toEqual(["incomplete", "fail", "pass"]);
    expect(fallen.cases[0].reasons).toEqual([expect.stringMatching(/^Score of mmlu · acc fell/)]);
  }
});

test("a crash's waiver does not cover a slowdown, and a waived slowdown is promoted only if it is accepted", async () => {
  const { api } = own;
  const [{ caseId }] = await api.history([line("w1", "w-a"), line("w2", "w-a", FAILING)]);
  await api.write("POST", "/baselines", { name: "w", build: "w1" });
  expect((await api.write("POST", "/waivers", { caseId, ...WAIVER })).covers).toEqual(["failed"]);
  expect((await judged("w1", "w2")).verdict).toBe("pass");
  await api.history(["w3", "w4"].map((build) => line(build, "w-a", { throughput: 400 })));
  expect(await judged("w1", "w4")).toMatchObject({
    verdict: "fail",
    notes: ["The waiver of 1 case is for another kind of problem"],
  });

  expect((await api.write("POST", "/waivers", { caseId, ...WAIVER })).covers).toEqual(["regressed"]);
  async function promoted(promoteTo: string, more = {}) {
    await api.write("POST", "/sign-offs", {
      build: "w4",
      base: "baseline:w",
      decision: "approved",
      promoteTo,
      ...more,
    });
    return (await api.get(`/baselines/${promoteTo}`)).runs.map(({ metrics }) => metrics.output_throughput);
  }
  expect(await promoted("w-kept")).toEqual([1000]);
  expect(await promoted("w-accepted", { acceptRegressions: true })).toEqual([400]);
  for (const covers of [[], ["slow"]])
    expect((await api.json("POST", "/waivers", { caseId, covers, ...WAIVER })).body.detail).toContain("covers");
});

test("a regression that was accepted on Trends is promoted", async () => {
  const { api } = own;
  const nights = Array.from({ length: 14 }, (_, at) => line(`v${at}`, "v-a", { throughput: at < 10 ? 1000 : 800 }));
  const [{ caseId }] = await api.history(nights);
  await api.write("POST", "/waivers", { caseId, covers: ["regressed"], ...WAIVER });
  const [{ id }] = (await api.get("/regressions?model=v-a")).items;
  await api.write("PUT", `/regressions/${id}/acceptance?model=v-a`, { reason: "The cost of a fix" });
  await api.write("POST", "/sign-offs", { build: "v13", base: "build:v0", decision: "approved", promoteTo: "v" });
  expect((await api.get("/baselines/v")).runs).toMatchObject([{ build: "v13" }]);
});

test("an imported line, or a waiver made before any run, covers no regression", async () => {
  const { api } = own;
  await api.send("POST", "/waiver-imports", `${testOf("i-a")} SKIP (https://bugs.example/9)`);
  await api.write("POST", "/waivers", { test: testOf("i-b"), ...WAIVER });
  const of = (build: string, more = {}) => ["i-a", "i-b"].map((model) => line(build, model, more));
  await api.history([...of("i1"), ...of("i2", FAILING), ...of("i3", { throughput: 400 })]);
  expect([(await judged("i1", "i2")).waived, (await judged("i1", "i3")).waived]).toEqual([2, 0]);
});

test("a test for sm100 is owed by hardware of unknown capability, and another name for B200 clears no fact", async () => {
  const { api } = own;
  await api.history(["h1", "h2"].map((build) => line(build, "h-a", { hardware: "X900" })));
  await api.send("PUT", "/plans/h", `full:sm100/${testOf("h-b")}`);
  expect((await judged("h1", "h2", { plan: "h" })).cases[0]).toMatchObject({
    status: "missing",
    reasons: [expect.any(String), "It is for sm100, and Settings has no compute capability for X900"],
  });
  await api.write("PUT", "/settings/hardware/X900", { computeCapability: 9 });
  expect((await judged("h1", "h2", { plan: "h" })).verdict).toBe("pass");

  const blank = { computeCapability: null, memoryGb: null, pricePerHour: 5 };
  const kept = { name: "B200", computeCapability: 10, pricePerHour: 5 };
  expect(await api.write("PUT", "/settings/hardware/B200_PCIe", blank)).toMatchObject(kept);
  expect((await api.write("PUT", "/settings/hardware/B200", blank)).computeCapability).toBeNull();
});

test("a new test's crash is found under Failed", async () => {
  await own.api.history([line("c1", "c-a"), line("c2", "c-a"), line("c2", "c-new", FAILING)]);
  const review = await own.api.get("/review?base=build:c1&head=build:c2&status=failed");
  expect(review).toMatchObject({ verdict: "incomplete", cases: { items: [{ model: "c-new" }] } });
});

test("an experiment that mixes builds in an arm, or records one arm's image, concludes nothing", async () => {
  const trials = (experiment: string, builds: string[], control = {}) =>
    ["control", "treatment", "treatment", "control"].map((arm, at) =>
      line(builds[at], "e-a", { experiment, arm, ...(arm === "control" ? { ...FAILING, ...control } : {}) }),
    );
  await own.api.history([
    ...trials("mixed", [..."abcb"]),
    ...trials("image", [..."abba"], { image: "one" }),
    ...trials("clean", [..."abba"]),
  ]);
  const { items } = await own.api.get("/experiments");
  expect(items.map(({ name, conclusion }) => `${name} ${conclusion}`)).toEqual([
    "clean effect-supported",
    "image invalid",
    "mixed invalid",
  ]);
});
