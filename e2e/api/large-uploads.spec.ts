import fs from "node:fs";
import path from "node:path";
import { gzipSync } from "node:zlib";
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

test("a large log that is read while it is staged gives what a packed one does, and never shows a secret", async () => {
  const secret = `hf_${"aB3".repeat(12)}`;
  const logOf = (cause: string) =>
    `${"[05/13/2026-21:00:00] [TRT-LLM] [I] iter = 1, nothing to tell of\n".repeat(330_000)}Traceback (most recent call last):
  File "/tensorrt_llm/llmapi/llm.py", line 100, in load
    fetch()
RuntimeError: cannot fetch with ${cause}
`;
  const findingsIn = async (files) => (await own.api.runs(files, { model: "long-log" }))[0].findings;
  const plain = await findingsIn({ "server.log": logOf("no key") });
  expect(plain).toMatchObject([{ message: "RuntimeError: cannot fetch with no key" }]);
  const packed = await own.api.runs({ "server.log.gz": gzipSync(logOf("no key")) }, { model: "packed-log" });
  expect(packed[0].findings).toEqual(plain);
  // A retry is answered without the reading that was begun for it.
  expect((await own.api.post({ "server.log": logOf("no key") }, { model: "long-log" })).status).toBe(200);
  const masked = await findingsIn({ "server.log": logOf(secret) });
  expect(masked).toMatchObject([{ message: expect.stringContaining("cannot fetch with") }]);
  expect(JSON.stringify(masked)).not.toContain(secret);
});

test("a word that over a thousand runs have hides nothing from the menus, and all its runs can be selected", async ({
  page,
}) => {
  await own.api.history([
    ...range(1001).map((at) => nightly(`common-${at % 50}`, Math.floor(at / 50), 4000, { image: "basalt" })),
    nightly("uncommon", 0, 4000, { image: "basalt-fibre", startedAt: "2020-01-01T00:00:00Z" }),
  ]);
  expect((await own.api.get("/facets?q=basalt")).model).toContain("uncommon");
  expect((await own.api.get("/facets?q=fibre")).model).toEqual(["uncommon"]);
  expect(await own.api.get("/run-rows?q=basalt")).toMatchObject({ total: 1002, more: false });
  await page.goto(`${own.board.url}/runs?q=basalt`);
  await expect(page.locator("main header")).toContainText("Over 1,000 runs match");
  await page.getByLabel("Select all on this page").check();
  await page.getByRole("button", { name: "Select all 1,002 that match" }).click();
  await expect(page.getByRole("region", { name: "Selection" })).toContainText("1,002 selected");
});
