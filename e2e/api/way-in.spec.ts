/** The same facts give the same answer, however and in whatever order they came. */
import fc from "fast-check";
import {
  CLEAN_LOG,
  disaggregatedTest,
  FAILURE,
  FATAL_LOG,
  junitXml,
  recordsJsonl,
  resultsJson,
  summaryJson,
} from "../../lib/formats/testing/samples";
import { rounds } from "../support/rounds";
import { expect, ownBoard, test } from "../support/test";

const own = ownBoard();
const TEST = "t.py::test_way_in";
const maybe = (values: unknown[]) => fc.constantFrom(undefined, ...values);
const defined = (object: object) => Object.fromEntries(Object.entries(object).filter(([, v]) => v !== undefined));

const limits = (maxErrorRate: number[]) =>
  fc
    .record({
      maxErrorRate: maybe(maxErrorRate),
      accuracyThreshold: maybe([0.5, 0.9]),
      "max.e2e.p99": maybe([300, 800]),
      "min.output_throughput": maybe([100, 5000]),
    })
    .map(defined);

const worlds = fc.record({
  load: fc.record({ errored: fc.constantFrom(0, 1, 5), latency: fc.constantFrom(200, 500) }),
  score: maybe([0.4, 0.77]),
  log: maybe([CLEAN_LOG, FATAL_LOG]),
  report: maybe(["", FAILURE]),
  rules: fc.array(
    fc.record({
      scope: fc.subarray(["hardware", "test"]),
      limits: limits([0.01, 0.3]),
      fullRequests: fc.constantFrom(30, 500),
    }),
    { maxLength: 3 },
  ),
  fields: limits([0.02, 0.3]),
  order: fc.shuffledSubarray([0, 1, 2, 3, 4], { minLength: 5 }),
});

let count = 0;

/** Sets a world's rules, under a model of its own. */
async function setUp({ load, score, log, report, rules, fields, order }) {
  const model = `Way-${count++}`;
  const labels = { model, hardware: "H200", test: TEST };
  for (const { scope, limits, fullRequests } of rules) {
    const scopes = Object.fromEntries(["model", ...scope].map((name) => [name, labels[name]]));
    await own.api.write("POST", "/settings/gate-rules", { ...scopes, ...limits, fullRequests });
  }
  const all = [
    ["profile_export_aiperf.json", summaryJson({ ...load, model })],
    ["profile_export.jsonl", recordsJsonl(load)],
    ["results.json", score && resultsJson(score, model)],
    ["server.log", log],
    ["report.xml", report === undefined ? undefined : junitXml([TEST, report])],
  ];
  const files = order.map((at) => all[at]).filter(([, content]) => content);
  const post = async (some, more = {}) => {
    const { status, body } = await own.api.post(Object.fromEntries(some), {
      ...labels,
      ...fields,
      "label.post": count++,
      ...more,
    });
    expect([status, body.runs.length]).toEqual([201, 1]);
    return body.runs[0];
  };
  return { labels, files, post };
}

const add = ({ id }, files, fields = {}) => own.api.post(files, fields, `/runs/${id}/artifacts`);

async function answerOf({ id }) {
  const {
    labels: _,
    id: _id,
    url: _url,
    receivedAt: _at,
    artifacts,
    warnings,
    ...run
  } = await own.api.get(`/runs/${id}`);
  return { ...run, files: artifacts.map(({ name }) => name).sort(), warnings: warnings.sort() };
}

