/** What deriving some runs needs to know of the board's cases. Each question is asked once. */
import { pick } from "es-toolkit";
import { judgeDraft } from "@/lib/analysis/ingest/judge-run";
import { aliasesOf } from "@/lib/analysis/ingest/settle-fields";
import type { DraftRun } from "@/lib/domain/ingest/draft";
import { CASE_FIELDS } from "@/lib/domain/runs/fields";
import { modelKey } from "@/lib/domain/runs/names";
import type { CaseFields } from "@/lib/domain/runs/run";
import { regressionFinder } from "@/lib/services/bisect/between";
import * as store from "@/lib/store/ingest/known-cases";
import { findUpload, lateUploadsOf } from "@/lib/store/ingest/uploads";
import { runRecords } from "@/lib/store/runs/read";
import { readSettings } from "@/lib/store/settings/settings";
import { isProblem, orNotFound } from "@/lib/util/problem";
import type { KnownCases } from "./derive";
import { reread } from "./rebuild";

function once<Args extends unknown[], Answer>(
  ask: (...args: Args) => Answer,
  keyOf = (...args: Args): unknown => args,
) {
  const answers = new Map<string, Answer>();
  return (...args: Args): Answer => {
    const key = JSON.stringify(keyOf(...args));
    const answer = answers.get(key) ?? ask(...args);
    answers.set(key, answer);
    return answer;
  };
}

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

/** Only an upgrade makes such cases, so a board that has none need not be asked again. */
let hasNoEarlierCases = false;

export function knownCases(): KnownCases {
  const draftsOf = once(draftsToday);
  return {
    seenFor: store.casesSeenFor,
    measuredLengths: once(store.measuredLengthsOf, (model, study) => [model && modelKey(model), study]),
    like: once(store.casesLike, ({ model, kind, concurrency }) => [model, kind, concurrency]),
    hasEarlier: once(async () => {
      hasNoEarlierCases ||= !(await store.hasEarlierCases());
      return !hasNoEarlierCases;
    }),
    regressionAround: regressionFinder(),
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
