/** The one way from a run's facts to its case and verdict. It stores nothing. */

import { memoize, omit, pick } from "es-toolkit";
import { applyRules } from "@/lib/analysis/gates/rules/apply-rules";
import type { AssembledRun } from "@/lib/analysis/ingest/assembly/assemble";
import { brokeIn, continues, type KnownCase, mayContinue } from "@/lib/analysis/ingest/existing-case";
import { caseKey, judgeDraft } from "@/lib/analysis/ingest/judge-run";
import { weighLateFields } from "@/lib/analysis/ingest/late-fields/weigh";
import { allowingDrift, nearestLengths } from "@/lib/analysis/ingest/measured-lengths";
import {
  type Aliases,
  chooseLastCase,
  needsLastCase,
  type SettledFields,
  settleFields,
} from "@/lib/analysis/ingest/settle-fields";
import type { GateRule } from "@/lib/domain/gates/gate-rule";
import type { DraftRun, Lengths, RunInputs } from "@/lib/domain/ingest/draft";
import type { Upload } from "@/lib/domain/ingest/upload";
import { countsFor } from "@/lib/domain/runs/counting";
import { CASE_FIELDS, type RunEdits } from "@/lib/domain/runs/fields";
import { modelKey } from "@/lib/domain/runs/names";
import type { CaseFields } from "@/lib/domain/runs/run";
import { profileKey } from "@/lib/domain/runs/serving-settings";
import { testKey } from "@/lib/domain/runs/test-name";
import type { RunRecord, RunToWrite } from "@/lib/store/runs/rows";
import { idFor } from "@/lib/util/ids";

interface LengthsScope {
  model: string | null;
  study: string | null;
}

export const lengthsKey = ({ model, study }: LengthsScope): string => JSON.stringify([model && modelKey(model), study]);

export interface KnownCases {
  seenFor(test: string, hardware: string | null): Promise<CaseFields[]>;
  /** The same list each time, so that the runs of one upload can add to it. */
  measuredLengths(scope: LengthsScope): Promise<Lengths[]>;
  like(run: CaseFields): Promise<KnownCase[]>;
  hasEarlier(): Promise<boolean>;
  /** Stores and gives an earlier case's `readAs`. If its files are gone, it is taken to read as `failing` does. */
  readAgain(caseId: string, failing: CaseFields): Promise<CaseFields>;
}

/** For a dry run, which has no board. */
export function noKnownCases(): KnownCases {
  const none = async (): Promise<never[]> => [];
  return {
    seenFor: none,
    measuredLengths: memoize(async (_scope: LengthsScope): Promise<Lengths[]> => [], { getCacheKey: lengthsKey }),
    like: none,
    hasEarlier: async () => false,
    readAgain: async (_caseId, failing) => failing,
  };
}

export interface RunFacts extends Pick<RunToWrite, "id" | "draft" | "timeline" | "serverMetrics" | "latencies"> {
  edits: RunEdits;
  receivedAt: string;
  /** The run as it is stored, unless it is new. */
  before?: RunRecord;
}

export interface Board {
  /** Today's. */
  aliases: Aliases;
  /** Those in force when the run was posted. */
  rules: GateRule[];
  cases: KnownCases;
}

export function newRun(
  { draft, timeline, serverMetrics, latencies, identity }: AssembledRun,
  upload: Pick<Upload, "id" | "receivedAt">,
): RunFacts {
  const id = idFor(identity ?? `${upload.id} ${draft.slot}`);
  return { id, draft, timeline, serverMetrics, latencies, edits: {}, receivedAt: upload.receivedAt };
}

const DERIVED_INPUTS = ["inherited", "nearLengths", "joins", "defaults", "fullSize"] as const;

const withInputs = (draft: DraftRun, more: Partial<RunInputs>): DraftRun => ({
  ...draft,
  inputs: { ...draft.inputs, ...more },
});

/**
 * A crash or a skip leaves only a test id. Without its last case, the real case would look missing. A stored run stays
 * where it is, whatever its test has run since, until its labels change or the runs that named its case leave.
 */
async function lastCaseOf(
  draft: DraftRun,
  { edits, before }: RunFacts,
  { aliases, cases }: Board,
): Promise<CaseFields | undefined> {
  const settled = settleFields(draft, edits, aliases);
  const { test, hardware = null } = settled.fields;
  if (!test || !needsLastCase(draft, settled)) return undefined;
  const joined = before?.draft.inputs.inherited;
  const { fields } = settleFields(withInputs(draft, { inherited: joined }), edits, aliases);
  const isSameTest = testKey(before?.judged.test ?? "") === testKey(test);
  const isAsBefore = isSameTest && CASE_FIELDS.every((name) => (fields[name] ?? null) === before?.judged[name]);
  if (isAsBefore && (!joined || before?.caseIsNamed)) return joined;
  const preferred = !isAsBefore && isSameTest && joined?.hardware === hardware ? [joined] : [];
  return chooseLastCase(draft, settled, [...preferred, ...(await cases.seenFor(testKey(test), hardware))], aliases);
}

