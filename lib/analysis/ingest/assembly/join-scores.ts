import type { ScoreSet } from "@/lib/domain/ingest/evidence";
import type { Score } from "@/lib/domain/runs/run";
import { lastAttempts } from "./unfinished-evaluations";

export interface SourcedScores extends ScoreSet {
  path: string;
}

type Phase = NonNullable<Score["phase"]>;

const PRECISION: ScoreSet["source"][] = ["manifest", "results", "table", "harness"];
const PHASE_WORDS = new Map<string, Phase>([
  ["before", "before"],
  ["pre", "before"],
  ["baseline", "before"],
  ["after", "after"],
  ["post", "after"],
]);

/** Only what sets a file apart from the run's other files counts: a whole upload may sit in `baseline/`. */
function phaseWordIn(path: string, runFolder: string): string | undefined {
  const shared = runFolder.split("/");
  const own = path
    .split("/")
    .filter((name, depth) => name !== shared[depth])
    .join("/");
  const words = own
    .replace(/(?:pre|post)[-_ ]?(?:merge|release|train\w*|process\w*)|\.post\d+/gi, "")
    .replace(/([a-z])([A-Z])/g, "$1 $2")
    .toLowerCase()
    .split(/[^a-z0-9]+/);
  return words.findLast((word) => PHASE_WORDS.has(word));
}

function withPhasesFromNames(sets: SourcedScores[], runFolder: string): SourcedScores[] {
  const words = sets.map((set) => (set.source === "harness" ? undefined : phaseWordIn(set.path, runFolder)));
  const several = new Set(sets.map((set) => set.path)).size > 1;
  return sets.map((set, index) => {
    const word = words[index];
    // Alone, `baseline` and `pre` more likely name a build than a phase.
    const phase = word && (several || word === "before" || word === "after") ? PHASE_WORDS.get(word) : undefined;
    return phase ? { ...set, scores: set.scores.map((score) => ({ phase, ...score })) } : set;
  });
}

/** The harness says "GSM8K" for whichever GSM8K task it ran. */
const taskOf = ({ task }: Score): string => task.replace(/^gsm8k.*/, "gsm8k");

function sameResult(precise: Score, printed: Score, fromHarness: boolean): boolean {
  const near =
    precise.value === printed.value ||
    (precise.value !== null && printed.value !== null && Math.abs(precise.value - printed.value) <= 5.1e-5);
  // A table shows a group member under its alias, which is the end of its name.
  const task = fromHarness
    ? taskOf(precise) === taskOf(printed)
    : precise.task === printed.task || precise.task.endsWith(`_${printed.task}`);
  return (
    near &&
    task &&
    precise.metric === printed.metric &&
    precise.filter === printed.filter &&
    (precise.phase ?? printed.phase) === (printed.phase ?? precise.phase)
  );
}

/** One list, in which a result that is both saved and printed appears once, with the phase that either gives it. */
export function joinScores(sets: SourcedScores[], runFolder: string): Score[] {
  const ranked = withPhasesFromNames(lastAttempts(sets), runFolder).sort(
    (a, b) => PRECISION.indexOf(a.source) - PRECISION.indexOf(b.source),
  );
  const joined: { score: Score; toldBy: Set<string> }[] = [];
  for (const { source, path, scores } of ranked) {
    // Two results in one file are two evaluations, even when they are equal.
    const teller = source === "results" || source === "manifest" ? source : `${source} ${path}`;
    const earlier = joined.filter(({ toldBy }) => !toldBy.has(teller));
    for (const score of scores) {
      const same = earlier.find(
        (each) => !each.toldBy.has(teller) && sameResult(each.score, score, source === "harness"),
      );
      if (!same) joined.push({ score, toldBy: new Set([teller]) });
      else if (same.toldBy.add(teller) && score.phase) same.score = { ...same.score, phase: score.phase };
    }
  }
  return withSiblingPhases(joined.map(({ score }) => score));
}

/** The harness names the phase of one row. The rows beside it, of the same evaluation, share it. */
function withSiblingPhases(scores: Score[]): Score[] {
  const evaluations: Score[][] = [];
  for (const score of scores) {
    const current = evaluations.at(-1);
    const continues = current?.every(
      (other) => other.task === score.task && (other.filter !== score.filter || other.metric !== score.metric),
    );
    if (current && continues) current.push(score);
    else evaluations.push([score]);
  }
  return evaluations.flatMap((rows) => {
    const phase = rows.find((row) => row.phase)?.phase;
    return phase ? rows.map((row) => ({ phase, ...row })) : rows;
  });
}
