import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { buffer } from "node:stream/consumers";
import { crc32 } from "node:zlib";
import fc from "fast-check";
import { describe, expect, onTestFinished, test } from "vitest";
import { compressed, tarOf, zipOf } from "@/e2e/support/packing";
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
  const { warnings } = await staged("job.tar", await tarOf({ "logs.7z": Buffer.from("377abcaf271c0000", "hex") }));
  expect(warnings).toEqual([expect.stringMatching(/^logs.7z could not be unpacked, so any secret/)]);
});

describe.each([
  ["gzip", "gz", "tgz"],
  ["zstd", "zst", "tzst"],
  ["zstd --long=27", "zst", "tar.zst"],
  ["pzstd", "zst", "tar.zst"],
  ["xz", "xz", "txz"],
  ["xz -9 --check=crc32 --block-size=50000 -T2", "xz", "tar.xz"],
])("%s", (command, ending, tarEnding) => {
  const pack = (content: string | Buffer) => compressed(command, content);
  const log = (secret: string) => `password=${secret}\n${lines}`;

  test("streams that follow one another are one file, masked", async () => {
    const { files, text } = await staged(`a.log.${ending}`, Buffer.concat([log("hunter2"), "", "last\n"].map(pack)));
    expect([files[0].path, files[0].damage, text]).toEqual(["a.log", undefined, `${log("<redacted>")}last\n`]);
  });

  test("it is unpacked inside itself", async () => {
    const inner = pack(await tarOf({ [`a.log.${ending}.${ending}`]: pack(pack(log("hunter2"))), "b.log": lines }));
    const { files, text } = await staged("-", pack(await tarOf({ [`c8.${tarEnding}`]: inner, "z.log": lines })));
    expect([files.map((file) => file.path), text]).toEqual([["c8/a.log", "c8/b.log", "z.log"], log("<redacted>")]);
  });

  test("cut short, it is damaged, and what can be read is kept masked", async () => {
    const { files, text } = await staged(`a.log.${ending}`, pack(log("hunter2") + lines).subarray(0, -100));
    expect(files).toMatchObject([{ path: `a.log.${ending}`, damage: expect.stringContaining("cut short") }]);
    expect(text.slice(0, 50_000)).toBe(log("<redacted>").slice(0, 50_000));
  });

  test("cut or mangled anywhere, it is damaged or whole", async () => {
    const whole = lines.slice(0, 2000);
    const packed = pack(whole);
    // A file that has lost its signature is an attachment.
    const place = fc.integer({ min: 10, max: packed.length - 1 });
    await fc.assert(
      fc.asyncProperty(place, fc.boolean(), async (at, isCut) => {
        const broken = isCut ? packed.subarray(0, at) : Buffer.from(packed).fill(packed[at] ^ 0x55, at, at + 1);
        const { files, text } = await staged("a.log", broken);
        return files[0].damage !== undefined || (!isCut && text === whole);
      }),
      { seed: 1, numRuns: 6, examples: [[packed.length - 1, true]] },
    );
  });
});

test.each([
  ["zstd --long=28", "its zstd data has a window that is too large: compress it with --long=27 or less"],
  ["xz --lzma2=preset=0,dict=65MiB", "its xz data has a dictionary that is too large: compress it with -9 or less"],
  ["xz --check=sha256", "its xz data has a SHA-256 check or a filter"],
  ["xz --x86 --lzma2", "its xz data has a SHA-256 check or a filter"],
])("%s is not supported, and the cause is named", async (command, cause) => {
  const { files } = await staged("a.log", compressed(command, lines));
  expect(files[0].damage).toContain(cause);
});

