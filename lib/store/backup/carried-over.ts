/** What a new board has as soon as it has an admin. A restore adds it to the backup's, so that admin stays signed in. */
import type { Db } from "@/lib/store/db";

export const CARRIED_OVER = ["Token", "Person", "Session", "AuditEvent"];

/** Someone in both is one person. A role that was set here outranks the backup's, which otherwise stands. */
async function carryPeople(tx: Db, live: string): Promise<void> {
  const isSame = `own.id = saved.id OR (own.issuer = saved.issuer AND own.subject = saved.subject)
    OR (own.subject IS NULL AND saved.subject IS NULL AND own.email = saved.email)`;
  await tx.$executeRawUnsafe(`
    UPDATE ${live}."Person" own SET "assignedRole" = saved."assignedRole"
    FROM "Person" saved WHERE own."assignedRole" IS NULL AND (${isSame})`);
  await tx.$executeRawUnsafe(`DELETE FROM "Person" saved USING ${live}."Person" own WHERE ${isSame}`);
  await tx.$executeRawUnsafe(`INSERT INTO "Person" SELECT * FROM ${live}."Person"`);
}

/** From the schema `live` into the restored tables. The board's own row wins, so that a token revoked here stays revoked. */
export async function carryOver(tx: Db, live: string): Promise<void> {
  await tx.$executeRawUnsafe(`DELETE FROM "Session"`);
  await tx.$executeRawUnsafe(`DELETE FROM "Token" WHERE hash IN (SELECT hash FROM ${live}."Token")`);
  await tx.$executeRawUnsafe(`INSERT INTO "Token" SELECT * FROM ${live}."Token"`);
  await carryPeople(tx, live);
  await tx.$executeRawUnsafe(`INSERT INTO "Session" SELECT * FROM ${live}."Session"`);
  const event = "at, by, action, subject, detail";
  await tx.$executeRawUnsafe(`
    INSERT INTO "AuditEvent" (${event}) SELECT ${event} FROM ${live}."AuditEvent"
    WHERE (${event}) NOT IN (SELECT ${event} FROM "AuditEvent" WHERE at >= (SELECT min(at) FROM ${live}."AuditEvent")) ORDER BY id`);
}
