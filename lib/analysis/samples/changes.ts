/** The answers that changed between two runs, and whether chance explains them. */
import { memoize, sortBy, sumBy, uniq, uniqBy } from "es-toolkit";
import { scoreLabel } from "@/lib/domain/accuracy/score-name";
import { describeDifference, differences } from "@/lib/domain/runs/serving-settings";
import { type Answers, FLAWS, MARKS, type RunSamples, UNMARKED } from "@/lib/domain/samples/marks";
import type { SampleChanges, TaskChanges } from "@/lib/domain/samples/samples";
import { describeTest, measureLabel, measureName, RESULT_LABELS } from "@/lib/domain/samples/words";
import { formatCount, plural } from "@/lib/util/display";
import { listInWords } from "@/lib/util/text";
import { mcNemar } from "./mcnemar";
import { type Pairing, pairQuestions, type QuestionPair } from "./pair-questions";
import { byGroup, type Member, resultsOf, rowOf } from "./run-samples";

/** How often chance alone may be taken for a change, over all the tests of one comparison. */
export const LEVEL = 0.05;

/** `pairs` has the questions that both runs have a mark for. */
export interface PairedTask extends Member, Pairing {
  base: Answers;
  head: Answers;
  lost: QuestionPair[];
  gained: QuestionPair[];
}

export interface TestedRow extends TaskChanges {
  /** Its outermost group, or itself. */
  benchmark: string;
  /** What its p is held against. */
  level: number;
}

export function pairTasks(baseRun: RunSamples, headRun: RunSamples): PairedTask[] {
  const heads = new Map(headRun.answers.map((each) => [measureName(each), each]));
  const headFiles = new Map(headRun.answers.map(({ task, file }) => [task, file]));
  const pairingOf = memoize(({ task, file }: Answers) => pairQuestions(file, headFiles.get(task) ?? file), {
    getCacheKey: ({ task }) => task,
  });
  return baseRun.answers.flatMap((base) => {
    const head = heads.get(measureName(base));
    if (!head) return [];
    const { pairs: all, documentsDiffer } = pairingOf(base);
    const pairs = all.filter((at) => base.marks[at.base] !== UNMARKED && head.marks[at.head] !== UNMARKED);
    const wasRight = (at: QuestionPair): boolean => base.marks[at.base] === MARKS.right;
    const changed = pairs.filter((at) => wasRight(at) !== (head.marks[at.head] === MARKS.right));
    const [lost, gained] = [changed.filter(wasRight), changed.filter((at) => !wasRight(at))];
    const { task, filter, metric, groups } = head.groups.length > 0 ? head : base;
    return { task, filter, metric, groups, base, head, pairs, documentsDiffer, lost, gained };
  });
}

function tested(member: Member, tasks: PairedTask[], level: number): TestedRow {
  const resultsIn = (side: "base" | "head", among: "pairs" | "lost" = "pairs") =>
    resultsOf(tasks.map((each) => each[among].map((at) => each[side].marks[at[side]]).join("")).join(""));
  const countOf = (list: "pairs" | "lost" | "gained"): number => sumBy(tasks, (each) => each[list].length);
  const [lost, gained] = [countOf("lost"), countOf("gained")];
  const p = mcNemar(lost, gained);
  return {
    ...rowOf(member),
    compared: countOf("pairs"),
    lost,
    gained,
    p,
    status: p >= level ? "steady" : lost > gained ? "regressed" : "improved",
    base: resultsIn("base"),
    head: resultsIn("head"),
    lostAs: resultsIn("head", "lost"),
    promptsDiffer: sumBy(tasks, ({ pairs }) => pairs.filter(({ promptDiffers }) => promptDiffers).length),
    documentsDiffer: sumBy(tasks, ({ documentsDiffer }) => documentsDiffer),
    benchmark: member.groups.at(-1) ?? member.task,
    level,
  };
}

/**
 * Of 57 subjects, three would pass 5% by chance. So whole benchmarks share the level among themselves, and a subject
 * shares it with every row (Bonferroni). Only a loss raises an alarm, so each of the two spends half of it.
 */
export function testTasks(paired: PairedTask[], level = LEVEL): { tasks: TestedRow[]; groups: TestedRow[] } {
  const groups = byGroup(paired);
  const members = [...paired, ...groups.map(([group]) => group)];
  const wholes = members.filter((each) => each.groups.length === 0).length;
  const levelOf = (member: Member): number => level / (member.groups.length === 0 ? wholes : members.length);
  return {
    tasks: paired.map((each) => tested(each, [each], levelOf(each))),
    groups: groups.map(([group, own]) => tested(group, own, levelOf(group))),
  };
}

