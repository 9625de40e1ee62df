import fc from "fast-check";
import { expect, test } from "vitest";
import { scanChunks } from "@/lib/formats/text/scan";
import { ALARM_CUES, SCAN_CUES } from "./cues";
import * as patterns from "./patterns";
import { wordCue } from "./word-cue";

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

async function unseen(cues, lines) {
  const seen = new Set();
  await scanChunks([{ cues, busy: () => false, line: ({ text }) => seen.add(text) }], lines, 1);
  return [...new Set(lines)].filter((line) => !seen.has(line));
}

const { FATAL_HEADER, REQUEST_HEADER, IGNORED_HEADER, UNCAUGHT_HEADER, LOST_SEQUENCE, SHUTDOWN } = patterns;
const ALARMS = [
  ...[...patterns.KNOWN_PATTERNS, ...patterns.HARNESS_LISTS].map(({ match }) => match),
  ...[FATAL_HEADER, REQUEST_HEADER, UNCAUGHT_HEADER, LOST_SEQUENCE, SHUTDOWN, IGNORED_HEADER],
];

test.each([
  ...ALARMS.map((pattern) => [pattern, ALARM_CUES]),
  ...[patterns.READY, patterns.STARTING, patterns.FINISHED_BENCHMARK].map((pattern) => [pattern, SCAN_CUES]),
])("the cues wake the scan on %s", async (pattern, cues) => {
  const examples = examplesOf(pattern);
  expect(examples.length).toBeGreaterThan(50);
  expect(await unseen(cues, examples)).toEqual([]);
});

test("every hit of the harness's lists has one of their words", async () => {
  const examples = patterns.HARNESS_LISTS.flatMap(({ match }) => examplesOf(match));
  expect(await unseen([wordCue(patterns.HARNESS_WORDS)], examples)).toEqual([]);
});

test("a word cue finds what a plain search finds", () => {
  const letters = (minLength, maxLength) => fc.string({ unit: fc.constantFrom("a", "b", "š"), minLength, maxLength });
  fc.assert(
    fc.property(fc.array(letters(5, 7), { minLength: 1 }), letters(0, 80), fc.nat(10), (words, text, from) => {
      const places = words.map((word) => text.indexOf(word, from)).filter((at) => at >= 0);
      const found = wordCue(words)(text, from);
      if (places.length === 0) expect(found).toBe(-1);
      else expect(found - Math.min(...places)).toBeOneOf([0, 1]);
    }),
    { seed: 4, numRuns: 1000 },
  );
});
