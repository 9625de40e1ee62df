import { DEFAULT_SETTINGS, type Settings } from "@/lib/domain/settings";
import { type AuditEntry, recordAudit } from "./audit";
import { type Db, db, fromJson, isEmbedded, lock, toJson, transaction } from "./db";

const shared = globalThis as { stressboardSettings?: Promise<Settings> };

export function forgetSettings(): void {
  shared.stressboardSettings = undefined;
}

/** Only this process can change the embedded database's, so it remembers them, and a post need not wait to read them. */
export function readSettings(): Promise<Settings> {
  if (!isEmbedded()) return storedSettings(db());
  shared.stressboardSettings ??= storedSettings(db()).catch((error: unknown) => {
    forgetSettings();
    throw error;
  });
  return shared.stressboardSettings;
}

async function storedSettings(tx: Db): Promise<Settings> {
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
    const changed = change((await storedSettings(tx))[key]);
    await tx.setting.upsert({
      where: { key },
      create: { key, value: toJson(changed) },
      update: { value: toJson(changed) },
    });
    await recordAudit(tx, audit);
    return changed;
  }).finally(forgetSettings);
}
