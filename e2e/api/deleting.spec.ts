import fs from "node:fs";
import path from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import fc from "fast-check";
import { CLEAN_LOG, FAILURE, FATAL_LOG, junitXml, summaryJson } from "../../lib/formats/testing/samples";
import { NIGHTS, postAll, results, sample, teamOf, teams } from "../laws/boards";
import { type Api, apiOf } from "../support/api";
import { startBoard } from "../support/board";
import { resultOf } from "../support/command";
import { corpusFolder, hasCorpus, NO_CORPUS } from "../support/corpus";
import { bulkyLog } from "../support/everything";
import { nightlies, nightly, steady } from "../support/histories";
import { testOf } from "../support/release";
import { bucketClient } from "../support/seaweed";
import { expect, ownBoard, test } from "../support/test";

const own = ownBoard();
const idsOf = (runs) => runs.map(({ id }) => id);
const hashesOf = (runs) => [...new Set(runs.flatMap(({ artifacts }) => artifacts.map(({ sha256 }) => sha256)))];
const remove = (...runs) => own.api.write("POST", "/run-deletions", { ids: idsOf(runs) });
const statusOf = async (route: string) => (await own.api.send("GET", route)).status;
const now = ({ id }) => own.api.get(`/runs/${id}`);

/** Whether each is on the disk or in the bucket. The API must say the same. */
async function stored(hashes: string[]) {
  const { env, folder } = own.board;
  const [Bucket, Prefix] = [env.STRESSBOARD_S3_BUCKET, `${env.STRESSBOARD_S3_PREFIX}/artifacts/`];
  const bucket = Bucket && (await bucketClient(env));
  const found = [];
  for (const hash of hashes) {
    const isThere = bucket
      ? Boolean((await bucket.listObjectsV2({ Bucket, Prefix: Prefix + hash })).Contents?.length)
      : fs.existsSync(path.join(folder, "artifacts", hash.slice(0, 2), hash));
    expect(await statusOf(`/artifacts/${hash}`)).toBe(isThere ? 200 : 404);
    found.push(isThere);
  }
  return found;
}

test("a run goes with its own files and its late ones, and a shared file goes with the last that has it", async () => {
  const { api } = own;
  const post = (build: string) =>
    api.runs({ "run.json": JSON.stringify(resultOf("freed", 1000, { build })), "server.log": bulkyLog("freed") });
  const [[first], [second]] = [await post("one"), await post("two")];
  const late = (await api.post({ "notes.bin": "late" }, {}, `/runs/${first.id}/artifacts`)).body;
  const hashes = ["run.json", "notes.bin", "server.log"].map(
    (name) => late.artifacts.find((file) => file.name === name).sha256,
  );
  expect((await api.send("DELETE", `/runs/${first.id}`)).status).toBe(204);
  expect([await statusOf(`/runs/${first.id}`), await stored(hashes)]).toEqual([404, [false, false, true]]);
  expect((await api.send("DELETE", `/runs/${first.id}`)).status).toBe(404);
  expect((await api.get(`/audit?subject=${first.id}`)).items[0]).toMatchObject({
    action: "run.deleted",
    detail: expect.stringMatching(/freed.*build one.*verdict was pass/),
  });
  expect(await remove(second)).toEqual({
    deleted: 1,
    files: 2,
    bytes: second.artifacts[0].bytes + second.artifacts[1].bytes,
  });
  expect(await stored(hashesOf([second]))).toEqual([false, false]);
  expect(await statusOf(`/cases/${first.caseId}/history`)).toBe(404);
  expect(await api.write("POST", "/verify", {})).toMatchObject({ checked: 0, dropped: 0, damaged: [] });

  const [again] = await post("one");
  expect(again).toEqual({ ...first, receivedAt: again.receivedAt, startedAt: again.startedAt });
  expect(await stored(hashes)).toEqual([true, false, true]);
});

test("one run of a folder is deleted, outlasts a reparse as deleted, and comes back with the folder", async () => {
  const { api } = own;
  const files = Object.fromEntries([
    ...[4, 8, 16].map((concurrency) => [`c${concurrency}/summary.json`, summaryJson({ model: "sweep", concurrency })]),
    ["server.log", `${CLEAN_LOG}INFO: sweep\n`],
  ]);
  const [gone, edited, other] = await api.runs(files, { hardware: "B200" });
  await api.write("PATCH", `/runs/${edited.id}`, { variant: "kept" });
  expect(await remove(gone)).toMatchObject({ deleted: 1, files: 1 });
  expect(await stored(hashesOf([gone]))).toEqual([false, true]);
  expect(await api.write("POST", "/reparse", { runId: other.id })).toMatchObject({
    runs: 2,
    changed: 0,
    added: 0,
    problems: [],
  });
  expect((await api.post({ "notes.bin": "sweep" }, {}, `/runs/${other.id}/artifacts`)).status).toBe(200);
  expect((await api.get("/run-ids?model=sweep")).ids).toHaveLength(2);

  const again = await api.post(files, { hardware: "B200" });
  expect([again.status, again.body.runs]).toMatchObject([
    201,
    [gone, { id: edited.id, variant: "kept" }, { id: other.id }],
  ]);
  expect(await stored(hashesOf([gone]))).toEqual([true, true]);
  expect((await api.post(files, { hardware: "B200" })).status).toBe(200);
});

