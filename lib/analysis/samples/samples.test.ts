import fs from "node:fs";
import path from "node:path";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { pairsOf } from "@/lib/analysis/release/compare";
import { compared, run, side } from "@/lib/analysis/release/testing/compare";
import { readMarks } from "@/lib/formats/lm-eval/sample-marks";
import { answered, evaluation, STAMP } from "@/lib/formats/testing/lm-eval";
import { openSource } from "@/lib/formats/text/source";
import { judgeFiles } from "@/lib/services/ingest/testing/judge-files";
import { changesBetween, LEVEL } from "./changes";
import { samplesOf, summaryOf } from "./run-samples";

async function runsOf(files: Record<string, string>, fields = {}) {
  const runs = await judgeFiles(files, fields);
  const marks = new Map();
  for (const { name, sha256, format } of runs.flatMap(({ artifacts }) => artifacts))
    if (format === "lm-eval-samples")
      marks.set(sha256, await readMarks(await openSource(name, 1, () => [Buffer.from(files[name])])));
  return runs.map((judged) => ({ judged, samples: samplesOf(judged, marks) }));
}

const samplesIn = async (files) => (await runsOf(files))[0].samples;
const changesIn = async (base, head) => changesBetween(await samplesIn(base), await samplesIn(head));
const changesOf = (base, head) => changesIn(evaluation({ sums: base }), evaluation({ sums: head }));
const rightIn = (samples) => summaryOf(samples).tasks.map(({ task, results }) => [task, results.right]);

function recorded(name: string) {
  const folder = path.join(import.meta.dirname, "fixtures", name);
  return Object.fromEntries(
    fs.readdirSync(folder).map((file) => [file, fs.readFileSync(path.join(folder, file), "utf8")]),
  );
}

describe("lm-eval's own files", () => {
  test.each(["base", "head"])("the answers of %s add up to each of lm-eval's scores", async (name) => {
    const [{ judged, samples }] = await runsOf(recorded(name));
    const { tasks, groups, graded, warnings } = summaryOf(samples);
    expect({ graded, warnings }).toEqual({ graded: ["brier_score"], warnings: [] });
    const added = [...groups, ...tasks].map(({ task, filter, metric, questions, results }) => [
      `${task} ${filter} ${metric}`,
      expect.closeTo(results.right / questions, 12),
    ]);
    const scored = judged.scores
      .filter(({ metric }) => metric !== "brier_score")
      .map(({ task, filter, metric, value }) => [`${task} ${filter} ${metric}`, value]);
    expect(Object.fromEntries(added)).toMatchObject(Object.fromEntries(scored));
  });

  test("two releases of it are compared, with the questions of one misnumbered by --samples", async () => {
    const { tasks, groups, warnings } = await changesIn(recorded("base"), recorded("head"));
    expect(tasks.filter(({ task }) => task === "sums")).toMatchObject([
      {
        filter: "strict-match",
        compared: 6,
        lost: 3,
        gained: 1,
        p: 0.625,
        lostAs: { empty: 1, cutOff: 1, notExtracted: 1 },
      },
      { filter: "flexible-extract", compared: 6, lost: 2, gained: 1, p: 1, promptsDiffer: 0, documentsDiffer: 0 },
    ]);
    expect(groups[0]).toMatchObject({ task: "parity", metric: "acc", compared: 4, lost: 1, gained: 0 });
    expect(warnings).toEqual(["Only the base answered 2 questions of sums."]);
  });
});

