/** What the database knows of stored files. */
import type { NotNull } from "kysely";
import { type Db, db } from "@/lib/store/db";
import { anyOf, query, rowsOf } from "@/lib/store/query";

export interface ArtifactRow {
  sha256: string;
  name: string;
  bytes: number;
  /** When it was last stored. Kept up only for files that retention could drop. */
  createdAt: Date;
  droppedAt: Date | null;
}

export async function artifactsAfter(cursor: string, limit: number): Promise<ArtifactRow[]> {
  const rows = await db().artifact.findMany({
    where: { sha256: { gt: cursor } },
    orderBy: { sha256: "asc" },
    take: limit,
  });
  return rows.map((row) => ({ ...row, bytes: Number(row.bytes) }));
}

/** When each was dropped, for those that were. */
export async function droppedAmong(hashes: string[]): Promise<Map<string, Date>> {
  if (hashes.length === 0) return new Map();
  const rows = await rowsOf(
    query
      .selectFrom("Artifact")
      .select(["sha256", "droppedAt"])
      .where("sha256", "=", anyOf(hashes))
      .where("droppedAt", "is not", null)
      .$narrowType<{ droppedAt: NotNull }>(),
  );
  return new Map(rows.map(({ sha256, droppedAt }) => [sha256, droppedAt]));
}

export async function setDropped(tx: Db, hashes: string[], droppedAt: Date | null): Promise<void> {
  if (hashes.length > 0) await tx.artifact.updateMany({ where: { sha256: { in: hashes } }, data: { droppedAt } });
}

/** Makes these new again, and waits for any that is being erased. Resolves to those that had been dropped. */
export async function renewArtifacts(hashes: string[]): Promise<string[]> {
  if (hashes.length === 0) return [];
  // In one order, so that two uploads with the same files cannot deadlock.
  const locked = query
    .selectFrom("Artifact")
    .select("sha256")
    .where("sha256", "=", anyOf(hashes))
    .orderBy("sha256")
    .forUpdate();
  const rows = await rowsOf(
    query
      .updateTable("Artifact")
      .set({ createdAt: new Date() })
      .where("sha256", "in", locked)
      .returning(["sha256", "droppedAt"]),
  );
  return rows.filter(({ droppedAt }) => droppedAt).map(({ sha256 }) => sha256);
}
