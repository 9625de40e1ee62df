import { baseName, folderOf, joinPath } from "@/lib/util/paths";

/** Words that say which of a job's artifacts a folder holds, and not which job it was. */
const KIND_OF_ARTIFACT =
  /^(?:servers?|workers?|logs?|bench(?:mark)?s?|bmk|results?|artifacts?|outputs?|client|evals?|gpu|metrics|raw)$/;

const wordsOf = (folder: string): string[] =>
  baseName(folder)
    .toLowerCase()
    .split(/[-_.]+/);
const jobOf = (folder: string): string =>
  wordsOf(folder)
    .filter((word) => !KIND_OF_ARTIFACT.test(word))
    .join(" ");

/**
 * CI stores each of a job's artifacts in a folder of its own: `server_logs_qwen_conc16` beside `bench_qwen_conc16`.
 * Gives the one among `withRuns` that a folder belongs to.
 */
export function twinOf(folder: string, withRuns: string[]): string | undefined {
  // InferenceX stores a job's row in `bmk_NAME`, beside the rest of its files in `NAME`.
  const ofRow = joinPath(folderOf(folder), `bmk_${baseName(folder)}`);
  if (withRuns.includes(ofRow)) return ofRow;
  const job = jobOf(folder);
  if (!job || job === wordsOf(folder).join(" ")) return undefined;
  const beside = withRuns.filter((other) => folderOf(other) === folderOf(folder));
  const same = beside.filter((other) => jobOf(other) === job);
  // A prefix may be a team's own word, but what is left must then be enough to name a job.
  const twins =
    same.length > 0 ? same : beside.filter((other) => /\d/.test(job) && jobOf(other).replace(/^[a-z]+ /, "") === job);
  return twins.length === 1 ? twins[0] : undefined;
}
