/** A branch's latest runs, which give a pull request its references. */
import { sql } from "kysely";
import type { Branch } from "@/lib/domain/release/own-branch";
import type { RunSummary } from "@/lib/domain/runs/run";
import { allOf, anyIn, anyOf, type Condition, firstOf, query, tableOf } from "@/lib/store/query";
import { counted, run } from "@/lib/store/runs/counting";
import { summaries, summariesOf } from "@/lib/store/runs/rows";

const onBranch = ({ branch, branchRole }: Branch): Condition =>
  branchRole === "main" ? run("branchRole", "=", "main") : run("branch", "=", branch);

export async function hasRunsOn(branch: Branch): Promise<boolean> {
  const any = query.selectFrom("Run").select("id").where(onBranch(branch)).where(counted("build")).limit(1);
  return (await firstOf(any)) !== undefined;
}

export interface Window {
  caseId: string;
  /** A position. Null for the latest. */
  before: string | null;
  /** The head's runs in the case. */
  runIds: string[];
}

/** In each case, the branch's latest `size` runs, and as many with each set of serving settings that the head has. */
export function branchHistory(branch: Branch, windows: Window[], size: number): Promise<RunSummary[]> {
  const latest = query
    .selectFrom("Run")
    .select("id")
    .where("caseId", "=", sql.ref<string>("wanted.caseId"))
    .where(sql<boolean>`(wanted.before IS NULL OR position < wanted.before)`)
    .where(allOf([onBranch(branch), counted("history", { anyBranch: true })]))
    .orderBy("position", "desc")
    .orderBy("id", "desc")
    .limit(size);
  const cases = query.selectFrom(tableOf(windows, { caseId: "text", before: "text" }).as("wanted"));
  const settings = query
    .selectFrom("Run")
    .select(["caseId as ownCase", "profileKey as ownKey"])
    .distinct()
    .where("id", "=", anyOf(windows.flatMap(({ runIds }) => runIds)));
  const alike = cases
    .innerJoin(settings.as("settings"), "ownCase", "wanted.caseId")
    .crossJoinLateral(latest.where("profileKey", "=", sql.ref<string>("ownKey")).as("latest"))
    .select("id");
  const ids = cases.crossJoinLateral(latest.as("latest")).select("id").union(alike);
  return summariesOf(summaries.where("id", "=", anyIn(ids)));
}
