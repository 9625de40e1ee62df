/** Which regression each note is about today. Regressions are derived, so one may begin with another run by now. */
import { sql } from "kysely";
import type { NoteKind } from "@/lib/domain/triage/constants";
import { query } from "@/lib/store/query";

/**
 * The regression that begins with the same run. Failing that, the first one that covers the runs that were noted, and
 * that lies between the neighbours which it had then, so that a note never passes to one of those.
 */
export function notedRegressions(kinds: readonly NoteKind[]) {
  const isSame = sql<boolean>`found."firstBadId" = noted."firstBadId"`;
  const overlaps = sql<boolean>`found.position <= noted.latest
    AND (found."recoveredAt" IS NULL OR found."recoveredAt" > noted.position)
    AND (noted.previous IS NULL OR found.position > noted.previous)
    AND (noted.next IS NULL OR found.position < noted.next)`;
  return query
    .selectFrom("NotedCase as noted")
    .innerJoin("TriageNote as note", "note.id", "noted.noteId")
    .leftJoin("Run as first", "first.id", "noted.firstBadId")
    .leftJoin("Case as was", "was.id", "noted.caseId")
    .innerJoin("Regression as found", (join) =>
      join.on("found.caseId", "=", sql<string>`coalesce(first."caseId", was."mergedInto", noted."caseId")`),
    )
    .distinctOn(["noted.noteId", "noted.firstBadId"])
    .select(["noted.noteId", "note.kind", "found.firstBadId as regressionId"])
    .select(["noted.latest", "noted.changes as seenChanges", "noted.confirmed as wasConfirmed"])
    .where("note.kind", "in", kinds)
    .where(sql<boolean>`(${isSame} OR (${overlaps}))`)
    .orderBy("noted.noteId")
    .orderBy("noted.firstBadId")
    .orderBy(isSame, "desc")
    .orderBy("found.position");
}
