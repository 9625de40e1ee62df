import {
  CLEAN_LOG,
  FATAL_LOG,
  junitXml,
  recordsJsonl,
  resultsJson,
  summaryJson,
} from "../../lib/formats/testing/samples";
import { apiOf, gateOf } from "../support/api";
import { expect, test } from "../support/test";

const SUMMARY = "profile_export_aiperf.json";

test("the files of one post are one run, which reads back the same and downloads unchanged", async ({ api }) => {
  const files = {
    [SUMMARY]: summaryJson({ model: "acme/Posting-Whole" }),
    "profile_export.jsonl": recordsJsonl(),
    "eval.json": resultsJson(0.75, "Posting-Whole"),
    "server.log": CLEAN_LOG,
    "plot.png": Buffer.from([0x89, 0x50, 0x4e, 0x47, 0, 1, 2, 3, 0xff, 0xfe]),
  };
  const { status, body } = await api.post(files, {
    hardware: "DGX_B200",
    gpus: 4,
    commit: "abc123",
    accuracyThreshold: 0.75,
  });
  expect(status).toBe(201);
  expect(body.runs).toMatchObject([
    {
      model: "Posting-Whole",
      hardware: "B200",
      build: "abc123",
      branch: "main",
      verdict: "pass",
      metrics: { output_throughput_per_gpu: 512 },
    },
  ]);
  expect(body.files.map(({ format }) => format)).toEqual([
    "lm-eval-results",
    null,
    "aiperf-records",
    "aiperf-summary",
    "server-log",
  ]);
  expect(await api.get(`/runs/${body.runs[0].id}`)).toEqual(body.runs[0]);
  for (const { name, sha256 } of body.runs[0].artifacts)
    expect((await api.send("GET", `/artifacts/${sha256}`)).bytes).toEqual(Buffer.from(files[name]));
});

for (const type of ["application/x-www-form-urlencoded", "application/json", "text/plain"]) {
  test(`a raw body sent as ${type} is one file`, async ({ api }) => {
    const query = new URLSearchParams({ filename: "night/out.json", hardware: "h200", "label.type": type });
    const { status, body } = await api.send("POST", `/runs?${query}`, summaryJson(), { "content-type": type });
    expect(status).toBe(201);
    expect(body).toMatchObject({
      runs: [{ hardware: "H200", labels: { type } }],
      files: [{ name: "night/out.json", error: null }],
    });
  });
}

test("a form outranks the query, then the nearest run.json, the artifacts and the test id", async ({ api }) => {
  const manifest = {
    build: "top",
    commit: "top",
    image: "top",
    branch: "top",
    concurrency: 9,
    env: { a: "1", b: "1" },
  };
  const { body } = await api.post(
    {
      "run.json": JSON.stringify(manifest),
      "x/run.yaml": "image: near\nenv:\n  b: 2\n",
      "x/s.json": summaryJson({ model: "Posting-Rank" }),
    },
    { build: "form", hardwre: "B200", test: "t.py::test_perf[other-bench-float8-input_output_len:1,2-gpus:2]" },
    "/runs?build=query&commit=query",
  );
  expect(body.runs).toMatchObject([
    {
      build: "form",
      commit: "query",
      image: "near",
      branch: "top",
      concurrency: 9,
      model: "Posting-Rank",
      isl: 64,
      gpus: 2,
      env: { a: "1", b: "2" },
    },
  ]);
  expect(body.warnings.join("\n")).toMatch(/concurrency was given as 9, but the artifacts say 8/);
  expect(body.warnings.join("\n")).toMatch(/"hardwre" was ignored. Did you mean hardware\?/);
});

test("retries that race store one run, and other fields another", async ({ api }) => {
  const files = { [SUMMARY]: summaryJson({ model: "Posting-Race" }) };
  const answers = await Promise.all(Array.from({ length: 6 }, () => api.post(files)));
  expect(answers.map(({ status }) => status).sort()).toEqual([200, 200, 200, 200, 200, 201]);
  expect(new Set(answers.map(({ body }) => body.runs[0].id)).size).toBe(1);
  expect((await api.post(files, { build: "next" })).status).toBe(201);
  expect((await api.get("/runs?model=Posting-Race")).items).toHaveLength(2);
});

test("a write needs a token that is strong enough", async ({ api, board }) => {
  const files = { [SUMMARY]: summaryJson({ model: "Posting-Tokens" }) };
  for (const token of [null, "wrong"]) {
    const { status, headers } = await apiOf(board.url, token).post(files);
    expect([status, headers.get("content-type")]).toEqual([401, expect.stringContaining("application/problem+json")]);
  }
  const uploader = apiOf(board.url, (await api.write("POST", "/tokens", { name: "posting", role: "upload" })).token);
  const [run] = await uploader.runs(files);
  expect((await uploader.json("PATCH", `/runs/${run.id}`, { hardware: "B200" })).status).toBe(403);
  expect((await uploader.json("POST", "/reparse", {})).status).toBe(403);
});

