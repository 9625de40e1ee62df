import { existsSync, readFileSync } from "node:fs";
import { resolve } from "node:path";
import { PEER_RUNS, peerNoiseOf } from "@/lib/analysis/regressions/detector/peer-noise";
import { byPosition } from "@/lib/analysis/regressions/detector/reference";
import type { HistoryRun } from "@/lib/domain/regressions/judgement";
import { countsFor } from "@/lib/domain/runs/counting";
import { groupBy } from "@/lib/util/collections";
import type { Line as ReplayedLine } from "./replay";
import { nightly } from "./runs";

/** Relative to the repository, where tests and benchmarks run. */
export const HISTORY_FOLDER = "../shared/corpus/history";

const PEER_FIELDS = ["model", "hardware", "kind"];
const CASE_FIELDS = [
  ...PEER_FIELDS,
  "gpus",
  "framework",
  "precision",
  "topology",
  "variant",
  "isl",
  "osl",
  "concurrency",
];

interface Line extends Record<string, unknown> {
  startedAt: string;
  image?: string;
  metrics?: HistoryRun["metrics"];
  scores?: NonNullable<HistoryRun["score"]>[];
  accuracyThreshold?: number;
}

export interface CorpusRun extends HistoryRun {
  line: Line;
  caseKey: string;
  peerKey: string;
}

export function hasCorpus(): boolean {
  return existsSync(resolve(HISTORY_FOLDER));
}

function toRun(text: string, index: number): CorpusRun {
  const line: Line = JSON.parse(text);
  const score = line.scores?.find(({ filter }) => filter === "flexible-extract") ?? null;
  const failed = score !== null && (score.value ?? 0) < (line.accuracyThreshold ?? 0);
  const keyOf = (fields: string[]): string => JSON.stringify(fields.map((field) => line[field]));
  const run = nightly(index, { position: new Date(line.startedAt).toISOString(), metrics: line.metrics ?? {}, score });
  return {
    ...run,
    verdict: failed ? "fail" : "unjudged",
    line,
    caseKey: keyOf(CASE_FIELDS),
    peerKey: keyOf(PEER_FIELDS),
  };
}

function peersOf(run: CorpusRun, all: CorpusRun[]): HistoryRun[][] {
  const similar = all.filter((other) => other.peerKey === run.peerKey && other.caseKey !== run.caseKey);
  const latest = similar
    .filter((other) => other.position < run.position && countsFor("history", other))
    .slice(-PEER_RUNS);
  return [...groupBy(latest, (other) => other.caseKey).values()];
}

/** The cases of a history file, each oldest first, every run with the peer noise that it would get when posted. */
export function readCases(name: "perf" | "accuracy"): CorpusRun[][] {
  const lines = readFileSync(resolve(HISTORY_FOLDER, `${name}.runs.jsonl`), "utf8")
    .trim()
    .split("\n");
  const all = [...new Set(lines)].map(toRun).sort(byPosition);
  const runs = all.map((run) => ({ ...run, peerNoise: peerNoiseOf(peersOf(run, all)) }));
  return [...groupBy(runs, (run) => run.caseKey).values()];
}

export function readLines(file: string): ReplayedLine[] {
  return readFileSync(file, "utf8")
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line));
}
