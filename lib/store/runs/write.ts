import { chunk, pick, uniqBy } from "es-toolkit";
import { sql } from "kysely";
import type { Upload } from "@/lib/domain/ingest/upload";
import { type BranchSettings, roleOfBranch } from "@/lib/domain/runs/branches";
import { CASE_FIELDS, type RunEdits } from "@/lib/domain/runs/fields";
import { positionOf } from "@/lib/domain/runs/position";
import { type Db, lock, lockShared, toJson } from "@/lib/store/db";
import { Prisma } from "@/lib/store/generated/client";
import { anyOf, execute, insertRows, query, rowsOf, tableOf } from "@/lib/store/query";
import { readBranches } from "@/lib/store/settings/settings";
import { notingChanges } from "@/lib/store/summaries/changes";
import { storable, storableDeep } from "@/lib/util/text";
import { markingLaterRuns, type Place, reposition, withPositions } from "./positions";
import { caseColumns, derivedColumns, familyOf, type RunRecord, type RunToWrite } from "./rows";

/** What the judgements of later runs depend on. */
const placeOf = ({ caseId, judged }: RunToWrite) => ({
  caseId,
  family: storable(familyOf(judged)),
  ...storableDeep(pick(judged, ["build", "branch", "startedAt", "experiment", "study"])),
});

/**
 * Writers and judges of one family take turns, so that a judge never clears a mark that it has not seen. Every
 * transaction that writes runs begins with this, before it locks any row, so no two of them can deadlock.
 */
export async function lockFamilies(tx: Db, families: string[]): Promise<void> {
  await lockShared(tx, ALL_FAMILIES);
  await lock(
    tx,
    families.map((family) => `family ${family}`),
  );
}

const ALL_FAMILIES = "all families";

function addingCases(runs: RunToWrite[]) {
  const cases = uniqBy(runs, ({ caseId }) => caseId).map(({ caseId, judged, inferred }) => ({
    id: caseId,
    study: judged.study,
    inferred,
    fields: { ...pick(judged, CASE_FIELDS), test: judged.test },
    ...caseColumns(judged),
  }));
  // A case that was merged away is its own again once a run returns to it.
  return insertRows("Case", storableDeep(cases)).onConflict((conflict) =>
    conflict.column("id").doUpdateSet({ mergedInto: null }).where("Case.mergedInto", "is not", null),
  );
}

/** Marks the runs that a change at these places puts in doubt, and queues their summaries. */
async function noteChangesAt(tx: Db, places: (Place & { build: string | null })[]): Promise<void> {
  if (places.length === 0) return;
  await execute(markingLaterRuns(places), tx);
  await execute(notingChanges(tableOf(places, { caseId: "text", build: "text", position: "text" })), tx);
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
  for (const data of chunk(storableDeep(findings), 2000)) await tx.finding.createMany({ data, skipDuplicates: true });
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
  const all = posts.flatMap(({ upload, runs }) => runs.map((run) => ({ ...run, ...placeOf(run), upload })));
  const withNewRuns = new Set<string>();
  if (all.length === 0) return withNewRuns;
  const [{ placed, moved }, branches] = [await withPositions(tx, all), await readBranches(tx)];
  const batches = chunk(placed, 200);
  for (const batch of batches) {
    const rows = batch.map(({ upload, ...run }) => ({
      id: run.id,
      uploadId: upload.id,
      slot: storable(run.draft.slot),
      receivedAt: upload.receivedAt,
      position: run.position,
      ...derivedColumns(run, branches),
      timeline: run.timeline ? toJson(run.timeline) : null,
    }));
    // One statement, since a post's time goes mostly on waiting for each.
    const statement = query
      .with("cases", () => addingCases(batch))
      .with("added", () =>
        insertRows("Run", rows)
          .onConflict((conflict) => conflict.doNothing())
          .returning("uploadId"),
      )
      .with("marked", () =>
        markingLaterRuns(batch === batches.at(-1) ? placed : []).where(
          sql<boolean>`(${withNewRuns.size > 0} OR EXISTS (SELECT FROM added))`,
        ),
      )
      .selectFrom("added")
      .select("uploadId")
      .distinct();
    for (const { uploadId } of await rowsOf(statement, tx, { plannedOnce: true })) withNewRuns.add(uploadId);
  }
  await noteChangesAt(tx, await reposition(tx, moved));
  await insertFindings(tx, all);
  return withNewRuns;
}

export interface Replacement {
  before: RunRecord;
  after: RunToWrite;
  edits?: RunEdits;
  /** Why it no longer counts, or null to let it count again. */
  excluded?: string | null;
}

/** Rewrites what is derived, keeping ids and people's decisions. A case left empty points to where its runs went. */
export async function replaceRuns(tx: Db, replacements: Replacement[]): Promise<void> {
  if (replacements.length === 0) return;
  const written = replacements.map(({ after }) => after);
  const placesNow = () =>
    rowsOf(
      query
        .selectFrom("Run")
        .select(["caseId", "family", "build", "branch", "startedAt", "position"])
        .where("id", "=", anyOf(written.map(({ id }) => id))),
      tx,
    );
  const [were, branches] = [await placesNow(), await readBranches(tx)];
  await execute(addingCases(written), tx);
  for (const { after, edits, excluded } of replacements) {
    const timeline = after.timeline === undefined ? undefined : after.timeline ? toJson(after.timeline) : Prisma.DbNull;
    await tx.run.updateMany({
      where: { id: after.id },
      data: {
        ...derivedColumns(after, branches),
        position: positionOf(after.judged.startedAt),
        slot: after.draft.slot,
        timeline,
        mend: edits && toJson(edits),
        excluded,
      },
    });
  }
  await tx.finding.deleteMany({ where: { runId: { in: written.map(({ id }) => id) } } });
  await insertFindings(tx, written);
  const moved = await reposition(tx, [...were, ...written.map(placeOf)]);
  const others = moved.filter(({ id }) => !written.some((run) => run.id === id));
  await noteChangesAt(tx, [...were, ...others, ...(await placesNow())]);
  for (const { before, after } of uniqBy(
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

/** Gives every run the role that its branch now has. It waits for the writers at work, and holds off the next. */
export async function applyBranchRoles(tx: Db, branches: BranchSettings): Promise<void> {
  await lock(tx, [ALL_FAMILIES]);
  for (const { branch, branchRole } of await tx.run.groupBy({ by: ["branch", "branchRole"] })) {
    const role = roleOfBranch(branch, branches);
    if (role === branchRole) continue;
    const changing = query.updateTable("Run").set({ branchRole: role, stale: true }).where("branch", "=", branch);
    await noteChangesAt(
      tx,
      await rowsOf(changing.returning(["caseId", "family", "build", "startedAt", "position"]), tx),
    );
  }
  const planned = query.selectFrom("PlannedTest").select("build").distinct().where("branch", "!=", "");
  await execute(query.insertInto("Change").columns(["build"]).expression(planned), tx);
}
