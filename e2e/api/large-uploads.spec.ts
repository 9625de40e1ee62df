import fs from "node:fs";
import path from "node:path";
import { range } from "es-toolkit";
import { nightly } from "../support/histories";
import { expect, ownBoard, test } from "../support/test";

const own = ownBoard();
const runJson = (model: string, night = 0) => JSON.stringify(nightly(model, night, 4000));

test("runs beside many shared files give an answer that grows with their sum, and each run still has them all @long", async () => {
  const files = Object.fromEntries([
    ...range(120).map((at) => [`runs/r${at}/run.json`, runJson("sharing", at)]),
    ...range(400).map((at) => [`note-${at}.bin`, Buffer.from([0, at % 256, at >> 8])]),
  ]);
  const { status, body, bytes } = await own.api.post(files);
  expect([status, body.runs.length]).toEqual([201, 120]);
  expect(bytes.length).toBeLessThan(1_000_000);
  expect((await own.api.get(`/runs/${body.runs[7].id}`)).artifacts).toHaveLength(401);
  expect((await own.api.post(files)).status).toBe(200);
});

test("posting again restores a lost file, however large the post @embedded", async () => {
  const files = { "run.json": runJson("lost-file"), "notes.txt": range(20_000).join("\n") };
  const [run] = await own.api.runs(files);
  const { sha256 } = run.artifacts.find(({ name }) => name === "notes.txt");
  fs.rmSync(path.join(own.board.folder, "artifacts", sha256.slice(0, 2), sha256));
  expect((await own.api.post(files)).status).toBe(200);
  expect((await own.api.send("GET", `/artifacts/${sha256}`)).body).toBe(files["notes.txt"]);
});

test("with the artifact folder unusable, a post and /health both say so, until it is back @embedded", async () => {
  const folder = path.join(own.board.folder, "artifacts");
  fs.renameSync(folder, `${folder}.away`);
  fs.writeFileSync(folder, "");
  const answers = [await own.api.post({ "run.json": runJson("no-folder") }), await own.api.send("GET", "/health")];
  fs.rmSync(folder);
  fs.renameSync(`${folder}.away`, folder);
  for (const { status, body } of answers)
    expect([status, body.detail]).toEqual([503, expect.stringContaining("artifact folder")]);
  expect((await own.api.send("GET", "/health")).status).toBe(200);
  expect((await own.api.post({ "run.json": runJson("no-folder") })).status).toBe(201);
});
