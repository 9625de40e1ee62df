import { expect, test } from "vitest";
import { scanChunks } from "./scan";
import { openSource } from "./source";

test.each(["utf8", "utf16le"] as const)("%s text reads the same wherever its bytes are cut", async (encoding) => {
  const text = `${"plain\n".repeat(20_000)}${"é世😀x".repeat(30_000)}\nend`;
  const bytes = Buffer.from(`\ufeff${text}`, encoding);
  for (const cut of [1000, 300_001, 300_002, 300_003, 300_004]) {
    const source = await openSource("a.log", bytes.length, () => [bytes.subarray(0, cut), bytes.subarray(cut)]);
    expect((await source.text()) === text).toBe(true);
  }
});

test("a scanner finds its word in a later piece, and can look back into the piece before", async () => {
  const seen = [];
  const line = ({ text, number, above }) => seen.push([number, text, above()]);
  await scanChunks([{ triggers: ["needle"], busy: () => false, line }], ["hay\n", "straw\n", "a needle\n"], 1);
  expect(seen).toEqual([[3, "a needle", "straw\n"]]);
});
