/** What the database knows of stored files. */
import type { NotNull } from "kysely";
import { type Db, db } from "@/lib/store/db";
import { anyOf, execute, query, rowsOf, tableOf } from "@/lib/store/query";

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
    where: { sha256: { gt: cursor }, freed: null },
    orderBy: { sha256: "asc" },
    take: limit,
    omit: { marks: true },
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

export async function wasFreed(sha256: string): Promise<boolean> {
  return (await db().artifact.count({ where: { sha256, freed: { not: null } } })) > 0;
}

const ERASURE = "Erasure";

/** Undoes a transaction that would store an upload whose files, or some of them, are no longer in the store. */
export const erasure = (): Error => Object.assign(new Error("A file was erased as it was posted."), { name: ERASURE });
export const isErasure = (error: unknown): boolean => error instanceof Error && error.name === ERASURE;

export async function setDropped(tx: Db, hashes: string[], droppedAt: Date): Promise<void> {
  if (hashes.length > 0) await tx.artifact.updateMany({ where: { sha256: { in: hashes } }, data: { droppedAt } });
}

type Drop = Pick<ArtifactRow, "sha256" | "droppedAt">;

/** Makes these new again, and waits for any that is being erased. Resolves to those that had been dropped. */
export async function renewArtifacts(hashes: string[]): Promise<Drop[]> {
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
      .set({ createdAt: new Date(), freed: null })
      .where("sha256", "in", locked)
      .returning(["sha256", "droppedAt"]),
  );
  return rows.filter(({ droppedAt }) => droppedAt);
}

/** Takes back these drops, now that the files are stored. A file that has been dropped once more since stays so. */
export async function markStored(drops: Drop[]): Promise<void> {
  if (drops.length === 0) return;
  const locked = query
    .selectFrom("Artifact")
    .innerJoin(tableOf(drops, { sha256: "text", droppedAt: "timestamp" }).as("known"), (join) =>
      join.onRef("known.sha256", "=", "Artifact.sha256").onRef("known.droppedAt", "=", "Artifact.droppedAt"),
    )
    .select("Artifact.sha256")
    .where("Artifact.sha256", "=", anyOf(drops.map(({ sha256 }) => sha256)))
    .orderBy("Artifact.sha256")
    .forUpdate();
  await execute(query.updateTable("Artifact").set({ droppedAt: null }).where("sha256", "in", locked));
}
