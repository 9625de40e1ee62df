import { sql } from "kysely";
import type { RegressionGroup } from "@/lib/domain/regressions/regression";
import type { TriageFilter } from "@/lib/domain/regressions/trends";
import { NOTE_KINDS } from "@/lib/domain/triage/constants";
import type { NewNote } from "@/lib/domain/triage/notes";
import type { Db } from "@/lib/store/db";
import { anyOf, execute, query, rowsOf } from "@/lib/store/query";
import { regressionsMatching } from "@/lib/store/regressions/triage";
import { counted } from "@/lib/store/runs/counting";
import { Problem } from "@/lib/util/problem";
import { storableDeep } from "@/lib/util/text";
import { dismissals } from "./dismissed";
import { notedRegressions } from "./noted-regressions";

function regressionsOf(groups: RegressionGroup[], filter: TriageFilter) {
  return regressionsMatching(filter, sql<boolean>`onset = ${anyOf(groups.map(({ firstBadBuild }) => firstBadBuild))}`);
}

/** The notes on any case of these groups' builds, oldest first, once for each state that those cases are in. */
export async function notesOn(groups: RegressionGroup[], filter: TriageFilter) {
  const noted = regressionsOf(groups, filter)
    .innerJoin(notedRegressions(NOTE_KINDS).as("noted"), "regressionId", "firstBadId")
    .select(["onset as firstBadBuild", "state", "noteId"])
    .distinct();
  const rows = await rowsOf(
    query
      .selectFrom(noted.as("noted"))
      .innerJoin("TriageNote", "id", "noteId")
      .select(["firstBadBuild", "state", "id", "kind", "text", "by", "at"])
      .orderBy("id"),
  );
  return rows.map((row) => ({ ...row, at: row.at.toISOString() }));
}

/** Why dismissals of these groups' cases no longer hold, the worst case first. */
export function lapsesIn(groups: RegressionGroup[], filter: TriageFilter) {
  return rowsOf(
    regressionsOf(groups, filter)
      .innerJoin(dismissals.as("dismissal"), "regressionId", "firstBadId")
      .select(["onset as firstBadBuild", "state", "lapsed"])
      .where("lapsed", "is not", null)
      .orderBy("size", "desc"),
  );
}

/** Stores a note with each of these regressions as it now stands, by which `notedRegressions` finds it again. */
export async function insertNote(tx: Db, firstBadIds: string[], note: NewNote, by: string): Promise<void> {
  const { id } = await tx.triageNote.create({ data: storableDeep({ ...note, by }) });
  const [caseId, position] = [sql.ref<string>("own.caseId"), sql.ref<string>("own.position")];
  const neighbours = query.selectFrom("Regression").where("caseId", "=", caseId);
  const latest = query
    .selectFrom("Run")
    .select("position")
    .where("caseId", "=", caseId)
    .where(counted("reference"))
    .orderBy("position", "desc")
    .limit(1);
  const seen = query
    .selectFrom("Regression as own")
    .select([
      "caseId",
      "firstBadId",
      "position",
      sql`"confirmedAt" IS NOT NULL`.as("confirmed"),
      sql<number>`${id}::int`.as("noteId"),
    ])
    .select([
      sql<string>`coalesce(${latest}, position)`.as("latest"),
      neighbours
        .select(({ fn }) => fn.max("position").as("at"))
        .where("position", "<", position)
        .as("previous"),
      neighbours
        .select(({ fn }) => fn.min("position").as("at"))
        .where("position", ">", position)
        .as("next"),
      sql`(SELECT jsonb_object_agg(episode ->> 'metric', episode -> 'change') FROM jsonb_array_elements(episodes) episode)`.as(
        "changes",
      ),
    ])
    .where("firstBadId", "=", anyOf(firstBadIds));
  const stored = await execute(
    query
      .insertInto("NotedCase")
      .columns(["caseId", "firstBadId", "position", "confirmed", "noteId", "latest", "previous", "next", "changes"])
      .expression(seen),
    tx,
  );
  if (stored === 0) throw new Problem(409, "This regression changed while the note was being saved. Try again.");
}

/** For runs that are deleted. Their regression, if they are posted again, has not been dismissed. */
export async function withdrawDismissals(tx: Db, runIds: string[]): Promise<void> {
  await tx.notedCase.deleteMany({ where: { firstBadId: { in: runIds }, note: { kind: "dismissed" } } });
}
