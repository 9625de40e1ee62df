/** A file's marks follow from its bytes. They are made once, and kept with its row, so that they outlive retention. */
import { uniq } from "es-toolkit";
import { type ScoredRun, samplesOf } from "@/lib/analysis/samples/run-samples";
import { MARKS_VERSION, type RunSamples, SAMPLES_FORMAT, type SampleMarks } from "@/lib/domain/samples/marks";
import { log } from "@/lib/services/log";
import { inWorker } from "@/lib/services/worker/pool";
import { saveMarks, storedMarks } from "@/lib/store/samples/samples";
import { isProblem } from "@/lib/util/problem";

/** For a file that is gone. A store that cannot be reached is still an error. */
export function unlessGone(error: unknown): null {
  if (isProblem(error) && error.status === 404) return null;
  throw error;
}

export async function marksOf(hashes: string[]): Promise<Map<string, SampleMarks>> {
  const found = new Map<string, SampleMarks>();
  for await (const { sha256, marks, droppedAt } of storedMarks(uniq(hashes))) {
    const isDue = marks?.version !== MARKS_VERSION && !droppedAt;
    const made = isDue ? await inWorker("markSamples", sha256).catch(unlessGone) : null;
    if (made) await saveMarks(sha256, made);
    const best = made ?? marks;
    if (best) found.set(sha256, best);
  }
  return found;
}

export const sampleFilesOf = ({ artifacts }: Pick<ScoredRun, "artifacts">): string[] =>
  artifacts.filter(({ format }) => format === SAMPLES_FORMAT).map(({ sha256 }) => sha256);

export async function samplesByRun(runs: (ScoredRun & { id: string })[]): Promise<Map<string, RunSamples>> {
  const marks = await marksOf(runs.flatMap(sampleFilesOf));
  return new Map(runs.map((run) => [run.id, samplesOf(run, marks)]));
}

/** So that a release's first comparison need not read every file. The post is stored already, and must not fail here. */
export async function markAfterPost(runs: Pick<ScoredRun, "artifacts">[]): Promise<void> {
  await marksOf(runs.flatMap(sampleFilesOf)).catch((error: unknown) => log.warn({ err: error }, "samples left unread"));
}