test("what is no result, or has a wrong field, is refused with its cause and not stored", async ({ api }) => {
  const good = { [SUMMARY]: summaryJson() };
  const refusals = [
    [{}, {}, "No file was sent"],
    [{ "notes.txt": "It went well." }, {}, "notes.txt"],
    [{ [SUMMARY]: summaryJson().slice(0, 400) }, {}, "cut short at line"],
    [{ "results.tar.zst": Buffer.from("28b52ffd0000", "hex") }, {}, "zstd"],
    [good, { gpus: "four" }, "gpus must be a whole number"],
    [good, { accuracyThreshold: 42 }, "fraction"],
    [good, { startedAt: "yesterday" }, "ISO 8601"],
    [good, { ciUrl: "javascript:alert(1)" }, "http or https"],
    [{ ...good, "run.json": '{"kind": "fast"}' }, {}, "run.json: kind"],
  ] as const;
  for (const [files, fields, cause] of refusals) {
    const { status, body } = await api.post(files, { ...fields, model: "Posting-Refused" });
    expect([status, body.detail]).toEqual([422, expect.stringContaining(cause)]);
  }
  const cut = '--x\r\nContent-Disposition: form-data; name="file"; filename="a.log"\r\n\r\nhalf';
  for (const type of ["multipart/form-data; boundary=x", "multipart/form-data"])
    expect((await api.send("POST", "/runs", cut, { "content-type": type })).status).toBe(422);
  expect((await api.get("/runs?model=Posting-Refused")).items).toEqual([]);
});

test("an outcome alone is a run, as a form or in the query", async ({ api }) => {
  const form = await api.send("POST", "/runs", new URLSearchParams({ test: "t.py::test_posting", outcome: "skipped" }));
  const query = await api.send("POST", "/runs?test=t.py::test_posting&outcome=failed");
  expect([form.body.runs[0].verdict, query.body.runs[0].verdict]).toEqual(["invalid", "fail"]);
});

test("one damaged file among good ones is stored, and makes the run invalid", async ({ api }) => {
  const { body } = await api.post({
    [SUMMARY]: summaryJson({ model: "Posting-Damaged" }),
    "eval.json": resultsJson(0.5).slice(0, -20),
  });
  expect(body.files[0]).toMatchObject({ format: "lm-eval-results", error: expect.stringContaining("cut short") });
  expect([body.runs[0].verdict, gateOf(body.runs[0], "artifacts").status]).toEqual(["invalid", "unknown"]);
});

test("a history's line that came before is not stored again", async ({ api }) => {
  const line = (build: string) => ({
    model: "Posting-History",
    hardware: "B200",
    build,
    metrics: { output_throughput: 10 },
  });
  const first = await api.history([line("1"), line("2")]);
  const second = await api.history([line("2"), line("3"), line("3")]);
  expect(second[0].id).toBe(first[1].id);
  expect((await api.get("/runs?model=Posting-History")).items).toHaveLength(3);
});

test("a run with no model or hardware is kept with a warning, and an edit moves it to its case", async ({ api }) => {
  const fields = { model: "/models/Posting-RunEdits/", hardware: "NVIDIA GB300" };
  const [labelled] = await api.runs({ a: recordsJsonl({ ok: 7 }) }, fields);
  const { body } = await api.post({ a: recordsJsonl({ ok: 9 }) });
  expect(body.runs).toMatchObject([{ model: null, hardware: null }]);
  expect(body.warnings.join()).toMatch(/no model.*no hardware/);
  const route = `/runs/${body.runs[0].id}`;
  expect(await api.write("PATCH", route, { model: "acme/Posting-RunEdits", hardware: "gb300" })).toMatchObject({
    caseId: labelled.caseId,
    warnings: [],
  });
  for (const wrong of [{ gpus: 0 }, { outcome: "passed" }, {}])
    expect((await api.json("PATCH", route, wrong)).status).toBe(422);
  expect((await api.json("PATCH", "/runs/none", fields)).status).toBe(404);
});

test("odd text is kept as text or refused, wherever it stands @long", async ({ api }) => {
  for (const odd of [
    "a\0b",
    "\ud800",
    "<script>'\"%_\\",
    "__proto__",
    "constructor",
    "\u202e🙂".repeat(40),
    "x".repeat(5000),
  ]) {
    const quoted = JSON.stringify(odd);
    const answers = [
      await api.post(
        { [`${odd.replaceAll("\0", "")}.json`]: summaryJson() },
        { model: odd, hardware: odd, test: odd, build: odd },
      ),
      await api.post({ a: summaryJson() }, { [`label.${odd}`]: odd, [`profile.${odd}`]: odd, [odd]: odd }),
      await api.post({
        a: summaryJson({ model: odd, errored: 1 }).replace('"engine died"', quoted),
        "server.log": FATAL_LOG.replace("CUDA", odd),
      }),
      await api.post({ a: resultsJson(0.5, odd).replaceAll('"gsm8k"', quoted) }),
      await api.post({ a: recordsJsonl({ errored: 1 }).replace('"Internal Server Error"', quoted) }),
      await api.post({ a: junitXml([`t.py::test_${odd}`, `<failure message="${odd}"/>`]) }),
      await api.post({
        "run.json": `{"labels": {${quoted}: ${quoted}}, "metrics": {${quoted}: 1}, "scores": [{"task": ${quoted}, "value": 1}]}`,
      }),
      await api.post({ "c.yaml": `max_batch_size: 1\n${quoted}: ${quoted}\n`, a: summaryJson() }),
    ];
    for (const [at, { status, body }] of answers.entries()) {
      expect([201, 422], `${at}: ${quoted.slice(0, 40)}`).toContain(status);
      const [run] = body.runs ?? [];
      if (run) expect([200, 422]).toContain((await api.json("PATCH", `/runs/${run.id}`, { variant: odd })).status);
    }
  }
});
