/** Editing and excluding many runs at once. */
import { CLEAN_LOG, FATAL_LOG, summaryJson } from "../../lib/formats/testing/samples";
import { resultOf } from "../support/command";
import { nightlies, steady } from "../support/histories";
import { FAILING, testOf } from "../support/release";
import { expect, ownBoard, test } from "../support/test";

const own = ownBoard();
const idsOf = (runs) => runs.map(({ id }) => id);
const edit = (runs, fields) => own.api.json("PATCH", "/runs", { ids: idsOf(runs), fields });
const now = ({ id }) => own.api.get(`/runs/${id}`);
const audit = async ({ id }) => (await own.api.get(`/audit?subject=${id}`)).items;

test("runs with no hardware are found, edited together, and judged in the case that they join", async () => {
  const { api } = own;
  const runs = await api.history(
    nightlies("joined", [...steady(12), 3000], (night) => (night > 9 ? { hardware: undefined } : {})),
  );
  expect((await api.get("/facets?model=joined")).without).toEqual(["hardware"]);
  expect(await api.get("/facets?model=joined&without=hardware")).toMatchObject({
    hardware: ["B200"],
    build: ["joined-12", "joined-11", "joined-10"],
  });
  const { ids } = await api.get("/run-ids?model=joined&without=hardware");
  expect(ids).toEqual(idsOf(runs.slice(10)).reverse());
  expect(await api.write("PATCH", "/runs", { ids, fields: { hardware: "b200" } })).toEqual({
    changed: 3,
    verdicts: [],
  });
  expect(await now(runs[12])).toMatchObject({
    caseId: runs[0].caseId,
    regressions: expect.arrayContaining([expect.anything()]),
  });
  expect((await api.get("/facets?model=joined")).without).toEqual([]);
  expect(await audit(runs[11])).toMatchObject([{ action: "run.mended", detail: 'hardware null → "B200"' }]);
});

test("one bad id or value changes no run", async () => {
  const runs = await own.api.history(nightlies("whole", steady(3)));
  for (const [given, fields, status, detail] of [
    [[...runs, { id: "absent" }], { gpus: 4 }, 404, /no run absent/],
    [runs, { gpus: 4, isl: -1 }, 422, /fields\.isl must be a whole number/],
    [runs, { hardwear: "B200" }, 422, /Did you mean hardware/],
    [runs, { verdict: "pass" }, 422, /"verdict"/],
    [runs, { profile: "tp=4" }, 422, /profile/],
    [runs, { profile: {} }, 422, /names no field/],
    [[], { gpus: 4 }, 422, /ids must name a run/],
  ]) {
    const answer = await edit(given, fields);
    expect([answer.status, answer.body.detail]).toEqual([status, expect.stringMatching(detail)]);
  }
  for (const run of runs) expect([await now(run), await audit(run)]).toEqual([run, []]);
});

test("a filter that would select too many is refused, and no page cuts the list @long", async () => {
  const runs = await own.api.history(nightlies("many", steady(510)));
  expect((await own.api.get("/run-ids?model=many")).ids.sort()).toEqual(idsOf(runs).sort());
  for (const query of ["modle=many", "model=", "model=many&model=other", "model=many&limit=5"])
    expect((await own.api.send("GET", `/run-ids?${query}`)).status, query).toBe(422);
});

test("settings, variables and labels are set and cleared key by key, and stay so", async () => {
  const { api } = own;
  const posted = { profile: { tp: 2, "kv.fraction": 0.9 }, env: { cuda: "12" }, labels: { team: "a" }, variant: "x" };
  const [run] = await api.runs({ "run.json": JSON.stringify(resultOf("keys", 1000, posted)) });
  const cleared = { "profile.kv.fraction": null, "label.team": null, variant: null };
  await edit([run], { "profile.tp": 4, env: { driver: "580", HF_TOKEN: "hunter2hunter2" }, gpus: "4", ...cleared });
  await api.post({ "server.log": CLEAN_LOG }, { "label.team": "b", "profile.ep": 8 }, `/runs/${run.id}/artifacts`);
  await api.write("POST", "/reparse", { runId: run.id });
  const edited = await now(run);
  expect([edited.profile, edited.labels, edited.variant, edited.gpus]).toEqual([{ tp: 4, ep: "8" }, {}, null, 4]);
  expect(edited.env).toMatchObject({ cuda: "12", driver: "580" });
  expect(JSON.stringify([edited, await audit(run)])).not.toContain("hunter2");
  expect((await api.get("/run-ids?profile.tp=4&without=label.team")).ids).toEqual([run.id]);
  expect((await api.write("PATCH", `/runs/${run.id}`, { labels: { team: "c" } })).labels).toEqual({ team: "c" });
});

