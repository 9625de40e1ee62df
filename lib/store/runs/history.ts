/** The runs that the detector reads, and what it stores of them. */

import { memoize } from "es-toolkit";
import { type Expression, sql } from "kysely";
import type { RunReadings } from "@/lib/domain/regressions/readings";
import type { SettingsMap } from "@/lib/domain/runs/fields";
import type { RunSummary } from "@/lib/domain/runs/run";
import type { Db } from "@/lib/store/db";
import { type Given, mapGiven, type Placeholders } from "@/lib/store/placeholder";
import { anyIn, anyOf, bracketed, prepared, query, rowsOf, tableOf } from "@/lib/store/query";
import { notingChanges } from "@/lib/store/summaries/changes";
import type { StoredSummary, Tables } from "@/lib/store/tables";
import { groupBy } from "@/lib/util/collections";
import { counted } from "./counting";
import { READINGS_COLUMNS, readings, toReadings } from "./readings";
import { summaries, summariesOf } from "./rows";

const DUE_AT_ONCE = 300;

/** For each set of serving settings that a case has run with, its latest runs before a position. */
export function windowBefore(caseId: Expression<string>, before: Expression<string>, size: number) {
  const ofCase = query.selectFrom("Run").where("caseId", "=", caseId);
  const firstKey = ofCase.select(({ fn }) => fn.min("profileKey").as("key"));
  const latest = ofCase
    .select("id")
    .where("profileKey", "=", sql.ref<string>("key"))
    .where("position", "<", before)
    .where(counted("history"))
    .orderBy("position", "desc")
    .orderBy("id", "desc")
    .limit(sql.lit(size));
  // Hopping from each key to the next reads one index entry for each, where DISTINCT would read the whole case.
  const nextKey = firstKey.where("profileKey", ">", sql.ref<string>("keys.key"));
  return query
    .withRecursive("keys", () =>
      firstKey.unionAll(sql<{ key: string }>`SELECT ${nextKey} FROM keys WHERE key IS NOT NULL`),
    )
    .selectFrom("keys")
    .crossJoinLateral(latest.as("latest"))
    .select("id");
}

export interface DueCase {
  /** Each is in `history` too. */
  due: { run: RunReadings; brief: StoredSummary }[];
  history: RunReadings[];
  more: boolean;
}

const dueWithHistory = memoize((window: number) =>
  prepared(({ wanted }: Placeholders<{ wanted: { wanted: string }[] }>) => {
    const ofWanted = query.selectFrom("Run").where("caseId", "=", sql.ref<string>("wanted"));
    // OFFSET 0 keeps the planner on the index of stale runs, and off the one that has the case's runs in order.
    const waiting = ofWanted.select(["id", "position"]).where("stale", "=", sql.lit(true)).offset(sql.lit(0));
    const earliest = query
      .selectFrom(waiting.as("waiting"))
      .selectAll()
      .orderBy("position")
      .limit(sql.lit(DUE_AT_ONCE));
    const [first, last] = [sql.ref<string>("first"), sql.ref<string>("last")];
    const history = ofWanted
      .select("id")
      .where("position", ">=", first)
      .where("position", "<", last)
      .where(counted("history"))
      .unionAll(bracketed(windowBefore(sql.ref("wanted"), first, window)));
    const withDue = query.with(
      (table) => table("due").materialized(),
      () =>
        query
          .selectFrom(tableOf(wanted, { wanted: "text" }).as("cases"))
          .crossJoinLateral(earliest.as("own"))
          .selectAll(),
    );
    const read = withDue
      .selectFrom("Run")
      .select(READINGS_COLUMNS)
      .select(sql<StoredSummary | null>`CASE WHEN id IN (SELECT id FROM due) THEN brief END`.as("brief"));
    return read.where("id", "=", ({ selectFrom }) => {
      const spans = selectFrom("due")
        .select(({ fn }) => ["wanted", fn.min("due.position").as("first"), fn.max("due.position").as("last")])
        .groupBy("wanted");
      const earlier = query.selectFrom(spans.as("spans")).crossJoinLateral(history.as("history")).select("history.id");
      return anyIn(selectFrom("due").select("due.id").unionAll(earlier));
    });
  }),
);