/** A loss before a gain, a whole benchmark before its subjects, and then the surest. */
export function mostTellingFirst(rows: TestedRow[]): TestedRow[] {
  return sortBy(rows, [
    ({ compared }) => Number(compared === 0),
    ({ status }) => ["regressed", "improved", "steady"].indexOf(status),
    ({ group }) => Number(group !== null),
    "p",
    ({ lost, gained }) => -lost - gained,
  ]);
}

/** Whatever makes the two runs' questions unlike. */
export function cautionsOf(base: RunSamples, head: RunSamples, paired: PairedTask[]): string[] {
  const tasks = uniqBy(paired, ({ task }) => task);
  const named = (own: Member[]): string => listInWords(uniq(own.map(({ task }) => scoreLabel(task))));
  function counted(countIn: (task: PairedTask) => number, say: (questions: string) => string): string[] {
    const own = tasks.filter((task) => countIn(task) > 0);
    return own.length > 0 ? [say(`${plural(sumBy(own, countIn), "question")} of ${named(own)}`)] : [];
  }
  const having = (trait: "promptDiffers" | "documentDiffers") => (task: PairedTask) =>
    task.pairs.filter((pair) => pair[trait]).length;
  const settings = uniq(
    tasks.flatMap((each) => differences(each.base.file.settings, each.head.file.settings).map(describeDifference)),
  );
  const ofSide = (side: "base" | "head", { answers, warnings }: RunSamples): string[] => {
    const alone = answers.filter((each) => !tasks.some(({ task }) => task === each.task));
    const unshared = (task: PairedTask): number =>
      task[side].file.ids.length - task.pairs.length - task.documentsDiffer;
    return [
      ...warnings.map((warning) => `In the ${side}, ${warning.replace(/^There /, "there ")}`),
      ...(alone.length > 0 ? [`Only the ${side} has samples of ${named(alone)}.`] : []),
      ...counted(unshared, (questions) => `Only the ${side} answered ${questions}.`),
    ];
  };
  return [
    ...counted(
      having("promptDiffers"),
      (questions) =>
        `The prompts differ for ${questions}, so a change may come from the prompt and not from the model.`,
    ),
    ...counted(
      ({ documentsDiffer }) => documentsDiffer,
      (questions) => `The documents differ for ${questions}, which are not compared.`,
    ),
    ...counted(
      having("documentDiffers"),
      (questions) => `The documents differ for ${questions}, though they ask the same.`,
    ),
    ...(settings.length > 0 ? [`The generation settings differ: ${listInWords(settings)}.`] : []),
    ...ofSide("base", base),
    ...ofSide("head", head),
  ];
}

function summaryOf(row: TestedRow | undefined, base: RunSamples, head: RunSamples): string {
  if (!row?.compared) {
    const lacking = Object.entries({ base, head }).filter(([, run]) => run.answers.length === 0);
    if (lacking.length === 0) return "The runs have no question in common";
    return `${lacking.length > 1 ? "Neither run has" : `The ${lacking[0]?.[0]} has no`} samples that are marked right or wrong`;
  }
  if (row.lost + row.gained === 0) return "No answer went from right to wrong, or back";
  const flaws = FLAWS.filter((flaw) => row.lostAs[flaw] > 0).map(
    (flaw) => `${formatCount(row.lostAs[flaw])} ${RESULT_LABELS[flaw].toLowerCase()}`,
  );
  const verdict = { regressed: "got worse", improved: "got better", steady: "moved no more than chance would" };
  const lostAs = row.status === "regressed" && flaws.length > 0 ? `. Of those lost: ${listInWords(flaws)}` : "";
  return `${measureLabel(row)} ${verdict[row.status]}: ${describeTest(row)}${lostAs}`;
}

export function changesBetween(base: RunSamples, head: RunSamples): SampleChanges {
  const paired = pairTasks(base, head);
  const { tasks, groups } = testTasks(paired);
  const all = mostTellingFirst([...groups, ...tasks]);
  const leading = all.find(({ lost, gained }) => lost + gained > 0) ?? all[0];
  const shown = ({ benchmark: _benchmark, level: _level, ...row }: TestedRow): TaskChanges => row;
  return {
    summary: summaryOf(leading, base, head),
    leading: leading ? { task: leading.task, filter: leading.filter, metric: leading.metric } : null,
    tasks: tasks.map(shown),
    groups: groups.map(shown),
    graded: uniq([...base.graded, ...head.graded]),
    warnings: cautionsOf(base, head, paired),
  };
}
