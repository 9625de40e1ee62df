/** Conditions on "Finding". */
import { expressionBuilder, sql } from "kysely";
import { anyIn, type Condition, query } from "@/lib/store/query";
import type { Tables } from "@/lib/store/tables";

const finding = expressionBuilder<Tables, "Finding">();

/** A run's first finding, unless it is only noise after a shutdown. `failureOf` says the same. */
export const IS_FAILURE = finding.and([
  finding("leads", "=", sql.lit(true)),
  finding("severity", "=", sql.lit("fatal")).or("role", "=", sql.lit("cause")),
]);

/** The row of "Setting" in which the board keeps where old signatures went. */
export const SUCCESSORS = "signatureSuccessors";

/** A signature that no failure has any longer stands for those that its runs have now. */
export function hasSignature(signature: string): Condition {
  const inUse = query.selectFrom("Finding").select("runId").where("signature", "=", signature).where(IS_FAILURE);
  const successors = query
    .selectFrom("Setting")
    .select(sql<string>`jsonb_array_elements_text(value -> ${signature}::text)`.as("signature"))
    .where("key", "=", SUCCESSORS)
    .where(({ not, exists }) => not(exists(inUse)))
    .unionAll(query.selectNoFrom(sql<string>`${signature}::text`.as("signature")));
  return finding("signature", "=", anyIn(successors));
}

export const runsWithFinding = (signature: string) =>
  query.selectFrom("Finding").select("runId").where(hasSignature(signature));

export const runsWithFailure = (signature: string) => runsWithFinding(signature).where(IS_FAILURE);
