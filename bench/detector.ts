/** How the regression detector does on real nightlies and on synthetic ones, beside a flat 5% rule and Otava. */
import fs from "node:fs";
import path from "node:path";
import { pathToFileURL } from "node:url";
import { range } from "es-toolkit";
import { hasCorpus, readCases, readLines } from "@/lib/analysis/regressions/detector/testing/corpus";
import { isConfirmed, largeSteps } from "@/lib/analysis/regressions/detector/testing/hindsight";
import {
  detectorRule,
  fivePercentRule,
  ratesOf,
  unchangedRuns,
} from "@/lib/analysis/regressions/detector/testing/rates";
import { type Line, replay } from "@/lib/analysis/regressions/detector/testing/replay";
import { nightAt, sweepLines } from "@/lib/analysis/regressions/detector/testing/sweeps";
import { byFivePercent, byOtava, OTAVA_VERSION, type Trial } from "./detector-rivals";

const TOOL = "../shared/tools/trials.mjs";
const ATOM = "../shared/corpus/history-atom/rocm-atom.runs.jsonl";
const TRIALS = 100;

type Cut = { before: Line[]; after: Line[] };
type Plant = (metric: string) => number;

interface Tool {
  trialsOf(file: string, count: number): Cut[];
  planted(cut: Cut, plant: Plant): Line[];
  PLANTS: Record<string, Plant>;
}

const byStressboard = (trials: Trial[]): boolean[] =>
  trials.map(({ lines, from }) =>
    replay(lines).some(({ state, confirmed, startedAt }) => state === "open" && confirmed && startedAt >= from),
  );

const RULES: Record<string, (trials: Trial[]) => boolean[]> = {
  Stressboard: byStressboard,
  "A flat 5%": byFivePercent,
  ...(process.env.STRESSBOARD_BENCH_OTAVA === "0" ? {} : { [`Otava ${OTAVA_VERSION}`]: byOtava }),
};

const percent = (share: number): string => `${(100 * share).toFixed(share < 0.1 ? 1 : 0)}%`;
const printRow = (...cells: string[]): void => console.log(`| ${cells.join(" | ")} |`);

function printTrials({ planted, PLANTS }: Tool, histories: [string, Cut[]][]): void {
  printRow("History", "Rule", ...Object.keys(PLANTS));
  for (const [history, cuts] of histories)
    for (const [name, rule] of Object.entries(RULES)) {
      const shares = Object.values(PLANTS).map((plant) => {
        const trials = cuts.map((cut) => ({
          lines: planted(cut, plant),
          from: cut.before.at(-1)?.startedAt.slice(0, 10) ?? "",
        }));
        return rule(trials).filter(Boolean).length / cuts.length;
      });
      printRow(`${history}, ${cuts.length} trials`, name, ...shares.map(percent));
    }
}

function syntheticCuts(noise: number): Cut[] {
  return range(TRIALS).map((seed) => {
    const lines = sweepLines({ seed: 1000 + seed, nights: 18, noise, nightlyNoise: noise / 3 });
    const isBefore = ({ startedAt }: Line): boolean => startedAt < nightAt(15);
    return { before: lines.filter(isBefore), after: lines.filter((line) => !isBefore(line)) };
  });
}

function printReplay(file: string): void {
  const lines = readLines(file);
  const [items, steps] = [replay(lines), largeSteps(lines)];
  const confirmed = items.filter((item) => item.confirmed);
  const recovered = confirmed.filter(({ state }) => state === "recovered").length;
  const caught = steps.filter((step) => isConfirmed(step, items)).length;
  console.log(
    `${path.basename(file)}: ${items.length} listed, ${confirmed.length} confirmed, ${recovered} of those recovered; ${caught} of ${steps.length} large steps confirmed.`,
  );
}

function printSingleRuns(): void {
  const trials = unchangedRuns(readCases("perf"));
  printRow(`Rule, on ${trials.length} InferenceX runs`, "Flagged", "3% less throughput", "1.5× TTFT");
  for (const [name, rule] of Object.entries({ Stressboard: detectorRule, "A flat 5%": fivePercentRule })) {
    const { alarms, throughputCaught, ttftCaught } = ratesOf(trials, rule);
    printRow(name, ...[alarms, throughputCaught, ttftCaught].map(percent));
  }
}

/** `STRESSBOARD_BENCH_HISTORY` adds a `runs.jsonl` of your own. */
export async function benchDetector(): Promise<void> {
  if (!hasCorpus() || !fs.existsSync(TOOL)) {
    console.log("Skipped the detector benchmark: there is no corpus in ../shared.");
    return;
  }
  const tool: Tool = await import(pathToFileURL(path.resolve(TOOL)).href);
  const files = [ATOM, process.env.STRESSBOARD_BENCH_HISTORY ?? []].flat();
  printTrials(tool, [
    ...files.map((file): [string, Cut[]] => [path.basename(file), tool.trialsOf(file, TRIALS)]),
    ...[0.01, 0.02].map((noise): [string, Cut[]] => [`synthetic, ${percent(noise)} noise`, syntheticCuts(noise)]),
  ]);
  console.log();
  files.forEach(printReplay);
  console.log();
  printSingleRuns();
}
