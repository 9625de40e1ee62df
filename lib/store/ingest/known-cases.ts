/** The cases that a new run may belong to. */
import { pick } from "es-toolkit";
import { sql } from "kysely";
import type { Lengths } from "@/lib/domain/ingest/draft";
import { CASE_FIELDS } from "@/lib/domain/runs/fields";
import { chipOf, modelKey, normaliseHardware } from "@/lib/domain/runs/names";
import type { CaseFields } from "@/lib/domain/runs/run";
import { isEmbedded } from "@/lib/store/db";
import { execute, firstOf, query, rowsOf } from "@/lib/store/query";
import { casesMatching } from "@/lib/store/runs/cases";
import { counted } from "@/lib/store/runs/counting";
import { storable, storableDeep } from "@/lib/util/text";

/** The cases that a test has lately had on this hardware, latest first. */
export async function casesSeenFor(test: string, hardware: string | null): Promise<CaseFields[]> {
  const seenOn = (stored: string | null) =>
    rowsOf(
      query
        .selectFrom("Run")
        .select("brief")
        .where("testKey", "=", storable(test))
        .where("hardware", stored === null ? "is" : "=", stored)
        .where("namesCase", "=", true)
        .where("study", "is", null)
        .where("bisect", "is", null)
        .orderBy("startedAt", "desc")
        .limit(40),
    );
  const own = await seenOn(hardware);
  // A history that began before a chip's forms were told apart has the chip's name.
  const underChip = hardware && hardware !== chipOf(hardware) ? await seenOn(chipOf(hardware)) : [];
  const ofForm = underChip.filter(({ brief }) => normaliseHardware(brief.hardwareAsTyped ?? "") === hardware);
  return [...own, ...ofForm].map(({ brief }) => ({ ...pick(brief, CASE_FIELDS), hardware }));
}

const keyOf = (model: string | null): string | null => model && storable(modelKey(model));

/** The lengths of a model's cases that had none configured, within one study or outside all. */
export function measuredLengthsOf({
  model,
  study,
}: Pick<CaseFields, "model"> & { study: string | null }): Promise<Lengths[]> {
  return rowsOf(
    casesMatching()
      .select(["isl", "osl"])
      .distinct()
      .where("modelKey", model === null ? "is" : "=", keyOf(model))
      .where("study", study === null ? "is" : "=", study)
      .where(sql<boolean>`inferred @> '"isl"'`)
      .orderBy("isl")
      .orderBy("osl")
      .$narrowType<Lengths>(),
  );
}

/** The cases outside studies that have this run's kind, and its model and concurrency or none. */
export function casesLike({ model, kind, concurrency }: CaseFields) {
  return rowsOf(
    casesMatching({ kind })
      .select(["id", "fields", "inferred", "readAs"])
      .where("study", "is", null)
      .where((row) => row("modelKey", "is", null).or("modelKey", "=", keyOf(model)))
      .where((row) => row("concurrency", "is", null).or("concurrency", "=", concurrency))
      .orderBy("id"),
  );
}

const shared = globalThis as { stressboardHasEarlierCases?: boolean };

export function forgetEarlierCases(): void {
  shared.stressboardHasEarlierCases = undefined;
}

/** Only an upgrade or a restore makes such cases, and no other server can restore the embedded database. */
export async function hasEarlierCases(): Promise<boolean> {
  const ask = async (): Promise<boolean> =>
    Boolean(await firstOf(query.selectFrom("Case").select("id").where("readAs", "is not", null).limit(1)));
  if (!isEmbedded()) return ask();
  shared.stressboardHasEarlierCases ??= await ask();
  return shared.stressboardHasEarlierCases;
}

/** The run that best shows what a case's nightly posts: its latest that counts, or else its latest. */
export async function latestRunIn(caseId: string): Promise<string | undefined> {
  const latest = query.selectFrom("Run").select("id").where("caseId", "=", caseId).orderBy("position", "desc").limit(1);
  return ((await firstOf(latest.where(counted("history")))) ?? (await firstOf(latest)))?.id;
}

export function saveReadAs(caseId: string, fields: CaseFields): Promise<unknown> {
  const readAs = sql<CaseFields>`${JSON.stringify(storableDeep(fields))}::jsonb`;
  return execute(query.updateTable("Case").set({ readAs }).where("id", "=", caseId));
}
