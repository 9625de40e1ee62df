import { Readable } from "node:stream";
import { buffer } from "node:stream/consumers";
import { gunzipSync } from "node:zlib";
import { expect, test } from "vitest";
import { sha256 } from "@/lib/util/ids";
import { FORMAT, FORMAT_VERSION } from "./format";
import { readBackup } from "./read";
import { BackupWriter } from "./write";

const LOG = "a line of a log\n";

async function backupOf({ formatVersion = FORMAT_VERSION, content = LOG, damaged = [] } = {}) {
  const writer = new BackupWriter();
  const whole = buffer(writer.output);
  await writer.header({ format: FORMAT, formatVersion, schema: 1, release: "0", madeAt: new Date(0).toISOString() });
  await writer.rows("Run", ['{"id":"a",\n"value":1000}', '{"id":"b"}']);
  await writer.artifact(sha256(LOG), content.length, Readable.from([Buffer.from(content)]));
  await writer.end({ rows: { Run: 2 }, artifacts: 1, damaged, dropped: [] });
  return whole;
}

const read = (bytes: Buffer, reader = {}) => readBackup(Readable.from([bytes]), reader);
const refusal = (words: string) => ({ status: 422, message: expect.stringContaining(words) });

test("what was written is read back, a row to a line", async () => {
  const pages = [];
  expect(await read(await backupOf(), { rows: (...page) => pages.push(page) })).toMatchObject({ rows: { Run: 2 } });
  expect(pages).toEqual([["Run", '{"id":"a", "value":1000}\n{"id":"b"}\n']]);
});

test("a backup is refused wherever it is cut", async () => {
  const packed = await backupOf();
  const plain = gunzipSync(packed);
  for (let end = packed.length - 1; end >= 0; end -= 7)
    await expect(read(packed.subarray(0, end))).rejects.toMatchObject({ status: 422 });
  for (let end = 0; end < plain.length; end += 256)
    await expect(read(plain.subarray(0, end))).rejects.toMatchObject({ status: 422 });
});

test("a changed or lost entry is refused even without gzip's checksum, and a changed row is never handed on", async () => {
  const plain = gunzipSync(await backupOf());
  const edited = (from: string, to: string) => Buffer.from(plain.toString("latin1").replace(from, to), "latin1");
  const rows = () => expect.unreachable();
  await expect(read(edited(":1000}", ":1001}"), { rows })).rejects.toMatchObject(refusal("its hash"));
  await expect(read(edited("a line", "A line"))).rejects.toMatchObject(refusal("digest"));
  const withoutPage = Buffer.concat([plain.subarray(0, 1024), plain.subarray(2048)]);
  await expect(read(withoutPage)).rejects.toMatchObject(refusal("digest"));
});

test("a file may differ from its hash only if the backup says that it was damaged", async () => {
  await expect(read(await backupOf({ content: "other" }))).rejects.toMatchObject(refusal("its hash"));
  const damaged = [{ sha256: sha256(LOG), name: "a.log", problem: "it is cut" }];
  expect(await read(await backupOf({ content: "other", damaged }))).toMatchObject({ damaged });
});

test("a newer format, and what is no backup, are named as such", async () => {
  await expect(read(await backupOf({ formatVersion: 99 }))).rejects.toMatchObject(refusal("newer"));
  await expect(read(Buffer.from("text"))).rejects.toMatchObject(refusal("not a file that"));
});