test("a report that two runs share brings no deleted run back, and keeps the other's failure", async () => {
  const [a, b] = ["first", "second"].map((name) => testOf(`tied-${name}`));
  const files = {
    "a/summary.json": summaryJson({ model: "tied", concurrency: 4 }),
    "a/run.json": JSON.stringify({ test: a }),
    "b/summary.json": summaryJson({ model: "tied", concurrency: 8 }),
    "b/run.json": JSON.stringify({ test: b }),
    "report.xml": junitXml([a], [b, FAILURE]),
  };
  const [gone, failed] = await own.api.runs(files);
  await remove(gone);
  expect(await own.api.write("POST", "/reparse", { runId: failed.id })).toMatchObject({
    runs: 1,
    changed: 0,
    added: 0,
  });
  expect((await now(failed)).verdict).toBe("fail");
  await remove(failed);
  expect(await stored(hashesOf([gone, failed]))).not.toContain(true);
});

test("a run's own file stays while the others would read differently without it", async () => {
  test.skip(!hasCorpus, NO_CORPUS);
  const [gone, ...others] = await own.api.runs(corpusFolder("faults/vllm-sweep"));
  const [ownFile] = hashesOf([gone]).filter((hash) => !hashesOf(others).includes(hash));
  expect([(await remove(gone)).files, await stored([ownFile])]).toEqual([0, [true]]);
  expect(await own.api.write("POST", "/reparse", { runId: others[0].id })).toMatchObject({ changed: 0, added: 0 });
  await remove(...others);
  expect(await stored([ownFile])).toEqual([false]);
});

test("a backup made after a deletion restores, and takes the deleted folder again @long", async ({ backend }) => {
  const files = { "summary.json": summaryJson({ model: "backed-up" }) };
  const [run] = await own.api.runs(files);
  await remove(run);
  const restored = await startBoard({ backend });
  try {
    const api = apiOf(restored.url);
    const { status, body } = await api.send("POST", "/restore", (await own.api.send("GET", "/backup")).bytes);
    expect([status, body.damaged]).toEqual([200, []]);
    const file = `/artifacts/${hashesOf([run])[0]}`;
    expect((await api.send("GET", file)).status).toBe(404);
    await api.runs(files);
    expect(String((await api.send("GET", file)).bytes)).toBe(files["summary.json"]);
  } finally {
    await restored.stop();
  }
});

test("a line of a history comes back with any file that has it, and its files go with the last line", async () => {
  const { api } = own;
  const lines = nightlies("lines", steady(3));
  const runs = await api.history(lines);
  await api.history(lines.slice(0, 2));
  const reordered = [...lines.toReversed(), nightly("lines", 3, 4000)];
  const more = await api.history(reordered);
  await remove(runs[0]);
  await api.write("POST", "/reparse", {});
  expect(await statusOf(`/runs/${runs[0].id}`)).toBe(404);
  expect(idsOf(await api.history(reordered))).toEqual(idsOf(more));
  // The file of two lines went with the first deletion.
  expect(await remove(...more)).toMatchObject({ deleted: 4, files: 2 });
  expect(idsOf(await api.history(lines.slice(0, 2)))).toEqual(idsOf(runs.slice(0, 2)));
});

test("a run in a baseline or a sign-off is refused, and so are those sent with it", async () => {
  const { api } = own;
  const [free, base, head] = await api.history(nightlies("held", steady(3)));
  await api.write("POST", "/baselines", { name: "held", build: base.build });
  await api.write("POST", "/sign-offs", { build: head.build, base: "baseline:held", decision: "rejected" });
  for (const [run, holder] of [
    [base, "baseline held"],
    [head, `sign-off of build ${head.build}`],
  ]) {
    const { status, body } = await api.send("DELETE", `/runs/${run.id}`);
    expect([status, body.detail]).toEqual([409, expect.stringContaining(holder)]);
  }
  expect((await api.json("POST", "/run-deletions", { ids: idsOf([free, base]) })).status).toBe(409);
  expect((await api.json("POST", "/run-deletions", { ids: [free.id, "absent"] })).status).toBe(404);
  expect(await statusOf(`/runs/${free.id}`)).toBe(200);
});

test("of a deletion and a baseline that race for a run, only one wins", async () => {
  for (const [at, run] of (await own.api.history(nightlies("raced", steady(12)))).entries()) {
    const [deleted, frozen] = await Promise.all([
      sleep(Math.max(0, at - 6) * 4).then(() => own.api.send("DELETE", `/runs/${run.id}`)),
      sleep(Math.max(0, 6 - at) * 4).then(() =>
        own.api.json("POST", "/baselines", { name: run.build, runIds: [run.id] }),
      ),
    ]);
    expect([204, 409]).toContain(deleted.status);
    expect(deleted.status === 204 ? [409, 422] : [201]).toContain(frozen.status);
  }
});

