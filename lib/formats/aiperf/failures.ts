import { sumBy } from "es-toolkit";
import type { Counts } from "@/lib/domain/ingest/evidence";
import type { ErrorGroup } from "@/lib/domain/runs/run";
import { groupBy } from "@/lib/util/collections";
import { clip } from "@/lib/util/text";

export const MOST_ERROR_GROUPS = 50;

export function isCancellation({ code, type }: Pick<ErrorGroup, "code" | "type">): boolean {
  return code === 499 || type === "RequestCancellationError";
}

export function errorGroup(
  code: number | undefined,
  type: string | undefined,
  message: string | undefined,
  count: number,
): ErrorGroup {
  return {
    code: code ?? null,
    type: clip(type ?? "Error", 100),
    example: clip(message ?? "", 400),
    count,
    firstAt: null,
  };
}

/** AIPerf groups by whole message, so one fault can be a thousand groups. Ours are by code and type. */
export function mergeGroups(groups: ErrorGroup[]): ErrorGroup[] {
  return [...groupBy(groups, ({ code, type }) => `${code} ${type}`).values()]
    .flatMap((same) => same.slice(0, 1).map((first) => ({ ...first, count: sumBy(same, ({ count }) => count) })))
    .sort((a, b) => b.count - a.count)
    .slice(0, MOST_ERROR_GROUPS);
}

/**
 * Splits AIPerf's error count, which includes deliberate cancellations. `cancels` is whether any were asked for:
 * where none were, a request that the client gave up on is an error.
 */
export function splitFailures(
  failed: number,
  groups: ErrorGroup[],
  cancels: boolean | undefined,
): { counts: Omit<Counts, "ok">; errors: ErrorGroup[] } {
  if (cancels === false) return { counts: { cancelled: 0, errored: failed }, errors: mergeGroups(groups) };
  const errors = groups.filter((group) => !isCancellation(group));
  const errored = sumBy(errors, ({ count }) => count);
  const listed = sumBy(groups, ({ count }) => count);
  if (listed > failed)
    return { counts: { cancelled: null, errored: null, unsplit: failed }, errors: mergeGroups(errors) };
  const counts =
    listed === failed
      ? { cancelled: listed - errored, errored }
      : { cancelled: listed ? listed - errored : null, errored: listed ? errored : null, unsplit: failed - listed };
  return { counts, errors: mergeGroups(errors) };
}
