/** Runs' failures, grouped by signature. */
import { omit } from "es-toolkit";
import { sql } from "kysely";
import { type Failure, failureStatus } from "@/lib/domain/failures/failures";
import { paramsOf, type RunFilter } from "@/lib/domain/runs/filters";
import type { Db } from "@/lib/store/db";
import { allOf, anyIn, type Condition, count, query, rowsOf } from "@/lib/store/query";
import { counted, run } from "@/lib/store/runs/counting";
import { runConditions, runsMatching } from "@/lib/store/runs/filter";
import { hasSignature, IS_FAILURE } from "./findings";

const FINDINGS_A_ROW = 4;

function findingsUnder(filter: RunFilter) {
  const findings = query.selectFrom("Finding").where(IS_FAILURE);
  const asksMore = runConditions(omit(filter, ["countsFor"])).length > 0;
  if (asksMore) return findings.where("runId", "in", runsMatching(filter).select("id"));
  if (!filter.countsFor) return findings;
  // The runs that do not count have an index of their own, which spares reading the run of every finding.
  const uncounted = query
    .selectFrom("Run")
    .select("id")
    .where(run.not(counted(filter.countsFor)));
  return findings.where(({ not, exists }) => not(exists(uncounted.where("id", "=", sql.ref<string>("runId")))));
}

/** The dates choose which runs are counted, and not when a failure was first seen. */
function describing(signatures: Condition, filter: RunFilter) {
  const inDates = allOf(runConditions({ from: filter.from, to: filter.to }));
  const hits = query.selectFrom("Finding").innerJoin(
    runsMatching(omit(filter, ["from", "to"]))
      .select(["id", "caseId", "build", "hardware", sql<string | null>`brief ->> 'model'`.as("model")])
      .as("hit"),
    "hit.id",
    "runId",
  );
  const earliest = <Value>(column: string) => sql<Value>`(array_agg(${sql.id(column)} ORDER BY "startedAt", id))[1]`;
  const latest = (column: string) =>
    sql<string>`(array_agg(${sql.id(column)} ORDER BY "startedAt" DESC, id DESC) FILTER (WHERE ${inDates}))[1]`;
  const every = (column: string) =>
    sql<string[]>`array_remove(array_agg(DISTINCT ${sql.id(column)}) FILTER (WHERE ${inDates}), NULL)`;
  return hits
    .select(({ fn }) => [
      "signature",
      latest("message").as("message"),
      fn.max("severity").filterWhere(inDates).as("severity"),
      sql<boolean>`bool_or(role = 'cause')`.as("causeKnown"),
      fn.min("startedAt").as("firstSeen"),
      fn.max("startedAt").filterWhere(inDates).as("lastSeen"),
      earliest<string | null>("build").as("firstBuild"),
      earliest<string>("id").as("firstRunId"),
      latest("id").as("lastRunId"),
      every("hardware").as("hardware"),
      every("model").as("models"),
      every("caseId").as("cases"),
      count(inDates).as("runsHit"),
    ])
    .where(IS_FAILURE)
    .where(signatures)
    .groupBy("signature");
}

async function failuresAmong(
  among: Condition | null,
  filter: RunFilter,
  offset: number,
  limit: number,
): Promise<Failure[]> {
  const page = findingsUnder(filter)
    .select("signature")
    .where(allOf([among]))
    .groupBy("signature")
    .orderBy(sql`max(severity) DESC, max("startedAt") DESC, signature`)
    .offset(offset)
    .limit(limit);
  const made = runsMatching(filter)
    .select(count().as("runs"))
    .where(sql<boolean>`"caseId" = ANY(cases) AND "startedAt" >= "firstSeen"`);
  const again = findingsUnder({ countsFor: filter.countsFor })
    .select("runId")
    .where(sql<boolean>`signature = failure.signature AND "startedAt" <> "firstSeen"`);
  const rows = await rowsOf(
    query
      .selectFrom(describing(sql`signature = ${anyIn(page)}`, filter).as("failure"))
      .leftJoin("FailureNote", "FailureNote.signature", "failure.signature")
      .selectAll("failure")
      .select(({ exists }) => ["bug", made.as("runsMade"), exists(again).as("recurs")])
      .orderBy(sql`severity DESC, "lastSeen" DESC, failure.signature`),
  );
  return rows.map(({ recurs, cases: _cases, firstSeen, lastSeen, runsMade, ...failure }) => ({
    ...failure,
    firstSeen: firstSeen.toISOString(),
    lastSeen: lastSeen.toISOString(),
    runsMade: runsMade ?? 0,
    status: failureStatus(failure.bug, Boolean(recurs) || firstSeen < lastSeen),
    filter: paramsOf({ ...filter, failure: failure.signature }),
  }));
}

/** Fatal ones first, then by when they were last seen. */
export async function groupedFailures(
  { signature, ...filter }: RunFilter,
  offset: number,
  limit: number,
): Promise<Failure[]> {
  if (signature) return failuresAmong(hasSignature(signature), filter, offset, limit);
  if (runConditions(omit(filter, ["countsFor"])).length > 0) {
    // A filter must read each finding's run. If the latest findings fill the page with fatal failures, no other comes first.
    const recent = findingsUnder(filter).select("signature").orderBy("startedAt", "desc").orderBy("signature");
    const page = await failuresAmong(
      sql`signature = ${anyIn(recent.limit(FINDINGS_A_ROW * (offset + limit)))}`,
      filter,
      offset,
      limit,
    );
    if (page[limit - 1]?.severity === "fatal") return page;
  }
  return failuresAmong(null, filter, offset, limit);
}

export async function setFailureBug(tx: Db, signatures: string[], bug: string | null, by: string): Promise<void> {
  await tx.failureNote.deleteMany({ where: { signature: { in: signatures } } });
  if (bug) await tx.failureNote.createMany({ data: signatures.map((signature) => ({ signature, bug, by })) });
}
