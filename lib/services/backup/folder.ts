/**
 * A folder of backups holds a dated tar.gz of each one's rows, and every stored file once for them all:
 *
 *   stressboard-20260301T020000Z.tar.gz
 *   stressboard-files/3f/3f9a….gz          named by the SHA-256 of what it unpacks to
 */
import { createHash } from "node:crypto";
import { createReadStream, createWriteStream } from "node:fs";
import fs from "node:fs/promises";
import path from "node:path";
import { pipeline } from "node:stream/promises";
import { createGzip } from "node:zlib";
import { gunzipped } from "@/lib/services/ingest/archives";
import { syncToDisk } from "@/lib/store/sync-to-disk";
import { errorCode, isProblem, Problem } from "@/lib/util/problem";
import { type ArtifactLine, type End, layoutOf } from "./format";
import { type BackupReader, readBackup } from "./read";
import { BackupWriter } from "./write";

export const FILES_FOLDER = "stressboard-files";
const KEPT_NAME = /([0-9a-f]{64})\.gz$/;

/** Asked before a file is packed, since a tar that breaks off cannot say which file was at fault. */
async function unpacksTo(location: string, sha256: string): Promise<boolean> {
  const hash = createHash("sha256");
  try {
    for await (const chunk of gunzipped(createReadStream(location))) hash.update(chunk);
  } catch {
    return false;
  }
  return hash.digest("hex") === sha256;
}

export class BackupFolder {
  private readonly files: string;
  /** Those that the backup which was last packed lists. */
  private needed: ArtifactLine[] = [];
  /** How many files it has been sent. */
  added = 0;

  constructor(folder: string) {
    this.files = path.join(folder, FILES_FOLDER);
  }

  private locationOf(sha256: string): string {
    return path.join(this.files, sha256.slice(0, 2), `${sha256}.gz`);
  }

  async hashes(): Promise<string[]> {
    const names = await fs.readdir(this.files, { recursive: true }).catch(() => []);
    return names.flatMap((name) => KEPT_NAME.exec(name)?.[1] ?? []);
  }

  /** A file gets its name only once it is on disk and known to match it. */
  private async keep(sha256: string, content: AsyncIterable<Buffer>, matches: () => boolean): Promise<void> {
    const location = this.locationOf(sha256);
    const partial = `${location}.${process.pid}.partial`;
    try {
      await fs.mkdir(path.dirname(location), { recursive: true, mode: 0o700 });
      await pipeline(content, createGzip({ level: 1 }), createWriteStream(partial, { mode: 0o600 }));
      await syncToDisk(partial);
      if (!matches()) return;
      await fs.rename(partial, location);
      this.added++;
    } catch (error) {
      // An error with no call to the system is the connection's.
      if (isProblem(error) || !(error instanceof Error && "syscall" in error) || errorCode(error) === "ECONNRESET")
        throw error;
      throw new Problem(422, `Cannot write ${location} (${errorCode(error)}).`);
    } finally {
      await fs.rm(partial, { force: true }).catch(() => {});
    }
  }

  /** Copies a backup's rows into a new one. `finish` deals with the files before its end is written. */
  private repacked(
    backup: AsyncIterable<Buffer>,
    { filesApart, artifact }: Pick<BackupReader, "artifact"> & { filesApart: boolean },
    finish: (writer: BackupWriter) => Promise<void>,
  ): AsyncIterable<Buffer> {
    const [writer, listed]: [BackupWriter, ArtifactLine[]] = [new BackupWriter(), []];
    const reader: BackupReader = {
      header: (header) => writer.header({ ...header, ...layoutOf(filesApart) }),
      async rows(table, text) {
        const lines = text.trimEnd().split("\n");
        if (table === "Artifact")
          for (const line of lines) {
            const { sha256, name, bytes, droppedAt }: ArtifactLine = JSON.parse(line);
            if (!droppedAt) listed.push({ sha256, name, bytes });
          }
        await writer.rows(table, lines);
      },
      artifact,
    };
    const end = async ({ rows, artifacts, damaged, dropped }: End): Promise<void> => {
      const absent = new Set([...damaged.map(({ sha256 }) => sha256), ...dropped]);
      this.needed = listed.filter(({ sha256 }) => !absent.has(sha256));
      await finish(writer);
      await writer.end({ rows, artifacts, damaged, dropped });
    };
    readBackup(backup, reader)
      .then(end)
      .catch((error: Error) => writer.output.destroy(error));
    return writer.output;
  }

  /** Keeps the files of a backup that is arriving, and gives the rest of it. That ends only once they are on disk. */
  withoutFiles(backup: AsyncIterable<Buffer>): AsyncIterable<Buffer> {
    return this.repacked(backup, { filesApart: true, artifact: this.keep.bind(this) }, async () => {
      const folders = new Set(this.needed.map(({ sha256 }) => path.dirname(this.locationOf(sha256))));
      for (const folder of folders.size > 0 ? [...folders, this.files] : []) await syncToDisk(folder);
    });
  }

  /** No file is then older than a backup that needs it, so old backups and their files can be removed by age alone. */
  async renewNeeded(): Promise<void> {
    const now = new Date();
    for (const { sha256 } of this.needed) await fs.utimes(this.locationOf(sha256), now, now);
  }

  /** Makes one of the folder's backups whole again. */
  withFiles(backup: AsyncIterable<Buffer>): AsyncIterable<Buffer> {
    return this.repacked(backup, { filesApart: false }, async (writer) => {
      for (const { sha256, name, bytes } of this.needed) {
        const location = this.locationOf(sha256);
        const refusal = (state: string): Problem =>
          new Problem(422, `The backup needs ${location} (${name}), which is ${state}. Nothing was changed.`);
        await fs.access(location).catch(() => Promise.reject(refusal("missing")));
        if (!(await unpacksTo(location, sha256))) throw refusal("damaged");
        await writer.artifact(sha256, bytes, gunzipped(createReadStream(location)));
      }
    });
  }
}
