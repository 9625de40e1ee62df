/** A comparison in one sentence. */

import { sortBy } from "es-toolkit";
import { scoreLabel } from "@/lib/domain/accuracy/score-name";
import type { Changes, MetricChanges, ScoreChanges } from "@/lib/domain/run-comparison/run-comparison";
import { countsFor } from "@/lib/domain/runs/counting";
import { metricInfo } from "@/lib/domain/runs/metrics";
import { isPresent } from "@/lib/util/collections";
import { formatChange, formatPercent } from "@/lib/util/display";
import { listInWords } from "@/lib/util/text";
import type { Named } from "./subject";

interface Row extends Changes {
  noun: string;
  /** A throughput or a score is the thing most asked for. A tail is said only where nothing else moved. */
  rank: number;
}

function rowsOf(metrics: MetricChanges[], scores: ScoreChanges[]): Row[] {
  const ofMetrics = metrics
    .filter(({ headline }) => headline)
    .map((row) => {
      const { label, stat } = metricInfo(row.metric);
      const rank = row.metric === "output_throughput" ? 0 : stat === null || stat === "p99" ? 2 : 1;
      return { ...row, rank, noun: label.replace(/^.(?=[a-z])/, (initial) => initial.toLowerCase()) };
    });
  const ofScores = scores
    .filter(({ group, phase }) => !group && phase !== "before")
    .map((row, at) => ({ ...row, rank: at === 0 ? 0 : 1, noun: `${scoreLabel(row.score.split("/")[0] ?? "")} score` }));
  return [...ofScores, ...ofMetrics].filter(({ changes }) => changes.slice(1).some((change) => change !== null));
}

const sizeOf = ({ changes }: Row, at: number): number => Math.abs(Math.log1p(changes[at] ?? 0));

function moveOf({ noun, changes }: Row, at: number, reference?: string): string {
  const change = changes[at] ?? 0;
  const [move, link] =
    change >= 1
      ? [`${formatChange(change)} the ${noun}`, "of"]
      : [`${formatPercent(Math.abs(change))} ${change > 0 ? "higher" : "lower"} ${noun}`, "than"];
  return reference ? `${move} ${link} ${reference}` : move;
}

/** The largest gain and the largest loss, each among the most telling metrics that have one. */
function ofMoves(rows: Row[], runs: Named[]): string | null {
  const all = rows.flatMap((row) => runs.flatMap((run, at) => (row.changes[at] ? [{ row, run, at }] : [])));
  const [gain, loss] = (["better", "worse"] as const).map((status) => {
    const moves = all.filter(({ row, at }) => row.statuses[at] === status);
    return sortBy(moves, [({ row }) => row.rank, ({ row, at }) => -sizeOf(row, at)])[0];
  });
  // Less throughput with a better TPOT is a loss first of all.
  const [first, second] = sortBy([gain, loss].filter(isPresent), [({ row }) => row.rank]);
  if (!first) return null;
  const who = first.run === second?.run ? "but" : `and ${second?.run.name} has`;
  const rest = second ? `, ${who} ${moveOf(second.row, second.at)}` : "";
  return `${first.run.name} has ${moveOf(first.row, first.at, runs[0]?.name)}${rest}`;
}

function ofNoMove(rows: Row[]): string {
  if (rows.length === 0) return "The reference has no headline metric or score in common with the others";
  const changed = rows.flatMap(({ changes, statuses, values }) =>
    changes.flatMap((change, at) => (at === 0 || values[at] === null ? [] : [{ change, status: statuses[at] }])),
  );
  if (changed.every(({ status }) => status === "within-noise"))
    return "No headline metric moved beyond its noise limit";
  const largest = Math.max(...changed.map(({ change }) => Math.abs(change ?? 0)));
  return largest === 0
    ? "The headline metrics are the same"
    : `The headline metrics differ by ${formatPercent(largest)} at most`;
}

export function summaryOf(runs: Named[], metrics: MetricChanges[], scores: ScoreChanges[]): string {
  const rows = rowsOf(metrics, scores);
  const moves = ofMoves(rows, runs);
  const broken = runs.filter((run) => !countsFor("numbers", run)).map(({ name }) => name);
  if (broken.length === 0) return moves ?? ofNoMove(rows);
  return `${listInWords(broken, 3)} did not pass${moves ? `. ${moves}` : ""}`;
}
