import { known, pick } from "@/lib/domain/collections";
import type { DraftRun } from "@/lib/domain/draft";
import { CASE_FIELDS, type Fields, type Kind, type Mend, mergeFields } from "@/lib/domain/fields";
import { modelKey, normaliseHardware, normaliseModel } from "@/lib/domain/names";
import type { CaseFields } from "@/lib/domain/run";
import type { Alias } from "@/lib/domain/settings";
import { type ParsedTestId, parseTestId } from "@/lib/domain/test-id";
import { testKey } from "@/lib/domain/test-name";

import { gpusOf } from "@/lib/domain/topology";

/** Each alias's model key, and the name that it stands for. */
export type Aliases = ReadonlyMap<string, string>;

export interface SettledFields {
  fields: Fields & { kind: Kind };
  /** Those that a person gave: in an edit, late, or with the post. */
  stated: Fields;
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

function kindOf({ basis, scores }: DraftRun, parsed: ParsedTestId): Kind {
  if (basis.part === "sweep-point") return "perf";
  if (parsed.fields.kind === "stress" || basis.cancels) return "stress";
  return scores.length > 0 && basis.load === null ? "accuracy" : "perf";
}

function statedFields({ basis }: DraftRun, mend: Mend): Fields {
  const stated = mergeFields(known(mend), basis.fromLate?.fields ?? {}, basis.given);
  // A count planned for a stress test is its stage's, not each sweep point's.
  if (basis.part === "sweep-point") delete stated.plannedRequests;
  for (const [name, value] of Object.entries(mend)) if (value === null) Reflect.deleteProperty(stated, name);
  return stated;
}

/** Strongest first: an edit, the late fields that are used, the post, the artifacts, the test id, the folder, Settings. */
export function settleFields(draft: DraftRun, mend: Mend, aliases: Aliases): SettledFields {
  const { basis } = draft;
  const stated = statedFields(draft, mend);
  const parsed = parseTestId(mend.test === null ? null : (stated.test ?? basis.found.test));
  const inferred = mergeFields(
    basis.found,
    { kind: kindOf(draft, parsed) },
    parsed.fields,
    basis.guessed,
    basis.defaults ?? {},
  );
  const typed = stated.hardware ?? inferred.hardware ?? null;
  const fields: Fields = mergeFields(stated, inferred);
  const cleared = Object.entries({ ...basis.inherited, ...mend }).filter(
    ([name, value]) => value === null && !(name in stated),
  );
  Object.assign(fields, known(basis.inherited ?? {}), pick(stated, CASE_FIELDS));
  for (const [name] of cleared) Reflect.deleteProperty(fields, name);
  const derived = known({
    model: fields.model && resolveModel(fields.model, aliases),
    hardware: fields.hardware && normaliseHardware(fields.hardware),
    gpus:
      basis.inherited || mend.gpus === null
        ? fields.gpus
        : (stated.gpus ?? gpusOf(stated.topology ?? null) ?? fields.gpus ?? gpusOf(fields.topology ?? null)),
    build: fields.build ?? fields.commit,
  });
  return {
    fields: { ...fields, ...derived, kind: fields.kind ?? kindOf(draft, parsed) },
    stated,
    hardwareAsTyped: fields.hardware ? typed : null,
    parsed,
  };
}

/** Whether the run left too little to name its case: a crash, a skip, or requests with no settings. */
export function needsLastCase(draft: DraftRun, { fields, parsed }: SettledFields): boolean {
  return (
    fields.test !== undefined &&
    draft.basis.load !== "described" &&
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
  const { found, guessed, load } = draft.basis;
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
