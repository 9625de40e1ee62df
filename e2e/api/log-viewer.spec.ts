import { IN_ENGINE, iteration, log, traceback, trtllm } from "../../lib/formats/server-log/fixtures/lines";
import type { Api } from "../support/api";
import { expect, test } from "../support/test";

async function stored(api: Api, content: string | Buffer) {
  const [run] = await api.runs({ "server.log": content }, { model: "viewer", hardware: "H200" });
  const route = `/artifacts/${run.artifacts[0].sha256}`;
  const lines = (from: number, count = 1) => api.get(`${route}/lines?from=${from}&count=${count}`);
  return {
    run,
    route,
    lines,
    texts: async (from: number, count = 1) => (await lines(from, count)).lines.map(({ text }) => text),
    find: async (query: Record<string, string | number | boolean>) =>
      (await api.get(`${route}/search?${new URLSearchParams(query as Record<string, string>)}`)).line,
  };
}

/** About 3 MB, so that it is stored in several blocks. */
const LINES = Array.from({ length: 24_000 }, (_, index) => `${iteration(index)} é✓ #${index + 1}.`);
LINES[99] = trtllm(99, "E", "The first trouble");
LINES.splice(20_000, 4, ...trtllm(20_000, "E", traceback("KeyError: 4", IN_ENGINE)).split("\n"));

for (const [encoding, encode] of Object.entries({
  "UTF-8": (text: string) => Buffer.from(text),
  "UTF-16 with CRLF @embedded @long": (text: string) =>
    Buffer.from(`\ufeff${text.replaceAll("\n", "\r\n")}`, "utf16le"),
  "big-endian UTF-16 @embedded @long": (text: string) => Buffer.from(`\ufeff${text}`, "utf16le").swap16(),
}))
  test(`a log of several blocks can be read and searched throughout, in ${encoding}`, async ({ api }) => {
    const content = encode(log(LINES));
    const { run, lines, texts, find } = await stored(api, content);
    const all = [];
    for (let from = 1; from <= LINES.length; from += 1000) all.push(...(await texts(from, 1000)));
    expect(all).toEqual(LINES);
    expect(await lines(run.findings[0].line)).toEqual({
      from: 20_004,
      total: 24_000,
      lines: [{ text: "KeyError: 4", level: "error" }],
    });
    expect(await texts(24_001)).toEqual([]);

    const firstBlock = content.subarray(0, 1 << 20);
    const cut = firstBlock.filter((byte) => byte === 10).length + 1;
    for (const line of [1, cut - 1, cut, cut + 1, 24_000]) {
      const q = LINES[line - 1].toUpperCase();
      expect(await texts(line)).toEqual([LINES[line - 1]]);
      expect([await find({ q }), await find({ q, after: line })]).toEqual([line, null]);
      expect(await find({ q, after: 24_001, backward: true })).toBe(line);
      expect(await find({ q, after: line, backward: true })).toBeNull();
    }
    expect([await find({}), await find({ after: 100 }), await find({ after: 20_004 })]).toEqual([100, 20_001, null]);
    expect(await find({ after: 20_001, backward: true })).toBe(100);
  });

test("an enormous line is clipped, is searched to its end, and moves no other line", async ({ api }) => {
  const enormous = `${"0123456789".repeat(400_000)} needle ${"x".repeat(100_000)} Segmentation fault`;
  const { run, texts, find } = await stored(api, `${iteration(1)}\n${enormous}\nlast, with no line feed`);
  const [, clipped, last] = await texts(1, 10);
  expect([clipped.length, last]).toEqual([4000, "last, with no line feed"]);
  expect(await texts(3)).toEqual([last]);
  expect([await find({ q: "needle" }), await find({ q: "needle", after: 3, backward: true })]).toEqual([2, 2]);
  expect(run.findings).toMatchObject([{ severity: "fatal", line: 2 }]);
});

test("lines read as a terminal would leave them, and a search is for plain text", async ({ api }) => {
  const { texts, find } = await stored(api, log(`\x1b[31m${iteration(1)}\x1b[0m`, " 10%|#\r100%|###", "a.*(b <i>"));
  expect(await texts(1, 3)).toEqual([iteration(1), "100%|###", "a.*(b <i>"]);
  expect([await find({ q: ".*(b" }), await find({ q: "a.b" })]).toEqual([3, null]);
});

test("a wrong hash or range is refused with its reason", async ({ api }) => {
  const { route } = await stored(api, log(iteration(2)));
  const statuses = [
    `/artifacts/${"0".repeat(64)}/lines`,
    `/artifacts/${"0".repeat(64)}/search`,
    `${route}/lines?from=0`,
  ];
  const answers = await Promise.all(statuses.map((each) => api.send("GET", each)));
  expect(answers.map(({ status }) => status)).toEqual([404, 404, 422]);
  expect(answers[2].body.detail).toContain("from");
});
