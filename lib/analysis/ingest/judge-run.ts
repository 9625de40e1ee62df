import { omitBy, pick } from "es-toolkit";
import { applyGates } from "@/lib/analysis/gates/apply-gates";
import { chooseScore } from "@/lib/analysis/gates/choose-score";
import type { Ungated } from "@/lib/analysis/gates/gate";
import { accountFor, recordedOf } from "@/lib/analysis/gates/requests";
import { type DraftRun, READ_FROM_FILES } from "@/lib/domain/ingest/draft";
import { nameOfParts, namesRepeat, pathPartsOf } from "@/lib/domain/ingest/path-parts";
import { withoutCleared } from "@/lib/domain/runs/edits";
import { CASE_FIELDS, type Fields, type RunEdits, SCALAR_FIELDS, type ScalarField } from "@/lib/domain/runs/fields";
import { withDerivedMetrics } from "@/lib/domain/runs/metrics";
import { modelKey } from "@/lib/domain/runs/names";
import type { JudgedRun } from "@/lib/domain/runs/run";
import { parseTestId } from "@/lib/domain/runs/test-id";
import { testKey } from "@/lib/domain/runs/test-name";
import { known } from "@/lib/util/collections";
import { canonicalJson } from "@/lib/util/text";
import { runWarnings } from "./run-warnings";
import { type Aliases, type SettledFields, settleFields } from "./settle-fields";
import { startOf } from "./start-time";

export interface JudgeContext {
  edits: RunEdits;
  aliases: Aliases;
  receivedAt: string;
}

type Scalars = { [K in ScalarField]: NonNullable<Fields[K]> | null };

/** A registered size stands in for a planned count, unless the run is so small that it is plainly a shortened one. */
function plannedCount({ inputs }: DraftRun, { fields, parsed }: SettledFields): number | null {
  if (fields.plannedRequests !== undefined || !inputs.counts) return fields.plannedRequests ?? null;
  const registered = inputs.fullSize?.requests ?? null;
  return parsed.requests ?? (registered !== null && recordedOf(inputs.counts) >= registered / 2 ? registered : null);
}

/** Settles a run's fields and applies its gates. Its rules, late fields and last case are already in its inputs. */
export function judgeDraft(draft: DraftRun, { edits, aliases, receivedAt }: JudgeContext): JudgedRun {
  const { inputs } = draft;
  const settled = settleFields(draft, edits, aliases);
  const { fields, parsed } = settled;
  const planned = plannedCount(draft, settled);
  const start = startOf(fields.startedAt, inputs.found.startedAt, receivedAt);
  const own = Object.fromEntries(SCALAR_FIELDS.map((name) => [name, fields[name] ?? null])) as Scalars;
  const scalars = { ...own, kind: fields.kind, ...inputs.joins };
  const parts = pathPartsOf(settled.match?.rest ?? inputs.path?.source ?? "", { ...own, kind: fields.kind });
  const run: Ungated = {
    ...scalars,
    variant: scalars.variant ?? ((scalars.study && edits.variant !== null && nameOfParts(parts)) || null),
    source: inputs.path?.source ?? null,
    pathParts: Object.fromEntries(parts.map((part, at) => [at + 1, part])),
    loadTool: inputs.loadTool ?? null,
    lengthsMeasured: settled.inferred.includes("isl") && scalars.isl !== null,
    branch: fields.branch ?? "main",
    startedAt: start.time,
    plannedRequests: planned,
    hardwareAsTyped: settled.hardwareAsTyped,
    profile: withoutCleared(fields, "profile", edits),
    env: withoutCleared(fields, "env", edits),
    labels: withoutCleared(fields, "labels", edits),
    max: fields.max ?? {},
    min: fields.min ?? {},
    metrics: withDerivedMetrics(draft.measured, scalars.gpus, inputs.powerGpus),
    requests: { ...accountFor(inputs.counts, planned, inputs.cancels), ...known({ unanswered: inputs.unanswered }) },
    stressStage: inputs.part === "stage",
    fullSize: inputs.fullSize ?? { requests: null, samples: null },
    ...pick(draft, READ_FROM_FILES),
  };
  const input = { run, inputs, workflow: parsed.workflow };
  return {
    ...run,
    gatedScore: chooseScore(run.scores, run.accuracyMetric, "final").score,
    ...applyGates(input),
    warnings: runWarnings(input, settled, start, aliases),
  };
}

/** What makes runs one case. It is hashed into the case's id, so its form must never change. */
export function caseKey(run: JudgedRun, hasLoad: boolean): string {
  const { study, pathParts, loadTool } = run;
  const labels = omitBy(run.labels, (_, key) => namesRepeat(key));
  return keyOfFields(run, hasLoad) + (study ? canonicalJson([study, pathParts, labels, loadTool]) : "");
}

function keyOfFields(run: JudgedRun, hasLoad: boolean): string {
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
