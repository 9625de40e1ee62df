/** The one way to change stored runs. An edit, an alias, a late upload, an exclusion, a reparse and a deletion all come here. */

import { sortBy } from "es-toolkit";
import { rulesOfFirstRelease } from "@/lib/analysis/gates/rules/first-release";
import type { AssembledRun } from "@/lib/analysis/ingest/assembly/assemble";
import { withEditedLimits } from "@/lib/analysis/ingest/late-fields/edited-limits";
import { aliasesOf } from "@/lib/analysis/ingest/settle-fields";
import type { User } from "@/lib/domain/access/tokens";
import type { GateRule } from "@/lib/domain/gates/gate-rule";
import type { RulesInForce, Upload } from "@/lib/domain/ingest/upload";
import type { JudgedRun } from "@/lib/domain/runs/run";
import type { Alias } from "@/lib/domain/settings/settings";
import { bisectionMarker } from "@/lib/services/bisect/between";
import { carryBugLinks } from "@/lib/services/failures/signatures";
import { afterRunsChange } from "@/lib/services/regressions/rejudge";
import { announceRuns } from "@/lib/services/webhooks/announce";
import { type AuditEntry, recordAudit } from "@/lib/store/access/audit";
import { type Db, transaction } from "@/lib/store/db";
import { gateRuleChangesUpTo, gateRulesAt } from "@/lib/store/gates/gate-rules";
import { isImportingAny } from "@/lib/store/ingest/imports";
import { insertUploads, restoreUpload } from "@/lib/store/ingest/uploads";
import { holdDecisions } from "@/lib/store/release/decisions";
import { removeRuns } from "@/lib/store/runs/delete";
import { insertRuns } from "@/lib/store/runs/insert";
import { areCurrent, type RecordScope, runRecords } from "@/lib/store/runs/read";
import { familyOf, type RunRecord, type RunToWrite } from "@/lib/store/runs/rows";
import { lockAllFamilies, lockFamilies, type Replacement, replaceRuns } from "@/lib/store/runs/write";
import { readAliases } from "@/lib/store/settings/settings";
import { orNotFound, Problem } from "@/lib/util/problem";
import { canonicalJson, listInWords } from "@/lib/util/text";
import { deriveRun, newRun, type RunFacts } from "./derive";
import { knownCases } from "./known-cases";
import { turnOf, withPendingCases } from "./pending-cases";

interface Deletion {
  runs: RunRecord[];
  /** How many baselines and sign-offs there were when none was found to hold these runs. */
  decided: number;
  /** For each upload that keeps a run, the files to take out of it. */
  paths: Map<string, string[]>;
  /** For the audit trail. */
  describe(run: RunRecord): string;
}

export interface Change {
  /** Each run with its new facts, if it has any: its files as they now read, its edits, or its exclusion. */
  runs: (Omit<Replacement, "after"> & { assembled?: AssembledRun })[];
  /** Runs that a better reader has found in a stored upload. */
  found?: { upload: Upload; runs: AssembledRun[] };
  lateUpload?: Upload;
  /** An upload that had lost runs, as it is now that it has come again. */
  restoredUpload?: Upload;
  deletion?: Deletion;
  /** Refuses the whole change, by throwing, for what it would make of one run. */
  check?(replacement: Replacement): void;
  /** The entries for one run. */
  audit(before: JudgedRun, after: JudgedRun): Pick<AuditEntry, "action" | "detail">[];
  /** Whether the files are the same and only their reading differs, so that a failure keeps its bug. */
  keepsBugs?: boolean;
  /** Whether webhooks hear of a new verdict. They do not when old runs are gone through in bulk. */
  announces?: boolean;
}

export interface Changed {
  records: RunRecord[];
  replacements: Replacement[];
  added: RunToWrite[];
  /** The files that a deletion left unused. */
  freed: { bytes: number }[];
}

export const newVerdicts =
  (action: string): Change["audit"] =>
  (before, after) =>
    before.verdict === after.verdict
      ? []
      : [{ action, detail: `${before.verdict} → ${after.verdict}: ${after.summary}` }];

export async function rulesAtPost(inForce: RulesInForce, receivedAt: string): Promise<GateRule[]> {
  if ("revision" in inForce) return gateRulesAt(inForce.revision);
  return rulesOfFirstRelease(await gateRuleChangesUpTo(receivedAt), inForce.gateRules);
}

async function deriveAll(
  { runs, found }: Change,
  aliasList: Alias[],
): Promise<Pick<Changed, "replacements" | "added">> {
  const [aliases, known] = [aliasesOf(aliasList), new Map<string, GateRule[]>()];
  const [replacements, added]: [Replacement[], RunToWrite[]] = [[], []];
  const [cases, withBisection] = [withPendingCases(knownCases()), bisectionMarker()];
  async function derive(facts: RunFacts, inForce: RulesInForce): Promise<RunToWrite> {
    const key = JSON.stringify("revision" in inForce ? inForce : [inForce, facts.receivedAt]);
    const rules = known.get(key) ?? (await rulesAtPost(inForce, facts.receivedAt));
    known.set(key, rules);
    const run = await deriveRun(facts, { aliases, rules, cases });
    return facts.edits.bisect === null ? run : withBisection(run);
  }
  for (const { assembled, ...run } of sortBy(runs, [({ before }) => turnOf(before)])) {
    const { before, edits = before.edits } = run;
    const { id, receivedAt, rulesInForce } = before;
    const draft = withEditedLimits((assembled ?? before).draft, edits);
    const after = await derive({ id, receivedAt, edits, before, ...assembled, draft }, rulesInForce);
    cases.note(after);
    // A long history must not keep pages waiting.
    if (replacements.push({ ...run, after }) % 100 === 0) await new Promise(setImmediate);
  }
  if (found) for (const run of found.runs) added.push(await derive(newRun(run, found.upload), found.upload.limits));
  return { replacements, added };
}