test("posted whole, edited, aliased, completed late or reparsed, a run is the same", async () => {
  await fc.assert(
    fc.asyncProperty(worlds, async (world) => {
      const { labels, files, post } = await setUp(world);
      const alias = `${labels.model}-nickname`;
      const whole = await post(files);
      const expected = await answerOf(whole);
      const edited = await post(files, { model: "Mistyped", hardware: "B200" });
      const aliased = await post(files, { model: alias });
      const completed = await post(files.slice(0, 1));
      // No way in may take up a rule that came after the post.
      await own.api.write("POST", "/settings/gate-rules", { ...labels, maxErrorRate: 0, accuracyThreshold: 1 });

      await own.api.write("PATCH", `/runs/${edited.id}`, labels);
      await own.api.write("POST", "/settings/aliases", { alias, model: labels.model });
      for (const file of files.slice(1)) expect((await add(completed, Object.fromEntries([file]))).status).toBe(200);
      await own.api.write("PUT", `/runs/${whole.id}/exclusion`, { reason: "For a moment" });
      await own.api.write("DELETE", `/runs/${whole.id}/exclusion`);
      for (const [way, run] of Object.entries({ whole, edited, aliased, completed })) {
        expect(await answerOf(run), way).toEqual(expected);
        expect(await own.api.write("POST", "/reparse", { runId: run.id }), way).toMatchObject({ changed: 0 });
      }
    }),
    { seed: 2, numRuns: rounds(8), endOnFailure: true },
  );
});

const lateFields = fc
  .tuple(
    limits([0, 0.03, 1]),
    fc.record({
      minAccounted: maybe([0]),
      plannedRequests: maybe([1, 21, 1000]),
      accuracyMetric: maybe(["arc"]),
      outcome: maybe(["passed", "skipped", "error"]),
      experiment: maybe(["x"]),
      branch: maybe(["side"]),
      build: maybe(["other"]),
      kind: maybe(["accuracy", "stress"]),
      model: maybe(["Other"]),
      gpus: maybe([1]),
    }),
  )
  .map(([some, more]) => ({ ...some, ...defined(more) }));

const CLAIMS = {
  requests: { ok: 1000, errored: 0 },
  metrics: { "e2e.p99": 1, output_throughput: 1e6 },
  scores: ["gsm8k", "arc"].map((task) => ({ task, value: 1, phase: "after" })),
};

test("nothing late makes a failed gate pass, loosens a limit or moves the run out of its build", async () => {
  const uploads = fc.array(fc.tuple(lateFields, fc.nat(3)), { minLength: 1, maxLength: 3 });
  await fc.assert(
    fc.asyncProperty(worlds, uploads, async (world, late) => {
      const { files, post } = await setUp(world);
      const before = await post(files, { commit: "abc" });
      const cleanCopies = { "profile_export_aiperf.json": summaryJson({ latency: 1 }), "server.log": CLEAN_LOG };
      for (const [fields, way] of late) {
        const sent = [
          [{ "note.txt": "A note\n" }, fields],
          [{ "run.json": JSON.stringify({ ...fields, ...CLAIMS }) }],
          [cleanCopies, fields],
          [{ "report.xml": junitXml([TEST]) }, fields],
        ][way];
        const { body: after } = await add(before, ...sent);
        const failed = ({ gates }) => gates.filter(({ status }) => status === "fail").map(({ name }) => name);
        expect(failed(after)).toEqual(expect.arrayContaining(failed(before)));
        const { build, branch, experiment, kind, model, startedAt } = before;
        expect(after).toMatchObject({ build, branch, experiment, kind, model, startedAt });
        const strictness = (run) => [
          -(run.maxErrorRate ?? 0.05),
          -(run.max["e2e.p99"] ?? 1e9),
          run.minAccounted ?? 1,
          run.accuracyThreshold ?? 0,
          run.plannedRequests ?? 0,
          run.min.output_throughput ?? 0,
        ];
        expect(strictness(after).filter((value, at) => value < strictness(before)[at])).toEqual([]);
      }
    }),
    { seed: 2, numRuns: rounds(20), endOnFailure: true },
  );
});