test("a limit can be tightened and that taken back, but no edit of one makes a run greener", async () => {
  const { api } = own;
  const requests = { planned: 100, ok: 98, errored: 2, cancelled: 0 };
  const [passing, failing, crashed] = await api.history([
    resultOf("limits", 1000, { requests, min: { output_throughput: 900 } }),
    resultOf("limits", 1001, FAILING),
    resultOf("limits", 1002, { outcome: "failed" }),
  ]);
  for (const [run, fields, detail] of [
    [failing, { maxErrorRate: 0.9 }, /would loosen the run's limit of 0.05/],
    [passing, { "min.output_throughput": 1 }, /would loosen the run's limit of 900/],
    [passing, { "min.output_throughput": null }, /no edit set/],
    [crashed, { outcome: "passed" }, /keeps its outcome, failed/],
    [crashed, { outcome: "skipped" }, /skipped test can be excused/],
    [crashed, { outcome: null }, /no edit set/],
    [failing, { plannedRequests: 500 }, /would loosen/],
  ]) {
    const answer = await edit([run], { ...fields, variant: "also" });
    expect([answer.status, answer.body.detail]).toEqual([422, expect.stringMatching(detail)]);
    expect(await now(run)).toEqual(run);
  }
  expect((await edit([passing, failing], { maxErrorRate: 0.01 })).body).toEqual({
    changed: 2,
    verdicts: [{ id: passing.id, before: "pass", after: "fail" }],
  });
  await api.write("POST", "/reparse", { runId: passing.id });
  expect(await now(passing)).toMatchObject({ verdict: "fail", maxErrorRate: 0.01 });
  expect((await audit(passing))[0].detail).toBe('verdict "pass" → "fail", maxErrorRate null → 0.01');
  await edit([passing, failing], { maxErrorRate: null });
  expect([await now(passing), await now(failing)]).toEqual([passing, failing]);
  await edit([passing], { outcome: "failed" });
  expect((await now(passing)).verdict).toBe("fail");
});

test("an edited limit gives way when the run comes under a stricter rule", async () => {
  const requests = { planned: 100, ok: 98, errored: 2, cancelled: 0 };
  await own.api.write("POST", "/settings/gate-rules", { model: "strict", maxErrorRate: 0.001 });
  const runs = await own.api.history([resultOf("lax", 1000, { requests })]);
  await edit(runs, { maxErrorRate: 0.03 });
  await edit(runs, { model: "strict" });
  expect(await now(runs[0])).toMatchObject({
    verdict: "fail",
    maxErrorRate: 0.001,
    warnings: [expect.stringContaining("The edited maxErrorRate=0.03 was not used")],
  });
});

test("a crash that is edited with the runs of its case moves with them", async () => {
  const fields = { test: testOf("moved"), hardware: "B200" };
  const [named] = await own.api.runs({ "summary.json": summaryJson({ model: "moved" }) }, fields);
  const [crash] = await own.api.runs({ "server.log": FATAL_LOG }, fields);
  await edit([crash, named], { hardware: "GB300" });
  const moved = await now(named);
  expect(moved.caseId).not.toBe(named.caseId);
  expect(await now(crash)).toMatchObject({ caseId: moved.caseId, model: "moved" });
});

test("a test's case takes the model that its runs are given", async () => {
  const runs = await own.api.history([{ test: testOf("unnamed"), hardware: "H20", outcome: "passed" }]);
  await edit(runs, { model: "named-at-last" });
  expect(await own.api.get("/facets?hardware=H20")).toMatchObject({ model: ["named-at-last"], without: [] });
});

test("many runs are excluded and included, and later ones judged again", async () => {
  const { api } = own;
  const runs = await api.history(nightlies("left-out", [...steady(10), 3000, 3000]));
  const regressions = async () => (await api.get("/regressions?model=left-out")).items.length;
  const ids = idsOf(runs.slice(10));
  expect(await regressions()).toBe(1);
  expect((await api.write("POST", "/run-exclusions", { ids, reason: "A bad node" })).changed).toBe(2);
  expect([await regressions(), (await now(runs[11])).excluded]).toEqual([0, "A bad node"]);
  expect((await api.write("POST", "/run-exclusions", { ids: idsOf(runs), reason: null })).changed).toBe(2);
  expect(await regressions()).toBe(1);
  expect((await audit(runs[11])).map(({ action }) => action)).toEqual(["run.restored", "run.excluded"]);
  expect(await audit(runs[0])).toEqual([]);
});

test("the form is told what the runs share, and where they differ", async () => {
  const runs = await own.api.history([
    resultOf("shared", 1000, { gpus: 4, profile: { tp: 4, ep: 2 }, max: { "ttft.p99": 100 } }),
    resultOf("shared", 1000, { gpus: 8, profile: { tp: 4 } }),
  ]);
  const { fields } = await own.api.write("POST", "/run-fields", { ids: idsOf(runs) });
  expect(Object.fromEntries(fields.map((field) => [field.key, field]))).toMatchObject({
    model: { label: "Model", group: "case", value: "shared", varies: false },
    gpus: { value: null, varies: true },
    arm: { group: "provenance", value: null, varies: false, options: ["control", "treatment"] },
    "profile.tp": { label: "tp", group: "profile", value: "4" },
    "profile.ep": { value: null, varies: true },
    "max.ttft.p99": { group: "gating", varies: true },
  });
});
