/** How a regression is laid out in its table, in both directions. It holds its runs by their ids. */
import { isPresent, unique } from "@/lib/domain/collections";
import type { Episode, Regression, RegressionRank } from "@/lib/domain/regression";
import { storableDeep } from "@/lib/domain/text";
import { type Db, sql } from "@/lib/store/db";
import { insertRows } from "@/lib/store/insert-rows";
import { BRIEF_COLUMNS, type BriefRow, toBrief } from "@/lib/store/runs/rows";

export const REGRESSION_COLUMNS = sql`"caseId", "firstBadId", "runsBefore", episodes`;

export interface RegressionRow {
  caseId: string;
  firstBadId: string;
  runsBefore: number;
  episodes: { metric: string; lastGoodId?: string; recoveredInId?: string }[];
}

export async function insertRegressions(tx: Db, regressions: (Regression & RegressionRank)[]): Promise<void> {
  if (regressions.length === 0) return;
  const rows = regressions.map(({ firstBad, episodes, ...rest }): RegressionRow & { startedAt: string } => ({
    ...rest,
    caseId: firstBad.caseId,
    firstBadId: firstBad.id,
    startedAt: firstBad.startedAt,
    episodes: episodes.map(({ metric, lastGood, recoveredIn }) => ({
      metric,
      lastGoodId: lastGood?.id,
      recoveredInId: recoveredIn?.id,
    })),
  }));
  // A run that moved while this was worked out can clash, and its own change is still in the queue.
  await tx.$executeRaw`${insertRows("Regression", storableDeep(rows))} ON CONFLICT DO NOTHING`;
}

/** Puts the runs in place of their ids. A row whose run has been judged otherwise since is left out. */
export async function withRuns<Row extends RegressionRow>(
  tx: Db,
  rows: Row[],
): Promise<(Omit<Row, "episodes"> & Regression)[]> {
  if (rows.length === 0) return [];
  const firstBadIds = rows.map(({ firstBadId }) => firstBadId);
  const others = rows.flatMap(({ episodes }) => episodes.flatMap((each) => [each.lastGoodId, each.recoveredInId]));
  const briefs = await tx.$queryRaw<BriefRow[]>`
    SELECT ${BRIEF_COLUMNS}, CASE WHEN regressed THEN judgements END AS judgements FROM "Run"
    WHERE id = ANY(${unique([...firstBadIds, ...others.filter(isPresent)])}::text[])`;
  const runs = new Map(briefs.map((row) => [row.id, toBrief(row)]));
  const runWith = (id = ""): Episode["lastGood"] => runs.get(id) ?? null;
  return rows.flatMap((row) => {
    const firstBad = runWith(row.firstBadId);
    if (firstBad?.caseId !== row.caseId) return [];
    const episodes = row.episodes.flatMap(({ metric, lastGoodId, recoveredInId }): Episode[] => {
      const judgement = firstBad.judgements.find((each) => each.metric === metric);
      const [lastGood, recoveredIn] = [runWith(lastGoodId), runWith(recoveredInId)];
      return judgement ? [{ metric, firstBad, judgement, lastGood, recoveredIn, runIds: [] }] : [];
    });
    return episodes.length > 0 ? [{ ...row, firstBad, episodes }] : [];
  });
}
