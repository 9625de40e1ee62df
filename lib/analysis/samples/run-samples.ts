/** Which of a run's files hold the answers behind its scores, and what they add up to. */
import { maxBy, sortBy, sumBy, uniq } from "es-toolkit";
import type { Artifact, Score } from "@/lib/domain/runs/run";
import {
  type Answers,
  MARKS,
  RESULTS,
  type RunSamples,
  resultAt,
  SAMPLES_FORMAT,
  type SampleMarks,
  UNMARKED,
} from "@/lib/domain/samples/marks";
import type { Measure, Results, SampleSummary } from "@/lib/domain/samples/samples";
import { measureName } from "@/lib/domain/samples/words";
import { countBy, groupBy, isPresent } from "@/lib/util/collections";
import { formatCount, formatScore } from "@/lib/util/display";
import { baseName } from "@/lib/util/paths";
import { compareNaturally } from "@/lib/util/text";

export interface ScoredRun {
  scores: Score[];
  artifacts: Pick<Artifact, "name" | "sha256" | "format">[];
}

/** lm-eval puts one time in the names of all the files of an evaluation. */
const STAMP = /_(\d{4}-\d\d-\d\dT\d\d[\d.:-]*\d)/;
const stampOf = (path: string): string => STAMP.exec(baseName(path))?.[1] ?? "";

/** A printed table rounds its scores. */
const ROUNDING = 0.0006;
const MOST_WARNINGS = 5;

/** Only the file's name tells its task. One that was renamed goes by the tasks that the run has scores for. */
function taskOf(path: string, scores: Score[]): string {
  const stem = baseName(path).replace(/\.jsonl?(?:\.\w+)?$/, "");
  const [before = stem, stamp] = stem.split(STAMP);
  const named = before.replace(/^(?:.*[_.-])??samples[_-]/, "");
  const tasks = uniq(scores.map(({ task }) => task));
  if (tasks.includes(named) || (stamp && before.startsWith("samples_"))) return named;
  const within = maxBy(
    tasks.filter((task) => stem.includes(task)),
    ({ length }) => length,
  );
  return within ?? (tasks.length === 1 && tasks[0] ? tasks[0] : named);
}

function groupsOf(task: string, scores: Score[]): string[] {
  const groups: string[] = [];
  const above = (member: string): string | undefined => scores.find((each) => each.task === member)?.group;
  for (let group = above(task); group && group !== task && !groups.includes(group); group = above(group))
    groups.push(group);
  return groups;
}

export function resultsOf(marks: string): Results {
  return countBy([...marks].map((_, at) => resultAt(marks, at)).filter(isPresent), RESULTS, (result) => result);
}

export const totalOf = (results: Results): number => sumBy(RESULTS, (result) => results[result]);

const flipped = (marks: string): string =>
  marks.replace(/./g, (mark) => (mark === UNMARKED ? mark : mark === MARKS.right ? MARKS.wrong : MARKS.right));

function readingOf(name: string, file: Answers["file"], scores: Score[]) {
  const task = taskOf(name, scores);
  const [own, groups] = [scores.filter((score) => score.task === task), groupsOf(task, scores)];
  const filters = uniq(own.map(({ filter }) => filter ?? "none"));
  const measures = file.measures.flatMap(({ filter: filterKey, metric, marks }) => {
    if (marks === null) return [];
    const unnamed = (turn: number): string => filters[turn] ?? (turn === 0 ? "none" : `filter ${turn + 1}`);
    const filter = typeof filterKey === "string" ? filterKey : unnamed(filterKey);
    const given = own.filter((score) => (score.filter ?? "none") === filter && score.metric === metric);
    const results = resultsOf(marks);
    const [questions, mean] = [totalOf(results), results.right / totalOf(results)];
    const agreeing = given.filter(({ value }) => value !== null && Math.abs(value - mean) < ROUNDING);
    const final = given.find(({ phase }) => phase === "after") ?? given.find(({ phase }) => !phase) ?? given[0];
    const answers = { task, filter, metric, groups, file, filterKey };
    return {
      answers: { ...answers, marks: final?.lowerIsBetter ? flipped(marks) : marks },
      isFinal: agreeing.some((score) => score.phase === final?.phase),
      isOfScore: agreeing.length > 0,
      doubt:
        final?.samples && file.ids.length < final.samples
          ? `it has ${formatCount(file.ids.length)} of the ${formatCount(final.samples)} questions that were scored`
          : isPresent(final?.value) && agreeing.length === 0 && questions > 0
            ? `its answers come to ${formatScore(mean)} in ${metric}, and the run's score is ${formatScore(final.value)}`
            : undefined,
    };
  });
  return {
    name,
    task,
    file,
    answers: measures.map(({ answers }) => answers),
    isFinal: measures.length > 0 && measures.every(({ isFinal }) => isFinal),
    isBeforeLoad: measures.some(({ isFinal, isOfScore }) => isOfScore && !isFinal),
    doubt: [file.damage, measures.map(({ doubt }) => doubt).find(isPresent)].filter(isPresent).join("; "),
  };
}

