/** The one way to change stored runs. An edit, an alias, a late upload, an exclusion and a reparse all come here. */

import { rulesOfFirstRelease } from "@/lib/analysis/gates/rules/first-release";
import type { AssembledRun } from "@/lib/analysis/ingest/assembly/assemble";
import { aliasesOf } from "@/lib/analysis/ingest/settle-fields";
import type { User } from "@/lib/domain/access/tokens";
import type { GateRule } from "@/lib/domain/gates/gate-rule";
import type { RulesInForce, Upload } from "@/lib/domain/ingest/upload";
import type { JudgedRun } from "@/lib/domain/runs/run";
import type { Alias } from "@/lib/domain/settings/settings";
import { carryBugLinks } from "@/lib/services/failures/signatures";
import { afterRunsChange } from "@/lib/services/regressions/rejudge";
import { announceRuns } from "@/lib/services/webhooks/announce";
import { type AuditEntry, recordAudit } from "@/lib/store/access/audit";
import { type Db, transaction } from "@/lib/store/db";
import { gateRuleChangesUpTo, gateRulesAt } from "@/lib/store/gates/gate-rules";
import { insertUploads } from "@/lib/store/ingest/uploads";
import { areCurrent, type RecordScope, runRecords } from "@/lib/store/runs/read";
import { familyOf, type RunRecord, type RunToWrite } from "@/lib/store/runs/rows";
import { insertRuns, lockFamilies, type Replacement, replaceRuns } from "@/lib/store/runs/write";
import { readAliases } from "@/lib/store/settings/settings";
import { orNotFound } from "@/lib/util/problem";
import { canonicalJson } from "@/lib/util/text";
import { deriveRun, newRun, type RunFacts } from "./derive";
import { knownCases } from "./known-cases";

export interface Change {
  /** Each run with its new facts, if it has any: its files as they now read, its edits, or its exclusion. */
  runs: (Omit<Replacement, "after"> & { assembled?: AssembledRun })[];
  /** Runs that a better reader has found in a stored upload. */
  found?: { upload: Upload; runs: AssembledRun[] };
  lateUpload?: Upload;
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
}

export const newVerdicts =
  (action: string): Change["audit"] =>
  (before, after) =>
    before.verdict === after.verdict
      ? []
      : [{ action, detail: `${before.verdict} → ${after.verdict}: ${after.summary}` }];

async function rulesAtPost(inForce: RulesInForce, receivedAt: string): Promise<GateRule[]> {
  if ("revision" in inForce) return gateRulesAt(inForce.revision);
  return rulesOfFirstRelease(await gateRuleChangesUpTo(receivedAt), inForce.gateRules);
}

async function deriveAll({ runs, found }: Change, aliasList: Alias[]): Promise<Omit<Changed, "records">> {
  const [aliases, known, cases] = [aliasesOf(aliasList), new Map<string, GateRule[]>(), knownCases()];
  async function derive(facts: RunFacts, inForce: RulesInForce): Promise<RunToWrite> {
    const key = JSON.stringify("revision" in inForce ? inForce : [inForce, facts.receivedAt]);
    const rules = known.get(key) ?? (await rulesAtPost(inForce, facts.receivedAt));
    known.set(key, rules);
    return deriveRun(facts, { aliases, rules, cases });
  }
  const [replacements, added]: [Replacement[], RunToWrite[]] = [[], []];
  for (const { assembled, ...run } of runs) {
    const { before, edits = before.edits } = run;
    const { id, draft, receivedAt, rulesInForce } = before;
    const after = await derive({ id, draft, receivedAt, edits, before, ...assembled }, rulesInForce);
    // A long history must not keep pages waiting.
    if (replacements.push({ ...run, after }) % 100 === 0) await new Promise(setImmediate);
  }
  if (found) for (const run of found.runs) added.push(await derive(newRun(run, found.upload), found.upload.limits));
  return { replacements, added };
}

function isWorthWriting({ before, after, edits, excluded }: Replacement): boolean {
  const derived = ({ caseId, judged, draft }: RunRecord | RunToWrite): string =>
    canonicalJson([caseId, judged, draft.slot, draft.inputs]);
  return Boolean(edits || after.timeline) || excluded !== undefined || derived(before) !== derived(after);
}

/** Resolves to false, having stored nothing, if another change came first. */
async function store(tx: Db, change: Change, { records, replacements, added }: Changed, user: User): Promise<boolean> {
  const written = [...replacements.map(({ after }) => after), ...added];
  await lockFamilies(tx, [...records.map(({ family }) => family), ...written.map(({ judged }) => familyOf(judged))]);
  if (!(await areCurrent(tx, records))) return false;
  if (change.lateUpload) await insertUploads(tx, [change.lateUpload]);
  await replaceRuns(tx, replacements);
  if (change.keepsBugs) await carryBugLinks(tx, replacements);
  if (change.found) await insertRuns(tx, [{ upload: change.found.upload, runs: added }]);
  for (const { before, after } of replacements) {
    if (change.announces && before.judged.verdict !== after.judged.verdict) await announceRuns(tx, [after]);
    for (const entry of change.audit(before.judged, after.judged))
      await recordAudit(tx, { ...entry, by: user.name, subject: after.id });
  }
  return true;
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
  const replacements = changed.replacements.filter((each) => change.lateUpload || isWorthWriting(each));
  const written = [...replacements.map(({ after }) => after), ...changed.added];
  if (written.length === 0) return changed;
  if (!(await transaction((tx) => store(tx, change, { ...changed, replacements }, user))))
    return changeRuns(scope, user, plan);
  await afterRunsChange([...replacements.map(({ before }) => before), ...written]);
  await followAliases(
    aliases,
    written.map(({ id }) => id),
    user,
  );
  return changed;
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
