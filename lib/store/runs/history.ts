import { groupBy } from "@/lib/domain/collections";
import type { Judgement, KnownNoise, PeerNoise } from "@/lib/domain/judgement";
import type { BriefRun } from "@/lib/domain/run";
import { storableDeep } from "@/lib/domain/text";
import { type Db, db, empty, PLANNED_ONCE, raw, type Sql, sql } from "@/lib/store/db";
import { noteChanges } from "@/lib/store/summaries/changes";
import { CANDIDATE, runConditions } from "./filter";
import { BRIEF_COLUMNS, type BriefRow, isInBrief, toBrief } from "./rows";

const DUE_AT_ONCE = 300;

/** A plan that is made once has to know its limits. */
const literal = (count: number): Sql => raw(count.toFixed());

/** For each profile of a case, the latest candidates that started before a time. */
function windowBefore(caseId: Sql, before: Sql, size: number): Sql {
  return sql`
    WITH RECURSIVE profiles(key) AS (
      SELECT min("profileKey") FROM "Run" WHERE "caseId" = ${caseId}
      UNION ALL SELECT (SELECT min("profileKey") FROM "Run" WHERE "caseId" = ${caseId} AND "profileKey" > key) FROM profiles WHERE key IS NOT NULL)
    SELECT earlier.id FROM profiles,
    LATERAL (SELECT id FROM "Run" WHERE "caseId" = ${caseId} AND key IS NOT NULL AND "profileKey" = key AND "startedAt" < ${before} AND ${CANDIDATE}
             ORDER BY "startedAt" DESC, id DESC LIMIT ${literal(size)}) earlier`;
}

export interface DueCase {
  due: BriefRun[];
  history: BriefRun[];
  more: boolean;
}

/** For each case, some of its runs that wait to be judged, and the history that they are judged by. */
export async function dueRuns(tx: Db, caseIds: string[], window: number): Promise<Map<string, DueCase>> {
  const rows = await tx.$queryRaw<(BriefRow & { due: boolean })[]>`${PLANNED_ONCE}
    WITH due AS MATERIALIZED (
      SELECT wanted, own.* FROM jsonb_array_elements_text(${JSON.stringify(caseIds)}::jsonb) wanted,
      LATERAL (SELECT id, "startedAt" FROM (SELECT id, "startedAt" FROM "Run" WHERE stale AND "caseId" = wanted OFFSET 0) waiting ORDER BY "startedAt" LIMIT ${literal(DUE_AT_ONCE)}) own)
    SELECT ${BRIEF_COLUMNS}, id IN (SELECT id FROM due) AS due FROM "Run" WHERE id = ANY(ARRAY(
      SELECT id FROM due
      UNION ALL SELECT history.id FROM (SELECT wanted, min("startedAt") AS first, max("startedAt") AS last FROM due GROUP BY 1) span, LATERAL (
        (SELECT id FROM "Run" WHERE "caseId" = wanted AND ${CANDIDATE} AND "startedAt" >= first AND "startedAt" < last OFFSET 0)
        UNION ALL (${windowBefore(sql`wanted`, sql`first`, window)})) history))`;
  return new Map(
    [...groupBy(rows, ({ caseId }) => caseId)].map(([caseId, own]) => {
      const history = own.map(toBrief);
      const due = history.filter((_, at) => own[at]?.due);
      return [caseId, { due, history, more: due.length === DUE_AT_ONCE }];
    }),
  );
}

export async function historyWindows(cases: { caseId: string; before: string }[], window: number): Promise<BriefRun[]> {
  const rows = await db().$queryRaw<BriefRow[]>`
    SELECT ${BRIEF_COLUMNS} FROM "Run" WHERE id = ANY(ARRAY(
      SELECT earlier.id FROM jsonb_to_recordset(${JSON.stringify(cases)}::jsonb) AS wanted("caseId" text, before timestamp),
      LATERAL (${windowBefore(sql`wanted."caseId"`, sql`wanted.before`, window)}) earlier))`;
  return rows.map(toBrief);
}

export async function familyRunsBefore(tx: Db, family: string, before: string, limit: number): Promise<BriefRun[]> {
  const rows = await tx.$queryRaw<BriefRow[]>`
    SELECT ${BRIEF_COLUMNS} FROM "Run" WHERE family = ${family} AND "startedAt" < ${new Date(before)} AND ${CANDIDATE} ORDER BY "startedAt" DESC, id DESC LIMIT ${limit}`;
  return rows.map(toBrief);
}

export interface RunVerdictInHistory {
  id: string;
  judgements: Judgement[];
  regressed: boolean;
  cutDown: string | null;
  peerNoise: PeerNoise | null;
  noise: KnownNoise;
  leansOnPeers: boolean;
}

export async function saveJudgements(tx: Db, judged: RunVerdictInHistory[]): Promise<void> {
  await tx.$executeRaw`${PLANNED_ONCE}
    WITH saved AS (UPDATE "Run" SET stale = FALSE, judgements = new.judgements, regressed = new.regressed, "cutDown" = new."cutDown", "peerNoise" = new."peerNoise", noise = new.noise, "leansOnPeers" = new."leansOnPeers"
    FROM jsonb_to_recordset(${JSON.stringify(storableDeep(judged))}::jsonb) AS new(id text, judgements jsonb, regressed boolean, "cutDown" text, "peerNoise" jsonb, noise jsonb, "leansOnPeers" boolean)
    WHERE "Run".id = new.id AND "Run".id = ANY(${judged.map(({ id }) => id)}::text[]) RETURNING "caseId", "startedAt", build)
    ${noteChanges(sql`saved`)}`;
}

export interface StaleCase {
  caseId: string;
  family: string;
}

export function staleCases(caseId?: string): Promise<StaleCase[]> {
  return db().$queryRaw<
    StaleCase[]
  >`SELECT DISTINCT "caseId", family FROM (SELECT "caseId", family FROM "Run" WHERE stale ${caseId ? sql`AND "caseId" = ${caseId}` : empty} LIMIT 2000) due`;
}

/** A case's latest runs, oldest first, each with the metric asked for even if charts do not usually need it. */
export async function caseRuns(
  caseId: string,
  metric: string | undefined,
  to: string | undefined,
  limit: number,
): Promise<BriefRun[]> {
  const extra = metric && !isInBrief(metric) ? sql`detail -> 'metrics' -> ${metric}::text` : sql`NULL::jsonb`;
  const rows = await db().$queryRaw<(BriefRow & { extra: number | null })[]>`
    SELECT ${BRIEF_COLUMNS}, "peerNoise", ${extra} AS extra FROM "Run" WHERE ${runConditions({ caseId, to })} ORDER BY "startedAt" DESC, id DESC LIMIT ${limit}`;
  return rows.reverse().map((row) => ({
    ...toBrief(row),
    metrics: row.extra === null || !metric ? row.brief.metrics : { ...row.brief.metrics, [metric]: row.extra },
  }));
}

/** The latest runs of each of some cases, oldest first. */
export async function recentRunsOf(caseIds: string[], each: number, condition: Sql): Promise<BriefRun[]> {
  const rows = await db().$queryRaw<BriefRow[]>`
    SELECT ${BRIEF_COLUMNS} FROM "Run" WHERE id = ANY(ARRAY(
      SELECT recent.id FROM unnest(${caseIds}::text[]) wanted,
      LATERAL (SELECT id FROM "Run" WHERE "caseId" = wanted AND ${condition} ORDER BY "startedAt" DESC, id DESC LIMIT ${each}) recent))
    ORDER BY "startedAt", id`;
  return rows.map(toBrief);
}
