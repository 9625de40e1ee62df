import { sql } from "kysely";
import { db, isEmbedded } from "@/lib/store/db";
import { rowsOf } from "@/lib/store/query";
import { BLOCKS, ownTables } from "@/lib/store/system-tables";

const CHECKPOINT_EVERY_MS = 60_000;
const last = { checkpoint: 0 };

/** The embedded database has no background workers: left alone, its log grows without end and its plans go stale. */
export async function tidyEmbedded(): Promise<void> {
  if (!isEmbedded()) return;
  const grown = await rowsOf(ownTables.where(BLOCKS, ">", sql<number>`relpages * 1.2 + 8`));
  // Apart, so that reads can come between.
  for (const { name } of grown)
    for (const step of ["VACUUM", "ANALYZE"]) await db().$executeRawUnsafe(`${step} "${name}"`);
  if (grown.length === 0 && Date.now() - last.checkpoint < CHECKPOINT_EVERY_MS) return;
  last.checkpoint = Date.now();
  await db().$executeRawUnsafe("CHECKPOINT");
}
