import fc from "fast-check";
import { expect, test } from "vitest";
import { answered, sampleLine } from "@/lib/formats/testing/lm-eval";
import { openSource } from "@/lib/formats/text/source";
import { readContent } from "@/lib/services/ingest/testing/judge-files";
import { readMarks } from "./sample-marks";
import { readTexts } from "./sample-text";

const sourceOf = (content: string | Buffer) =>
  openSource("samples.jsonl", content.length, () => [Buffer.from(content)]);
const marksOf = async (content: string | Buffer) => readMarks(await sourceOf(content));
const fileOf = (asked) => `${asked.map(sampleLine).join("\n")}\n`;
const textOf = async (line: object, metric: string) =>
  (
    await readTexts(await sourceOf(JSON.stringify({ doc_id: 0, filter: "none", ...line })), {
      ids: [0],
      filter: "none",
      metric,
    })
  ).get(0);

const RAMBLE = "First we add the two numbers, and then we add them again, and then we look at what is left of the";

test.each([
  ["0", "It is 7.", "7"],
  ["e", " \n", "[invalid]"],
  ["x", "Seven, I think.", "[invalid]"],
  ["x", "Seven", ""],
  ["c", RAMBLE, "[invalid]"],
  ["c", `${RAMBLE} 7`, "7"],
  ["c", "<think>Let me see.", "[invalid]"],
  ["0", `${RAMBLE} sum.`, "7"],
  ["0", `${RAMBLE}\n#### 7`, "7"],
  ["0", `${RAMBLE} $\\boxed{7}$`, "7"],
  ["0", "7", "7"],
])("a wrong answer is marked %s for %j", async (mark, output, extracted) => {
  const both = [false, true].map((right, id) => ({ id, right, output, extracted }));
  expect((await marksOf(fileOf(both))).measures).toEqual([
    { filter: "none", metric: "exact_match", marks: `${mark}1` },
  ]);
});

test("with no limit given, an output is cut off only near lm-eval's own, or near the longest", async () => {
  const marks = async (...lengths: number[]) => {
    const asked = lengths.map((words, id) => ({
      id,
      right: false,
      output: "word ".repeat(words),
      more: { arguments: [] },
    }));
    return (await marksOf(fileOf(asked))).measures[0].marks;
  };
  expect(await marks(40, 240)).toBe("0c");
  expect(await marks(40, 240, 4000)).toBe("00c");
});

test("only a metric of ones and zeros is right or wrong, and a document may lack it", async () => {
  const values = [
    { acc: true, f1: 1, each: [true], mixed: 1 },
    { acc: false, f1: 0.5, each: [false], mixed: "n/a" },
    { f1: 0, each: [] },
    { acc: "NOT A NUMBER" },
  ];
  const asked = values.map((own, id) => ({ id, right: true, more: { metrics: Object.keys(own), ...own } }));
  const { measures } = await marksOf(fileOf(asked).replace('"NOT A NUMBER"', "NaN"));
  expect(measures.map(({ metric, marks }) => [metric, marks])).toEqual([
    ["acc", "10--"],
    ["f1", null],
    ["each", null],
    ["mixed", null],
  ]);
});

test("the first releases' list, with no filters or hashes, gives the same questions", async () => {
  const asked = [...answered(3, 0, 1), ...answered(3, 0, 2)];
  const old = asked.map((each) => {
    const { doc_id, doc, target, arguments: sent, resps, filtered_resps, exact_match } = JSON.parse(sampleLine(each));
    return { doc_id, doc, target, arguments: [Object.values(sent.gen_args_0)], resps, filtered_resps, exact_match };
  });
  const text = JSON.stringify(old, null, 2);
  expect((await readContent(text)).format).toBe("lm-eval-samples");
  expect(await marksOf(text)).toMatchObject({
    prompts: (await marksOf(fileOf(asked))).prompts,
    measures: [
      { filter: 0, marks: "100" },
      { filter: 1, marks: "110" },
    ],
  });
  expect(await marksOf(text.slice(0, -30))).toMatchObject({
    ids: [0, 1, 2],
    damage: expect.stringContaining("cut short"),
  });
});

