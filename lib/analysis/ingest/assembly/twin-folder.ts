import { addTo } from "@/lib/util/collections";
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

/** CI stores each of a job's artifacts in a folder of its own: `server_logs_qwen_conc16` beside `bench_qwen_conc16`. */
export class TwinFolders {
  private readonly withRuns = new Set<string>();
  private readonly byJob = new Map<string, string[]>();
  private readonly byUnprefixedJob = new Map<string, string[]>();

  /** Notes a folder that has runs, once. */
  add(folder: string): void {
    const [parent, job] = [folderOf(folder), jobOf(folder)];
    this.withRuns.add(folder);
    addTo(this.byJob, `${parent}/${job}`, folder);
    addTo(this.byUnprefixedJob, `${parent}/${job.replace(/^[a-z]+ /, "")}`, folder);
  }

  /** The folder with runs that a folder beside it belongs to. */
  twinOf(folder: string): string | undefined {
    // InferenceX stores a job's row in `bmk_NAME`, beside the rest of its files in `NAME`.
    const ofRow = joinPath(folderOf(folder), `bmk_${baseName(folder)}`);
    if (this.withRuns.has(ofRow)) return ofRow;
    const job = jobOf(folder);
    if (!job || job === wordsOf(folder).join(" ")) return undefined;
    const key = `${folderOf(folder)}/${job}`;
    // A prefix may be a team's own word, but what is left must then be enough to name a job.
    const twins = this.byJob.get(key) ?? (/\d/.test(job) ? this.byUnprefixedJob.get(key) : undefined);
    return twins?.length === 1 ? twins[0] : undefined;
  }
}
