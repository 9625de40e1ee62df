import { DEFAULT_SETTINGS, type Settings } from "@/lib/domain/settings";
import { type AuditEntry, recordAudit } from "./audit";
import { type Db, db, fromJson, lock, toJson, transaction } from "./db";

export async function readSettings(tx: Db = db()): Promise<Settings> {
  const rows = await tx.$queryRaw<{ key: string; value: unknown }[]>`SELECT key, value FROM "Setting"`;
  return {
    ...DEFAULT_SETTINGS,
    ...fromJson<Partial<Settings>>(Object.fromEntries(rows.map(({ key, value }) => [key, value]))),
  };
}

export function changeSetting<K extends keyof Settings>(
  key: K,
  change: (current: Settings[K]) => Settings[K],
  audit: AuditEntry,
): Promise<Settings[K]> {
  return transaction(async (tx) => {
    await lock(tx, [`setting ${key}`]);
    const changed = change((await readSettings(tx))[key]);
    await tx.setting.upsert({
      where: { key },
      create: { key, value: toJson(changed) },
      update: { value: toJson(changed) },
    });
    await recordAudit(tx, audit);
    return changed;
  });
}
