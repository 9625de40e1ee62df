import type { LoadCourse } from "@/lib/analysis/gates/liveness/load-course";
import type { Fields } from "@/lib/domain/runs/fields";
import { formatCount, formatNumber, plural } from "@/lib/util/display";
import { baseName } from "@/lib/util/paths";
import { listInWords } from "@/lib/util/text";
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

/** A timed load leaves gaps at its end, which the liveness gate accounts for. */
function gapWarning({ unrecorded, recordsPath = "" }: JoinedLoad, { setSeconds }: LoadCourse): string[] {
  if (!unrecorded || setSeconds) return [];
  return [
    `The request numbers in ${baseName(recordsPath)} skip ${plural(unrecorded, "request")}: the file is cut short, or the load ended with them in flight.`,
  ];
}

function settingWarnings({ pools, inferredConcurrency, meanConcurrency, fields }: JoinedLoad): string[] {
  return [
    pools &&
      `Its numbers are over the phases ${listInWords(pools)} together. Post AIPerf's phases folder or its per-request records for a run of each.`,
    inferredConcurrency &&
      `The report has only the mean concurrency, ${formatNumber(meanConcurrency)}, so the setting was taken to be ${formatCount(fields.concurrency)}. Give concurrency to be exact.`,
  ].filter((warning) => typeof warning === "string");
}

export function loadWarnings(load: JoinedLoad, course: LoadCourse, given: Fields): string[] {
  return [...startWarning(load, given), ...gapWarning(load, course), ...settingWarnings(load), ...load.warnings];
}