/** Means differ a little from night to night, and that must not make a new case of each. */
async function nearLengthsOf(draft: DraftRun, { edits, before }: RunFacts, board: Board): Promise<Lengths | undefined> {
  const own = draft.inputs.measuredLengths;
  if (!own) return undefined;
  const { fields, inferred } = settleFields(draft, edits, board.aliases);
  if (!inferred.includes("isl")) return undefined;
  const seen = await board.cases.measuredLengths({ model: fields.model ?? null, study: fields.study ?? null });
  const { isl, osl, lengthsMeasured } = before?.judged ?? {};
  const kept = lengthsMeasured && isl && osl ? [{ isl, osl }] : [];
  // Lengths that differ within one post, or in a study, were meant to.
  const stored = fields.study ? [] : seen.filter((each) => !("within" in each));
  const near = nearestLengths(own, kept) ?? nearestLengths(own, seen) ?? nearestLengths(allowingDrift(own), stored);
  if (!near) seen.push(own);
  return near;
}

/** The case that the run belongs to in place of a new one. */
async function existingCaseOf(
  { caseId, judged }: RunToWrite,
  settled: SettledFields,
  { edits }: RunFacts,
  { cases }: Board,
): Promise<KnownCase | undefined> {
  const broke = !countsFor("numbers", judged);
  if (judged.study || !(broke || (await cases.hasEarlier()))) return undefined;
  const isAsEdited = ({ fields }: KnownCase): boolean =>
    CASE_FIELDS.every((name) => !(name in edits) || name === "model" || fields[name] === judged[name]);
  const like = (await cases.like(judged)).filter(isAsEdited);
  if (like.some(({ id }) => id === caseId)) return undefined;
  for (const known of like.filter((each) => mayContinue(judged, settled, each))) {
    if (!known.readAs?.kind) known.readAs = await cases.readAgain(known.id, judged);
    if (continues(judged, known)) return known;
  }
  const homes = broke ? like.filter((each) => brokeIn(judged, settled, each)) : [];
  return homes.length === 1 ? homes[0] : undefined;
}

async function deriveWith(fromLate: RunInputs["fromLate"], facts: RunFacts, board: Board): Promise<RunToWrite> {
  const { id, edits, receivedAt, timeline, serverMetrics, latencies } = facts;
  const { aliases, rules } = board;
  // Nothing that was derived before may count as a fact.
  const bare = { ...facts.draft, inputs: { ...omit(facts.draft.inputs, DERIVED_INPUTS), fromLate } };
  const inherited = await lastCaseOf(bare, facts, board);
  const placed = withInputs(bare, { inherited, nearLengths: await nearLengthsOf(bare, facts, board) });
  const settled = settleFields(placed, edits, aliases);
  const ruled = withInputs(placed, applyRules(placed, settled, rules, aliases));
  const judge = (draft: DraftRun): RunToWrite => {
    const judged = judgeDraft(draft, { edits, aliases, receivedAt });
    const caseId = idFor(caseKey(judged, draft.inputs.load !== null || inherited !== undefined));
    const { inferred } = settled;
    return {
      id,
      caseId,
      profileKey: idFor(profileKey(judged.profile)),
      inferred,
      draft,
      judged,
      timeline,
      serverMetrics,
      latencies,
    };
  };
  const own = judge(ruled);
  const existing = await existingCaseOf(own, settled, facts, board);
  const joined = existing && judge(withInputs(ruled, { joins: pick(existing.fields, CASE_FIELDS) }));
  // A case that is known by its test is joined only by that test, and joining must not change what the run proves.
  return joined?.caseId === existing?.id && joined?.judged.verdict === own.judged.verdict ? joined : own;
}

export async function deriveRun(facts: RunFacts, board: Board): Promise<RunToWrite> {
  const { late } = facts.draft.inputs;
  const fromLate =
    late &&
    (await weighLateFields(late, {
      edited: Object.keys(facts.edits),
      aliases: board.aliases,
      runWith: (fields) => deriveWith({ fields, warnings: [] }, facts, board),
    }));
  return deriveWith(fromLate, facts, board);
}
