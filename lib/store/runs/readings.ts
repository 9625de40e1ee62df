/** Every post is judged by tens of earlier runs, so what the detector needs of each has a short column of its own. */
import { pick } from "es-toolkit";
import { sql } from "kysely";
import { HEADLINE_KEYS } from "@/lib/domain/regressions/headline-metrics";
import { READ_BY_DETECTOR, type Readings, type RunReadings } from "@/lib/domain/regressions/readings";
import { query } from "@/lib/store/query";
import type { StoredSummary, Tables } from "@/lib/store/tables";

export function readingsColumn(brief: StoredSummary): string {
  return JSON.stringify({ ...pick(brief, READ_BY_DETECTOR), metrics: pick(brief.metrics, HEADLINE_KEYS) });
}

const COLUMNS = ["id", "caseId", "position", "branchRole", "excluded", "judgedWith"] as const;
export type ReadingsRow = Pick<Tables["Run"], (typeof COLUMNS)[number]> & { readings: string };
export const READINGS_COLUMNS = [...COLUMNS, sql<string>`coalesce(readings, brief::text)`.as("readings")] as const;

/** The start of a query for runs' readings. */
export const readings = query.selectFrom("Run").select(READINGS_COLUMNS);

export function toReadings(row: ReadingsRow): RunReadings {
  const own: Readings = JSON.parse(row.readings);
  const { id, caseId, position, branchRole, excluded, judgedWith } = row;
  // The first release's briefs have neither a study nor a bisection.
  const { study = null, bisect = null } = own;
  return Object.assign(own, {
    id,
    caseId,
    position,
    branchRole,
    excluded,
    judgedWith: judgedWith ?? undefined,
    study,
    bisect,
  });
}