describe("a run's own samples", () => {
  const LATER = "2026-05-13T23-00-00.000000";

  test("those from after the load stand, and those from before it never do", async () => {
    const before = evaluation({ sums: answered(10, 0, 9) }, { folder: "before/", stamp: LATER });
    const after = evaluation({ sums: answered(10, 0, 4) }, { folder: "after/" });
    expect(rightIn(await samplesIn({ ...before, ...after }))).toEqual([["sums", 4]]);
    delete after[`after/samples_sums_${STAMP}.jsonl`];
    expect(rightIn(await samplesIn({ ...before, ...after }))).toEqual([]);
  });

  test("a study's evaluations in one folder each get their own", async () => {
    const files = {
      ...evaluation({ sums: answered(10, 0, 9) }),
      ...evaluation({ sums: answered(10, 0, 4) }, { stamp: LATER }),
    };
    const rightOfEach = async () => (await runsOf(files, { study: "kernels" })).map(({ samples }) => rightIn(samples));
    expect(await rightOfEach()).toEqual([[["sums", 9]], [["sums", 4]]]);
    delete files[`samples_sums_${LATER}.jsonl`];
    expect(await rightOfEach()).toEqual([[["sums", 9]], []]);
  });

  test.each([
    "samples.jsonl",
    "samples_gsm8k_cot.jsonl",
    `job7_samples_gsm8k_cot_${STAMP}_conc64.jsonl`,
    "pretrained__x_gsm8k_cot.jsonl",
  ])("a file named %s finds its task", async (name) => {
    const [results, samples] = Object.values(evaluation({ gsm8k_cot: answered(4, 0, 3) }));
    expect(rightIn(await samplesIn({ "results.json": results, [name]: samples }))).toEqual([["gsm8k_cot", 3]]);
  });

  test("a file that lacks lines, or does not give the score, says so", async () => {
    const [results, samples] = Object.values(evaluation({ sums: answered(10, 0, 9) }));
    const warningsWith = async (text) => (await samplesIn({ "results.json": results, "samples.jsonl": text })).warnings;
    expect(await warningsWith(samples.split("\n").slice(0, 6).join("\n"))).toEqual([
      "samples.jsonl: it has 6 of the 10 questions that were scored.",
    ]);
    expect(await warningsWith(samples.replace('"exact_match":1', '"exact_match":0'))).toEqual([
      expect.stringContaining("come to 0.800 in exact_match, and the run's score is 0.900"),
    ]);
  });

  test("where lower is better, a 0 is right", async () => {
    const [results, samples] = Object.values(evaluation({ toxic: answered(10, 0, 2) }));
    const turned = JSON.stringify({ ...JSON.parse(results), higher_is_better: { toxic: { exact_match: false } } });
    expect(rightIn(await samplesIn({ "results.json": turned, "samples.jsonl": samples }))).toEqual([["toxic", 8]]);
  });
});

describe("two runs", () => {
  const answer = fc.option(fc.boolean());

  test("the counts are those of the questions that both answered, under any numbers", () =>
    fc.assert(
      fc.asyncProperty(fc.array(fc.tuple(answer, answer), { maxLength: 30 }), fc.nat(5), async (given, shift) => {
        const both = [[true, true], ...given];
        const asked = (at: 0 | 1) =>
          both.flatMap((own, id) =>
            own[at] === null ? [] : { id: id + at * shift, right: own[at], question: `Number ${id}?` },
          );
        const count = (base, head) => both.filter((own) => own[0] === base && own[1] === head).length;
        const [lost, gained] = [count(true, false), count(false, true)];
        const compared = lost + gained + count(true, true) + count(false, false);
        const [forth] = (await changesOf(asked(0), asked(1))).tasks;
        expect(forth).toMatchObject({ compared, lost, gained });
        expect((await changesOf(asked(1), asked(0))).tasks).toMatchObject([
          { compared, lost: gained, gained: lost, p: forth.p },
        ]);
      }),
      { seed: 1, numRuns: 40 },
    ));

  test("another prompt is compared and told of, and another document is not compared", async () => {
    const changed = (id) => (id < 3 ? { prompt: `Think first. ${id}` } : id < 5 ? { question: `Other ${id}` } : {});
    const { tasks, warnings } = await changesOf(answered(10, 0, 10), answered(10, 5, 10, changed));
    expect(tasks).toMatchObject([{ compared: 8, lost: 3, promptsDiffer: 3, documentsDiffer: 2 }]);
    expect(warnings).toEqual([
      expect.stringMatching(/^The prompts differ for 3 questions of sums/),
      "The documents differ for 2 questions of sums, which are not compared.",
    ]);
  });

  test("other generation settings, and a task on one side, are told of", async () => {
    const head = evaluation({ sums: answered(4, 0, 4) });
    head[`samples_sums_${STAMP}.jsonl`] = head[`samples_sums_${STAMP}.jsonl`].replaceAll(
      '"max_gen_toks":32',
      '"max_gen_toks":8',
    );
    const { summary, warnings } = await changesIn(
      evaluation({ sums: answered(4, 0, 4), words: answered(2, 0, 1) }),
      head,
    );
    expect(summary).toBe("No answer went from right to wrong, or back");
    expect(warnings).toEqual([
      "The generation settings differ: max_gen_toks 32 → 8.",
      "Only the base has samples of words.",
    ]);
  });
});

