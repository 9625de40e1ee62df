import { sortBy, uniq, uniqBy } from "es-toolkit";
import { aliasesOf } from "@/lib/analysis/ingest/settle-fields";
import type { Fields } from "@/lib/domain/runs/fields";
import type { Settings } from "@/lib/domain/settings/settings";
import type { RunToWrite } from "@/lib/store/runs/rows";
import { sha256 } from "@/lib/util/ids";
import { Problem } from "@/lib/util/problem";
import { canonicalJson, listInWords } from "@/lib/util/text";
import { deriveRun, type KnownCases, newRun } from "./derive";
import type { FieldEntries } from "./posted-fields";
import type { ReadUpload } from "./read-upload";
import type { ReceivedPart, StagedFile } from "./stage";

/** A post, on disk in its staging folder. */
export interface Received {
  parts: ReceivedPart[];
  form: FieldEntries;
  query: FieldEntries;
}

const MOST_WARNINGS = 50;

/** The same for the same files and fields in any order or packing. Stored as the upload's id, so never change v1. */
export function retryKey(files: StagedFile[], fields: Fields, lateFor: string | null): string {
  return `v1-${sha256(canonicalJson([files.map(({ originalPath, originalSha256 }) => [originalPath, originalSha256]), fields, lateFor]))}`;
}

function nothingToStore({ files, tables, partial }: ReadUpload): Problem {
  const damaged = files
    .filter(({ error }) => error)
    .slice(0, 3)
    .map(({ name, error }) => `${name} cannot be read: ${error}.`);
  const unmapped = tables.flatMap(({ file, state, note }) =>
    state === "unread" ? [`${file} is a table that was not read. ${note}`] : [],
  );
  if (damaged.length === 0 && unmapped.length > 0)
    return new Problem(422, `${unmapped.slice(0, 3).join(" ")} Nothing was stored.`, { files, tables });
  if (damaged.length === 0 && partial[0])
    return new Problem(422, `${partial[0]} Nothing was stored.`, { files, tables });
  const seen =
    files.length === 0
      ? "No file was sent."
      : `Nothing in ${listInWords(files.map(({ name }) => name))} is a result or a log.`;
  return new Problem(
    422,
    `${damaged.join(" ") || seen} Post AIPerf, benchmark or lm-eval output, a server log, a JUnit report or a run.json, or give an outcome. Nothing was stored.`,
    { files, tables },
  );
}

export function warningsOf(...lists: string[][]): string[] {
  return uniq(lists.flat()).slice(0, MOST_WARNINGS);
}

interface NewUpload {
  read: ReadUpload;
  id: string;
  receivedAt: string;
}

/** It stores nothing, so a preview and a dry run use it too. */
export async function runsOfUpload(
  { read, ...upload }: NewUpload,
  { aliases, gateRules }: Pick<Settings, "aliases" | "gateRules">,
  cases: KnownCases,
): Promise<RunToWrite[]> {
  if (read.runs.length === 0) throw nothingToStore(read);
  const board = { aliases: aliasesOf(aliases), rules: gateRules, cases };
  const runs: RunToWrite[] = [];
  // The largest load has the surest mean lengths, so it names the workload.
  const largestFirst = sortBy([...read.runs.entries()], [([, { draft }]) => -(draft.inputs.counts?.ok ?? 0)]);
  for (const [done, [at, assembled]] of largestFirst.entries()) {
    runs[at] = await deriveRun(newRun(assembled, upload), board);
    // A long history must not keep pages waiting.
    if (done % 100 === 99) await new Promise(setImmediate);
  }
  return uniqBy(runs, ({ id }) => id);
}

/** The lines of an imported history are not news. */
export function newsAmong(runs: RunToWrite[], read: ReadUpload): RunToWrite[] {
  const imported = new Set(read.runs.filter(({ identity }) => identity).map(({ draft }) => draft.slot));
  return runs.filter(({ draft }) => !imported.has(draft.slot));
}
