import { createHash } from "node:crypto";
import fs from "node:fs";
import path from "node:path";
import { expect, test } from "@playwright/test";
import { type Api, apiOf } from "../support/api";
import { type Board, launch, startBoard, usedFolder } from "../support/board";
import { folderWith, startReceiver } from "../support/command";
import { expectRetryLater, halfPost, lingeringClients, pairOf, stagedIn } from "../support/faults";

test.describe.configure({ mode: "serial" });

let [board, api, syncLog]: [Board?, Api?, string?] = [];
const noted = () => fs.readFileSync(syncLog, "utf8").split("\n");

test.beforeAll(async () => {
  syncLog = path.join(folderWith({ log: "" }), "log");
  const env = { NODE_OPTIONS: `--require "${path.join(import.meta.dirname, "sync-spy.cjs")}"`, SYNC_LOG: syncLog };
  board = await startBoard({ data: usedFolder(), env });
  api = apiOf(board.url);
});

test.afterAll(async () => {
  await board.stop();
  fs.rmSync(board.folder, { recursive: true });
});

test("each file and its folder are synced, and then the database's log, before a post is answered", async () => {
  for (const build of ["one", "two", "three"]) {
    const before = noted().length - 1;
    const runs = await api.runs(pairOf(build));
    const events = noted().slice(before);
    const committed = events.findLastIndex((event) => /^sync .*pg_wal\/\w+$/.test(event));
    const artifacts = runs.flatMap((run) => run.artifacts);
    expect(artifacts).toHaveLength(4);
    for (const { sha256 } of artifacts) {
      const placed = events.findIndex((event) => /^(?:link|rename) /.test(event) && event.endsWith(sha256));
      const [, link, kept] = events[placed].split(" ");
      const staged = link.replace(/\.\w+$/, "");
      const order = [events.indexOf(`sync ${staged}`), placed, events.indexOf(`sync ${path.dirname(kept)}`, placed)];
      expect(
        [-1, ...order, committed].every((at, place, all) => place === 0 || at > all[place - 1]),
        events.join("\n"),
      ).toBe(true);
    }
  }
});

test("a commit that cannot be synced is not acknowledged, and the database restarts by itself", async () => {
  fs.writeFileSync(`${syncLog}.fail`, "");
  expectRetryLater(await api.json("POST", "/tokens", { name: "unsynced", role: "read" }), 503, /database/);
  await expect.poll(board.output).toContain("The embedded database stopped, and is being started again.");
  await expect.poll(async () => (await api.post(pairOf("recovered"))).status, { timeout: 60_000 }).toBe(201);
  expect((await api.get("/runs?build=three")).items).toHaveLength(2);
});

test("a client that hangs up mid-upload leaves nothing", async () => {
  (await halfPost(board, "hung-up")).hangUp();
  await expect.poll(() => stagedIn(board)).toEqual([]);
  expect((await api.get("/runs?build=hung-up")).items).toEqual([]);
});

test("SIGTERM takes no new request, finishes an upload and a webhook message, and waits for nothing else", async () => {
  const lingering = await lingeringClients(board);
  const held = [];
  const receiver = await startReceiver((response) => held.push(response));
  const { id } = await api.write("POST", "/webhooks", { url: receiver.url });
  const upload = await halfPost(board, "in-flight");
  await api.write("POST", `/webhooks/${id}/test`);
  await expect.poll(() => held.length).toBe(1);
  board.child.kill("SIGTERM");
  await expect.poll(() => api.get("/health").catch(() => "refused")).toBe("refused");
  await expect.poll(() => lingering.map(({ destroyed }) => destroyed)).toEqual([true, true, true]);
  expect(await upload.finish()).toMatchObject({ status: 201, body: { runs: [{ build: "in-flight" }] } });
  setTimeout(() => held[0].end(), 500);
  expect(await board.exited).toBe(0);
  expect(noted(), "the last checkpoint syncs folders too").toContain(`sync ${board.folder}/database/pg_xact`);

  board = await startBoard({ data: board.folder, env: { STRESSBOARD_MAX_RUNS: "1" } });
  api = apiOf(board.url);
  expect((await api.get("/runs?build=in-flight")).items).toHaveLength(1);
  expect((await api.get("/webhooks")).items).toMatchObject([{ lastDelivery: { state: "delivered" } }]);
});

test("a retry is answered though a limit set since would refuse its files", async () => {
  expect((await api.post(pairOf("never-sent"))).status).toBe(413);
  expect(await api.post(pairOf("three"))).toMatchObject({ status: 200, body: { runs: { length: 2 } } });
});

function snapshotOf(folder: string) {
  return ["", ...fs.readdirSync(folder, { recursive: true, encoding: "utf8" }).sort()].map((name) => {
    const [file, hash] = [path.join(folder, name), createHash("sha256")];
    const stats = fs.statSync(file);
    return `${name} ${stats.mtimeMs} ${stats.isFile() && hash.update(fs.readFileSync(file)).digest("hex")}`;
  });
}

test("a data folder from a newer version is refused, and not a byte of it changes", async () => {
  await board.stop();
  const file = path.join(board.folder, "version.json");
  const mark = JSON.parse(fs.readFileSync(file, "utf8"));
  for (const part of ["schema", "layout"]) {
    fs.writeFileSync(file, JSON.stringify({ ...mark, [part]: mark[part] + 1 }));
    const before = snapshotOf(board.folder);
    const { exited, output } = launch(["serve", "--port", "0", "--data", board.folder]);
    expect([await exited, output()]).toEqual([3, expect.stringContaining("was written by a newer Stressboard")]);
    expect(snapshotOf(board.folder)).toEqual(before);
  }
});
