import type { CaseFilter, RunFilter } from "@/lib/domain/runs/filters";
import { modelKey, normaliseHardware } from "@/lib/domain/runs/names";
import { testKey } from "@/lib/domain/runs/test-name";
import { searchWords } from "@/lib/domain/search/search";
import { join, type Sql, sql } from "@/lib/store/db";
import { hasSignature } from "@/lib/store/failures/signatures";

export function allOf(conditions: (Sql | false | undefined | null | "")[]): Sql {
  const present = conditions.filter((condition): condition is Sql => Boolean(condition));
  return present.length > 0 ? join(present, " AND ") : sql`TRUE`;
}

export function restricts(conditions: Sql): boolean {
  return conditions.values.length > 0;
}

export function containsAll(text: Sql, words: string[]): Sql {
  return allOf(words.map((word) => sql`${text} LIKE ${`%${word.replace(/[\\%_]/g, "\\$&")}%`}`));
}

export const MAIN_LINE = sql`"branchRole" = 'main'`;
/** Experiment trials and excluded runs count toward nothing. */
export const COUNTED = sql`experiment IS NULL AND excluded IS NULL`;
/** Runs that can shape a reference, unless they turn out to be cut down. */
export const CANDIDATE = sql`${COUNTED} AND ${MAIN_LINE} AND verdict IN ('pass', 'unjudged')`;
export const USABLE = sql`${CANDIDATE} AND "cutDown" IS NULL`;

/** An invalid run's numbers are no evidence of a regression. */
export const REGRESSED = sql`regressed AND verdict <> 'invalid'`;

/** Cases that have not been merged away. */
export const CURRENT = sql`"mergedInto" IS NULL`;

export const SUMMARISED_CASES = sql`"Case" JOIN "CaseSummary" USING (id)`;

/** One spelling for a group of cases of one model, the same whatever the database's collation. */
export const MODEL_NAME = sql`min((fields ->> 'model') COLLATE "C")`;

/** These columns are in both Case and Run. */
export function caseConditions({
  model,
  hardware,
  kind,
  isl,
  osl,
  concurrency,
  precision,
  framework,
}: CaseFilter): Sql {
  return allOf([
    model && sql`"modelKey" = ${modelKey(model)}`,
    hardware &&
      sql`hardware IN (${join([hardware, ...hardware.split(",").map(normaliseHardware)].filter((name, index, all) => all.indexOf(name) === index))})`,
    kind && sql`kind IN (${join(kind.split(","))})`,
    isl !== undefined && sql`isl = ${isl}`,
    osl !== undefined && sql`osl = ${osl}`,
    concurrency !== undefined && sql`concurrency = ${concurrency}`,
    precision && sql`precision = ${precision}`,
    framework && sql`framework = ${framework}`,
  ]);
}

export function runConditions(filter: RunFilter): Sql {
  return allOf([caseConditions(filter), ownConditions(filter)]);
}

/** What a run can differ in from the others of its case. */
export function ownConditions(filter: RunFilter): Sql {
  const { build, branch, verdict, from, to, q, caseId, test, experiment, signature, regressed } = filter;
  return allOf([
    build && sql`build = ${build}`,
    branch && sql`branch = ${branch}`,
    verdict && sql`verdict IN (${join(verdict.split(","))})`,
    from && sql`"startedAt" >= ${new Date(from)}`,
    to && sql`"startedAt" <= ${new Date(to)}`,
    caseId && sql`"caseId" = ${caseId}`,
    test && sql`"testKey" = ${testKey(test)}`,
    experiment && sql`experiment = ${experiment}`,
    signature && sql`id IN (SELECT "runId" FROM "Finding" WHERE ${hasSignature(signature)})`,
    regressed !== undefined && sql`(${REGRESSED}) = ${regressed}`,
    q && containsAll(sql`search`, searchWords(q)),
  ]);
}

export const LEGACY_COLUMNS = sql`id, "caseId", brief, "cutDown", excluded, regressed, "branchRole", position`;
