import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { buffer } from "node:stream/consumers";
import { expect, onTestFinished, test } from "vitest";
import { zipOf } from "@/e2e/support/packing";
import { bytesOnDisk, openBlockFile } from "@/lib/store/artifacts/block-file";
import { stageParts } from "./stage";

async function staged(name: string, content: Buffer) {
  const folder = fs.mkdtempSync(path.join(os.tmpdir(), "stressboard-test-"));
  onTestFinished(() => fs.rmSync(folder, { recursive: true }));
  const file = path.join(folder, "sent");
  fs.writeFileSync(file, content);
  const { files, warnings } = await stageParts({ parts: [{ name, file, bytes: content.length }], folder });
  const stored = await buffer((await openBlockFile(await bytesOnDisk(files[0].file))).blocksFrom(0));
  return { files, warnings, text: String(stored) };
}

const lines = Array.from({ length: 20_000 }, (_, at) => `line ${at * 7919}\n`).join("");

test.each([true, false])("a zip that is cut short is kept unpacked and masked (compressed: %s)", async (compress) => {
  const zip = await zipOf(
    { "a.log": `${lines}password=hunter2\n`, "b.log": `api_key=hunter2\n${lines}` },
    { compress },
  );
  const { files, text } = await staged("job.zip", zip.subarray(0, -5000));
  expect(files).toMatchObject([{ path: "job.zip", secrets: 2, damage: expect.stringContaining("cut short") }]);
  expect(text).toContain(`==> a.log <==\n${lines}password=<redacted>\n\n==> b.log <==\napi_key=<redacted>\nline 0\n`);
});

test("a zip that is mangled anywhere is damaged or whole, and never a crash", async () => {
  const zip = await zipOf({ "a.log": lines.slice(0, 200), "b.log": "password=hunter2\n" });
  for (let at = 4; at < zip.length; at += 13) {
    const { files, text } = await staged("job.zip", Buffer.from(zip).fill(0xff, at, at + 1));
    expect(files[0].damage !== undefined || text === lines.slice(0, 200)).toBe(true);
  }
});

test("the reply says that a file which stays packed was not searched for secrets", async () => {
  const { warnings } = await staged("logs.zst", Buffer.from("28b52ffd0000", "hex"));
  expect(warnings).toEqual([expect.stringMatching(/^logs.zst could not be unpacked, so any secret/)]);
});
