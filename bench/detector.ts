import { HISTORY_FOLDER, hasCorpus, readCases } from "@/lib/analysis/regressions/detector/testing/corpus";
import {
  detectorRule,
  fivePercentRule,
  ratesOf,
  unchangedRuns,
} from "@/lib/analysis/regressions/detector/testing/rates";

/** Prints how the regression detector and a flat 5% rule do on real nightlies. */
export async function benchDetector(): Promise<void> {
  if (!hasCorpus()) {
    console.log(`Skipped the detector benchmark: there is no corpus at ${HISTORY_FOLDER}.`);
    return;
  }
  const trials = unchangedRuns(readCases("perf"));
  const rules = { "5% worse than the previous run": fivePercentRule, Stressboard: detectorRule };
  console.log(`${trials.length} runs with three or more earlier runs in their case, all on the same image:\n`);
  console.log(
    "| Rule | Runs with an alarm | A planted 3% throughput drop caught | A planted 1.5× median TTFT caught |",
  );
  console.log("| --- | --- | --- | --- |");
  for (const [name, rule] of Object.entries(rules)) {
    const { alarms, throughputCaught, ttftCaught } = ratesOf(trials, rule);
    const cells = [alarms, throughputCaught, ttftCaught].map((rate) => `${(rate * 100).toFixed(1)}%`);
    console.log(`| ${name} | ${cells.join(" | ")} |`);
  }
}