/** For each case, some of its runs that wait to be judged, and the history that they are judged by. */
export async function dueRuns(tx: Db, cases: StaleCase[], window: number): Promise<Map<string, DueCase>> {
  const rows = await dueWithHistory(window)({ wanted: cases.map(({ caseId }) => ({ wanted: caseId })) }, tx);
  return new Map(
    [...groupBy(rows, ({ caseId }) => caseId)].map(([caseId, own]) => {
      const history = own.map(toReadings);
      const due = history.flatMap((run, at) => (own[at]?.brief ? { run, brief: own[at].brief } : []));
      return [caseId, { due, history, more: due.length === DUE_AT_ONCE }];
    }),
  );
}

/** `before` is a position. */
type CaseBefore = { caseId: string; before: string };

function idsInWindows(cases: Given<CaseBefore[]>, window: number) {
  return query
    .selectFrom(tableOf(cases, { caseId: "text", before: "text" }).as("wanted"))
    .crossJoinLateral(windowBefore(sql.ref("wanted.caseId"), sql.ref("wanted.before"), window).as("earlier"))
    .select("id");
}

export function historyWindows(cases: CaseBefore[], window: number): Promise<RunSummary[]> {
  return summariesOf(summaries.where("id", "=", anyIn(idsInWindows(cases, window))));
}

const readingsInWindows = memoize((window: number) =>
  prepared(({ cases }: Placeholders<{ cases: CaseBefore[] }>) =>
    readings.select("stale").where("id", "=", anyIn(idsInWindows(cases, window))),
  ),
);

/** The same runs as the detector reads them, by case. A case is null if any of them itself waits to be judged. */
export async function judgedWindows(
  tx: Db,
  cases: CaseBefore[],
  window: number,
): Promise<Map<string, RunReadings[] | null>> {
  const rows = groupBy(await readingsInWindows(window)({ cases }, tx), ({ caseId }) => caseId);
  return new Map(
    [...rows].map(([caseId, own]) => [caseId, own.some(({ stale }) => stale) ? null : own.map(toReadings)]),
  );
}

export async function familyRunsBefore(tx: Db, family: string, before: string, limit: number): Promise<RunReadings[]> {
  const latest = readings
    .where("family", "=", family)
    .where("startedAt", "<", new Date(before))
    .where(counted("history"))
    .orderBy("startedAt", "desc")
    .orderBy("id", "desc")
    .limit(limit);
  return (await rowsOf(latest, tx)).map(toReadings);
}

const JUDGED = {
  id: "text",
  judgements: "jsonb",
  regressed: "boolean",
  cutDown: "text",
  peerNoise: "jsonb",
  noise: "jsonb",
  leansOnPeers: "boolean",
  judgedWith: "jsonb",
};
export type JudgedAgainstHistory = Pick<Tables["Run"], keyof typeof JUDGED>;

const save = prepared(({ judged }: Placeholders<{ judged: JudgedAgainstHistory[] }>) => {
  const saving = query
    .updateTable("Run")
    .from(tableOf(judged, JUDGED).as("new"))
    .set(({ ref }) => ({
      stale: false,
      judgements: ref("new.judgements"),
      regressed: ref("new.regressed"),
      cutDown: ref("new.cutDown"),
      peerNoise: ref("new.peerNoise"),
      noise: ref("new.noise"),
      leansOnPeers: ref("new.leansOnPeers"),
      judgedWith: ref("new.judgedWith"),
    }))
    .whereRef("Run.id", "=", "new.id")
    // The planner cannot tell how few rows the JSON has, and would read the whole table to join them.
    .where("Run.id", "=", anyOf(mapGiven(judged, (all) => all.map(({ id }) => id))))
    .returning(["caseId", "position", "build"]);
  return notingChanges(
    sql`saved`,
    query.with("saved", () => saving),
  );
});

export async function saveJudgements(tx: Db, judged: JudgedAgainstHistory[]): Promise<void> {
  await save({ judged }, tx);
}

export interface StaleCase {
  caseId: string;
  family: string;
}

export function staleCases(): Promise<StaleCase[]> {
  const some = query.selectFrom("Run").select(["caseId", "family"]).where("stale", "=", sql.lit(true)).limit(2000);
  return rowsOf(query.selectFrom(some.as("due")).selectAll().distinct());
}

/** Labels are not in a run's summary. */
export async function labelsOf(runIds: string[], tx?: Db): Promise<Map<string, SettingsMap>> {
  const labels = sql<SettingsMap>`detail -> 'labels'`.as("labels");
  const rows = await rowsOf(query.selectFrom("Run").select(["id", labels]).where("id", "=", anyOf(runIds)), tx);
  return new Map(rows.map(({ id, labels }) => [id, labels]));
}