test("order, repeats and the way that a file was saved change nothing", async () => {
  const asked = answered(6, 1, 4);
  const [text, clean] = [fileOf(asked), await marksOf(fileOf(asked))];
  const sortedKeys = (line: string) => JSON.stringify(Object.fromEntries(Object.entries(JSON.parse(line)).sort()));
  for (const saved of [
    fileOf(asked.toReversed()),
    fileOf([...answered(6, 0, 0), ...asked]),
    text.replaceAll("\n", "\r\n\r\n"),
    text.replace(/.+/g, sortedKeys),
    Buffer.from(`\ufeff${text}`, "utf16le"),
  ]) {
    expect(await readContent(saved)).toMatchObject({ format: "lm-eval-samples", evidence: {} });
    expect(await marksOf(saved)).toEqual(clean);
  }
});

test("a file cut anywhere keeps its whole lines, and says so unless the cut is between two", async () => {
  const text = fileOf(answered(5, 1, 4));
  await fc.assert(
    fc.asyncProperty(fc.integer({ min: 20, max: text.length }), async (length) => {
      const lines = text.slice(0, length).split("\n").filter(Boolean);
      const whole = lines.filter((line) => text.includes(`${line}\n`)).length;
      const { measures, damage } = await marksOf(text.slice(0, length));
      expect(measures[0]?.marks ?? "").toBe("01110".slice(0, whole));
      expect(damage).toBe(
        whole < lines.length ? `its JSON is cut short or not valid at line ${lines.length}` : undefined,
      );
    }),
    { seed: 1 },
  );
  const { evidence } = await readContent(text.slice(0, -9));
  expect(evidence).toEqual({ warnings: [expect.stringContaining("at line 5, so some of its samples are missing")] });
});

test("any value in any field gives marks and text, not an error", () => {
  const fields = [
    "doc",
    "target",
    "arguments",
    "resps",
    "filtered_resps",
    "filter",
    "metrics",
    "doc_hash",
    "exact_match",
  ];
  return fc.assert(
    fc.asyncProperty(fc.dictionary(fc.constantFrom(...fields), fc.jsonValue({ maxDepth: 3 })), async (more) => {
      const line = sampleLine({ id: 0, right: false, more });
      expect((await marksOf(line)).ids).toEqual([0]);
      expect((await textOf({ ...JSON.parse(line), filter: "none" }, "exact_match")).outputs).toBeInstanceOf(Array);
    }),
    { seed: 1, numRuns: 300 },
  );
});

const choosing = (target: string, scored: [context: string, choice: string, likelihood: number][]) => ({
  target,
  arguments: Object.fromEntries(scored.map(([arg_0, arg_1], at) => [`gen_args_${at}`, { arg_0, arg_1 }])),
  resps: scored.map(([, , likelihood]) => [[String(likelihood), "False"]]),
});

test("a choice is the one that its metric makes, and the target is the choice that it numbers", async () => {
  const line = {
    ...choosing("1", [
      ["Q", " no", -4],
      ["Q", " most certainly", -7],
    ]),
    acc: 0,
    acc_norm: 1,
  };
  expect(await textOf(line, "acc")).toMatchObject({ extracted: "no", target: "most certainly" });
  expect(await textOf(line, "acc_norm")).toMatchObject({ extracted: "most certainly", target: "most certainly" });
  const contexts = choosing("was full.", [
    ["The cup", " was full.", -9],
    ["The jug", " was full.", -2],
  ]);
  expect(await textOf({ ...contexts, acc: 0 }, "acc")).toMatchObject({ extracted: "The jug was full.", target: null });
});

test("a chat's prompt is shown by turn, and a huge output says what it lacks", async () => {
  const messages = JSON.stringify([
    { role: "system", content: "Be brief." },
    { role: "user", content: "Why?" },
  ]);
  const text = await textOf(
    { arguments: { gen_args_0: { arg_0: [messages] } }, resps: [[`${"x".repeat(50_000)}end`]] },
    "acc",
  );
  expect(text.prompt).toBe("system: Be brief.\n\nuser: Why?");
  expect(text.outputs[0]).toMatch(/^x{10000}\n\[… 30,003 characters left out …\]\nx+end$/);
});
