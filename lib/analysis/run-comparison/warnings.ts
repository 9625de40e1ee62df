/** What to know before trusting a comparison. None of it takes a number away. */
import { uniq } from "es-toolkit";
import { accuracyMetricOf, scoreLabel } from "@/lib/domain/accuracy/score-name";
import { valueInWords } from "@/lib/domain/run-comparison/words";
import { countsFor } from "@/lib/domain/runs/counting";
import type { Value } from "@/lib/domain/runs/dimensions";
import type { Score } from "@/lib/domain/runs/run";
import { groupBy, isPresent } from "@/lib/util/collections";
import { formatCount, formatPercent } from "@/lib/util/display";
import { listInWords } from "@/lib/util/text";
import type { Named } from "./subject";

/** Mean lengths vary by a few hundredths with the seed. */
const UNLIKE_LENGTHS = 1.1;
/** Past this, a run's ramps and tails weigh very differently. */
const UNLIKE_SIZES = 3;
const NOTABLE_ERROR_RATE = 0.01;

const WORKLOAD = {
  kind: "kind",
  model: "model",
  isl: "input length (ISL)",
  osl: "output length (OSL)",
  concurrency: "concurrency",
  requestRate: "request rate",
  streaming: "streaming",
} as const;

const sentence = (text: string): string => (/[.!?]$/.test(text) ? text : `${text}.`);
const listed = (values: Value[]): string => listInWords(uniq(values.map(valueInWords)), 8);

function farApart(values: (number | null | undefined)[], ratio: number): number[] {
  const known = values.filter(isPresent);
  return Math.max(...known) > ratio * Math.min(...known) + 0.5 ? known.map(Math.round) : [];
}

function unlikeWorkloads(runs: Named[]): string[] {
  const loaded = runs.filter(({ kind }) => kind !== "accuracy");
  const differing = (Object.keys(WORKLOAD) as (keyof typeof WORKLOAD)[]).flatMap((field) => {
    const values = (field === "kind" || field === "model" ? runs : loaded).map((run) => run[field]);
    // A load with no concurrency or rate has no such bound. Any other field is then just not known.
    const told = field === "concurrency" || field === "requestRate" ? values : values.filter(isPresent);
    return uniq(told).length > 1 ? [{ field, text: `${WORKLOAD[field]} is ${listed(told)}` }] : [];
  });
  const measured = (["input", "output"] as const).flatMap((side) => {
    const means = farApart(
      runs.map(({ metrics }) => metrics[`${side}_tokens.mean`]),
      UNLIKE_LENGTHS,
    );
    const isSaid = differing.some(({ field }) => field === (side === "input" ? "isl" : "osl"));
    return means.length > 0 && !isSaid ? `the measured ${side} length averages ${listed(means)} tokens` : [];
  });
  const parts = [...differing.map(({ text }) => text), ...measured];
  return parts.length > 0 ? [`The workloads differ: ${parts.join("; ")}.`] : [];
}

function unlikeMethods(runs: Named[]): string[] {
  const tools = uniq(runs.map(({ loadTool }) => loadTool).filter(isPresent));
  // A sweep sends more requests at a higher load, on purpose.
  const atOneLoad = uniq(runs.map(({ concurrency, requestRate }) => `${concurrency} ${requestRate}`)).length === 1;
  const sizes = farApart(
    runs.filter((run) => countsFor("baseline", run)).map(({ requests }) => requests.ok),
    UNLIKE_SIZES,
  );
  return [
    tools.length > 1 && `The load tools differ: ${listed(tools)}. They do not all count tokens and time alike.`,
    atOneLoad && sizes.length > 0 && `The loads differ in size: ${listed(sizes)} requests were answered.`,
  ].filter((text) => text !== false);
}

function unlikeEvaluations(runs: Named[]): string[] {
  const scores = groupBy(
    runs.flatMap((run) => run.scores.filter(({ group }) => !group)),
    accuracyMetricOf,
  );
  return (["samples", "shots"] as const).flatMap((field) => {
    const valuesOf = (own: Score[]): number[] => uniq(own.map((score) => score[field]).filter(isPresent));
    const [first, ...others] = [...scores.values()].filter((own) => valuesOf(own).length > 1);
    if (!first?.[0]) return [];
    const more = others.some((own) => own[0]?.task !== first[0]?.task) ? ", and other tasks differ too" : "";
    return `The evaluations differ: ${scoreLabel(first[0].task)} has ${listed(valuesOf(first))} ${field}${more}.`;
  });
}

function ofRun(run: Named): string[] {
  const { name, verdict, summary, cutDown, excluded, requests } = run;
  const errored = requests.errored ?? 0;
  const errorRate = errored / (errored + (requests.ok ?? 0));
  const isBelieved = countsFor("numbers", run);
  return [
    !isBelieved && `${name} ${verdict === "fail" ? "failed" : "is invalid"}: ${summary}`,
    isBelieved &&
      errorRate >= NOTABLE_ERROR_RATE &&
      `In ${name}, ${formatCount(errored)} of the requests (${formatPercent(errorRate)}) failed, and its latencies leave them out`,
    cutDown && `${name} is shortened. ${cutDown}`,
    excluded && `${name} is excluded: ${excluded}`,
  ].flatMap((text) => (text ? sentence(text) : []));
}

export function warningsAbout(runs: Named[]): string[] {
  return [...unlikeWorkloads(runs), ...unlikeMethods(runs), ...unlikeEvaluations(runs), ...runs.flatMap(ofRun)];
}
