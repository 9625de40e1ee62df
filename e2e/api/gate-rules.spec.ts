import { CLEAN_LOG, junitXml, recordsJsonl, resultsJson, summaryJson } from "../../lib/formats/testing/samples";
import { gateOf } from "../support/api";
import { expect, ownBoard, test } from "../support/test";

const own = ownBoard();
const addRule = async (rule) => (await own.api.write("POST", "/settings/gate-rules", rule))[0];
const editRule = ({ id }, changes) => own.api.json("PATCH", `/settings/gate-rules/${id}`, changes);
const edit = ({ id }, fields) => own.api.write("PATCH", `/runs/${id}`, fields);
const post = async (files, fields = {}) => (await own.api.runs(files, { hardware: "H200", ...fields }))[0];
const lastChange = async () => (await own.api.get("/audit?subject=gateRules")).items[0].detail;

test("an edited run is judged by the rules that were in force when it was posted", async () => {
  const rule = await addRule({ model: "Ruled-1B", accuracyThreshold: 0.9, fullSamples: 5000 });
  const posted = [{ "r.json": resultsJson(0.77, "Ruled-1B") }, { model: "Rueld-1B", hardware: "H200" }] as const;
  const run = await post(...posted);
  expect(run).toMatchObject({ verdict: "unjudged", warnings: [expect.stringContaining("given as Rueld-1B")] });
  await editRule(rule, { accuracyThreshold: 0.5 });
  await addRule({ model: "Other-1B", accuracyThreshold: 0.99 });

  const ruled = { verdict: "fail", accuracyThreshold: 0.9, fullSize: { samples: 5000 }, warnings: [] };
  expect(await edit(run, { model: "Ruled-1B" })).toMatchObject({ ...ruled, cutDown: expect.any(String) });
  expect((await own.api.post(...posted)).body, "a retry").toMatchObject({ runs: [ruled], warnings: [] });
  expect(await own.api.write("POST", "/reparse", { runId: run.id })).toMatchObject({ changed: 0 });
  expect(await edit(run, { model: "Other-1B" })).toMatchObject({
    verdict: "unjudged",
    accuracyThreshold: null,
    cutDown: null,
    warnings: [expect.stringContaining("given as Other-1B")],
  });
});

test("an alias brings the rules of either name, and takes them away again", async () => {
  await addRule({ model: "nick-a", accuracyThreshold: 0.9 });
  await addRule({ model: "Full-B", accuracyThreshold: 0.9 });
  const runs = [await post({ r: resultsJson(0.77, "Full-A") }), await post({ r: resultsJson(0.77, "nick-b") })];
  const verdicts = () => Promise.all(runs.map(async ({ id }) => (await own.api.get(`/runs/${id}`)).verdict));
  await own.api.write("POST", "/settings/aliases", { alias: "nick-a", model: "Full-A" });
  await own.api.write("POST", "/settings/aliases", { alias: "nick-b", model: "Full-B" });
  expect(await verdicts()).toEqual(["fail", "fail"]);
  expect((await own.api.get(`/audit?subject=${runs[0].id}`)).items[0].detail).toMatch(/^unjudged → fail/);
  for (const alias of ["nick-a", "nick-b"]) await own.api.write("DELETE", `/settings/aliases/${alias}`);
  expect(await verdicts()).toEqual(["unjudged", "unjudged"]);
});

test("a second rule for a scope is merged into the first, and says what it replaced", async () => {
  const first = await addRule({ model: "acme/Merged-1B", maxErrorRate: 0.01, max: { "ttft.p99": 2000 } });
  expect(await addRule({ model: "merged_1b", fullRequests: 10, "max.e2e.p99": 900 })).toEqual({
    ...first,
    fullRequests: 10,
    max: { "ttft.p99": 2000, "e2e.p99": 900 },
  });
  expect((await addRule({ model: "Merged-1B", maxErrorRate: 0.02 })).warnings).toEqual([
    expect.stringContaining("maxErrorRate of 0.01 was replaced by 0.02"),
  ]);
  expect(await lastChange()).toContain('"maxErrorRate":0.02,"was":{"maxErrorRate":0.01}');
});