describe("in a release", () => {
  async function caseOf(bases, heads, { sampled = true, level = LEVEL } = {}) {
    const byRun = new Map();
    const made = async (files) => {
      const [{ judged, samples }] = await runsOf(files);
      const own = run("eval", { kind: "accuracy", metrics: {}, scores: judged.scores, gatedScore: judged.gatedScore });
      byRun.set(own.id, samples);
      return own;
    };
    const [base, head] = [await Promise.all(bases.map(made)), await Promise.all(heads.map(made))];
    const pairs = pairsOf(side("a", base), side("b", head), {}).map((pair) =>
      sampled ? { ...pair, samples: { byRun, level } } : pair,
    );
    return compared(base, head, { pairs }).cases[0];
  }
  const sums = (lost: number, gained: number) => evaluation({ sums: answered(1000, lost, 800 + gained) });

  test("a loss that the error bars hide is a regression, and the same net loss among many changes is not", async () => {
    expect(await caseOf([sums(0, 0)], [sums(24, 4)], { sampled: false })).toMatchObject({ status: "steady" });
    const found = await caseOf([sums(0, 0)], [sums(24, 4)]);
    expect(found).toMatchObject({
      status: "regressed",
      metrics: [{ metric: "score", base: 0.8, head: 0.78, limit: 10 / 800, paired: { lost: 24, gained: 4 } }],
    });
    expect(found.reasons[0]).toContain(
      "from 0.800 to 0.780: 24 answers went from right to wrong, and 4 the other way (p = 0.00018)",
    );
    expect(await caseOf([sums(0, 0)], [sums(90, 70)])).toMatchObject({
      status: "steady",
      metrics: [{ paired: { lost: 90 } }],
    });
    expect(await caseOf([sums(24, 4)], [sums(0, 0)])).toMatchObject({ status: "steady" });
    expect(await caseOf([sums(0, 0)], [sums(24, 4)], { level: LEVEL / 500 })).toMatchObject({ status: "steady" });
  });

  test("one good retry does not clear a loss, and one bad run of three does not make one", async () => {
    expect((await caseOf([sums(0, 0)], [sums(24, 4), sums(0, 0)])).status).toBe("regressed");
    expect((await caseOf([sums(0, 0)], [sums(1, 0), sums(0, 1), sums(24, 4)])).status).toBe("steady");
  });

  test("samples of other questions never clear what the scores show", async () => {
    const others = evaluation({ sums: answered(1000, 0, 600, (id) => ({ question: `Other ${id}` })) });
    const { status, reasons } = await caseOf([sums(0, 0)], [others]);
    expect([status, reasons[1]]).toEqual([
      "regressed",
      "The documents differ for 1,000 questions of sums, which are not compared",
    ]);
  });

  const subjects = (changed: (subject: number) => [lost: number, gained: number]) =>
    evaluation(
      Object.fromEntries(
        Array.from({ length: 20 }, (_, at) => [`quiz_${at}`, answered(100, changed(at)[0], 60 + changed(at)[1])]),
      ),
      { group: "quiz" },
    );

  test.each([
    ["one unlucky subject of twenty is chance", (at) => (at === 0 ? [7, 0] : [2, 2]), []],
    ["one answer lost in every subject is a loss of the whole", () => [1, 0], ["score.quiz/none/exact_match"]],
    [
      "one subject's real loss shows, though the whole hides it",
      (at) => (at === 0 ? [14, 0] : [4, 4]),
      ["score.quiz_0/none/exact_match"],
    ],
  ])("%s", async (_name, changed, regressed) => {
    const { metrics } = await caseOf([subjects(() => [0, 0])], [subjects(changed)]);
    expect(metrics.filter(({ status }) => status === "regressed").map(({ metric }) => metric)).toEqual(regressed);
  });
});
