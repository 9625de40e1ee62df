/** What deriving some runs needs to know of the board's cases. Each question is asked once. */
import { memoize, once, pick } from "es-toolkit";
import { judgeDraft } from "@/lib/analysis/ingest/judge-run";
import { aliasesOf } from "@/lib/analysis/ingest/settle-fields";
import type { DraftRun } from "@/lib/domain/ingest/draft";
import { CASE_FIELDS } from "@/lib/domain/runs/fields";
import type { CaseFields } from "@/lib/domain/runs/run";
import * as store from "@/lib/store/ingest/known-cases";
import { findUpload, lateUploadsOf } from "@/lib/store/ingest/uploads";
import { runRecords } from "@/lib/store/runs/read";
import { readSettings } from "@/lib/store/settings/settings";
import { isProblem, orNotFound } from "@/lib/util/problem";
import { type KnownCases, lengthsKey } from "./derive";
import { reread } from "./rebuild";

/** An upload's runs as its files read today. None if they no longer can be. */
async function draftsToday(uploadId: string): Promise<DraftRun[]> {
  const [upload, records] = [orNotFound(await findUpload(uploadId), "such upload"), await runRecords({ uploadId })];
  const late = await lateUploadsOf(records.map(({ id }) => id));
  try {
    return (await reread(upload, records, late, await readSettings())).runs.map(({ draft }) => draft);
  } catch (error) {
    if (isProblem(error) && error.status < 500) return [];
    throw error;
  }
}

export function knownCases(): KnownCases {
  const draftsOf = memoize(draftsToday);
  return {
    seenFor: store.casesSeenFor,
    measuredLengths: memoize(store.measuredLengthsOf, { getCacheKey: lengthsKey }),
    like: memoize(store.casesLike, {
      getCacheKey: ({ model, kind, concurrency }) => JSON.stringify([model, kind, concurrency]),
    }),
    hasEarlier: once(store.hasEarlierCases),
    async readAgain(caseId, failing): Promise<CaseFields> {
      const [latest] = await runRecords({ ids: [(await store.latestRunIn(caseId)) ?? ""] });
      const draft = latest && (await draftsOf(latest.uploadId)).find(({ slot }) => slot === latest.draft.slot);
      const aliases = aliasesOf((await readSettings()).aliases);
      const fields = pick(draft ? judgeDraft(draft, { ...latest, aliases }) : failing, CASE_FIELDS);
      await store.saveReadAs(caseId, fields);
      return fields;
    },
  };
}
