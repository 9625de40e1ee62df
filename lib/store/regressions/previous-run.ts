import { sql } from "kysely";
import { firstOf, query } from "@/lib/store/query";
import { counted } from "@/lib/store/runs/counting";

/** The metrics that had already regressed in the judged run before this one, of its case, branch and serving settings. */
export async function regressedBefore(runId: string): Promise<string[]> {
  const previous = query
    .selectFrom("Run")
    .select("judgements")
    .where("caseId", "=", sql.ref<string>("given.caseId"))
    .where("profileKey", "=", sql.ref<string>("given.profileKey"))
    .where("branch", "=", sql.ref<string>("given.branch"))
    .where("position", "<", sql.ref<string>("given.position"))
    .where(counted("build"))
    .where(sql<boolean>`jsonb_path_exists(judgements, '$[*] ? (@.status != "unjudged")')`)
    .orderBy("position", "desc")
    .orderBy("id", "desc")
    .limit(1);
  const found = await firstOf(
    query
      .selectFrom("Run as given")
      .crossJoinLateral(previous.as("previous"))
      .select("previous.judgements")
      .where("given.id", "=", runId),
  );
  return (found?.judgements ?? []).filter(({ status }) => status === "regressed").map(({ metric }) => metric);
}
