import fc from "fast-check";
import { expect, test } from "vitest";
import { scanChunks } from "@/lib/formats/text/scan";
import { wordTrigger } from "@/lib/formats/text/word-trigger";
import { ALARM_KEYWORDS, SCAN_KEYWORDS } from "./keywords";
import * as patterns from "./patterns";

/** Texts that match. The generator knows no assertions, so they are dropped and its results checked. */
function examplesOf(pattern) {
  const plain = new RegExp(
    pattern.source
      .replace(/\(\?![^)]*\)|\\b/g, "")
      .replace(/\|\^/g, "|")
      .replace(/\$\|/g, "|"),
  );
  return fc
    .sample(fc.stringMatching(plain), { seed: 4, numRuns: 400 })
    .filter((text) => pattern.test(text) && !/[\r\n]/.test(text));
}

async function unseen(keywords, lines) {
  const seen = new Set();
  await scanChunks([{ triggers: keywords, busy: () => false, line: ({ text }) => seen.add(text) }], lines, 1);
  return [...new Set(lines)].filter((line) => !seen.has(line));
}

const { FATAL_HEADER, REQUEST_HEADER, IGNORED_HEADER, UNCAUGHT_HEADER, LOST_SEQUENCE, SHUTDOWN } = patterns;
const ALARMS = [
  ...[...patterns.KNOWN_PATTERNS, ...patterns.HARNESS_LISTS].map(({ match }) => match),
  ...patterns.COMPLAINTS.map(({ match }) => match),
  ...[patterns.ABORTED, FATAL_HEADER, REQUEST_HEADER, UNCAUGHT_HEADER, LOST_SEQUENCE, SHUTDOWN, IGNORED_HEADER],
];

test.each([
  ...ALARMS.map((pattern) => [pattern, ALARM_KEYWORDS]),
  ...[patterns.READY, patterns.STARTING, patterns.RUNTIME_STOPPING, patterns.FINISHED_BENCHMARK].map((pattern) => [
    pattern,
    SCAN_KEYWORDS,
  ]),
])("the keywords wake the scan on %s", async (pattern, keywords) => {
  const examples = examplesOf(pattern);
  expect(examples.length).toBeGreaterThan(50);
  expect(await unseen(keywords, examples)).toEqual([]);
});

test("a word trigger finds what a plain search finds", () => {
  const letters = (minLength, maxLength) =>
    fc.string({ unit: fc.constantFrom("a", "b", "š"), minLength, maxLength, size: "max" });
  fc.assert(
    fc.property(
      fc.array(letters(5, 8), { minLength: 1 }),
      letters(0, 80),
      fc.nat(10),
      fc.boolean(),
      (words, end, from, long) => {
        // The search reads 32 KiB at a time.
        const text = "-".repeat(long ? (32 << 10) - 20 : 0) + end;
        const places = words.map((word) => text.indexOf(word, from)).filter((at) => at >= 0);
        const found = wordTrigger(words)(text, from);
        if (places.length === 0) expect(found).toBe(-1);
        else {
          expect(words.some((word) => text.startsWith(word, found))).toBe(true);
          expect(found - Math.min(...places)).toBeLessThan(Math.min(...words.map((word) => word.length)) - 3);
        }
      },
    ),
    { seed: 4, numRuns: 1000 },
  );
});
