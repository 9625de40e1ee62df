import { chunk, omitBy, pick, uniq, uniqBy } from "es-toolkit";
import { sql } from "kysely";
import { type BranchSettings, roleOfBranch } from "@/lib/domain/runs/branches";
import { CASE_FIELDS, type RunEdits } from "@/lib/domain/runs/fields";
import { positionOf } from "@/lib/domain/runs/position";
import { type Db, lock, lockShared } from "@/lib/store/db";
import { type Given, mapGiven } from "@/lib/store/placeholder";
import { anyOf, execute, insertRows, query, rowsOf, tableOf, updateRows, type WholeRow } from "@/lib/store/query";
import { readSetting } from "@/lib/store/settings/settings";
import { notingChanges } from "@/lib/store/summaries/changes";
import { groupBy } from "@/lib/util/collections";
import { storable, storableDeep } from "@/lib/util/text";
import { renameCases } from "./cases";
import { markingLaterRuns, PLACE_COLUMNS, type Place, reposition } from "./positions";
import { caseColumns, derivedColumns, familyOf, type RunRecord, type RunToWrite } from "./rows";

/** What the judgements of later runs depend on. */
export const placeOf = ({ caseId, judged }: RunToWrite) => ({
  caseId,
  family: storable(familyOf(judged)),
  ...storableDeep(pick(judged, ["build", "branch", "startedAt", "experiment", "study", "bisect"])),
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

/** In place of `lockFamilies`. It waits for the writers at work, and holds off the next. */
export function lockAllFamilies(tx: Db): Promise<void> {
  return lock(tx, [ALL_FAMILIES]);
}

function caseRowsOf(runs: RunToWrite[]): WholeRow<"Case">[] {
  const cases = uniqBy(runs, ({ caseId }) => caseId).map(({ caseId, judged, inferred }) => ({
    id: caseId,
    study: judged.study,
    inferred,
    fields: { ...pick(judged, CASE_FIELDS), test: judged.test },
    ...caseColumns(judged),
    readAs: null,
    mergedInto: null,
  }));
  return storableDeep(cases);
}

export function addingCases(runs: Given<RunToWrite[]>) {
  // A case that was merged away is its own again once a run returns to it.
  return insertRows("Case", mapGiven(runs, caseRowsOf)).onConflict((conflict) =>
    conflict.column("id").doUpdateSet({ mergedInto: null }).where("Case.mergedInto", "is not", null),
  );
}

/** Marks the runs that a change at these places puts in doubt, and queues their summaries. */
export async function noteChangesAt(tx: Db, places: (Place & { build: string | null })[]): Promise<void> {
  if (places.length === 0) return;
  await execute(markingLaterRuns(places), tx);
  await execute(notingChanges(tableOf(places, { caseId: "text", build: "text", position: "text" })), tx);
}

export async function insertFindings(tx: Db, runs: RunToWrite[]): Promise<void> {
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

export interface Replacement {
  before: RunRecord;
  after: RunToWrite;
  edits?: RunEdits;
  /** Why it no longer counts, or null to let it count again. */
  excluded?: string | null;
}

async function updateRuns(tx: Db, replacements: Replacement[]): Promise<void> {
  const branches = await readSetting(tx, "branches");
  for (const batch of chunk(replacements, 200)) {
    const rows = batch.map(({ after, edits, excluded }) => ({
      id: after.id,
      ...derivedColumns(after, branches),
      position: positionOf(after.judged.startedAt),
      slot: storable(after.draft.slot),
      // What is undefined stays as it is.
      ...omitBy(
        storableDeep({ ...pick(after, ["timeline", "serverMetrics", "latencies"]), mend: edits, excluded }),
        (value) => value === undefined,
      ),
    }));
    for (const alike of groupBy(rows, (row) => Object.keys(row).join()).values())
      await execute(updateRows("Run", alike), tx);
  }
}

/** A case left empty points to where its runs went, and so do those that pointed to it. */
async function mergeEmptiedCases(tx: Db, replacements: Replacement[]): Promise<void> {
  const moves = uniqBy(
    replacements
      .map(({ before, after }) => ({ left: before.caseId, joined: after.caseId }))
      .filter(({ left, joined }) => left !== joined),
    ({ left }) => left,
  );
  if (moves.length === 0) return;
  const anyRun = query.selectFrom("Run").select("id").where("caseId", "=", sql.ref<string>("moves.left")).limit(1);
  const emptied = await rowsOf(
    query
      .selectFrom(tableOf(moves, { left: "text", joined: "text" }).as("moves"))
      .selectAll()
      .where(sql<boolean>`${anyRun} IS NULL`),
    tx,
  );
  for (const column of ["Case.mergedInto", "Case.id"] as const)
    await execute(
      query
        .updateTable("Case")
        .from(tableOf(emptied, { left: "text", joined: "text" }).as("moves"))
        .set(({ ref }) => ({ mergedInto: ref("joined") }))
        .whereRef(column, "=", "left")
        .where(column, "=", anyOf(emptied.map(({ left }) => left))),
      tx,
    );
}

/** Rewrites what is derived, keeping ids and people's decisions. */
export async function replaceRuns(tx: Db, replacements: Replacement[]): Promise<void> {
  if (replacements.length === 0) return;
  const written = replacements.map(({ after }) => after);
  const ids = new Set(written.map(({ id }) => id));
  const placesNow = () =>
    rowsOf(
      query
        .selectFrom("Run")
        .select(PLACE_COLUMNS)
        .where("id", "=", anyOf([...ids])),
      tx,
    );
  const were = await placesNow();
  await execute(addingCases(written), tx);
  await updateRuns(tx, replacements);
  await execute(query.deleteFrom("Finding").where("runId", "=", anyOf([...ids])), tx);
  await insertFindings(tx, written);
  const moved = await reposition(tx, [...were, ...written.map(placeOf)]);
  await noteChangesAt(tx, [...were, ...moved.filter(({ id }) => !ids.has(id)), ...(await placesNow())]);
  await mergeEmptiedCases(tx, replacements);
  await renameCases(tx, uniq([...were, ...written].map(({ caseId }) => caseId)));
}

/** Gives every run the role that its branch now has. */
export async function applyBranchRoles(tx: Db, branches: BranchSettings): Promise<void> {
  await lockAllFamilies(tx);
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

/** Has runs judged against their histories again: all of them, or those of some models. */
export async function markStale(tx: Db, modelKeys?: string[]): Promise<void> {
  await lockAllFamilies(tx);
  await tx.run.updateMany({
    where: { study: null, ...(modelKeys && { modelKey: { in: modelKeys } }) },
    data: { stale: true },
  });
}
