import { dirname } from "node:path";
import { sumBy } from "es-toolkit";
import { dependsOnFields } from "@/lib/analysis/ingest/run-warnings";
import { unlikePathWarnings } from "@/lib/analysis/ingest/unlike-paths";
import type { User } from "@/lib/domain/access/tokens";
import { describeLimit, limitOf } from "@/lib/domain/api/limits";
import type { Upload, UploadedFile } from "@/lib/domain/ingest/upload";
import type { JudgedRun, PostedFile, Preview } from "@/lib/domain/runs/run";
import type { Alias } from "@/lib/domain/settings/settings";
import { withBisections } from "@/lib/services/bisect/between";
import { markAfterPost } from "@/lib/services/samples/marks";
import { despiteErasure, storingAnew } from "@/lib/services/upkeep/dropped";
import { inWorker } from "@/lib/services/worker/pool";
import { withStagingFolder } from "@/lib/store/artifacts/staging";
import { noteStoring } from "@/lib/store/artifacts/unlisted";
import { isUnfinished } from "@/lib/store/ingest/imports";
import { findUpload } from "@/lib/store/ingest/uploads";
import { runsWithIds } from "@/lib/store/runs/read";
import type { RunToWrite, StoredRun } from "@/lib/store/runs/rows";
import { readSettings } from "@/lib/store/settings/settings";
import { known } from "@/lib/util/collections";
import { baseName } from "@/lib/util/paths";
import { isProblem, Problem } from "@/lib/util/problem";
import { followAliases } from "./change-runs";
import { commit } from "./commit";
import { knownCases } from "./known-cases";
import { postAgain } from "./post-again";
import { readPostedFields } from "./posted-fields";
import { newsAmong, type Received, retryKey, runsOfUpload, warningsOf } from "./prepare";
import type { StagedFile } from "./stage";
import { finishImport } from "./unfinished";
import { beginReading, sizeOf, type UploadReader } from "./upload-reader";

/** Writes a request's body into a staging folder. */
export type Receive = (folder: string) => Promise<Received>;

export interface Staged extends Pick<Upload, "id" | "fields" | "receivedAt"> {
  files: StagedFile[];
  warnings: string[];
  reader: UploadReader;
}

export interface Posted {
  created: boolean;
  runs: StoredRun[];
  files: PostedFile[];
  warnings: string[];
}

const shared = globalThis as { stressboardUploads?: { inFlight: number } };

export async function withStaged<T>(
  receive: Receive,
  lateFor: string | null,
  work: (staged: Staged) => Promise<T>,
): Promise<T> {
  shared.stressboardUploads ??= { inFlight: 0 };
  const uploads = shared.stressboardUploads;
  if (uploads.inFlight >= limitOf("uploadsInFlight"))
    throw new Problem(503, `The server is at ${describeLimit("uploadsInFlight")}. Send this again shortly.`);
  uploads.inFlight++;
  try {
    return await withStagingFolder(async (folder) => {
      const { parts, form, query } = await receive(folder);
      const posted = readPostedFields(form, query);
      // Late files are read with the upload that they are added to.
      const reader = await beginReading(lateFor ? [] : parts);
      try {
        const size = sizeOf(parts.map(({ file }) => file));
        const { files, warnings } = await inWorker(
          "stageParts",
          { parts, folder, onOneCore: reader.hasBegun },
          { size },
        );
        return await work({
          id: retryKey(files, posted.original, lateFor),
          fields: posted.fields,
          receivedAt: new Date().toISOString(),
          files,
          warnings: [...posted.warnings, ...warnings],
          reader,
        });
      } finally {
        reader.stop();
      }
    });
  } finally {
    uploads.inFlight--;
  }
}

/** Files go to disk before their rows, so that a stored run never lacks one. */
export async function keepFiles(files: StagedFile[]): Promise<UploadedFile[]> {
  if (files[0])
    noteStoring(
      dirname(files[0].file),
      files.map((file) => ({ ...file, name: baseName(file.path) })),
    );
  await storingAnew(files);
  return files.map(({ path, sha256, bytes, damage }) => ({ path, sha256, bytes, ...known({ damage }) }));
}

/** An upload that comes again replaces its stored files, and so any that was dropped, lost or damaged. */
export async function restoreFiles(upload: Upload, staged: Staged): Promise<void> {
  const listed = new Set(upload.files.map(({ sha256 }) => sha256));
  await keepFiles(staged.files.filter(({ sha256 }) => listed.has(sha256)));
}

