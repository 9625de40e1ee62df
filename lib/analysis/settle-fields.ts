import { known, pick } from "@/lib/domain/collections";
import { DAY_MS } from "@/lib/domain/display";
import type { DraftRun } from "@/lib/domain/draft";
import { CASE_FIELDS, type Fields, type Kind, type Mend, mergeFields, SCALAR_FIELDS } from "@/lib/domain/fields";
import { type GateRule, RULE_LIMITS } from "@/lib/domain/gate-rule";
import { modelKey, normaliseHardware, normaliseModel } from "@/lib/domain/names";
import { differences } from "@/lib/domain/profile";
import type { CaseFields } from "@/lib/domain/run";
import { type ParsedTestId, parseTestId } from "@/lib/domain/test-id";
import { testKey } from "@/lib/domain/test-name";
import { clip } from "@/lib/domain/text";
import { gpusOf } from "@/lib/domain/topology";

/** Each alias's model key, and the name that it stands for. */
export type Aliases = ReadonlyMap<string, string>;

export interface SettledFields {
  fields: Fields & { kind: Kind };
  hardwareAsTyped: string | null;
  parsed: ParsedTestId;
}

export function resolveModel(typed: string, aliases: Aliases): string {
  return aliases.get(modelKey(typed)) ?? normaliseModel(typed);
}

/** A value as it counts toward a case, so that spellings of one model or GPU are equal. */
function comparable(name: string, value: unknown, aliases: Aliases): string {
  if (name === "model") return modelKey(resolveModel(String(value), aliases));
  if (name === "test") return testKey(String(value));
  return (name === "hardware" ? normaliseHardware(String(value)) : String(value)).toLowerCase();
}

function kindOf({ basis, scores }: DraftRun, parsed: ParsedTestId): Kind {
  if (basis.part === "sweep-point") return "perf";
  if (parsed.fields.kind === "stress" || basis.cancels) return "stress";
  return scores.length > 0 && basis.load === null ? "accuracy" : "perf";
}

/** Strongest first: a mend, the post, the artifacts, the test id, the folder's name, Settings. */
export function settleFields(draft: DraftRun, mend: Mend, aliases: Aliases): SettledFields {
  const { basis } = draft;
  // A count planned for a stress test is its stage's, not each sweep point's.
  const { plannedRequests: _planned, ...perPoint } = basis.given;
  const stated = mergeFields(known(mend), basis.part === "sweep-point" ? perPoint : basis.given);
  const parsed = parseTestId(mend.test === undefined ? (basis.given.test ?? basis.found.test) : mend.test);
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
  for (const name of [
    ...cleared.map(([key]) => key),
    ...Object.keys(mend).filter((key) => Reflect.get(mend, key) === null),
  ])
    Reflect.deleteProperty(fields, name);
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
    hardwareAsTyped: fields.hardware ? typed : null,
    parsed,
  };
}

/** When a field contradicts an artifact, the field wins and a warning says so. */
export function contradictions({ basis }: DraftRun, aliases: Aliases): string[] {
  const { given, found } = basis;
  const warning = (name: string, stated: unknown, read: unknown): string =>
    `${name} was given as ${clip(String(stated), 120)}, but the artifacts say ${clip(String(read), 120)}. The given value was used.`;
  const scalars = SCALAR_FIELDS.filter((name) => given[name] !== undefined && found[name] !== undefined).filter(
    (name) => {
      if (name === "startedAt")
        return Math.abs(Date.parse(given.startedAt ?? "") - Date.parse(found.startedAt ?? "")) > DAY_MS;
      if (name === "plannedRequests" && basis.part === "sweep-point") return false;
      const [a, b] = [comparable(name, given[name], aliases), comparable(name, found[name], aliases)];
      return name === "test" ? !a.endsWith(b) && !b.endsWith(a) && !b.endsWith(`[${a}]`) : a !== b;
    },
  );
  const settings = (["profile", "env"] as const).flatMap((map) =>
    differences(given[map] ?? {}, found[map] ?? {}).flatMap(({ key, base, head }) =>
      base !== null && head !== null ? [warning(`${map}.${key}`, base, head)] : [],
    ),
  );
  return [...scalars.map((name) => warning(name, given[name], found[name])), ...settings];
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
  kind: Kind,
  seen: CaseFields[],
  aliases: Aliases,
): CaseFields | undefined {
  const { given, found, guessed, load } = draft.basis;
  const stated: Fields = {
    ...pick(guessed, ["concurrency", "requestRate"]),
    ...(load ? pick(found, ["streaming"]) : {}),
    ...given,
  };
  const fitting = seen.filter((each) =>
    CASE_FIELDS.every(
      (name) =>
        stated[name] === undefined ||
        (each[name] !== null && comparable(name, stated[name], aliases) === comparable(name, each[name], aliases)),
    ),
  );
  return fitting.find((each) => each.kind === kind) ?? (kind === "stress" ? undefined : fitting[0]);
}

/** The rules that apply to a run, the most specific last. */
export function rulesFor(fields: Fields, rules: GateRule[], aliases: Aliases): GateRule[] {
  const matches = (rule: GateRule): boolean =>
    (["model", "hardware"] as const).every(
      (name) =>
        rule[name] === undefined ||
        (fields[name] !== undefined &&
          comparable(name, rule[name], aliases) === comparable(name, fields[name], aliases)),
    ) &&
    (rule.test === undefined || testKey(fields.test ?? "").includes(testKey(rule.test)));
  const specificity = (rule: GateRule): number => (rule.test ? 4 : 0) + (rule.model ? 2 : 0) + (rule.hardware ? 1 : 0);
  return rules.filter(matches).sort((a, b) => specificity(a) - specificity(b));
}

/** Writes the limits in force into the run, where they stay whatever happens to Settings. */
export function withRules(draft: DraftRun, fields: SettledFields["fields"], rules: GateRule[]): DraftRun {
  if (rules.length === 0) return draft;
  const merged: GateRule = Object.assign({}, ...rules);
  const { accuracyThreshold: _threshold, ...withoutThreshold } = pick(merged, RULE_LIMITS);
  // A model's threshold is no reason to want a score from each of its perf runs. A test's threshold is.
  const scoreExpected =
    draft.scores.length > 0 ||
    fields.kind === "accuracy" ||
    (draft.basis.part !== "sweep-point" && rules.some((rule) => rule.test && rule.accuracyThreshold !== undefined));
  const sized = draft.basis.part !== "sweep-point" && fields.kind !== "accuracy";
  const fullSize = { requests: sized ? (merged.fullRequests ?? null) : null, samples: merged.fullSamples ?? null };
  return {
    ...draft,
    basis: { ...draft.basis, defaults: scoreExpected ? pick(merged, RULE_LIMITS) : withoutThreshold, fullSize },
  };
}
