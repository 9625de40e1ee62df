import { omit, pick } from "es-toolkit";
import type { DraftRun } from "@/lib/domain/ingest/draft";
import { matchPath, type PathMatch } from "@/lib/domain/ingest/path-pattern";
import {
  CASE_FIELDS,
  type CaseField,
  type Fields,
  type Kind,
  mergeFields,
  type RunEdits,
} from "@/lib/domain/runs/fields";
import { chipOf, modelKey, normaliseHardware, normaliseModel } from "@/lib/domain/runs/names";
import type { CaseFields } from "@/lib/domain/runs/run";
import { hasServingSettings } from "@/lib/domain/runs/serving-settings";
import { type ParsedTestId, parseTestId } from "@/lib/domain/runs/test-id";
import { testKey } from "@/lib/domain/runs/test-name";
import { gpusOf } from "@/lib/domain/runs/topology";
import type { Alias } from "@/lib/domain/settings/settings";
import { known } from "@/lib/util/collections";

/** Each alias's model key, and the name that it stands for. */
export type Aliases = ReadonlyMap<string, string>;

export interface SettledFields {
  fields: Fields & { kind: Kind };
  /** Those that a person gave: in an edit, late, with the post, or by its path pattern. */
  stated: Fields;
  /** Those that only a server's log or the measured lengths give, and that a run which broke may therefore lack. */
  inferred: CaseField[];
  match: PathMatch | null;
  hardwareAsTyped: string | null;
  parsed: ParsedTestId;
}

export function aliasesOf(aliases: Alias[]): Aliases {
  return new Map(aliases.map(({ alias, model }) => [modelKey(alias), normaliseModel(model)]));
}

export function resolveModel(typed: string, aliases: Aliases): string {
  return aliases.get(modelKey(typed)) ?? normaliseModel(typed);
}

/** A value as it counts toward a case, so that spellings of one model or GPU are equal. */
export function comparable(name: string, value: unknown, aliases: Aliases): string {
  if (name === "model") return modelKey(resolveModel(String(value), aliases));
  if (name === "test") return testKey(String(value));
  return (name === "hardware" ? normaliseHardware(String(value)) : String(value)).toLowerCase();
}

function kindOf({ inputs, scores }: DraftRun, parsed: ParsedTestId): Kind {
  if (inputs.part === "sweep-point") return "perf";
  if (parsed.fields.kind === "stress" || inputs.cancels) return "stress";
  return scores.length > 0 && inputs.load === null ? "accuracy" : "perf";
}

function statedFields({ inputs }: DraftRun, edits: RunEdits): Fields {
  const stated = mergeFields(known(edits), inputs.fromLate?.fields ?? {}, inputs.given);
  // A count planned for a stress test is its stage's, not each sweep point's.
  if (inputs.part === "sweep-point") delete stated.plannedRequests;
  for (const [name, value] of Object.entries(edits)) if (value === null) Reflect.deleteProperty(stated, name);
  return stated;
}

/** What the server's arguments and the measured lengths add, where nothing else says. */
function lastResort({ inputs }: DraftRun, told: Fields, edits: RunEdits): Fields {
  const { launched = {}, guessed, measuredLengths, nearLengths } = inputs;
  const { profile, ...layout } = launched;
  const said = { ...guessed, ...told };
  const hasLengths = (said.isl ?? said.osl) !== undefined || edits.isl === null || edits.osl === null;
  return {
    ...omit(layout, Object.keys({ ...pick(guessed, ["model", "gpus"]), ...told }) as (keyof typeof layout)[]),
    // Added to the settings that a team records, they would make a new set of them, with no history.
    ...(profile && !hasServingSettings(told.profile ?? {}) ? { profile } : {}),
    ...(measuredLengths && !hasLengths ? pick(nearLengths ?? measuredLengths, ["isl", "osl"]) : {}),
  };
}

/**
 * Strongest first: an edit, the late fields that are used, the post, its path pattern, the artifacts, the test id, the
 * server's arguments, the names in the path, Settings.
 */
export function settleFields(draft: DraftRun, edits: RunEdits, aliases: Aliases): SettledFields {
  const { inputs } = draft;
  const outright = statedFields(draft, edits);
  const match = outright.pathPattern && inputs.path ? matchPath(outright.pathPattern, inputs.path) : null;
  const stated = match ? mergeFields(outright, match.fields) : outright;
  const parsed = parseTestId(edits.test === null ? null : (stated.test ?? inputs.found.test));
  const read = mergeFields(inputs.found, { kind: kindOf(draft, parsed) }, parsed.fields);
  const added = lastResort(draft, mergeFields(stated, read), edits);
  const fields: Fields = mergeFields(stated, read, added, inputs.guessed, inputs.defaults ?? {});
  const typed = fields.hardware ?? null;
  const cleared = Object.entries({ ...inputs.inherited, ...edits }).filter(
    ([name, value]) => value === null && !(name in outright),
  );
  Object.assign(fields, known(inputs.inherited ?? {}), pick(stated, CASE_FIELDS));
  for (const [name] of cleared) if (name in edits || !(name in stated)) Reflect.deleteProperty(fields, name);
  // A run that was stored before a chip's forms were told apart keeps the chip's name.
  const nameHardware = inputs.path === undefined && !edits.hardware ? chipOf : normaliseHardware;
  const derived = known({
    model: fields.model && resolveModel(fields.model, aliases),
    hardware: fields.hardware && nameHardware(fields.hardware),
    gpus:
      inputs.inherited || edits.gpus === null
        ? fields.gpus
        : (stated.gpus ?? gpusOf(stated.topology ?? null) ?? fields.gpus ?? gpusOf(fields.topology ?? null)),
    build: fields.build ?? fields.commit,
  });
  const inferred = CASE_FIELDS.filter(
    (name) => name in added || (name === "gpus" && "topology" in added && !fields.gpus),
  );
  return {
    fields: { ...fields, ...derived, kind: fields.kind ?? kindOf(draft, parsed) },
    stated,
    inferred: inputs.inherited ? [] : inferred,
    match,
    hardwareAsTyped: fields.hardware ? typed : null,
    parsed,
  };
}

/** Whether the run left too little to name its case: a crash, a skip, or requests with no settings. */
export function needsLastCase(draft: DraftRun, { fields, parsed }: SettledFields): boolean {
  return (
    fields.test !== undefined &&
    fields.study === undefined &&
    draft.inputs.load !== "described" &&
    parsed.workflow !== "marathon" &&
    parsed.workflow !== "mixed"
  );
}

/** Of the cases seen for a test, latest first, the one that this run belongs to. It must agree with what was given. */
export function chooseLastCase(
  draft: DraftRun,
  { fields: { kind }, stated }: SettledFields,
  seen: CaseFields[],
  aliases: Aliases,
): CaseFields | undefined {
  const { found, guessed, load } = draft.inputs;
  const told: Fields = {
    ...pick(guessed, ["concurrency", "requestRate"]),
    ...(load ? pick(found, ["streaming"]) : {}),
    ...stated,
  };
  const fitting = seen.filter((each) =>
    CASE_FIELDS.every(
      (name) =>
        told[name] === undefined ||
        (each[name] !== null && comparable(name, told[name], aliases) === comparable(name, each[name], aliases)),
    ),
  );
  return fitting.find((each) => each.kind === kind) ?? (kind === "stress" ? undefined : fitting[0]);
}
