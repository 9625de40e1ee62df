import { sql } from "kysely";
import { anyOf, query, rowsOf } from "@/lib/store/query";
import { counted } from "@/lib/store/runs/counting";

/** For each of these runs that is not on main, the id of its case's latest run there before it. */
export async function mainRunsBefore(runIds: string[]): Promise<Map<string, string | null>> {
  const latest = query
    .selectFrom("Run")
    .select("id")
    .where("caseId", "=", sql.ref<string>("given.caseId"))
    .where("position", "<", sql.ref<string>("given.position"))
    .where(counted("reference"))
    .orderBy("position", "desc")
    .limit(1);
  const rows = await rowsOf(
    query
      .selectFrom("Run as given")
      .select(["given.id", latest.as("before")])
      .where("given.id", "=", anyOf(runIds))
      .where("given.branchRole", "!=", "main"),
  );
  return new Map(rows.map(({ id, before }) => [id, before]));
}
