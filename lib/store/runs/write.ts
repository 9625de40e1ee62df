import { groupBy, inBatches, pick, uniqueBy } from "@/lib/domain/collections";
import { CASE_FIELDS, type Mend } from "@/lib/domain/fields";
import { storable, storableDeep } from "@/lib/domain/text";
import type { Upload } from "@/lib/domain/upload";
import { type Db, lock, PLANNED_ONCE, type Sql, sql, toJson } from "@/lib/store/db";
import { Prisma } from "@/lib/store/generated/client";
import { insertRows } from "@/lib/store/insert-rows";
import { noteChanges } from "@/lib/store/summaries/changes";
import { caseColumns, derivedColumns, familyOf, type RunRecord, type RunToWrite } from "./rows";

/** Where a run stands in time, which is what the judgements of later runs depend on. */
interface Place {
  caseId: string;
  family: string;
  startedAt: string;
}

const placeOf = ({ caseId, judged }: Pick<RunToWrite, "caseId" | "judged">): Place => ({
  caseId,
  family: familyOf(judged),
  startedAt: judged.startedAt,
});

/**
 * Writers and judges of one family take turns, so that a judge never clears a mark that it has not seen. Every
 * transaction that writes runs begins with this, before it locks any row, so no two of them can deadlock.
 */
export function lockFamilies(tx: Db, families: string[]): Promise<void> {
  return lock(
    tx,
    families.map((family) => `family ${family}`),
  );
}

/** Marks the runs whose judgements a change at these places may alter. */
function markingLaterRuns(runs: Pick<RunToWrite, "caseId" | "judged">[]): Sql {
  const earliest = (key: "caseId" | "family"): string => {
    const groups = [...groupBy(runs.map(placeOf), (place) => place[key])];
    return JSON.stringify(
      storableDeep(
        groups.map(([name, places]) => ({ name, since: places.map(({ startedAt }) => startedAt).sort()[0] })),
      ),
    );
  };
  const changes = (key: "caseId" | "family"): Sql =>
    sql`jsonb_to_recordset(${earliest(key)}::jsonb) AS change(name text, since timestamp)`;
  return sql`
    UPDATE "Run" SET stale = TRUE WHERE id = ANY(ARRAY(
      SELECT later.id FROM ${changes("caseId")}, LATERAL (SELECT id FROM "Run" WHERE "caseId" = change.name AND "startedAt" > change.since AND NOT stale OFFSET 0) later
      UNION
      SELECT later.id FROM ${changes("family")}, LATERAL (SELECT id FROM "Run" WHERE family = change.name AND "leansOnPeers" AND "startedAt" > change.since AND NOT stale OFFSET 0) later))`;
}

function addingCases(runs: RunToWrite[]): Sql {
  const cases = uniqueBy(runs, ({ caseId }) => caseId).map(({ caseId, judged }) => ({
    id: caseId,
    fields: { ...pick(judged, CASE_FIELDS), test: judged.test },
    ...caseColumns(judged),
  }));
  // A case that was merged away is its own again once a run returns to it.
  return sql`
    ${insertRows("Case", storableDeep(cases))} ORDER BY id
    ON CONFLICT (id) DO UPDATE SET "mergedInto" = NULL WHERE "Case"."mergedInto" IS NOT NULL`;
}

async function insertFindings(tx: Db, runs: RunToWrite[]): Promise<void> {
  const findings = runs.flatMap(({ id, judged }) =>
    judged.findings.flatMap((finding, index) =>
      finding.severity === "warning"
        ? []
        : [
            {
              runId: id,
              ...pick(finding, ["signature", "severity", "role", "message"]),
              leads: index === 0,
              startedAt: judged.startedAt,
            },
          ],
    ),
  );
  for (const data of inBatches(storableDeep(findings), 2000))
    await tx.finding.createMany({ data, skipDuplicates: true });
}

export interface NewRuns {
  upload: Pick<Upload, "id" | "receivedAt">;
  runs: RunToWrite[];
}

/**
 * Resolves to the uploads that had a new run. A line of a history that came before has the same id, and is left as it
 * is.
 */
export async function insertRuns(tx: Db, posts: NewRuns[]): Promise<Set<string>> {
  const all = posts.flatMap(({ upload, runs }) => runs.map((run) => ({ ...run, upload })));
  const withNewRuns = new Set<string>();
  if (all.length === 0) return withNewRuns;
  const batches = inBatches(all, 200);
  for (const batch of batches) {
    const rows = batch.map(({ upload, ...run }) => ({
      id: run.id,
      uploadId: upload.id,
      slot: storable(run.draft.slot),
      receivedAt: upload.receivedAt,
      ...derivedColumns(run),
      timeline: run.timeline ? toJson(run.timeline) : null,
    }));
    const inserted = await tx.$queryRaw<{ uploadId: string }[]>`${PLANNED_ONCE}
      WITH cases AS (${addingCases(batch)}),
      added AS (${insertRows("Run", rows)} ON CONFLICT DO NOTHING RETURNING "uploadId"),
      marked AS (${markingLaterRuns(batch === batches.at(-1) ? all : [])} AND (${withNewRuns.size > 0} OR EXISTS (SELECT FROM added)))
      SELECT DISTINCT "uploadId" FROM added`;
    for (const { uploadId } of inserted) withNewRuns.add(uploadId);
  }
  await insertFindings(tx, all);
  return withNewRuns;
}

export interface Replacement {
  before: RunRecord;
  after: RunToWrite;
  mend?: Mend;
  /** Why it no longer counts, or null to let it count again. */
  excluded?: string | null;
}

/** Rewrites what is derived, keeping ids and people's decisions. A case left empty points to where its runs went. */
export async function replaceRuns(tx: Db, replacements: Replacement[]): Promise<void> {
  if (replacements.length === 0) return;
  const written = replacements.map(({ after }) => after);
  const places = [...replacements.map(({ before }) => before), ...written];
  await tx.$executeRaw(addingCases(written));
  // Where they were. Where they go is noted when they are judged.
  await tx.$executeRaw(
    noteChanges(
      sql`(SELECT "caseId", "startedAt", build FROM "Run" WHERE id = ANY(${written.map(({ id }) => id)}::text[]))`,
    ),
  );
  for (const { after, mend, excluded } of replacements) {
    const timeline = after.timeline === undefined ? undefined : after.timeline ? toJson(after.timeline) : Prisma.DbNull;
    await tx.run.updateMany({
      where: { id: after.id },
      data: { ...derivedColumns(after), slot: after.draft.slot, timeline, mend: mend && toJson(mend), excluded },
    });
  }
  await tx.finding.deleteMany({ where: { runId: { in: written.map(({ id }) => id) } } });
  await insertFindings(tx, written);
  await tx.$executeRaw(markingLaterRuns(places));
  for (const { before, after } of uniqueBy(
    replacements.filter((each) => each.before.caseId !== each.after.caseId),
    (each) => each.before.caseId,
  )) {
    if (await tx.run.findFirst({ where: { caseId: before.caseId }, select: { id: true } })) continue;
    await tx.case.updateMany({
      where: { OR: [{ id: before.caseId }, { mergedInto: before.caseId }] },
      data: { mergedInto: after.caseId },
    });
  }
}
