import fs from "node:fs/promises";
import path from "node:path";
import type { User } from "@/lib/domain/access/tokens";
import { log } from "@/lib/services/log";
import { metrics } from "@/lib/services/metrics";
import { damageIn, MISMATCH } from "@/lib/services/upkeep/damage";
import { overlapped } from "@/lib/services/upkeep/overlapped";
import { recordAudit } from "@/lib/store/access/audit";
import type { BlockFile } from "@/lib/store/artifacts/block-file";
import { openArtifact } from "@/lib/store/artifacts/files";
import { droppedAmong } from "@/lib/store/artifacts/rows";
import { withStagingFolder } from "@/lib/store/artifacts/staging";
import { isLasting } from "@/lib/store/backup/catalog";
import type { Snapshot } from "@/lib/store/backup/pages";
import { withSnapshot } from "@/lib/store/backup/snapshot";
import { db } from "@/lib/store/db";
import { plural } from "@/lib/util/display";
import { Problem } from "@/lib/util/problem";
import manifest from "@/package.json" with { type: "json" };
import { type ArtifactLine, type End, FORMAT, layoutOf } from "./format";
import { BackupWriter } from "./write";

/** The artifacts' rows are noted in a file, so that the snapshot can end before the much longer copying begins. */
async function writeTables(writer: BackupWriter, snapshot: Snapshot, list: string): Promise<End["rows"]> {
  const counts: End["rows"] = {};
  for (const table of snapshot.tables.filter(isLasting)) {
    let count = 0;
    for await (const rows of snapshot.pages(table)) {
      if (rows.length === 0) continue;
      count += rows.length;
      await writer.rows(table.name, rows);
      if (table.name === "Artifact") await fs.appendFile(list, `${rows.join("\n")}\n`);
    }
    counts[table.name] = count;
  }
  return counts;
}

async function* listed(list: string): AsyncGenerator<ArtifactLine> {
  let carried = "";
  for await (const text of (await fs.open(list, "a+")).createReadStream({ encoding: "utf8", start: 0 })) {
    const lines = (carried + text).split("\n");
    carried = lines.pop() ?? "";
    yield* lines.map((line): ArtifactLine => JSON.parse(line)).filter(({ droppedAt }) => !droppedAt);
  }
}

/** A tar states a size before the content, so a file that breaks off midway is filled up with zeros. */
async function* exactly(bytes: number, file: BlockFile): AsyncGenerator<Buffer> {
  let left = bytes;
  try {
    for await (const block of file.blocksFrom(0)) {
      const part = block.subarray(0, left);
      left -= part.length;
      yield part;
    }
  } catch (error) {
    damageIn(error);
  }
  for (const zeros = Buffer.alloc(Math.min(left, 1 << 20)); left > 0; left -= zeros.length)
    yield zeros.subarray(0, left);
}

/** The hashes of the files that the caller has already. Null for a backup that stands alone. */
type Held = Set<string> | null;

/** One damaged file must not cost the backup of all the others, so it is named and passed over. */
async function writeArtifacts(writer: BackupWriter, list: string, held: Held): Promise<Omit<End, "rows" | "digest">> {
  const outcome: Omit<End, "rows" | "digest"> = { artifacts: 0, damaged: [], dropped: [] };
  const opened = overlapped(listed(list), async (line) => ({
    ...line,
    file: held?.has(line.sha256) ? null : await openArtifact(line.sha256).catch(damageIn),
  }));
  for await (const { sha256, name, bytes, file } of opened) {
    if (file === null || (typeof file !== "string" && (await writer.artifact(sha256, bytes, exactly(bytes, file)))))
      outcome.artifacts++;
    else if ((await droppedAmong([sha256])).size > 0) outcome.dropped.push(sha256);
    else outcome.damaged.push({ sha256, name, problem: typeof file === "string" ? file : MISMATCH });
  }
  return outcome;
}

async function writeBackup(writer: BackupWriter, user: User, held: Held, onBegun: () => void): Promise<void> {
  await withStagingFolder(async (folder) => {
    const list = path.join(folder, "artifacts.jsonl");
    const rows = await withSnapshot(async (snapshot) => {
      onBegun();
      await writer.header({
        format: FORMAT,
        ...layoutOf(held !== null),
        schema: snapshot.version,
        release: manifest.version,
        madeAt: new Date().toISOString(),
      });
      return writeTables(writer, snapshot, list);
    });
    const files = await writeArtifacts(writer, list, held);
    const detail = `${plural(rows.Run ?? 0, "run")} and ${plural(files.artifacts, "file")}`;
    await recordAudit(db(), { by: user.name, action: "backup.made", subject: "board", detail });
    await writer.end({ rows, ...files });
    if (files.damaged.length === 0) metrics.lastBackup.setToCurrentTime();
  });
}

/** The whole board as it stands now. It resolves once the snapshot is taken, so a refusal can still be a status. */
export function backUp(user: User, abandoned: AbortSignal, held: Held = null): Promise<AsyncIterable<Buffer>> {
  const writer = new BackupWriter();
  abandoned.throwIfAborted();
  abandoned.addEventListener("abort", () => writer.output.destroy());
  return new Promise((resolve, reject) => {
    writeBackup(writer, user, held, () => resolve(writer.output)).catch((error: Error) => {
      log.warn({ err: error }, "a backup was not finished");
      writer.output.destroy(error);
      reject(error);
    });
  });
}

/** One hash a line. */
export async function readHashes(chunks: AsyncIterable<Buffer>): Promise<Set<string>> {
  const hashes = new Set<string>();
  const refusal = (): Problem => new Problem(422, "The body must be SHA-256 hashes in lower case, each ending a line.");
  let carried = "";
  for await (const chunk of chunks) {
    const lines = (carried + chunk.toString("latin1")).split(/\r?\n/);
    carried = lines.pop() ?? "";
    if (carried.length > 65 || !lines.every((line) => /^[0-9a-f]{64}$/.test(line))) throw refusal();
    for (const line of lines) hashes.add(line);
  }
  if (carried) throw refusal();
  return hashes;
}
