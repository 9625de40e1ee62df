/**
 * One transaction for thousands of runs would hold up every read: on the embedded database while it lasts, and on any
 * until its runs are judged and summarised. So a large upload is committed first, and its runs follow in slices, as a
 * series of small posts would. Its row in `Import` says that some are still to come.
 */

import { clamp, sortBy, sumBy } from "es-toolkit";
import type { Upload } from "@/lib/domain/ingest/upload";
import { refreshSummaries } from "@/lib/services/summaries/summarise";
import { announceRuns } from "@/lib/services/webhooks/announce";
import { transaction } from "@/lib/store/db";
import { endImport, goOnWithImport } from "@/lib/store/ingest/imports";
import { insertRuns } from "@/lib/store/runs/insert";
import { familyOf, type RunToWrite } from "@/lib/store/runs/rows";
import { lockFamilies } from "@/lib/store/runs/write";

export interface Post {
  upload: Upload;
  runs: RunToWrite[];
  /** Those that webhooks should hear of. */
  fresh: RunToWrite[];
}

const MOST_RUNS_AT_ONCE = 100;
/** Each run lists its own, so a file counts once for every run that has it. */
const MOST_FILES_AT_ONCE = 10_000;
/** A read waits for one slice at most, so slices are sized to take about this long. */
const SLICE_MS = 350;
/** Most of a slice's time goes on its cases' histories, so a smaller one would be no quicker, and the import far slower. */
const SLICE_RUNS = { least: 60, most: 300 };

type Waiting = { run: RunToWrite; family: string }[];

/** How many of the first runs fit in a slice. */
function fitting(waiting: Waiting, size: number): number {
  let files = 0;
  const over = waiting.slice(0, size).findIndex(({ run }) => {
    files += run.judged.artifacts.length;
    return files > MOST_FILES_AT_ONCE;
  });
  return over < 0 ? size : Math.max(1, over);
}

export function needsSlices({ runs }: Post): boolean {
  return runs.length > MOST_RUNS_AT_ONCE || sumBy(runs, ({ judged }) => judged.artifacts.length) > MOST_FILES_AT_ONCE;
}

/** Stores, judges and summarises the runs of an import that has begun. Resolves to whether any was new. */
export async function storeInSlices({ upload, runs, fresh }: Post): Promise<boolean> {
  // A family's runs are judged by its earlier ones, so in this order none is judged twice.
  const waiting = sortBy(
    runs.map((run) => ({ run, family: familyOf(run.judged) })),
    [({ family }) => family, ({ run }) => run.judged.startedAt],
  );
  const news = new Set(fresh);
  let [size, anyNew] = [SLICE_RUNS.least, false];
  while (waiting.length > 0) {
    const [began, taken] = [performance.now(), waiting.splice(0, fitting(waiting, size))];
    const slice = taken.map(({ run }) => run);
    const goesOn = await transaction(async (tx) => {
      await lockFamilies(
        tx,
        taken.map(({ family }) => family),
      );
      if (!(await goOnWithImport(tx, upload.id))) return false;
      if ((await insertRuns(tx, [{ upload, runs: slice }])).withNewRuns.size === 0) return true;
      anyNew = true;
      await announceRuns(
        tx,
        slice.filter((run) => news.has(run)),
      );
      return true;
    });
    if (!goesOn) return true;
    await refreshSummaries();
    const inTime = (size * SLICE_MS) / (performance.now() - began);
    size = clamp(Math.round(Math.min(inTime, 2 * size)), SLICE_RUNS.least, SLICE_RUNS.most);
  }
  await endImport(upload.id);
  return anyNew;
}
