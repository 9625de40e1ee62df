import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { judgeFiles, readContent } from "@/lib/services/ingest/testing/judge-files";
import { isProblem } from "@/lib/util/problem";
import { DOCUMENT_FORMATS } from "./registry";
import { FIXTURES } from "./testing/fixtures";
import { summaryJson } from "./testing/samples";

const fixtures = Object.entries(FIXTURES);
const before = (prefix: string) => (text: string) => text.replace(/^(?=[\s\S])(?<!\r)/gm, prefix);
const utf16 = (text: string) => Buffer.from(`\ufeff${text}`, "utf16le");

const SAVINGS = {
  CRLF: (text) => text.replace(/\r?\n/g, "\r\n"),
  "a BOM": (text) => `\ufeff${text}`,
  "UTF-16": (text) => utf16(text.replace(/\r?\n/g, "\r\n")),
  "UTF-16, big-endian": (text) => utf16(text).swap16(),
  "no last line feed": (text) => text.trimEnd(),
  "spaces that do not break": (text) => text.replaceAll(" ", "\u00a0"),
  colour: (text) => text.replace(/\d+\.\d+/g, "\x1b[1;32m$&\x1b[0m"),
  "GitHub's stamps": before("2026-05-13T21:26:17.1234567Z "),
  "Jenkins's stamps": before("[2026-05-13T21:26:17.123Z] "),
  "Jenkins's short stamps": before("21:26:17  "),
  "srun's ranks": before(" 3: "),
  "stamps and ranks": before("[2026-05-13T21:26:17.123Z] 12: "),
  "arrows and boxes lost": (text) => text.replace(/[^\0-\x7f]/g, "?"),
  "each byte of an arrow lost": (text) => text.replace(/[↑↓±]/g, "???"),
  "PowerShell's code page": (text) =>
    utf16(
      text.replace(
        /[↑↓±│┃└━─]/g,
        (mark) =>
          ({ "↑": "Γåæ", "↓": "Γåô", "±": "┬▒", "│": "Γöé", "┃": "Γöâ", "└": "Γöö", "━": "Γöü", "─": "ΓöÇ" })[mark],
      ),
    ),
  "Windows-1252": (text) => Buffer.from(text.replace(/[^\0-\xff]/g, "?"), "latin1"),
};

/** A stamp gives a log a clock, which the clean file lacks, so only results are compared. */
async function resultsOf(content: string | Buffer) {
  const { format, evidence } = await readContent(content);
  const tests = evidence.tests?.map(({ captured: _captured, ...rest }) => rest);
  // YAML with no last line feed may be cut, and says so.
  const warnings = evidence.warnings?.filter((warning) => !warning.includes("does not end with a line break"));
  return { format, ...evidence, tests, warnings, log: undefined };
}

test.each(fixtures)("%s is recognised with no name to go by", async (name, text) => {
  const { format, evidence } = await readContent(text);
  expect([format, evidence.damage]).toEqual([name.split(".")[0], undefined]);
});

describe.each(Object.entries(SAVINGS))("saved with %s", (_saving, save) => {
  test.each(fixtures)("%s reads the same", async (_name, text) => {
    expect(await resultsOf(save(text))).toEqual(await resultsOf(text));
  });
});

test.each(fixtures.filter(([name]) => name.endsWith(".txt")))("%s is found among other output", async (_name, text) => {
  const bar = "Requesting API:  50%|█████     | 4/8 [00:01<00:01]\rRequesting API: 100%|██████████| 8/8 [00:02<00:00]";
  const after =
    "2026-05-13 21:26:17.123 | INFO     | harness:run:12 | done\n|   0  NVIDIA B200  | 00000000:1B:00.0 | 0 |\n";
  const { loads, scoreSets } = await resultsOf(text);
  expect(await resultsOf(`${bar}\n${bar}\r${text}${after}`)).toMatchObject({ loads, scoreSets, damage: undefined });
});

