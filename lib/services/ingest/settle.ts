import { caseKey, type JudgeContext, judgeDraft } from "@/lib/analysis/judge-run";
import {
  type Aliases,
  chooseLastCase,
  needsLastCase,
  rulesFor,
  settleFields,
  withRules,
} from "@/lib/analysis/settle-fields";
import type { DraftRun } from "@/lib/domain/draft";
import type { GateRule } from "@/lib/domain/gate-rule";
import { idFor } from "@/lib/domain/ids";
import { modelKey, normaliseModel } from "@/lib/domain/names";
import { profileKey } from "@/lib/domain/profile";
import type { CaseFields } from "@/lib/domain/run";
import type { Settings } from "@/lib/domain/settings";
import { testKey } from "@/lib/domain/test-name";
import type { RunToWrite } from "@/lib/store/runs/rows";

export type CasesSeen = (test: string, hardware: string | null) => Promise<CaseFields[]>;

export function aliasesOf({ aliases }: Pick<Settings, "aliases">): Aliases {
  return new Map(aliases.map(({ alias, model }) => [modelKey(alias), normaliseModel(model)]));
}

/** A crash or a skip leaves only a test id. Without its last case, the real case would look missing. */
export async function withLastCase(
  draft: DraftRun,
  { mend, aliases }: JudgeContext,
  casesSeen: CasesSeen,
): Promise<DraftRun> {
  const alone = { ...draft, basis: { ...draft.basis, inherited: undefined } };
  const settled = settleFields(alone, mend, aliases);
  const { test, hardware, kind } = settled.fields;
  if (!test || !needsLastCase(alone, settled)) return alone;
  const inherited = chooseLastCase(alone, kind, await casesSeen(testKey(test), hardware ?? null), aliases);
  return { ...draft, basis: { ...draft.basis, inherited } };
}

export function withLimits(
  draft: DraftRun,
  { mend, aliases }: JudgeContext,
  rules: GateRule[],
): { draft: DraftRun; applied: GateRule[] } {
  if (rules.length === 0) return { draft, applied: [] };
  const { fields } = settleFields(draft, mend, aliases);
  const applied = rulesFor(fields, rules, aliases);
  return { draft: withRules(draft, fields, applied), applied };
}

export function judgeForWriting(id: string, draft: DraftRun, context: JudgeContext): RunToWrite {
  const judged = judgeDraft(draft, context);
  return {
    id,
    caseId: idFor(caseKey(judged, draft.basis.load !== null || draft.basis.inherited !== undefined)),
    profileKey: idFor(profileKey(judged.profile)),
    draft,
    judged,
  };
}
