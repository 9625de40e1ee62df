/** Stores new runs. */

import { chunk } from "es-toolkit";
import { sql } from "kysely";
import type { Upload } from "@/lib/domain/ingest/upload";
import type { RunReadings } from "@/lib/domain/regressions/readings";
import type { BranchSettings } from "@/lib/domain/runs/branches";
import type { JudgedRun } from "@/lib/domain/runs/run";
import { type Db, fromJson, toJson } from "@/lib/store/db";
import type { Placeholders } from "@/lib/store/placeholder";
import { insertRows, prepared, query, type WholeRow } from "@/lib/store/query";
import { readSetting } from "@/lib/store/settings/settings";
import { notingChanges } from "@/lib/store/summaries/changes";
import { storable } from "@/lib/util/text";
import type { JudgedAgainstHistory } from "./history";
import { markingLaterRuns, type Place, reposition, withPositions } from "./positions";
import { toReadings } from "./readings";
import { derivedColumns, type RunToWrite, type StoredRun, toRun } from "./rows";
import { addingCases, insertFindings, noteChangesAt, placeOf } from "./write";

const ROWS_AT_ONCE = 200;

export interface NewRuns {
  upload: Pick<Upload, "id" | "receivedAt">;
  runs: RunToWrite[];
}

/** Judges some of these runs against their histories. */
export type JudgeNew = (tx: Db, runs: { run: RunReadings; judged: JudgedRun }[]) => Promise<JudgedAgainstHistory[]>;

export interface Inserted {
  /** The ids of the uploads that had a new run. */
  withNewRuns: Set<string>;
  /** By id, the runs that were stored with their judgements, and left nothing in their cases to be judged. */
  finished: Map<string, StoredRun>;
}

type Placed = RunToWrite & Place & Pick<NewRuns, "upload">;

const NOT_JUDGED: Omit<JudgedAgainstHistory, "id"> = {
  judgements: [],
  regressed: false,
  cutDown: null,
  peerNoise: null,
  noise: null,
  leansOnPeers: false,
  judgedWith: null,
};

function rowOf(run: Placed, branches: BranchSettings) {
  return {
    id: run.id,
    uploadId: run.upload.id,
    slot: storable(run.draft.slot),
    receivedAt: new Date(run.upload.receivedAt),
    position: run.position,
    ...derivedColumns(run, branches),
    timeline: run.timeline ? toJson(run.timeline) : null,
    serverMetrics: run.serverMetrics ? toJson(run.serverMetrics) : null,
    latencies: run.latencies ? toJson(run.latencies) : null,
    mend: {},
    excluded: null,
    ...NOT_JUDGED,
  };
}

async function addJudgements(tx: Db, rows: ReturnType<typeof rowOf>[], judge: JudgeNew): Promise<void> {
  const runs = rows.map((row) => ({ run: toReadings(row), judged: fromJson<JudgedRun>(row.detail) }));
  const byId = new Map((await judge(tx, runs)).map((judgement) => [judgement.id, judgement]));
  for (const row of rows) if (byId.has(row.id)) Object.assign(row, byId.get(row.id), { stale: false });
}

interface Batch {
  runs: RunToWrite[];
  rows: WholeRow<"Run">[];
  changed: Place[];
  /** Whether an earlier batch had a new run. */
  anyAdded: boolean;
}

/** One statement, since a post's time goes mostly on waiting for each. It answers with the runs that were new. */
const insertBatch = prepared(({ runs, rows, changed, anyAdded }: Placeholders<Batch>) =>
  query
    .with("cases", () => addingCases(runs))
    .with("added", () =>
      insertRows("Run", rows)
        .onConflict((conflict) => conflict.doNothing())
        .returning(["id", "uploadId", "caseId", "build", "position", "stale"]),
    )
    .with("marked", () =>
      markingLaterRuns(changed).where(sql<boolean>`(${anyAdded} OR EXISTS (SELECT FROM added))`).returning("caseId"),
    )
    // The others are noted when they are judged.
    .with("noted", () => notingChanges(sql`(SELECT * FROM added WHERE NOT stale)`))
    .selectFrom("added")
    .select([
      "id",
      "uploadId",
      sql<boolean>`NOT stale AND "caseId" NOT IN (SELECT "caseId" FROM marked)`.as("finished"),
    ]),
);

/**
 * A line of a history that came before has the same id, and is left as it is. The runs that `judge` passes over wait to
 * be judged, and are then written a second time.
 */
export async function insertRuns(tx: Db, posts: NewRuns[], judge?: JudgeNew): Promise<Inserted> {
  const all = posts.flatMap(({ upload, runs }) => runs.map((run) => ({ ...run, ...placeOf(run), upload })));
  const [withNewRuns, finished] = [new Set<string>(), new Map<string, StoredRun>()];
  if (all.length === 0) return { withNewRuns, finished };
  const [{ placed, moved }, branches] = [await withPositions(tx, all), await readSetting(tx, "branches")];
  const batches = chunk(placed, ROWS_AT_ONCE);
  // Otherwise the histories are about to change under them.
  const mayJudge = batches.length === 1 && moved.length === 0;
  for (const batch of batches) {
    const rows = batch.map((run) => rowOf(run, branches));
    if (judge && mayJudge) await addJudgements(tx, rows, judge);
    const changed = batch === batches.at(-1) ? placed : [];
    for (const added of await insertBatch({ runs: batch, rows, changed, anyAdded: withNewRuns.size > 0 }, tx)) {
      withNewRuns.add(added.uploadId);
      const row = added.finished && rows.find(({ id }) => id === added.id);
      if (row) finished.set(added.id, toRun({ ...row, detail: { ...fromJson<JudgedRun>(row.detail) } }));
    }
  }
  await noteChangesAt(tx, await reposition(tx, moved));
  await insertFindings(tx, all);
  return { withNewRuns, finished };
}
