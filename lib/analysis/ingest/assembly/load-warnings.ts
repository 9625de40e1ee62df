import type { LoadCourse } from "@/lib/analysis/gates/liveness/load-course";
import type { Fields } from "@/lib/domain/runs/fields";
import { plural } from "@/lib/util/display";
import { baseName } from "@/lib/util/paths";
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

export function loadWarnings(load: JoinedLoad, course: LoadCourse, given: Fields): string[] {
  return [...startWarning(load, given), ...gapWarning(load, course)];
}
