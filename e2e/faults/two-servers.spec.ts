import { randomBytes } from "node:crypto";
import fs from "node:fs";
import { gzipSync } from "node:zlib";
import { expect, test } from "@playwright/test";
import { type Api, apiOf } from "../support/api";
import { ADMIN_TOKEN, type Board, launch, newCluster, startBoard } from "../support/board";
import { folderWith, resultOf, startReceiver } from "../support/command";
import {
  expectNothingLost,
  expectRetryLater,
  HEALTHY_LOG,
  pairOf,
  stagedIn,
  startLoad,
  startRelay,
} from "../support/faults";
import { following } from "../support/live";
import { query, startPostgres } from "../support/postgres";
import { needsCluster } from "../support/test";

needsCluster();
test.describe.configure({ mode: "serial" });

const FAILING = { requests: { ok: 50, errored: 50 } };
const LINES = 120_000;

let postgres: Awaited<ReturnType<typeof startPostgres>>;
let s3: Awaited<ReturnType<typeof startRelay>>;
let env: Record<string, string>;
let token: string;
let boards: Board[] = [];
let [one, other]: Api[] = [];
let big: { runId: string; sha256: string; text: string };

const runJson = (...result: Parameters<typeof resultOf>) => ({ "run.json": JSON.stringify(resultOf(...result)) });

test.beforeAll(async () => {
  const cluster = await newCluster();
  // Its own PostgreSQL, since it is stopped.
  [postgres, s3] = [await startPostgres(), await startRelay(cluster.STRESSBOARD_S3_ENDPOINT)];
  env = {
    ...cluster,
    DATABASE_URL: await postgres.newDatabase(),
    STRESSBOARD_S3_ENDPOINT: s3.url,
    STRESSBOARD_TOKEN: "",
    STRESSBOARD_WEBHOOK_QUIET_SECONDS: "1",
  };
  boards = await Promise.all([startBoard({ env }), startBoard({ env })]);
});

test.afterAll(async () => {
  await Promise.all(boards.map(({ stop }) => stop()));
  await postgres?.remove();
});

test("servers that start together migrate once, and make one admin token", async () => {
  const tokens = boards.flatMap(({ output }) => /^Admin token.*: (\S+)$/m.exec(output())?.[1] ?? []);
  expect(tokens).toHaveLength(1);
  [token] = tokens;
  [one, other] = boards.map(({ url }) => apiOf(url, token));
  for (const api of [one, other]) expect((await api.get("/tokens")).items).toHaveLength(1);
  const applied = await query(env.DATABASE_URL, "SELECT version::int FROM schemaversion WHERE version > 0 ORDER BY 1");
  const files = fs.readdirSync(new URL("../../prisma/migrations", import.meta.url));
  expect(applied.map(({ version }) => version)).toEqual(files.map((name) => Number.parseInt(name, 10)));
});

test("retries that race on both make one run", async () => {
  for (const build of ["race-1", "race-2", "race-3"]) {
    const files = runJson("raced", 1000, { build });
    const answers = await Promise.all([one, other, one, other, one, other].map((api) => api.post(files)));
    expect(answers.map(({ status }) => status).sort()).toEqual([200, 200, 200, 200, 200, 201]);
    const { items } = await other.get(`/runs?build=${build}`);
    expect(items).toHaveLength(1);
    for (const { body } of answers) expect(body.runs).toMatchObject([{ id: items[0].id }]);
  }
});

