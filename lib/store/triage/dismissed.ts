import { sql } from "kysely";
import { GROWTH, type Lapse, RUNS_TO_LAPSE } from "@/lib/domain/triage/constants";
import { count, query } from "@/lib/store/query";
import { counted } from "@/lib/store/runs/counting";
import { notedRegressions } from "./noted-regressions";

const latestDecisions = query
  .selectFrom(notedRegressions(["dismissed", "reopened"]).as("decided"))
  .distinctOn("regressionId")
  .selectAll()
  .orderBy("regressionId")
  .orderBy("noteId", "desc");

const nextRuns = query
  .selectFrom("Run")
  .select("regressed")
  .where("caseId", "=", sql.ref<string>("Regression.caseId"))
  .where("position", ">", sql.ref<string>("decision.latest"))
  .where(counted("reference"))
  .orderBy("position")
  .limit(sql.lit(RUNS_TO_LAPSE));

const since = query
  .selectFrom(nextRuns.as("next"))
  .select([count().as("runs"), count(sql<boolean>`regressed`).as("regressedRuns")]);

/** A metric that had not regressed when it was dismissed has grown from nothing. */
const hasGrown = sql<boolean>`EXISTS (
  SELECT FROM jsonb_array_elements(episodes) episode
  WHERE episode ->> 'recoveredInId' IS NULL
    AND abs((episode ->> 'change')::float) > ${sql.lit(GROWTH)} * coalesce(abs(("seenChanges" ->> (episode ->> 'metric'))::float), 0))`;

const lapse = sql<Lapse | null>`CASE
  WHEN ${hasGrown} THEN 'grew'
  WHEN "regressedRuns" > 0 THEN 'repeated'
  WHEN "confirmedAt" IS NOT NULL AND NOT "wasConfirmed" THEN 'confirmed'
  WHEN runs >= ${sql.lit(RUNS_TO_LAPSE)} THEN 'lasted' END`;

/** The dismissed regressions that have not recovered, each with why its dismissal no longer holds, if it does not. */
export const dismissals = query
  .selectFrom(latestDecisions.as("decision"))
  .innerJoin("Regression", "firstBadId", "regressionId")
  .crossJoinLateral(since.as("since"))
  .select(["regressionId", lapse.as("lapsed")])
  .where("kind", "=", "dismissed")
  .where("recoveredAt", "is", null);

/** For a query on "Regression". */
export const IS_DISMISSED = sql<boolean>`"firstBadId" IN ${query
  .selectFrom(dismissals.as("dismissal"))
  .select("regressionId")
  .where("lapsed", "is", null)}`;