describe.each(["zstd", "zstd --no-check", "xz -0"])("%s", (command) => {
  test("a second stream that is cut at any byte is damage, and the first is kept", async () => {
    const [first, second] = ["first\n", "the end"].map((content) => compressed(command, content));
    for (let at = 1; at < second.length; at++) {
      const { files, text } = await staged("a.log", Buffer.concat([first, second.subarray(0, at)]));
      expect(files[0].damage, `at ${at}`).toContain("data ends too soon");
      expect("first\nthe end".slice(0, Math.max(6, text.length)), `at ${at}`).toBe(text);
    }
  });

  test("text that was appended is damage", async () => {
    const { files } = await staged("a.log", Buffer.concat([compressed(command, lines), Buffer.from(lines)]));
    expect(files[0].damage).toContain("data is followed by something else");
  });

  test("an archive that is given up part way holds up no later file", async () => {
    const tar = await tarOf({ "a.log": "a", "b.log": lines.repeat(5) });
    const broken = await staged("job.tar", compressed(command, tar.fill("x", 1024, 1536)));
    expect(broken.files[0].damage).toContain("Invalid tar header");
    expect((await staged("a.log", compressed(command, lines))).text).toBe(lines);
  });
});

test("bzip2 is named as not unpacked", async () => {
  const { files, warnings } = await staged("a.log.bz2", Buffer.from("425a683917724538509000000000", "hex"));
  expect(files).toMatchObject([{ path: "a.log.bz2", damage: expect.stringContaining("packed with bzip2") }]);
  expect(warnings).toEqual([expect.stringMatching(/^a.log.bz2 could not be unpacked, so any secret/)]);
});

test("names that differ only in a secret stay apart, and no warning tells it", async () => {
  const entries = { "api_key=hunter2/a.log": "a", "api_key=hunter3/a.log": "b", "../password=hunter4": "c" };
  const { files, warnings } = await staged("job.tar", await tarOf(entries));
  expect(files.map((file) => file.originalPath)).toEqual(Object.keys(entries).slice(0, 2));
  expect(new Set(files.map((file) => file.path)).size).toBe(2);
  expect(warnings).toHaveLength(2);
  expect([...warnings, ...files.map((file) => file.path)].join()).not.toContain("hunter");
});

/** No zip library here writes zstd, so each file is stored compressed, and its method and checksum are then put right. */
async function zstdZipOf(files: Record<string, string>): Promise<Buffer> {
  const packed = Object.fromEntries(Object.entries(files).map(([name, text]) => [name, compressed("zstd", text)]));
  const zip = await zipOf(packed, { compress: false });
  let at = 0;
  for (const text of Object.values(files)) {
    at = zip.indexOf("PK\x01\x02", at + 1, "latin1");
    zip.writeUInt16LE(93, at + 10);
    zip.writeUInt32LE(crc32(text), at + 16);
    zip.writeUInt32LE(text.length, at + 24);
  }
  return zip;
}

test.each([zipOf, zstdZipOf])("an Inspect log is a folder, with its samples in one masked file (%#)", async (pack) => {
  const zip = await pack({
    "samples/1_epoch_1.json": '{"id": 1}',
    "_journal/summaries/1.json": "[]",
    "samples/2_epoch_1.json": '{"id": 2, "password": "hunter2"}',
    "summaries.json": "[]",
  });
  const { files, text } = await staged("gsm8k.eval", zip);
  expect(files.map((file) => file.path)).toEqual(["gsm8k.eval/samples.jsonl", "gsm8k.eval/summaries.json"]);
  expect(text).toBe('{"id": 1}\n{"id": 2, "password": "<redacted>"}\n');
});

test("of two headers in an Inspect log, the later is read", async () => {
  const zip = await zipOf({ "_journal/start.json": "", "header.json": "first", "heXder.json": "edited" });
  const twice = Buffer.from(zip.toString("latin1").replaceAll("heXder", "header"), "latin1");
  expect(await staged("gsm8k.eval", twice)).toMatchObject({ files: [{}], text: "edited" });
});

test("a zip's zstd file that fails its checksum is damaged", async () => {
  const zip = await zstdZipOf({ "a.log": "one\n" });
  zip.writeUInt32LE(1, zip.indexOf("PK\x01\x02", 0, "latin1") + 16);
  expect((await staged("job.zip", zip)).files[0].damage).toContain("checksum");
});
