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
import { expect, ownBoard, test } from "../support/test";

const own = ownBoard();
const addTo = (run, files, fields = {}) => own.api.post(files, fields, `/runs/${run.id}/artifacts`);

test("a late evaluation judges its run again, once however often it is sent", async () => {
  const [run, other] = await own.api.runs(
    { "c8/s.json": summaryJson(), "c16/s.json": summaryJson({ concurrency: 16 }) },
    { accuracyThreshold: 0.42 },
  );
  expect(run.verdict).toBe("invalid");
  for (const { body } of await Promise.all([1, 2, 3].map(() => addTo(run, { "r.json": resultsJson(0.75) }))))
    expect(body).toMatchObject({
      id: run.id,
      caseId: run.caseId,
      verdict: "pass",
      scores: [{ value: 0.75 }],
      artifacts: [{}, {}],
    });
  expect((await own.api.get(`/runs/${other.id}`)).verdict).toBe("invalid");
});

test("a late file stands in for a damaged one, and never hides a failure", async () => {
  const [run] = await own.api.runs({
    "s.json": summaryJson({ ok: 21 }),
    "profile_export.jsonl": recordsJsonl({ ok: 21 }).slice(0, -50),
  });
  expect(run.verdict).toBe("invalid");
  expect((await addTo(run, { "profile_export.jsonl": recordsJsonl({ ok: 21 }) })).body.verdict).toBe("pass");
  expect((await addTo(run, { "server.log": FATAL_LOG })).body.verdict).toBe("fail");
  expect((await addTo(run, { "server.log": CLEAN_LOG }, { outcome: "passed" })).body.verdict).toBe("fail");
});

test("a late report gives the run its own test's outcome, or is refused", async () => {
  const [run] = await own.api.runs({ "s.json": summaryJson({ concurrency: 512, model: "late_1b" }) });
  const unclear = await addTo(run, { "r.xml": junitXml(["t.py::test_a"], ["t.py::test_b", FAILURE]) });
  expect([unclear.status, unclear.body.detail]).toEqual([422, expect.stringContaining("Give the test field")]);
  const id = disaggregatedTest("late_1b");
  expect((await addTo(run, { "r.xml": junitXml(["t.py::test_a"], [id, FAILURE]) })).body).toMatchObject({
    test: id,
    verdict: "fail",
  });
  expect((await addTo(run, {})).status).toBe(422);
  expect((await addTo({ id: "none" }, { "server.log": CLEAN_LOG })).status).toBe(404);
});

test("a crash joins the case last seen for its test and hardware", async () => {
  const fields = { test: disaggregatedTest("crash_1b"), hardware: "H200" };
  const [whole] = await own.api.runs(
    { "s.json": summaryJson({ model: "Served-1B", concurrency: 512 }) },
    { ...fields, gpus: 8 },
  );
  const [crash] = await own.api.runs({ "worker_gen_0.log": FATAL_LOG }, fields);
  const [elsewhere] = await own.api.runs({ "worker_gen_0.log": FATAL_LOG }, { ...fields, hardware: "B200" });
  expect(crash).toMatchObject({ caseId: whole.caseId, model: "Served-1B", gpus: 8, verdict: "fail" });
  expect(elsewhere.caseId).not.toBe(whole.caseId);
});

test("an alias merges two histories, and the old case's id still resolves", async () => {
  const post = async (model: string, day: number) =>
    (await own.api.runs({ "s.json": summaryJson({ model }) }, { hardware: "B200", startedAt: `2026-05-0${day}` }))[0];
  const [old, current] = [await post("checkpoint-blue", 1), await post("Merged-1B", 2)];
  const history = async ({ caseId }) =>
    (await own.api.get(`/cases/${caseId}/history?metric=output_throughput`)).points.map(({ runId }) => runId);
  expect(
    await own.api.write("POST", "/settings/aliases", { alias: "checkpoint-blue", model: "Merged-1B" }),
  ).toMatchObject({ moved: 1 });
  const later = await post("/models/checkpoint-blue", 3);
  for (const run of [old, current]) expect(await history(run)).toEqual([old.id, current.id, later.id]);
  expect((await own.api.get("/runs?model=checkpoint-blue")).items).toHaveLength(3);
  await own.api.write("DELETE", "/settings/aliases/checkpoint-blue");
  expect([await history(old), await history(current)]).toEqual([[old.id, later.id], [current.id]]);
});

test("with nothing new to read, reparse changes no run", async () => {
  await own.api.history([{ model: "Imported-1B", metrics: { output_throughput: 5 } }]);
  const before = await own.api.get("/runs");
  expect(await own.api.write("POST", "/reparse", {})).toMatchObject({
    runs: before.items.length,
    changed: 0,
    added: 0,
    problems: [],
  });
  expect(await own.api.get("/runs")).toEqual(before);
});

test("reparse reads with today's patterns, and keeps the id, mends, late files and limits", async () => {
  const [run] = await own.api.runs({
    "s.json": summaryJson({ model: "Reparsed-1B", errored: 1 }),
    "server.log": `${CLEAN_LOG}lost the flux coil\n`,
  });
  await own.api.write("PATCH", `/runs/${run.id}`, { hardware: "GB300" });
  expect((await addTo(run, { "r.json": resultsJson(0.6) })).body.verdict).toBe("pass");
  await own.api.write("POST", "/settings/gate-rules", { model: "Reparsed-1B", maxErrorRate: 0.01 });
  await own.api.write("POST", "/settings/log-patterns", { action: "fatal", pattern: "flux coil" });
  expect(await own.api.write("POST", "/reparse", { runId: run.id })).toMatchObject({ changed: 1 });
  const after = await own.api.get(`/runs/${run.id}`);
  expect(after).toMatchObject({ hardware: "GB300", scores: [{ value: 0.6 }], findings: [{ line: 3 }] });
  expect(after.gates.filter(({ status }) => status === "fail").map(({ name }) => name)).toEqual(["logs"]);
});
