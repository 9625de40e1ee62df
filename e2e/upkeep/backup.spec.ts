import { randomBytes } from "node:crypto";
import { once } from "node:events";
import fs from "node:fs";
import http from "node:http";
import path from "node:path";
import { buffer } from "node:stream/consumers";
import { setTimeout as sleep } from "node:timers/promises";
import { apiOf } from "../support/api";
import { entriesOf, repacked, rowsIn, sha256 } from "../support/backups";
import { ADMIN_TOKEN, type Board, startBoard } from "../support/board";
import { folderWith, resultOf, startReceiver, stressboard } from "../support/command";
import { answersAt } from "../support/everything";
import { expect, needsCluster, ownBoard, test } from "../support/test";
import { expectedOf, expectWhole, FIXTURES, versions } from "./versions";

const own = ownBoard();
const FIXTURE = `${FIXTURES}/${versions.at(-1)}/backup.tar.gz`;
const stalled: http.IncomingMessage[] = [];
const folder = folderWith();
const file = path.join(folder, "board.tar.gz");
const AS_ADMIN = { authorization: `Bearer ${ADMIN_TOKEN}` };

/** Every table but the audit trail, to which a backup and a restore each add. */
async function tablesIn(backup: Buffer) {
  const { AuditEvent: _, ...tables } = await rowsIn(backup);
  return tables;
}

async function tablesOf({ url }: Board) {
  // This waits for the background work, after which no row changes by itself.
  await apiOf(url).get("/regressions");
  return tablesIn((await apiOf(url).send("GET", "/backup")).bytes);
}

/** Starts a backup and reads none of it. The runs are more than the sockets hold, so it stops among them. */
async function stalledBackup({ url }: Board) {
  const [response] = await once(http.get(`${url}/api/v1/backup`, { headers: AS_ADMIN }), "response");
  expect(response.statusCode).toBe(200);
  stalled.push(response);
  return response as http.IncomingMessage;
}

async function expectOneMoment(board: Board) {
  const api = apiOf(board.url);
  const noise = () =>
    Object.fromEntries(Array.from({ length: 100 }, (_, at) => [`n${at}`, randomBytes(3000).toString("base64")]));
  const runs = await api.history(Array.from({ length: 16 }, (_, at) => resultOf(`wide-${at}`, 1000, { env: noise() })));
  const [webhook] = (await api.get("/webhooks")).items;
  const before = await tablesOf(board);
  const response = await stalledBackup(board);
  await api.write("DELETE", `/webhooks/${webhook.id}`);
  await api.write("PUT", "/settings/general", { repositoryUrl: null });
  await api.runs({ "run.json": JSON.stringify(resultOf("posted-meanwhile")) });
  for (const { id } of [runs[0], runs.at(-1), runs.at(-1)])
    await api.write("PUT", `/runs/${id}/exclusion`, { reason: `Meanwhile ${Math.random()}` });
  const digests = (tables: object) => Object.entries(tables).map(([name, rows]) => [name, rows.map(sha256)]);
  return async () => expect(digests(await tablesIn(await buffer(response)))).toEqual(digests(before));
}

test.afterEach(() => {
  for (const response of stalled.splice(0)) response.destroy();
});

test("a restore that is cut, damaged or newer is refused, and changes nothing", async () => {
  const whole = fs.readFileSync(FIXTURE);
  const entries = await entriesOf(whole);
  const header = JSON.stringify({ ...JSON.parse(String(entries["backup.json"])), schema: 999 });
  const orphaned = Object.entries(entries).filter(([name]) => !name.startsWith("tables/Upload/"));
  const refusals = [
    [whole.subarray(0, -4), "cut short"],
    [await repacked(Object.fromEntries(orphaned)), "do not fit"],
    [await repacked({ ...entries, "backup.json": header }), "newer Stressboard"],
  ] as const;
  for (const [body, cause] of refusals)
    expect((await own.api.send("POST", "/restore", body)).body).toMatchObject({
      status: 422,
      detail: expect.stringContaining(cause),
    });
  expect(await tablesOf(own.board)).toEqual({});
});

test("this version's backup restores whole, and then a restore is refused over it", async () => {
  const { url } = own.board;
  await own.api.get("/settings");
  expect(await stressboard(url, ["restore", FIXTURE])).toMatchObject({
    status: 0,
    stdout: expect.stringMatching(/^Restored 36 runs and 18 files/),
  });
  await expectWhole(url, versions.at(-1));
  const before = await tablesOf(own.board);
  expect((await own.api.send("POST", "/restore", fs.readFileSync(FIXTURE))).body).toMatchObject({
    status: 409,
    detail: expect.stringContaining("already holds data"),
  });
  expect(await tablesOf(own.board)).toEqual(before);
});

