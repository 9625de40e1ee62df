/** A crash joins the case of the runs like it. When they are all edited at once, that case is not stored yet. */
import { orderBy, pick } from "es-toolkit";
import type { KnownCase } from "@/lib/analysis/ingest/existing-case";
import { countsFor } from "@/lib/domain/runs/counting";
import { CASE_FIELDS } from "@/lib/domain/runs/fields";
import { modelKey } from "@/lib/domain/runs/names";
import type { CaseFields, JudgedRun } from "@/lib/domain/runs/run";
import { testKey } from "@/lib/domain/runs/test-name";
import type { RunRecord, RunToWrite } from "@/lib/store/runs/rows";
import type { KnownCases } from "./derive";

const namesItsCase = ({ draft }: RunRecord | RunToWrite): boolean => draft.inputs.load === "described";

/** Runs that may look for another's case come last. */
export const turnOf = (run: RunRecord): number => (!namesItsCase(run) ? 2 : countsFor("numbers", run.judged) ? 0 : 1);

const likeKey = ({ model, kind, concurrency }: CaseFields): string =>
  JSON.stringify([model && modelKey(model), kind, concurrency]);

/** The board's cases, and those of each run that `note` is told of. */
export function withPendingCases(stored: KnownCases): KnownCases & { note(run: RunToWrite): void } {
  const byTest = new Map<string, Map<string, JudgedRun>>();
  const byLikeness = new Map<string, Map<string, KnownCase>>();
  function file<T>(index: Map<string, Map<string, T>>, key: string, caseId: string, item: T): void {
    index.set(key, (index.get(key) ?? new Map()).set(caseId, item));
  }
  return {
    ...stored,
    note(run) {
      const { caseId, judged, inferred } = run;
      if (!namesItsCase(run) || judged.study) return;
      if (judged.test) file(byTest, JSON.stringify([testKey(judged.test), judged.hardware]), caseId, judged);
      file(byLikeness, likeKey(judged), caseId, {
        id: caseId,
        fields: pick(judged, CASE_FIELDS),
        inferred,
        readAs: null,
      });
    },
    async seenFor(test, hardware) {
      const pending = orderBy(
        [...(byTest.get(JSON.stringify([test, hardware]))?.values() ?? [])],
        ["startedAt"],
        ["desc"],
      );
      return [...pending.map((run) => pick(run, CASE_FIELDS)), ...(await stored.seenFor(test, hardware))];
    },
    async like(run) {
      const known = await stored.like(run);
      const pending = [...(byLikeness.get(likeKey(run))?.values() ?? [])];
      return [...known, ...pending.filter(({ id }) => !known.some((each) => each.id === id))];
    },
  };
}
