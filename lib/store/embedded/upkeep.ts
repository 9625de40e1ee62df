import { db, isEmbedded } from "@/lib/store/db";

const CHECKPOINT_EVERY_MS = 60_000;
const last = { checkpoint: 0 };

/** The embedded database has no background workers: left alone, its log grows without end and its plans go stale. */
export async function tidyEmbedded(): Promise<void> {
  if (!isEmbedded()) return;
  const grown = await db().$queryRaw<{ name: string }[]>`
    SELECT relname::text AS name FROM pg_class WHERE relkind = 'r' AND relnamespace = 'public'::regnamespace AND pg_relation_size(oid) / 8192 > relpages * 1.2 + 8`;
  for (const { name } of grown) await db().$executeRawUnsafe(`VACUUM (ANALYZE) "${name}"`);
  if (grown.length === 0 && Date.now() - last.checkpoint < CHECKPOINT_EVERY_MS) return;
  last.checkpoint = Date.now();
  await db().$executeRawUnsafe("CHECKPOINT");
}
