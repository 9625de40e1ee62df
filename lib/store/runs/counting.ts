/** The rules of `lib/domain/runs/counting.ts`, as conditions on "Run". */
import { expressionBuilder, sql } from "kysely";
import { type Purpose, REASONS, reasonsAgainst, type Test } from "@/lib/domain/runs/counting";
import { allOf, type Condition } from "@/lib/store/query";
import type { Tables } from "@/lib/store/tables";

/** Builds conditions on the innermost "Run" of a query, under any alias. */
export const run = expressionBuilder<Tables, "Run">();

/** The values are literals, so that a plan that is made once can use a partial index. */
function fitting(test: Test): Condition {
  return allOf(
    Object.entries(test).map(([column, wanted]) =>
      wanted === "set"
        ? sql<boolean>`${sql.id(column)} IS NOT NULL`
        : sql<boolean>`${sql.id(column)} IN (${sql.join(wanted.map((value) => sql.lit(value)))})`,
    ),
  );
}

export function counted(purpose: Purpose, options?: { anyBranch: boolean }): Condition {
  return allOf(reasonsAgainst(purpose, options).map((reason) => sql<boolean>`NOT (${fitting(REASONS[reason])})`));
}