/** The runs' warnings are their present ones. The first release stored those of the day with the upload's own. */
function answerWith<Run extends JudgedRun>(
  { files, warnings }: Upload["answer"],
  runs: Run[],
): Omit<Posted, "created" | "runs"> & { runs: Run[] } {
  const own = warnings.filter((warning) => !dependsOnFields(warning));
  return { runs, files, warnings: warningsOf(own, unlikePathWarnings(runs), ...runs.map((run) => run.warnings)) };
}

/** Null if the upload is no longer there. Runs of it that were deleted come back. */
async function answerToRetry(staged: Staged, user: User, created = false): Promise<Posted | null> {
  const earlier = await findUpload(staged.id);
  if (!earlier) return null;
  const { answer } = earlier;
  await restoreFiles(earlier, staged);
  if (await isUnfinished(earlier.id)) await finishImport(earlier);
  const runs = await runsWithIds(answer.runIds);
  if (!answer.lostRuns && runs.length === answer.runIds.length) return { created, ...answerWith(answer, runs) };
  const files = await keepFiles(staged.files);
  await despiteErasure(staged.files, () => postAgain(staged, files, user));
  return answerToRetry(staged, user, true);
}

interface Judged extends Pick<Upload, "limits" | "answer"> {
  runs: RunToWrite[];
  fresh: RunToWrite[];
  aliases: Alias[];
  tables: Preview["tables"];
}

async function judgeStaged({ id, files, fields, receivedAt, warnings, reader }: Staged): Promise<Judged> {
  const settings = await readSettings();
  const read = await reader.read({ files, fields, late: [], patterns: settings.logPatterns });
  const runs = await runsOfUpload({ read, id, receivedAt }, settings, knownCases());
  return {
    runs,
    fresh: newsAmong(runs, read),
    aliases: settings.aliases,
    tables: read.tables,
    limits: { revision: settings.gateRuleRevision },
    answer: {
      runIds: runs.map((run) => run.id),
      files: read.files,
      warnings: warningsOf(warnings, read.warnings),
      ...(read.shared.length > 0 && { shared: read.shared }),
    },
  };
}

/** Reading less than this again costs less than asking whether it came before. The commit tells that anyway. */
const WORTH_A_LOOK_UP_BYTES = 50_000;

async function storeStaged(staged: Staged, user: User): Promise<Posted> {
  const { runs, fresh, aliases, tables: _tables, ...judged } = await judgeStaged(staged);
  const { id, fields, receivedAt } = staged;
  const upload: Upload = {
    id,
    fields,
    receivedAt,
    postedBy: user.name,
    lateFor: null,
    files: await keepFiles(staged.files),
    ...judged,
  };
  const { outcome, runs: stored } = await despiteErasure(staged.files, () => commit({ upload, runs, fresh }));
  if (outcome === "retry") return (await answerToRetry(staged, user)) ?? storeStaged(staged, user);
  await markAfterPost(stored);
  const { runIds } = upload.answer;
  const present = (await followAliases(aliases, runIds, user)) ? await runsWithIds(runIds) : stored;
  return { created: outcome === "new", ...answerWith(upload.answer, present) };
}

/** Stores a post, which ends up whole or not there at all. A retry gets the same runs. */
export function ingest(receive: Receive, user: User): Promise<Posted> {
  return withStaged(receive, null, async (staged) => {
    if (sumBy(staged.files, ({ bytes }) => bytes) > WORTH_A_LOOK_UP_BYTES)
      return (await answerToRetry(staged, user)) ?? storeStaged(staged, user);
    // What was once stored is still answered, though a lower limit or a stricter parser would refuse it now.
    return storeStaged(staged, user).catch(async (error: unknown) => {
      const isRefusal = isProblem(error) && error.status < 500;
      const earlier = isRefusal ? await answerToRetry(staged, user) : null;
      if (!earlier) throw error;
      return earlier;
    });
  });
}

/** What a post would give, with nothing stored. */
export function preview(receive: Receive): Promise<Preview> {
  return withStaged(receive, null, async (staged) => {
    const { runs, answer, tables } = await judgeStaged(staged);
    const judged = (await withBisections(runs)).map((run) => run.judged);
    return { ...answerWith(answer, judged), tables };
  });
}