test("the preset fills gaps, and keeps a team's own values", async () => {
  const { id } = await addRule({ test: "-qwen3_32b_fp8_stress", accuracyThreshold: 0.8, minAccounted: 0.9 });
  const rules = await own.api.write("POST", "/settings/gate-presets/tensorrt-llm");
  expect(rules.filter(({ warnings }) => warnings.length > 0)).toMatchObject([
    {
      id,
      accuracyThreshold: 0.8,
      minAccounted: 0.9,
      fullRequests: 10_000,
      warnings: [expect.stringMatching(/keeps its accuracyThreshold of 0.8. The preset has 0.42/)],
    },
  ]);
});

test("a rule is edited limit by limit, and a wrong edit changes nothing", async () => {
  const rule = await addRule({ model: "Edited-1B", maxErrorRate: 0.01, max: { "ttft.p99": 1, "e2e.p99": 2 } });
  await addRule({ model: "Taken-1B", maxErrorRate: 0.01 });
  const edited = { id: rule.id, model: "Edited-1B", hardware: "B200", max: { "e2e.p99": 2 }, min: { goodput: 3 } };
  const changes = { hardware: "B200", maxErrorRate: null, "max.ttft.p99": null, min: { goodput: 3 } };
  expect((await editRule(rule, changes)).body).toEqual({ ...edited, warnings: [] });
  for (const [wrong, status, detail] of [
    [{ max: null, min: null }, 422, "at least one limit"],
    [{}, 422, "nothing to edit"],
    [{ maxErrorRate: 5 }, 422, "fraction"],
    [{ "max.ttft.p99": "fast" }, 422, "max.ttft.p99 must be a number"],
    [{ maxTtft: 2000 }, 422, "Did you mean max.ttft.p99?"],
    [{ model: "taken_1b", hardware: null }, 409, "Another rule"],
  ] as const)
    expect((await editRule(rule, wrong)).body).toMatchObject({ status, detail: expect.stringContaining(detail) });
  expect((await editRule({ id: "none" }, { maxErrorRate: 0 })).status).toBe(404);
  expect((await own.api.get("/settings")).gateRules).toContainEqual(edited);
  expect((await editRule(rule, { "max.tftt.p99": 1, "max.ttft": 1 })).body.warnings.join()).toMatch(
    /tftt.p99" names no built-in metric.*Did you mean max.ttft.p99\?/,
  );
});

test("limits on metrics merge across scopes, and ask only loads for their metrics", async () => {
  const model = "Limited-1B";
  await addRule({ model, max: { "e2e.p99": 400, "e2e.p50": 400, "e2e.mean": 400 }, min: { score: 0.5 } });
  await addRule({ model, hardware: "H200", "max.e2e.p50": 600 });
  const load = await post({ s: summaryJson({ model }) }, { "max.e2e.mean": 700 });
  expect([load.max, load.min]).toEqual([{ "e2e.p99": 400, "e2e.p50": 600, "e2e.mean": 700 }, {}]);
  expect(gateOf(load, "limits")).toMatchObject({ status: "fail", value: 500, limit: 400 });

  const scored = await post({ r: resultsJson(0.6, model), "server.log": CLEAN_LOG });
  expect([scored.verdict, scored.max, scored.min]).toEqual(["pass", {}, { score: 0.5 }]);
  expect((await post({ "r.xml": junitXml(["t.py::test_starts"]) }, { model })).verdict).toBe("pass");
  await addRule({ model: "Streamed-1B", "max.ttft.p99": 2000 });
  expect(gateOf(await post({ r: recordsJsonl() }, { model: "Streamed-1B" }), "limits").status).toBe("unknown");
});