test("a crash joins the same case whether it was posted, edited or aliased into it, and leaves with an alias", async () => {
  const fields = { test: disaggregatedTest("way_1b"), hardware: "H200" };
  const crash = async (more) => (await own.api.runs({ "worker_gen_0.log": FATAL_LOG }, { ...fields, ...more }))[0];
  await own.api.write("POST", "/settings/aliases", { alias: "way-ckpt", model: "Way-Served" });
  const [whole] = await own.api.runs(
    { s: summaryJson({ model: "way-ckpt", concurrency: 512 }) },
    { ...fields, gpus: 8 },
  );
  const runs = [await crash({}), await crash({ model: "typo" }), await crash({ model: "way-nick" })];
  await own.api.write("PATCH", `/runs/${runs[1].id}`, { model: "Way-Served" });
  await own.api.write("POST", "/settings/aliases", { alias: "way-nick", model: "Way-Served" });
  const caseOf = async ({ id }) => (await own.api.get(`/runs/${id}`)).caseId;
  for (const run of runs) expect(await caseOf(run)).toBe(whole.caseId);
  await own.api.write("DELETE", "/settings/aliases/way-ckpt");
  expect(await caseOf(whole)).not.toBe(whole.caseId);
  expect(await caseOf(runs[0])).toBe(await caseOf(whole));
});

test("changes that race are all kept", async () => {
  const post = async (at) =>
    (await own.api.runs({ s: summaryJson({ model: "raced-nick" }) }, { startedAt: `2026-04-1${at}` }))[0];
  const run = await post(5);
  const answers = await Promise.all([
    ...[0, 1, 2, 3].map(post),
    own.api.write("POST", "/settings/aliases", { alias: "raced-nick", model: "Raced-1B" }),
    own.api.write("PATCH", `/runs/${run.id}`, { hardware: "B200" }),
    own.api.write("PATCH", `/runs/${run.id}`, { gpus: 4 }),
    own.api.write("PUT", `/runs/${run.id}/exclusion`, { reason: "A bad node" }),
    own.api.write("POST", "/reparse", { runId: run.id }),
    add(run, { "server.log": FATAL_LOG }),
    add(run, { "r.json": resultsJson(0.5, "Raced-1B") }),
  ]);
  expect(await own.api.get(`/runs/${run.id}`)).toMatchObject({
    model: "Raced-1B",
    hardware: "B200",
    gpus: 4,
    excluded: "A bad node",
    verdict: "fail",
    artifacts: { length: 3 },
  });
  for (const { id } of answers.slice(0, 4)) expect((await own.api.get(`/runs/${id}`)).model).toBe("Raced-1B");
});

test("a start that is over a day ahead is warned of, and not used", async () => {
  const post = async (files, fields) => (await own.api.runs(files, { hardware: "X100", ...fields }))[0];
  const inHours = (hours: number) => new Date(Date.now() + hours * 3_600_000).toISOString();
  const warned = [expect.stringContaining("in the future")];
  const fromFile = await post({ s: summaryJson({}, { start_time: inHours(30_000).slice(0, 19) }) }, { build: "ahead" });
  expect(fromFile).toMatchObject({ startedAt: fromFile.receivedAt, warnings: expect.arrayContaining(warned) });
  const given = await post({ s: summaryJson(), r: recordsJsonl() }, { build: "ahead", startedAt: inHours(30_000) });
  expect(given).toMatchObject({ startedAt: "2026-05-13T21:00:00.000Z", warnings: warned });
  expect(await own.api.write("POST", "/reparse", { runId: fromFile.id })).toMatchObject({ changed: 0 });

  const startedAt = inHours(14);
  expect(await post({ s: summaryJson(), r: recordsJsonl() }, { build: "east", startedAt })).toMatchObject({
    startedAt,
  });
  expect((await own.api.get("/overview")).latest).toContainEqual(expect.objectContaining({ build: "east" }));
  const corrected = await own.api.write("PATCH", `/runs/${given.id}`, { startedAt: "2026-05-13T21:00:00Z" });
  expect(corrected.warnings).toEqual([]);
});
