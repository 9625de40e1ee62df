import { randomBytes } from "node:crypto";
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { buffer } from "node:stream/consumers";
import { expect, onTestFinished, test } from "vitest";
import { bytesOnDisk, openBlockFile, writeBlockFile } from "./block-file";

test.each([
  [0, 1],
  [2 << 20, 1 << 20],
  [13_000_001, 70_001],
  [13_000_001, 20 << 20],
])("%i bytes given in pieces of %i come back whole, though blocks' memory is used again", async (size, piece) => {
  const folder = fs.mkdtempSync(path.join(os.tmpdir(), "stressboard-test-"));
  onTestFinished(() => fs.rmSync(folder, { recursive: true }));
  const [file, bytes] = [path.join(folder, "blocks"), randomBytes(size)];
  async function* pieces() {
    for (let at = 0; at < size; at += piece) yield bytes.subarray(at, at + piece);
  }
  expect(await writeBlockFile(file, pieces())).toBe(size);
  const stored = await openBlockFile(await bytesOnDisk(file));
  expect((await buffer(stored.blocksFrom(0))).equals(bytes)).toBe(true);
});
