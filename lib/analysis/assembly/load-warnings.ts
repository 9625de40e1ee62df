import type { LoadCourse } from "@/lib/analysis/liveness/load-course";
import { formatCount, plural } from "@/lib/domain/display";
import type { Fields } from "@/lib/domain/fields";
import { baseName } from "@/lib/domain/paths";
import type { JoinedLoad } from "./join-loads";

const ZONE_ASSUMED =
  "The tool's start time has no time zone, so it was read as UTC. Post the per-request records, or give startedAt, to be exact.";

function startWarning({ fields, localStart, unreadStart }: JoinedLoad, given: Fields): string[] {
  if (fields.startedAt || given.startedAt) return [];
  if (localStart !== undefined) return [ZONE_ASSUMED];
  return unreadStart
    ? [`The tool's start time, ${unreadStart}, is not an ISO 8601 time, so it was not used. Give startedAt.`]
    : [];
}

/** The other tools draw lengths from a range below the setting, so only a forced output length is held against them. */
function lengthWarnings({ fields, metrics, forcedOutputTokens, tool }: JoinedLoad, given: Fields): string[] {
  const targets =
    tool === "aiperf"
      ? { isl: fields.isl, osl: fields.osl ?? given.osl }
      : { osl: forcedOutputTokens ?? (fields.osl ? undefined : given.osl) };
  return Object.entries(targets).flatMap(([name, target]) => {
    const measured = metrics[name === "isl" ? "input_tokens.mean" : "output_tokens.mean"];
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

/** A timed load leaves gaps at its end, which the liveness gate accounts for. */
function gapWarning({ unrecorded, recordsPath = "" }: JoinedLoad, { setSeconds }: LoadCourse): string[] {
  if (!unrecorded || setSeconds) return [];
  return [
    `The request numbers in ${baseName(recordsPath)} skip ${plural(unrecorded, "request")}: the file is cut short, or the load ended with them in flight.`,
  ];
}

export function loadWarnings(load: JoinedLoad, course: LoadCourse, given: Fields): string[] {
  return [...startWarning(load, given), ...lengthWarnings(load, given), ...gapWarning(load, course)];
}
