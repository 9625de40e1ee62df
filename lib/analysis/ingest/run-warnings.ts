/** A run's warnings follow from its present fields, so an edit or an alias can add one or end it. */

import { uniq } from "es-toolkit";
import type { GateInput, Ungated } from "@/lib/analysis/gates/gate";
import { KEEP_LOGS_ADVICE, workerLogsNotKept } from "@/lib/analysis/gates/logs";
import { lengthsLabel } from "@/lib/domain/runs/case-label";
import { type Fields, SCALAR_FIELDS } from "@/lib/domain/runs/fields";
import { metricInfo } from "@/lib/domain/runs/metrics";
import { chipOf } from "@/lib/domain/runs/names";
import { differences } from "@/lib/domain/runs/serving-settings";
import { isPresent } from "@/lib/util/collections";
import { DAY_MS, formatCount, formatTime } from "@/lib/util/display";
import { clip, listInWords } from "@/lib/util/text";
import { nearestLengths } from "./measured-lengths";
import { type Aliases, comparable, type SettledFields } from "./settle-fields";
import type { Start } from "./start-time";

const ASKS_FOR_START = /\bgive startedAt\b/i;
const ABOUT_FIELDS =
  /The given value was used\.$|^The run has no (?:model|hardware)\. |^Its scores are of |^[IO]SL was set to /;

/** Whether a warning is one that `runWarnings` gives or withholds by the run's fields. */
export function dependsOnFields(warning: string): boolean {
  return ABOUT_FIELDS.test(warning) || ASKS_FOR_START.test(warning) || warning.startsWith(KEEP_LOGS_ADVICE);
}

/** When a field contradicts an artifact, the field wins and a warning says so. */
function contradictions(stated: Fields, found: Fields, start: Start, aliases: Aliases): string[] {
  const warning = (name: string, given: unknown, read: unknown): string =>
    `${name} was given as ${clip(String(given), 120)}, but the artifacts say ${clip(String(read), 120)}. The given value was used.`;
  const scalars = SCALAR_FIELDS.filter((name) => stated[name] !== undefined && found[name] !== undefined).filter(
    (name) => {
      if (name === "startedAt")
        return !start.ahead && Math.abs(Date.parse(start.time) - Date.parse(found.startedAt ?? "")) > DAY_MS;
      const [a, b] = [comparable(name, stated[name], aliases), comparable(name, found[name], aliases)];
      if (name === "hardware" && a === chipOf(b).toLowerCase()) return false;
      return name === "test" ? !a.endsWith(b) && !b.endsWith(a) && !b.endsWith(`[${a}]`) : a !== b;
    },
  );
  const settings = (["profile", "env"] as const).flatMap((map) =>
    differences(stated[map] ?? {}, found[map] ?? {}).flatMap(({ key, base, head }) =>
      base !== null && head !== null ? [warning(`${map}.${key}`, base, head)] : [],
    ),
  );
  return [
    ...scalars.map((name) => warning(name, name === "startedAt" ? start.time : stated[name], found[name])),
    ...settings,
  ];
}

function startWarnings({ ahead, isArrival }: Start, stated: Fields): string[] {
  if (!ahead) return [];
  const source = stated.startedAt ? "startedAt" : "The start time in the artifacts";
  const used = isArrival ? "The time of arrival" : "The start time in the artifacts";
  return [
    `${source} is ${formatTime(ahead)}, which is in the future: over a day after the run arrived. ${used} was used. Check the node's clock, or edit the run's startedAt.`,
  ];
}

function unmatchedWarning({ pathPattern, source }: Ungated): string {
  return `pathPattern ${pathPattern} does not match ${source ?? "a run with no path"}, which took no field from it. A pattern begins at the top of the upload, and **/ stands for any folders.`;
}

function labelWarnings(run: Ungated): string[] {
  // A functional test has no model, and needs none.
  const measures =
    Object.keys(run.metrics).some((key) => !metricInfo(key).server) ||
    run.scores.length > 0 ||
    run.requests.ok !== null;
  const lacking = [measures && run.model === null ? "model" : null, run.hardware === null ? "hardware" : null].filter(
    (name) => name !== null,
  );
  return lacking.map(
    (name) =>
      `The run has no ${name}. Give the ${name} field, or edit it on the run's page or with PATCH /api/v1/runs/{id}.`,
  );
}

/** Where the scores alone name the model, a field that contradicts them has its own warning. */
function scoredModelWarnings({ run, inputs }: GateInput, aliases: Aliases): string[] {
  const key = (model: string): string => comparable("model", model, aliases);
  const known = [run.model, inputs.found.model].filter(isPresent).map(key);
  const others = (inputs.scoredModels ?? []).filter((model) => !known.includes(key(model)));
  if (others.length === 0) return [];
  return [
    `Its scores are of ${listInWords(others)}, but the run is of ${run.model ?? "no model"}. If that is one model, add an alias in Settings. If not, post them apart.`,
  ];
}

/** Lengths far from their setting mean another workload than the case names, or streams that were cut short. */
function lengthWarnings({ run, inputs }: GateInput): string[] {
  const { forcedOutputTokens, drawsShorterLengths = true } = inputs;
  const targets =
    drawsShorterLengths || run.lengthsMeasured
      ? { osl: forcedOutputTokens }
      : { isl: run.isl, osl: forcedOutputTokens ?? run.osl };
  return Object.entries(targets).flatMap(([name, target]) => {
    const measured = run.metrics[name === "isl" ? "input_tokens.mean" : "output_tokens.mean"];
    if (!target || measured === undefined || Math.abs(measured - target) <= Math.max(16, target * 0.25)) return [];
    const meaning =
      name === "osl" && forcedOutputTokens && measured < target
        ? "With ignore_eos, that means that streams were cut short, and counted as successes."
        : "The case uses the setting.";
    return [
      `${name.toUpperCase()} was set to ${formatCount(target)} but measured ${formatCount(measured)} on average. ${meaning}`,
    ];
  });
}

function driftWarnings({ run, inputs: { measuredLengths: own, nearLengths } }: GateInput): string[] {
  if (!run.lengthsMeasured || !own || !nearLengths || nearestLengths(own, [nearLengths])) return [];
  return [
    `Its lengths measured ${lengthsLabel(own)}, and it joined the history of ${lengthsLabel(nearLengths)}. If it is another workload, give isl and osl.`,
  ];
}

export function runWarnings(
  input: GateInput,
  { stated, match }: SettledFields,
  start: Start,
  aliases: Aliases,
): string[] {
  const { run, inputs } = input;
  return uniq([
    ...startWarnings(start, stated),
    ...contradictions(stated, inputs.found, start, aliases),
    ...(run.pathPattern && !match ? [unmatchedWarning(run)] : []),
    ...labelWarnings(run),
    ...scoredModelWarnings(input, aliases),
    ...lengthWarnings(input),
    ...driftWarnings(input),
    ...(workerLogsNotKept(input) ? [`${KEEP_LOGS_ADVICE}.`] : []),
    ...(inputs.fromLate?.warnings ?? []),
    ...inputs.warnings.filter((warning) => !(stated.startedAt && ASKS_FOR_START.test(warning))),
  ]).slice(0, 50);
}
