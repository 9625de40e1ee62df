/** When a run belongs to a case that the board has, though its own fields would make another. */
import { CASE_FIELDS, type CaseField } from "@/lib/domain/runs/fields";
import { chipOf } from "@/lib/domain/runs/names";
import type { CaseFields } from "@/lib/domain/runs/run";
import { comparable, type SettledFields } from "./settle-fields";

export interface KnownCase {
  id: string;
  fields: CaseFields;
  inferred: CaseField[] | null;
  /** Set for a case from before names and server arguments were read. Empty until its files have been read again. */
  readAs: Partial<CaseFields> | null;
}

function agree(name: CaseField, a: Partial<CaseFields>, b: Partial<CaseFields>): boolean {
  const [x = null, y = null] = [a[name], b[name]];
  return x === null || y === null ? x === y : comparable(name, x, new Map()) === comparable(name, y, new Map());
}

/** Whether the run could be this earlier case with more read from its files. Nothing that a person gave is dropped. */
export function mayContinue(run: CaseFields, { stated }: SettledFields, { fields, readAs }: KnownCase): boolean {
  const isForm = (name: CaseField): boolean => name === "hardware" && chipOf(run.hardware ?? "") === fields.hardware;
  return (
    readAs !== null &&
    CASE_FIELDS.every(
      (name) => agree(name, run, fields) || isForm(name) || (fields[name] === null && !(name in stated)),
    )
  );
}

/** Whether all that the run adds to an earlier case is what that case's own files give today. */
export function continues(run: CaseFields, { fields, readAs }: KnownCase): boolean {
  return CASE_FIELDS.every((name) => agree(name, run, fields) || agree(name, run, readAs ?? {}));
}

/** A run that broke may have no lengths to measure, or may be the only one to come with its server's log. */
export function brokeIn(run: CaseFields, { inferred }: SettledFields, known: KnownCase): boolean {
  return CASE_FIELDS.every(
    (name) =>
      agree(name, run, known.fields) ||
      (known.fields[name] === null && inferred.includes(name)) ||
      (known.inferred?.includes(name) && (run[name] === null || (inferred.includes(name) && /^[io]sl$/.test(name)))),
  );
}
