import { once } from "node:events";
import type { MessagePort } from "node:worker_threads";
import type { Assembled } from "@/lib/analysis/ingest/assembly/assemble";
import { assembleWithLate } from "@/lib/analysis/ingest/assembly/assemble-late";
import { type LateUpload, lateFieldsOf } from "@/lib/analysis/ingest/assembly/late-files";
import type { LogPattern, ReadFile } from "@/lib/domain/ingest/evidence";
import type { FoundTable } from "@/lib/domain/ingest/table";
import type { UploadedFile } from "@/lib/domain/ingest/upload";
import type { Fields } from "@/lib/domain/runs/fields";
import type { PostedFile } from "@/lib/domain/runs/run";
import type { Source } from "@/lib/formats/format";
import { type Reading, readFile } from "@/lib/formats/read-file";
import { compileTeamPatterns } from "@/lib/formats/server-log/team-patterns";
import { type OpenBytes, openSource } from "@/lib/formats/text/source";
import { bytesOnDisk, openBlockFile } from "@/lib/store/artifacts/block-file";
import { openArtifact } from "@/lib/store/artifacts/files";
import { chunksOf } from "./from-disk";
import { withTables } from "./read-tables";
import type { StagedFile } from "./stage";

/** `file` is set while it is staged. Otherwise it is read from the store. */
type FileToRead = UploadedFile & Partial<Pick<StagedFile, "file" | "asSent">>;

export interface ReadRequest {
  files: FileToRead[];
  fields: Fields;
  late: (Omit<LateUpload, "files"> & { files: FileToRead[] })[];
  patterns: LogPattern[];
  /** See `assembleRuns`. */
  listsEveryFile?: boolean;
}

export interface ReadUpload extends Assembled {
  /** Of the latest late upload, if there is one. */
  files: PostedFile[];
  tables: FoundTable[];
  /** Why files of a load tool gave no run. */
  partial: string[];
  lateFields: Fields[];
}

async function openerOf({ sha256, file, asSent }: FileToRead): Promise<OpenBytes> {
  if (asSent) return () => chunksOf(asSent);
  const stored = file ? await openBlockFile(await bytesOnDisk(file)) : await openArtifact(sha256);
  return () => stored.blocksFrom(0);
}

type Reader = (file: FileToRead) => Promise<Reading>;

function readerWith(patterns: LogPattern[]): Reader {
  const team = compileTeamPatterns(patterns);
  return async (file) => readFile(file.path, file.bytes, await openerOf(file), team);
}

async function readAll(files: FileToRead[], reader: Reader, earlier?: ReadFile[]): ReturnType<typeof withTables> {
  const read: ReadFile[] = [];
  for (const file of files) {
    const { path, sha256, bytes, damage } = file;
    const reading = damage ? { format: "archive", evidence: { damage } } : await reader(file);
    read.push({ name: path, sha256, bytes, ...reading });
  }
  const open = async (at: number): Promise<Source | null> =>
    files[at] ? openSource(files[at].path, files[at].bytes, await openerOf(files[at])) : null;
  return withTables(read, open, earlier);
}

/** Reads an upload's files, with any added late, into runs. */
export async function readUpload(
  { files, fields, late, patterns, listsEveryFile }: ReadRequest,
  reader: Reader = readerWith(patterns),
): Promise<ReadUpload> {
  const { files: read, tables } = await readAll(files, reader);
  const added = [];
  for (const upload of late) added.push({ ...upload, files: (await readAll(upload.files, reader, read)).files });
  const latest = added.at(-1)?.files ?? read;
  return {
    ...assembleWithLate(read, fields, added, { listsEveryFile }),
    tables,
    partial: read.flatMap(({ name, evidence }) => (evidence.lacksLoad ? [`${name} ${evidence.lacksLoad}.`] : [])),
    lateFields: added
      .slice(-1)
      .flatMap(lateFieldsOf)
      .map((each) => each.fields),
    files: latest.map(({ name, format, evidence }) => ({ name, format, error: evidence.damage ?? null })),
  };
}

interface EarlyRequest {
  sent: { path: string; bytes: number; asSent: string };
  patterns: LogPattern[];
  /** The `ReadRequest` comes through it, once the upload is staged. */
  port: MessagePort;
}

/** As `readUpload`, but it begins on a file as it was sent. That reading is dropped if staging changes the file at all. */
export async function readUploadEarly({ sent, patterns, port }: EarlyRequest): Promise<ReadUpload> {
  const reader = readerWith(patterns);
  // An error could quote a secret. If it is real, it comes again from the masked file.
  const early = await reader({ ...sent, sha256: "" }).catch(() => null);
  const [request] = await once(port, "message");
  return readUpload(request, async (file) =>
    early && file.asSent === sent.asSent && file.path === sent.path ? early : reader(file),
  );
}
