import { known, pick } from "@/lib/domain/collections";
import { type DraftRun, READ_FROM_FILES } from "@/lib/domain/draft";
import { CASE_FIELDS, type Fields, type Mend, SCALAR_FIELDS, type ScalarField } from "@/lib/domain/fields";
import { withDerivedMetrics } from "@/lib/domain/metrics";
import { modelKey } from "@/lib/domain/names";
import type { JudgedRun } from "@/lib/domain/run";
import { parseTestId } from "@/lib/domain/test-id";
import { testKey } from "@/lib/domain/test-name";
import { canonicalJson } from "@/lib/domain/text";
import { applyGates } from "./gates/apply-gates";
import { chooseScore } from "./gates/choose-score";
import type { Ungated } from "./gates/gate";
import { accountFor, recordedOf } from "./gates/requests";
import { runWarnings } from "./run-warnings";
import { type Aliases, type SettledFields, settleFields } from "./settle-fields";
import { startOf } from "./start-time";

export interface JudgeContext {
  mend: Mend;
  aliases: Aliases;
  receivedAt: string;
}

type Scalars = { [K in ScalarField]: NonNullable<Fields[K]> | null };

/** A registered size stands in for a planned count, unless the run is so small that it is plainly a cut-down one. */
function plannedCount({ basis }: DraftRun, { fields, parsed }: SettledFields): number | null {
  if (fields.plannedRequests !== undefined || !basis.counts) return fields.plannedRequests ?? null;
  const registered = basis.fullSize?.requests ?? null;
  return parsed.requests ?? (registered !== null && recordedOf(basis.counts) >= registered / 2 ? registered : null);
}

/** Settles a run's fields and applies its gates. Its rules, late fields and last case are already in its basis. */
export function judgeDraft(draft: DraftRun, { mend, aliases, receivedAt }: JudgeContext): JudgedRun {
  const { basis } = draft;
  const settled = settleFields(draft, mend, aliases);
  const { fields, parsed } = settled;
  const planned = plannedCount(draft, settled);
  const start = startOf(fields.startedAt, basis.found.startedAt, receivedAt);
  const run: Ungated = {
    ...(Object.fromEntries(SCALAR_FIELDS.map((name) => [name, fields[name] ?? null])) as Scalars),
    kind: fields.kind,
    branch: fields.branch ?? "main",
    startedAt: start.time,
    plannedRequests: planned,
    hardwareAsTyped: settled.hardwareAsTyped,
    profile: fields.profile ?? {},
    env: fields.env ?? {},
    labels: fields.labels ?? {},
    max: fields.max ?? {},
    min: fields.min ?? {},
    metrics: withDerivedMetrics(draft.measured, fields.gpus ?? null, basis.powerGpus),
    requests: { ...accountFor(basis.counts, planned, basis.cancels), ...known({ unanswered: basis.unanswered }) },
    stressStage: basis.part === "stage",
    fullSize: basis.fullSize ?? { requests: null, samples: null },
    ...pick(draft, READ_FROM_FILES),
  };
  const input = { run, basis, workflow: parsed.workflow };
  return {
    ...run,
    gatedScore: chooseScore(run.scores, run.accuracyMetric, "final").score,
    ...applyGates(input),
    warnings: runWarnings(input, settled.stated, start, aliases),
  };
}

/** What makes runs one case. It is hashed into the case's id, so its form must never change. */
export function caseKey(run: JudgedRun, hasLoad: boolean): string {
  const { workflow } = parseTestId(run.test);
  const load = pick(run, ["isl", "osl", "concurrency", "requestRate"]);
  const loaded = hasLoad || Object.values(load).some((value) => value !== null);
  const hardware = run.hardware?.toLowerCase() ?? null;
  if (run.test && (run.model === null || !loaded || workflow === "marathon" || workflow === "mixed")) {
    // The points of a sweep with no model still need a history each.
    return canonicalJson({ test: testKey(run.test), hardware, ...(hasLoad && run.model === null ? load : {}) });
  }
  const folded = Object.entries(pick(run, CASE_FIELDS)).map(([name, value]) => [
    name,
    typeof value === "string" ? value.toLowerCase() : value,
  ]);
  return canonicalJson({ ...Object.fromEntries(folded), model: run.model && modelKey(run.model) });
}