test("a build that fails on both is one webhook message", async () => {
  // It answers slowly, so that both servers look for due messages while one is being sent.
  const receiver = await startReceiver((response) => setTimeout(() => response.end(), 1500));
  const { id } = await one.write("POST", "/webhooks", { url: receiver.url });
  await Promise.all([one, other].map((api, at) => api.runs(runJson(`told-${at}`, 1, { build: "told", ...FAILING }))));
  for (let sent = 0; sent < 5; sent++) await other.write("POST", `/webhooks/${id}/test`);
  const unsent = () => query(env.DATABASE_URL, 'SELECT id FROM "Delivery" WHERE "deliveredAt" IS NULL');
  await expect.poll(unsent, { intervals: [500] }).toEqual([]);
  const messages = receiver.seen.map(({ body }) => JSON.parse(String(body)));
  expect(messages.filter(({ event }) => event === "build")).toMatchObject([{ build: "told", counts: { failed: 2 } }]);
  expect([messages.length, new Set(messages.map(({ id }) => id)).size]).toEqual([6, 6]);
  await other.write("DELETE", `/webhooks/${id}`);
});

test("a token, a setting or a history changed on one holds on the other at once", async () => {
  const { id, token } = await one.write("POST", "/tokens", { name: "job", role: "upload" });
  const job = apiOf(boards[1].url, token);
  await job.runs(runJson("shared"));
  await one.write("POST", "/settings/aliases", { alias: "nickname", model: "shared" });
  expect(await job.runs(runJson("nickname"))).toMatchObject([{ model: "shared" }]);
  await one.write("DELETE", `/tokens/${id}`);
  expect((await job.post(runJson("shared", 2))).status).toBe(401);

  const night = (day: number, value: number) => runJson("turns", value, { startedAt: `2026-03-${10 + day}T02:00:00Z` });
  const [fallen] = await other.runs(night(10, 800));
  expect(fallen.regressions).toEqual([]);
  await Promise.all(Array.from({ length: 10 }, (_, day) => [one, other][day % 2].runs(night(day, 1000 + (day % 3)))));
  expect((await one.get(`/runs/${fallen.id}`)).regressions).toMatchObject([{ value: 800 }]);
});

test("a live run's pieces may come to either, twice or out of turn", async () => {
  const followed = following(
    boards[0].url,
    other,
    "on-both",
    ["push", "--follow", "--token", token],
    folderWith({ "server.log": "first\n" }),
  );
  await followed.shows({ tails: [{ lines: ["first"] }] });
  const route = `/live-runs/${(await followed.live()).id}/updates`;
  const pieces = [{ file: 0, data: gzipSync("stray\n").toString("base64") }];
  for (const first of [0, 5]) expect(await other.write("POST", route, { first, pieces })).toEqual({ received: 1 });
  followed.write("server.log", "second\n");
  followed.child.kill();
  await followed.exited;
  const [{ artifacts }] = await followed.runs();
  expect((await other.send("GET", `/artifacts/${artifacts[0].sha256}`)).body).toBe("first\nsecond\n");
});

test("a large log goes to the bucket in parts, and opens at any line by reading little of it", async () => {
  const noise = randomBytes(LINES * 75).toString("base64");
  const lines = Array.from(
    { length: LINES },
    (_, at) => `INFO line ${at + 1}: ${noise.slice(at * 100, at * 100 + 100)}`,
  );
  const text = `${HEALTHY_LOG}${lines.slice(1).join("\n")}\n`;
  const [run] = await one.runs({ ...runJson("big"), "server.log": text });
  const { sha256 } = run.artifacts.find(({ name }) => name === "server.log");
  const whole = (await other.send("GET", `/artifacts/${sha256}`)).body;
  expect([whole.length, whole.split("\n").length]).toEqual([
    run.artifacts.find((each) => each.sha256 === sha256).bytes,
    LINES + 1,
  ]);
  big = { runId: run.id, sha256, text: whole };
  expect(s3.received()).toBeGreaterThan(8 << 20);

  const before = s3.received();
  const shown = await other.get(`/artifacts/${sha256}/lines?from=60000&count=2`);
  expect(shown).toMatchObject({ total: LINES, lines: lines.slice(59_999, 60_001).map((text) => ({ text })) });
  expect(s3.received() - before).toBeLessThan(2 << 20);
  expect((await other.get(`/artifacts/${sha256}/search?q=line 99999:&after=90000`)).line).toBe(99_999);
  for (const { folder } of boards) expect(fs.readdirSync(folder, { recursive: true })).toEqual(["staging"]);
});