test("a backup is a private tar.gz of JSON lines and plain files, and replaces no file unasked", async () => {
  const made = await stressboard(own.board.url, ["backup", file]);
  expect(made).toMatchObject({ status: 0, stdout: expect.stringMatching(/^Saved 37 runs and 19 files/) });
  expect(fs.statSync(file).mode & 0o777).toBe(0o600);
  const bytes = fs.readFileSync(file);
  expect((await rowsIn(bytes)).BaselineRevision).toHaveLength(2);
  for (const [name, content] of Object.entries(await entriesOf(bytes)))
    if (name.startsWith("artifacts/")) expect(name).toBe(`artifacts/${sha256(content)}`);

  expect(await stressboard(own.board.url, ["backup", file])).toMatchObject({
    status: 3,
    output: expect.stringContaining("--force"),
  });
  const cutting = await startReceiver((response) => response.end(bytes.subarray(0, -100)));
  expect(await stressboard(cutting.url, ["backup", file, "--force"])).toMatchObject({
    status: 3,
    output: expect.stringContaining("cut short"),
  });
  expect([fs.readdirSync(folder), fs.readFileSync(file)]).toEqual([["board.tar.gz"], bytes]);
  await cutting.stop();
});

test("a team moves to PostgreSQL and S3 with its new admin's token, and backs up there @long", async () => {
  needsCluster();
  const moved = await startBoard({ backend: "cluster" });
  try {
    const api = apiOf(moved.url);
    const admin = await api.write("POST", "/tokens", { name: "mover", role: "admin" });
    expect(await stressboard(moved.url, ["restore", file], { STRESSBOARD_TOKEN: admin.token })).toMatchObject({
      status: 0,
    });
    const routes = Object.keys(expectedOf(versions.at(-1)).answers).filter((route) => route !== "/tokens");
    expect(await answersAt(moved.url, routes)).toEqual(await answersAt(own.board.url, routes));
    const [{ Token: tokens, ...tables }, { Token: former, ...saved }] = [
      await tablesOf(moved),
      await tablesIn(fs.readFileSync(file)),
    ];
    expect(tables).toEqual(saved);
    expect(tokens.filter((row) => !former.includes(row))).toEqual([expect.stringContaining("mover")]);
    expect((await api.get("/audit?subject=mover")).items).toHaveLength(1);
    expect(await apiOf(moved.url, admin.token).write("POST", "/verify", {})).toMatchObject({
      checked: 19,
      damaged: [],
    });
    await (await expectOneMoment(moved))();
  } finally {
    await moved.stop();
  }
});

test("backups to a folder share their files, and the latest restores whole", async () => {
  const target = folderWith();
  const backUp = async () => JSON.parse((await stressboard(own.board.url, ["backup", target, "--json"])).stdout);
  const first = await backUp();
  await sleep(1000);
  const second = await backUp();
  expect([first.newArtifacts, second.newArtifacts, second.artifacts]).toEqual([first.artifacts, 0, first.artifacts]);
  expect(
    Object.keys(await entriesOf(fs.readFileSync(second.file))).filter((name) => name.startsWith("artifacts/")),
  ).toEqual([]);
  const empty = await startBoard();
  expect(await stressboard(empty.url, ["restore", target])).toMatchObject({ status: 0 });
  const checked = await stressboard(empty.url, ["verify", "--json"]);
  await empty.stop();
  expect(JSON.parse(checked.stdout)).toMatchObject({ checked: first.artifacts, damaged: [] });

  const [kept] = fs
    .readdirSync(target, { recursive: true, encoding: "utf8" })
    .filter((name) => /[0-9a-f]{64}/.test(name));
  fs.rmSync(path.join(target, kept));
  expect((await stressboard(own.board.url, ["restore", target, "--dry-run"])).output).toContain("which is missing");
});

test("verify and backup name each damaged file, and the backup still holds the rest", async () => {
  const { url, folder: data } = own.board;
  expect(await stressboard(url, ["verify"])).toMatchObject({
    status: 0,
    stdout: expect.stringMatching(/Checked 19 files.*dropped 1 other\. None is damaged/),
  });
  const [{ artifacts }] = (await own.api.get("/runs?build=stress")).items;
  const stored = (name: string) => {
    const hash = artifacts.find((each) => each.name === name).sha256;
    return path.join(data, "artifacts", hash.slice(0, 2), hash);
  };
  fs.rmSync(stored("server.log"));
  fs.truncateSync(stored("report.xml"), 20);
  fs.copyFileSync(stored("core.bin"), stored("summary.json"));
  fs.writeFileSync(stored("records.jsonl"), fs.readFileSync(stored("records.jsonl")).fill(255, 0, 40));
  const broken = ["records.jsonl", "report.xml", "server.log", "summary.json"];
  for (const command of [["verify"], ["backup", file, "--force"], ["restore", file, "--dry-run"]]) {
    const { status, stdout } = await stressboard(url, [...command, "--json"]);
    const names = JSON.parse(stdout).damaged.map(({ name }) => name);
    expect([status, names.sort()], command[0]).toEqual([1, broken]);
  }
  expect(JSON.parse(String((await entriesOf(fs.readFileSync(file)))["end.json"])).artifacts).toBe(15);
});

test("a backup shows one moment while the board goes on, and one that is abandoned blocks no other @long", async () => {
  const finish = await expectOneMoment(own.board);
  expect((await own.api.send("GET", "/backup")).body.detail).toContain("Another backup");
  await finish();
  (await stalledBackup(own.board)).destroy();
  expect((await own.api.send("HEAD", "/backup")).status).toBe(200);
  await expect.poll(async () => (await own.api.send("GET", "/backup")).status).toBe(200);
});