/** A benchmark of fifty subjects may have the same thing wrong with each. */
export function firstFew(warnings: string[]): string[] {
  const more = warnings.length - MOST_WARNINGS;
  return more > 1 ? [...warnings.slice(0, MOST_WARNINGS), `There are ${more} more warnings like these.`] : warnings;
}

/**
 * A folder may hold several evaluations of a task: a retry, one before the load and one after it, or those of a study's
 * other runs. The file that stands is the one whose answers give the run's final score.
 */
export function samplesOf({ scores, artifacts }: ScoredRun, marks: Map<string, SampleMarks>): RunSamples {
  const files = artifacts.filter(({ format }) => format === SAMPLES_FORMAT);
  const stamps = artifacts.filter(({ format }) => format === "lm-eval-results").map(({ name }) => stampOf(name));
  const isForeign = (name: string): boolean =>
    stamps.length > 0 && [stampOf(name), ...stamps].every(Boolean) && !stamps.includes(stampOf(name));
  const readings = files
    .flatMap(({ name, sha256 }) => {
      const own = marks.get(sha256);
      return own ? [readingOf(name, { ...own, sha256 }, scores)] : [];
    })
    .filter(({ name, isFinal, isBeforeLoad }) => isFinal || !(isBeforeLoad || isForeign(name)));
  const ranked = sortBy(readings, [
    ({ name }) => Number(!isForeign(name)),
    ({ isFinal }) => Number(isFinal),
    ({ name }) => Number(/after|post/i.test(name)),
    ({ name }) => stampOf(name),
    "name",
  ]);
  const standing = [...groupBy(ranked, ({ task }) => task).values()]
    .flatMap((ofTask) => ofTask.slice(-1))
    .sort((a, b) => compareNaturally(a.task, b.task));
  return {
    answers: standing.flatMap(({ answers }) => answers),
    graded: uniq(
      standing.flatMap(({ file }) => file.measures.filter((each) => !each.marks).map(({ metric }) => metric)),
    ),
    warnings: firstFew([
      ...files.filter(({ sha256 }) => !marks.has(sha256)).map(({ name }) => `${name} is no longer stored.`),
      ...standing.filter(({ doubt }) => doubt).map(({ name, doubt }) => `${name}: ${doubt}.`),
    ]),
  };
}

export type Member = Measure & Pick<Answers, "groups">;

export const rowOf = ({ task, filter, metric, groups }: Member) => ({ task, filter, metric, group: groups[0] ?? null });

/** Each group with its tasks, for each filter and metric that they have. The outermost come first. */
export function byGroup<T extends Member>(tasks: T[]): [Member, T[]][] {
  const memberships = tasks.flatMap((member) =>
    member.groups.map((task, depth) => ({
      member,
      group: { ...member, task, groups: member.groups.slice(depth + 1) },
    })),
  );
  const outermostFirst = sortBy(memberships, [({ group }) => group.groups.length]);
  return [...groupBy(outermostFirst, ({ group }) => measureName(group)).values()].flatMap((own): [Member, T[]][] =>
    own[0] ? [[own[0].group, own.map(({ member }) => member)]] : [],
  );
}

/** A task, or the tasks of a group. */
export function within<T extends Member>({ task, filter, metric }: Measure, tasks: T[]): T[] {
  return tasks.filter(
    (each) => [each.task, ...each.groups].includes(task) && each.filter === filter && each.metric === metric,
  );
}

export function summaryOf({ answers, graded, warnings }: RunSamples): SampleSummary {
  function counted(member: Member, own: Answers[]) {
    const results = resultsOf(own.map(({ marks }) => marks).join(""));
    return { ...rowOf(member), questions: totalOf(results), results };
  }
  return {
    tasks: answers.map((each) => counted(each, [each])),
    groups: byGroup(answers).map(([group, own]) => counted(group, own)),
    graded,
    warnings,
  };
}