test("while S3 is away, what needs it is a 503 and nothing is stored; then all works again", async () => {
  const away = /artifact store cannot be used/;
  const late = () => other.post({ "late.log": HEALTHY_LOG }, {}, `/runs/${big.runId}/artifacts`);
  // It goes in the middle of a read, which must not pass for a damaged file.
  s3.cutAfter(2 << 20);
  expectRetryLater(await late(), 503, away);
  expectRetryLater(await one.post(pairOf("s3-away")), 503, away);
  expectRetryLater(await one.json("POST", "/reparse", { runId: big.runId }), 503, away);
  for (const route of ["", "/lines?from=1", "/search?q=line"])
    expectRetryLater(await other.send("GET", `/artifacts/${big.sha256}${route}`), 503, away);
  expect((await one.get("/runs?build=s3-away")).items).toEqual([]);
  expect(await one.get(`/runs/${big.runId}`)).toMatchObject({ verdict: "pass", artifacts: { length: 2 } });
  s3.cutAfter(2 << 20);
  await expect(other.send("GET", `/artifacts/${big.sha256}`), "a cut download must not look whole").rejects.toThrow();

  s3.mend();
  expect((await one.post(pairOf("s3-away"))).status).toBe(201);
  expect((await late()).body).toMatchObject({ verdict: "pass", artifacts: { length: 3 } });
  expect(boards.flatMap(stagedIn)).toEqual([]);
});

test("PostgreSQL stops or crashes under load: each refusal is a 503, and nothing is lost", async () => {
  let turn = 0;
  const load = startLoad(() => [one, other][turn++ % 2], 4);
  try {
    for (const signal of ["SIGINT", "SIGQUIT"] as const) {
      await load.untilAcknowledged(6);
      await postgres.stop(signal);
      for (const route of ["/health", "/runs"]) expectRetryLater(await one.send("GET", route), 503, /database/);
      await postgres.start();
    }
    await load.untilAcknowledged(6);
  } finally {
    await load.stop();
  }
  expect(load.refusals.length).toBeGreaterThan(0);
  for (const refusal of load.refusals) expectRetryLater(refusal, 503, /database cannot be reached/);
  await expectNothingLost(other, load);
  expect(boards.flatMap(stagedIn)).toEqual([]);
});

test("one is killed under load, and the other has all that either acknowledged", async () => {
  let turn = 0;
  const load = startLoad(() => [one, other][turn++ % 2], 4);
  try {
    await load.untilAcknowledged(6);
    boards[0].child.kill("SIGKILL");
    await load.untilAcknowledged(4);
  } finally {
    await load.stop();
  }
  expect(load.refusals).toEqual([]);
  await expectNothingLost(other, load);
});

test("a wrong bucket or key, or a newer database, stops a start with one sentence", async () => {
  await query(env.DATABASE_URL, "INSERT INTO schemaversion (version) VALUES (999)");
  for (const [wrong, sentence] of [
    [{ STRESSBOARD_S3_BUCKET: "absent" }, /^Cannot use the bucket absent \(NoSuchBucket\)/],
    [{ AWS_SECRET_ACCESS_KEY: "wrong" }, /^Cannot use the bucket stressboard \(SignatureDoesNotMatch\)/],
    [{ STRESSBOARD_S3_BUCKET: "" }, /^STRESSBOARD_S3_ENDPOINT is set, so name a bucket/],
    [{}, /^This data was written by a newer Stressboard/],
  ] as const) {
    const settings = { ...env, STRESSBOARD_TOKEN: ADMIN_TOKEN, ...wrong };
    const { exited, output } = launch(["serve", "--port", "0", "--data", folderWith()], settings);
    expect(await exited).toBe(3);
    expect(output().trim().split("\n")).toEqual([expect.stringMatching(sentence)]);
  }
});