test("a post keeps its files, whenever the last run with the same bytes is deleted @long", async () => {
  const { api } = own;
  const files = { "summary.json": summaryJson({ model: "race" }), "server.log": bulkyLog("race") };
  let [last] = await api.runs(files, { build: "first" });
  for (let turn = 0; turn < 30; turn++) {
    const [[next]] = await Promise.all([
      api.runs(files, { build: `race-${turn}` }),
      sleep(turn * 3).then(() => remove(last)),
    ]);
    expect(await stored(hashesOf([next])), `turn ${turn}`).toEqual([true, true]);
    last = next;
  }
  expect((await api.write("POST", "/verify", {})).damaged).toEqual([]);
});

test("a crash leaves a case that only the deleted run named", async () => {
  const fields = { test: testOf("orphan"), hardware: "B200" };
  const post = async (model: string, startedAt: string) =>
    (await own.api.runs({ "summary.json": summaryJson({ model }) }, { ...fields, startedAt }))[0];
  const [right, wrong] = [await post("right", "2026-05-13"), await post("wrong", "2026-05-14")];
  const [crash] = await own.api.runs({ "server.log": FATAL_LOG }, fields);
  expect(crash.caseId).toBe(wrong.caseId);
  await remove(wrong);
  expect(await now(crash)).toMatchObject({ caseId: right.caseId, model: "right" });
  expect((await own.api.get("/facets")).model).not.toContain("wrong");
});

const strays = fc.array(
  fc.record({
    index: fc.nat(2),
    night: fc.integer({ min: -2, max: NIGHTS + 2 }),
    hour: fc.constantFrom(-30, -1, 1, 60),
    result: results,
    more: fc.constantFrom({}, {}, {}, { hardware: "H20" }, { branch: "release/1" }, { test: "other.py::test" }),
    first: fc.boolean(),
  }),
  { minLength: 14, maxLength: 18 },
);

async function answersOf(api: Api, url: string, number: number) {
  const { build, model } = teamOf(number);
  const caseIds = new Set((await api.get("/runs?limit=500")).items.map(({ caseId }) => caseId));
  const routes = [
    ...[
      "/board",
      "/overview",
      "/builds",
      "/failures",
      "/flaky-cases",
      "/silent-cases",
      "/facets",
      "/accuracy",
      "/grid",
    ],
    ...[
      "/runs?limit=500",
      "/runs?unresolved=true",
      "/regressions?limit=500",
      "/trends",
      "/search?q=team",
      "/search?q=other",
    ],
    `/performance?model=${model(0)}`,
    `/frontier?model=${model(0)}&asOf=2030-01-01`,
    `/compare?base=build:${build(2)}&head=build:${build(NIGHTS - 1)}`,
    ...[...caseIds].map((id) => `/cases/${id}/history`),
  ];
  const answers = {};
  for (const route of routes)
    answers[route] = JSON.parse(JSON.stringify(await api.get(route)).replaceAll(url, ""), (key, value) =>
      key === "receivedAt" ? undefined : value,
    );
  return answers;
}

test("on random boards, every answer is as if the deleted runs had never been posted @long", async ({ backend }) => {
  const [cleaned, clean] = await Promise.all([startBoard({ backend }), startBoard({ backend })]);
  try {
    for (const [number, [team, added]] of sample(fc.tuple(teams, strays), 4).entries()) {
      const [api, { run, runsOf, timeOf }] = [apiOf(cleaned.url), teamOf(number)];
      const straysOf = (first: boolean) =>
        added.flatMap(({ index, night, hour, result, more, ...when }, at) =>
          when.first === first
            ? [run(index, team[index].of, night, result, { startedAt: timeOf(night, hour + at / 60), ...more })]
            : [],
        );
      const early = await postAll(api, straysOf(true));
      for (const board of [cleaned, clean]) await postAll(apiOf(board.url), runsOf(team));
      const unwanted = [...early, ...(await postAll(api, straysOf(false)))];
      const wanted = await answersOf(apiOf(clean.url), clean.url, number);
      expect(await answersOf(api, cleaned.url, number)).not.toEqual(wanted);
      await api.write("POST", "/run-deletions", { ids: idsOf(unwanted.slice(3)) });
      for (const { id } of unwanted.slice(0, 3)) await api.write("DELETE", `/runs/${id}`);
      const answers = await answersOf(api, cleaned.url, number);
      for (const route of Object.keys(wanted))
        expect.soft(answers[route], `${route} of board ${number}`).toEqual(wanted[route]);
    }
    const checked = [cleaned, clean].map(({ url }) => apiOf(url).write("POST", "/verify", {}));
    expect(await checked[0]).toEqual(await checked[1]);
  } finally {
    await Promise.all([cleaned.stop(), clean.stop()]);
  }
});