test.each(["profile_export_aiperf.json", "profile_export.jsonl", "junit.xml", "run.json"])(
  "an empty or overwritten %s is damaged",
  async (name) => {
    expect((await readContent("", name)).evidence.damage).toBe("it is empty");
    expect((await readContent(Buffer.alloc(4096), name)).evidence.damage).toContain("cut short or overwritten");
  },
);

test.each(fixtures.filter(([name]) => /^(?:aiperf|genai|bench|lm-eval|trtllm).*\.jsonl?$/.test(name)))(
  "%s reads the same with its numbers in quotes",
  async (_name, text) => {
    expect(await resultsOf(text.replace(/(?<=": ?)\d[\d.]*/g, '"$&"'))).toEqual(await resultsOf(text));
  },
);

test("source code and other tools' data are attachments, whatever words they hold", async () => {
  const files = { "run_ab.py": 'FATAL = "Segmentation fault"\n', "meta.json": '{"note": "CUDA out of memory"}' };
  for (const [name, text] of Object.entries(files)) expect((await readContent(text, name)).format).toBeNull();
});

test.each([
  ["server.log.xz", "invalid"],
  ["junit.xml.zst", "invalid"],
  ["logs.tar.bz2", "invalid"],
  ["logs.7z", "invalid"],
  ["core.1234.zst", "pass"],
  ["trace.json.xz", "pass"],
])("good results beside %s, which cannot be unpacked, are %s", async (name, verdict) => {
  const packed = Buffer.from("fd377a585a000004e6d6b446020021011600000074", "hex");
  expect(await judgeFiles({ "summary.json": summaryJson(), [name]: packed })).toMatchObject([{ verdict }]);
});

test("a log of JSON lines is read as a log, and other JSON lines are not", async () => {
  const verdictWith = async (line: object) =>
    (await judgeFiles({ "summary.json": summaryJson(), "worker.jsonl": `${JSON.stringify(line)}\n` }))[0].verdict;
  expect(await verdictWith({ level: "ERROR", message: "CUDA out of memory" })).toBe("fail");
  expect(await verdictWith({ level: "INFO", message: "Loaded" })).toBe("pass");
  expect(await verdictWith({ level: "hard", prompt: "CUDA out of memory" })).toBe("pass");
});

test("another tool's file that looks like a manifest turns no upload away", async () => {
  const { evidence } = await readContent('{"model": "tiny", "gpus": "8xH200"}', "job.json");
  expect(evidence).toEqual({ warnings: [expect.stringContaining("gpus must be a whole number")] });
  await expect(readContent('{"gpus": "8xH200"}', "run.json")).rejects.toThrow("run.json: gpus must be");
});

describe("a cut or mangled file", () => {
  /** A wrong field in a manifest is refused, which is a clear error too. */
  const judged = (content: string | Buffer, fields = {}) =>
    judgeFiles({ upload: content }, fields).catch((error) => {
      if (!isProblem(error) || error.status !== 422) throw error;
      return [];
    });
  const passes = (runs) => runs.filter((run) => run.verdict === "pass").length;

  // YAML has no end to lose. Records cut between two lines are whole records, and the next test has their count.
  const closed = fixtures.filter(([name]) => !/\.yaml$|^aiperf-records/.test(name));

  test.each(closed)("%s, cut anywhere, has no pass or metric that the whole file lacks", async (name, text) => {
    const fields = /lm-eval/.test(name) ? { accuracyThreshold: 0.77, accuracyMetric: "gsm8k" } : {};
    const whole = await judged(text, fields);
    const bytes = Buffer.from(text);
    const step = Math.max(3, Math.floor(bytes.length / 250));
    for (let length = 0; length < bytes.length; length += step) {
      const runs = await judged(bytes.subarray(0, length), fields);
      expect(passes(runs), `cut at ${length}`).toBeLessThanOrEqual(passes(whole));
      for (const [key, value] of runs.flatMap((run) => Object.entries(run.metrics)))
        if (!/gpu_power|joule/.test(key))
          expect(
            whole.map((run) => run.metrics[key]),
            `${key}, cut at ${length}`,
          ).toContain(value);
    }
  });

  test("records that lack any of the planned requests never pass", async () => {
    const text = FIXTURES["aiperf-records.v0.12.jsonl"];
    const fields = { kind: "perf", plannedRequests: 5, maxErrorRate: 1 };
    expect(passes(await judged(text, fields))).toBe(1);
    for (let length = 0; length < text.length - 1; length += 3)
      expect(passes(await judged(text.slice(0, length), fields))).toBe(0);
  });

  const junk = fc.oneof(
    fc.constantFrom(
      "",
      "\0",
      "\n",
      '"',
      "-",
      "1e999",
      "NaN",
      "null",
      "[]",
      "{}",
      "|",
      ",",
      "<",
      "9".repeat(30),
      "__proto__",
    ),
    fc.string({ unit: "binary", maxLength: 4 }),
  );
  const edits = fc.array(fc.tuple(fc.nat(9999), fc.nat(40), junk), { minLength: 1, maxLength: 4 });

  test.each(fixtures)("%s, mangled, gives finite numbers or an error, and no pass beside damage", (_name, text) =>
    fc.assert(
      fc.asyncProperty(edits, async (changes) => {
        const mangled = changes.reduce((current, [place, dropped, put]) => {
          const at = Math.floor((current.length * place) / 10_000);
          return current.slice(0, at) + put + current.slice(at + dropped);
        }, text);
        for (const run of await judged(mangled)) {
          for (const value of Object.values(run.metrics)) expect(value >= 0 && value < Infinity).toBe(true);
          for (const count of Object.values(run.requests)) expect(count === null || Number.isInteger(count)).toBe(true);
          if (run.artifacts.some(({ error }) => error)) expect(run.verdict).not.toBe("pass");
        }
      }),
      { seed: 1, numRuns: 100 },
    ),
  );

  test.each(fixtures)(
    "%s, with any number swapped for another value, gives finite numbers or an error",
    async (_name, text) => {
      for (const { index, 0: number } of [...text.matchAll(/\d+(?:\.\d+)?/g)].slice(0, 25))
        for (const put of ["-1", "0", "0.5", "1e308", "null", '"x"', "[]"])
          for (const run of await judged(text.slice(0, index) + put + text.slice(index + number.length))) {
            const what = `${put} at ${index}`;
            for (const value of Object.values(run.metrics)) expect(value >= 0 && value < Infinity, what).toBe(true);
            for (const count of Object.values(run.requests))
              expect(count === null || (Number.isInteger(count) && count >= 0 && count < 2 ** 31), what).toBe(true);
          }
    },
  );

  test.each([" ", "|", "1", "{", '"', "=", "a.py::", "| Version |", "\r", "\n"])(
    "a line of %j repeated is read to its end",
    async (unit) => {
      const line = unit.repeat(20_000 / unit.length);
      for (const text of [
        line,
        ...fixtures.filter(([name]) => /\.(?:txt|csv|yaml)$/.test(name)).map(([, each]) => each.slice(0, 200) + line),
      ])
        expect(passes(await judged(text, { accuracyThreshold: 0.5 }))).toBe(0);
    },
  );
});

test("every format that gives evidence has a fixture", () => {
  const covered = Object.keys(FIXTURES).map((name) => name.split(".")[0]);
  const keptUnread = /^aiperf-(?:warmup|server-metrics|phases|raw-records)$|^(?:evalscope|inspect)-samples$/;
  expect(
    DOCUMENT_FORMATS.map(({ name }) => name).filter((name) => !covered.includes(name) && !keptUnread.test(name)),
  ).toEqual([]);
});