function isWorthWriting({ before, after, edits, excluded }: Replacement): boolean {
  const derived = ({ caseId, judged, draft }: RunRecord | RunToWrite): string =>
    canonicalJson([caseId, judged, draft.slot, draft.inputs]);
  return (
    Boolean(edits || after.timeline || after.serverMetrics || after.latencies) ||
    excluded !== undefined ||
    derived(before) !== derived(after)
  );
}

/** Resolves to the files that it freed, or to null, having stored nothing, if another change came first. */
async function store(
  tx: Db,
  change: Change,
  changed: Omit<Changed, "freed">,
  user: User,
): Promise<Changed["freed"] | null> {
  const [{ records, replacements, added }, { deletion, restoredUpload }] = [changed, change];
  const written = [...replacements.map(({ after }) => after), ...added];
  // A post of any family may have the same files as a deleted run.
  if (deletion) await lockAllFamilies(tx);
  else
    await lockFamilies(tx, [...records.map(({ family }) => family), ...written.map(({ judged }) => familyOf(judged))]);
  if (!(await areCurrent(tx, records))) return null;
  if (deletion && !(await holdDecisions(tx, deletion.decided))) return null;
  if (
    deletion &&
    (await isImportingAny(
      tx,
      deletion.runs.map(({ id }) => id),
    ))
  )
    throw new Problem(409, "A large upload with some of these runs is still being stored. Nothing was deleted.");
  if (restoredUpload && !(await restoreUpload(tx, restoredUpload))) return null;
  if (change.lateUpload) await insertUploads(tx, [change.lateUpload]);
  await replaceRuns(tx, replacements);
  if (change.keepsBugs) await carryBugLinks(tx, replacements);
  if (change.found) await insertRuns(tx, [{ upload: change.found.upload, runs: added }]);
  const news = replacements.filter(({ before, after }) => before.judged.verdict !== after.judged.verdict);
  if (change.announces)
    await announceRuns(
      tx,
      news.map(({ after }) => after),
    );
  const entries = [
    ...replacements.flatMap(({ before, after }) =>
      change.audit(before.judged, after.judged).map((entry) => ({ ...entry, subject: after.id })),
    ),
    ...(deletion?.runs.map((run) => ({ action: "run.deleted", subject: run.id, detail: deletion.describe(run) })) ??
      []),
  ];
  await recordAudit(
    tx,
    entries.map((entry) => ({ ...entry, by: user.name })),
  );
  return deletion ? removeRuns(tx, deletion.runs, deletion.paths) : [];
}

/**
 * Stores new facts with the runs that follow from them, whole or not at all. `plan` may read files for minutes, so it
 * runs under no lock, and runs again if the runs changed meanwhile.
 */
export async function changeRuns(
  scope: RecordScope,
  user: User,
  plan: (records: RunRecord[]) => Promise<Change>,
): Promise<Changed> {
  const records = await runRecords(scope);
  const change = await plan(records);
  const aliases = await readAliases();
  const changed = { records, ...(await deriveAll(change, aliases)) };
  for (const each of changed.replacements) change.check?.(each);
  const replacements = changed.replacements.filter((each) => change.lateUpload || isWorthWriting(each));
  const written = [...replacements.map(({ after }) => after), ...changed.added];
  if (written.length === 0 && !change.deletion && !change.restoredUpload) return { ...changed, freed: [] };
  const freed = await transaction((tx) => store(tx, change, { ...changed, replacements }, user));
  if (!freed) return changeRuns(scope, user, plan);
  await afterRunsChange([...replacements.map(({ before }) => before), ...written, ...(change.deletion?.runs ?? [])]);
  await followAliases(
    aliases,
    written.map(({ id }) => id),
    user,
  );
  return { ...changed, freed };
}

/** Refuses unless every one of these runs is there. */
export function changeEach(
  ids: string[],
  user: User,
  plan: (records: RunRecord[]) => Promise<Change>,
): Promise<Changed> {
  return changeRuns({ ids }, user, (records) => {
    const found = new Set(records.map(({ id }) => id));
    const absent = [...new Set(ids)].filter((id) => !found.has(id));
    if (absent.length === 0) return plan(records);
    const which = absent.length === 1 ? `is no run ${absent[0]}` : `are no runs ${listInWords(absent)}`;
    throw new Problem(404, `There ${which}.${ids.length > 1 ? " Nothing was changed." : ""}`);
  });
}

export function changeRun(id: string, user: User, plan: (record: RunRecord) => Promise<Change>): Promise<Changed> {
  return changeRuns({ ids: [id] }, user, ([record]) => plan(orNotFound(record, `run ${id}`)));
}

/** Derives runs again under today's aliases. */
export function applyAliases(scope: RecordScope, user: User): Promise<Changed> {
  return changeRuns(scope, user, async (records) => ({
    runs: records.map((before) => ({ before })),
    audit: newVerdicts("run.judged-again"),
  }));
}

/** An alias that was set while these runs were on their way in could not see them. Resolves to whether one was. */
export async function followAliases(used: Alias[], ids: string[], user: User): Promise<boolean> {
  const present = await readAliases();
  if (present === used || canonicalJson(present) === canonicalJson(used)) return false;
  await applyAliases({ ids }, user);
  return true;
}
