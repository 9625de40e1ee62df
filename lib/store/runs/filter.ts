/** A request's filters, as conditions. Each list is empty where nothing is asked. */
import { type Expression, sql } from "kysely";
import type { Purpose } from "@/lib/domain/runs/counting";
import { dimensionOf, dimensionsIn, FIELD_DIMENSIONS } from "@/lib/domain/runs/dimensions";
import type { CaseFilter, RunFilter } from "@/lib/domain/runs/filters";
import { meaningOf, searchWords } from "@/lib/domain/search/search";
import { runsWithFailure, runsWithFinding } from "@/lib/store/failures/findings";
import { IS_UNRESOLVED } from "@/lib/store/failures/unresolved";
import { allOf, anyOf, type Condition, query } from "@/lib/store/query";
import { isPresent } from "@/lib/util/collections";
import { counted, run } from "./counting";
import { comparable, matching } from "./dimensions";

export function containsAll(text: Expression<string | null>, words: string[]): Condition {
  return allOf(words.map((word) => sql<boolean>`${text} LIKE ${`%${word.replace(/[\\%_]/g, "\\$&")}%`}`));
}

/** On "Case" with its summary, or on "Run", since both have these columns. */
export function hasWords(words: string[]): Condition {
  return allOf(
    words.map((word) => {
      const [written, meant] = [containsAll(sql.ref("search"), [word]), meaningOf(word)];
      return meant ? run.or([written, run.and(meant)]) : written;
    }),
  );
}

/** An invalid run's numbers are no evidence of a regression. */
export const REGRESSED = run.and([run("regressed", "=", sql.lit(true)), run("verdict", "!=", sql.lit("invalid"))]);

function fieldConditions(filter: RunFilter, ofCase: true | undefined): Condition[] {
  return FIELD_DIMENSIONS.filter((each) => each.ofCase === ofCase).flatMap((dimension) => {
    const given: unknown = Reflect.get(filter, dimension.key);
    return isPresent(given) && given !== "" ? [matching(dimension, String(given))] : [];
  });
}

/** On "Case" or "Run", since both have these columns. */
export function caseConditions(filter: CaseFilter): Condition[] {
  return fieldConditions(filter, true);
}

/** The runs that count for a purpose. A filter that names branches gets those, and one that names a build gets its own. */
export function countedUnder(purpose: Purpose, { branch, branchRole, build }: RunFilter): Condition {
  if (branch || branchRole) return counted(purpose, { anyBranch: true });
  if (!build) return counted(purpose);
  const own = query.selectFrom("Build").select("branch").where("name", "=", build);
  return run.and([counted(purpose, { anyBranch: true }), run("branchRole", "=", "main").or("branch", "=", own)]);
}

/** What a run can differ in from the others of its case. */
export function ownConditions(filter: RunFilter): Condition[] {
  const { from, to, q, branchRole, signature, failure, regressed, unresolved, countsFor, where = {}, without } = filter;
  return [
    ...fieldConditions(filter, undefined),
    ...Object.entries(where).flatMap(([key, given]) =>
      [dimensionOf(key)].filter(isPresent).map((each) => matching(each, given)),
    ),
    ...dimensionsIn(without).map((each) => sql<boolean>`${comparable(each)} IS NULL`),
    from && run("startedAt", ">=", new Date(from)),
    to && run("startedAt", "<=", new Date(to)),
    branchRole && sql<boolean>`"branchRole" = ${anyOf(branchRole.split(","))}`,
    signature && run("id", "in", runsWithFinding(signature)),
    failure && run("id", "in", runsWithFailure(failure)),
    regressed !== undefined && (regressed ? REGRESSED : run.not(REGRESSED)),
    unresolved !== undefined && (unresolved ? IS_UNRESOLVED : run.not(IS_UNRESOLVED)),
    countsFor && countedUnder(countsFor, filter),
    q && hasWords(searchWords(q)),
  ].filter((each) => typeof each === "object");
}

export function runConditions(filter: RunFilter): Condition[] {
  return [...caseConditions(filter), ...ownConditions(filter)];
}

export function runsMatching(filter: RunFilter) {
  return query.selectFrom("Run").where(allOf(runConditions(filter)));
}
