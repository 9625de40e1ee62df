import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { corpusFile, hasCorpus, NO_CORPUS } from "@/e2e/support/corpus";
import { DamagedFile } from "@/lib/formats/format";
import { readTestList } from "./list";

describe("a .txt list", () => {
  test.each([
    ["a/test_b.py::test_c[x-y]", { test: "a/test_b.py::test_c[x-y]", marker: null, platform: null }],
    ["a.py::t TIMEOUT (45)", { test: "a.py::t", marker: "TIMEOUT", timeoutMinutes: 45, reason: null }],
    ["a.py::t TIMEOUT(120) # slow", { test: "a.py::t", timeoutMinutes: 120 }],
    ["a.py::t TIMEOUT (90), ISOLATION", { test: "a.py::t", timeoutMinutes: 90 }],
    ["a.py::t ISOLATION", { test: "a.py::t", marker: null }],
    ["a.py::t TIMEOUT (5) SKIP (slow (very))", { marker: "SKIP", reason: "slow (very)", timeoutMinutes: 5 }],
    ["a.py::t SKIP # (https://bugs.example/1)", { marker: "SKIP", reason: null }],
    ["a.py::t SKIP https://bugs.example/1", { marker: "SKIP", reason: "https://bugs.example/1" }],
    ["a.py::t\tXFAIL (see issue #12)", { marker: "XFAIL", reason: "see issue" }],
    ["full:DGX_B200/a/b.py::t UNSTABLE", { platform: "DGX_B200", test: "a/b.py::t", marker: "UNSTABLE" }],
    ["full:sm100/unittest/kernels SKIP (off)", { platform: "sm100", test: "unittest/kernels" }],
    ['u/t.py -m "not (p0 or p1)"  SKIP (why)', { test: 'u/t.py -m "not (p0 or p1)"', reason: "why" }],
    ["a.py::t[mode SKIP (x)-len:1,2]", { test: "a.py::t[mode SKIP (x)-len:1,2]", marker: null }],
    ["tests/integration/defs/a.py::t", { test: "a.py::t" }],
  ])("%s", (line, entry) => {
    expect(readTestList(`# comment\r\n\r\n  ${line}\r\n`)).toMatchObject([entry]);
  });

  test.each([
    ["a.py::t\n% if x:\n", /line 2 is a Mako template/],
    ["a.py::t\nrun these tests too", /line 2 is not a test id/],
    ["<html>", /line 1 is not a test id/],
  ])("refuses %j", (text, message) => expect(() => readTestList(text)).toThrow(message));
});

describe("a .yml list", () => {
  test("gives each test its block's conditions", () => {
    const entries = readTestList(`# nightly
version: 0.0.1
nightly:
- condition:
    ranges: { system_gpu_count: { gte: 8 }, compute_capability: { gte: 9.0, lt: 12 } }
    wildcards: { gpu: ['*h100*', '*b200*'], linux_distribution_name: ubuntu* }
    terms: { supports_fp8: true }
  tests:
  # a comment
  - perf/test_perf.py::test_perf[m-bench-input_output_len:128,128] TIMEOUT(60)
- condition:
    wildcards: { gpu: '*gb300*' }
  tests:
- tests: [a.py::t]
`);
    expect(entries).toMatchObject([
      {
        test: "perf/test_perf.py::test_perf[m-bench-input_output_len:128,128]",
        timeoutMinutes: 60,
        condition: {
          ranges: { system_gpu_count: { gte: 8 }, compute_capability: { gte: 9, lt: 12 } },
          gpu: ["*h100*", "*b200*"],
          terms: { supports_fp8: "true" },
        },
      },
      { test: "a.py::t", condition: null },
    ]);
  });

  test.each([
    ["l:\n- condition: { ranges: { gpu_memory: { gt: lots } } }\n  tests: [a.py]", /gpu_memory.gt is not a number/],
    ["l:\n- condition: { ranges: { gpu_memory: { over: 1 } } }\n  tests: [a.py]", /bound "over"/],
    ["l:\n- test: [a.py]", /block 1 has no tests/],
    ["l:\n- tests:\n  - a.py::t[x: y]", /test 1 is not text/],
    ["l: [", /YAML is not valid/],
  ])("refuses %j", (text, message) => expect(() => readTestList(text)).toThrow(message));
});

test("any text is read or refused, and nothing else", () => {
  const pieces = fc.constantFrom(
    "a.py",
    "::",
    "[",
    "]",
    "(",
    ")",
    '"',
    " SKIP",
    " TIMEOUT",
    "full:",
    "/",
    "\n",
    "- ",
    ": ",
    "#",
    "tests",
  );
  const outcome = (text: string) => {
    try {
      return readTestList(text).every((entry) => entry.test !== "");
    } catch (error) {
      return error instanceof DamagedFile;
    }
  };
  fc.assert(
    fc.property(fc.array(pieces), (parts) => outcome(parts.join(""))),
    { seed: 6, numRuns: 1000 },
  );
});

describe("TensorRT-LLM's own lists", () => {
  test("the stress list", ({ skip }) => {
    skip(!hasCorpus, NO_CORPUS);
    const entries = readTestList(corpusFile("ci/llm_function_stress.txt").toString());
    expect(entries).toHaveLength(13);
    expect(entries.filter(({ marker }) => marker)).toMatchObject([{ timeoutMinutes: 45 }]);
  });

  test("waives.txt", ({ skip }) => {
    skip(!hasCorpus, NO_CORPUS);
    const text = corpusFile("ci/waives.excerpt.txt").toString();
    const entries = readTestList(text);
    expect(entries).toHaveLength(text.trim().split("\n").length);
    expect(entries.every(({ marker, reason, test }) => marker === "SKIP" && reason && !/SKIP|full:/.test(test))).toBe(
      true,
    );
    expect(entries.filter(({ platform }) => platform)).toHaveLength(text.match(/^full:/gm).length);
    expect(entries.some(({ test }) => test.endsWith('.py -m "gpu2"'))).toBe(true);
  });
});
