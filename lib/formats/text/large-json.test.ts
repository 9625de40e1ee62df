import fc from "fast-check";
import { afterEach, expect, test, vi } from "vitest";
import { DamagedFile, type Source } from "@/lib/formats/format";
import { readLargeJson } from "./large-json";

function inPieces(text: string, size: number): Source {
  const chunks = Array.from({ length: Math.ceil(text.length / size) }, (_, at) =>
    text.slice(at * size, (at + 1) * size),
  );
  return {
    path: "upload",
    bytes: text.length,
    head: text,
    chunks: () => chunks,
    raw: () => [],
    text: async () => text,
  };
}

async function split(text: string, size = 7) {
  const items: [string, unknown][] = [];
  const rest = await readLargeJson(inPieces(text, size), /^runs\.\d+\.list$/, (item, list) => items.push([list, item]));
  return { items, rest };
}

const awkward = fc.string({ unit: fc.constantFrom('"', "\\", "{", "}", "[", "]", ",", ":", "\n", "a", "NaN") });
const item = fc.dictionary(awkward, fc.oneof(awkward, fc.jsonValue({ maxDepth: 2 })), { maxKeys: 3 });
const runs = fc.array(
  fc.record({ note: awkward, list: fc.array(item, { maxLength: 3 }), other: fc.array(item, { maxLength: 2 }) }),
  { maxLength: 3 },
);

afterEach(() => vi.unstubAllEnvs());

test("the items and the rest are what JSON.parse gives, wherever the pieces end", () =>
  fc.assert(
    fc.asyncProperty(runs, fc.integer({ min: 1, max: 20 }), fc.nat(2), async (made, size, indent) => {
      const text = JSON.stringify({ runs: made }, null, indent);
      const whole = JSON.parse(text).runs;
      expect(await split(text, size)).toEqual({
        items: whole.flatMap(({ list }, at) => list.map((each) => [`runs.${at}.list`, each])),
        rest: { runs: whole.map((run) => ({ ...run, list: run.list.map(() => 0) })) },
      });
    }),
    { seed: 1, numRuns: 200 },
  ));

test("a document that is cut anywhere is damaged", async () => {
  const text = JSON.stringify({ runs: [{ list: [{ a: "x\\" }, { b: [1] }] }] });
  for (let length = 1; length < text.length; length++)
    await expect(split(text.slice(0, length))).rejects.toThrow(DamagedFile);
});

test("a fault names its line, in an item or between two", async () => {
  await expect(split('{"runs": [{"list": [\n{"a":\n1},\n{"a": x}]}]}')).rejects.toThrow("from line 4");
  await expect(split('{"runs": [{"list": [\n{"a":\n1}\n{"a": 2}]}]}')).rejects.toThrow("line 4");
});

test("only what is kept counts against the limit for a document", async () => {
  vi.stubEnv("STRESSBOARD_MAX_DOCUMENT_BYTES", "500");
  const list = Array.from({ length: 50 }, () => ({ prompt: "word ".repeat(40) }));
  expect((await split(JSON.stringify({ runs: [{ list }] }), 100)).items).toHaveLength(50);
  await expect(split(JSON.stringify({ other: list }), 100)).rejects.toThrow("STRESSBOARD_MAX_DOCUMENT_BYTES");
});
