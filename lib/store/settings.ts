import { type Alias, DEFAULT_SETTINGS, type Settings } from "@/lib/domain/settings";
import { type AuditEntry, recordAudit } from "./audit";
import { type Db, db, fromJson, isEmbedded, lock, toJson, transaction } from "./db";

export interface StoredSettings extends Settings {
  /** Names `gateRules` for good. It is 0 until there has been a rule. */
  gateRuleRevision: number;
}

const shared = globalThis as { stressboardSettings?: Promise<StoredSettings> };

export function forgetSettings(): void {
  shared.stressboardSettings = undefined;
}

/** Only this process can change the embedded database's, so it remembers them, and a post need not wait to read them. */
export function readSettings(): Promise<StoredSettings> {
  if (!isEmbedded()) return storedSettings(db());
  shared.stressboardSettings ??= storedSettings(db()).catch((error: unknown) => {
    forgetSettings();
    throw error;
  });
  return shared.stressboardSettings;
}

export async function readAliases(): Promise<Alias[]> {
  if (isEmbedded()) return (await readSettings()).aliases;
  return fromJson<Alias[]>((await db().setting.findUnique({ where: { key: "aliases" } }))?.value ?? []);
}

/** One statement, so that the rules and their revision are of one moment. */
async function storedSettings(tx: Db): Promise<StoredSettings> {
  const rows = await tx.$queryRaw<{ key: string; value: unknown }[]>`
    SELECT key, value FROM "Setting" WHERE key = ANY(${Object.keys(DEFAULT_SETTINGS)}::text[])
    UNION ALL SELECT 'gateRuleRevision', to_jsonb(max(revision)) FROM "GateRuleRevision" HAVING max(revision) > 0`;
  return {
    ...DEFAULT_SETTINGS,
    gateRuleRevision: 0,
    ...fromJson<Partial<StoredSettings>>(Object.fromEntries(rows.map(({ key, value }) => [key, value]))),
  };
}

export interface SettingChange<K extends keyof Settings> {
  value: Settings[K];
  /** For the audit trail. */
  detail: string;
}

export function changeSetting<K extends keyof Settings, Change extends SettingChange<K>>(
  key: K,
  by: AuditEntry["by"],
  change: (current: Settings[K]) => Change,
): Promise<Change> {
  return transaction(async (tx) => {
    await lock(tx, [`setting ${key}`]);
    const current: Settings = await storedSettings(tx);
    const changed = change(current[key]);
    const value = toJson(changed.value);
    await tx.setting.upsert({ where: { key }, create: { key, value }, update: { value } });
    if (key === "gateRules") await tx.gateRuleRevision.createMany({ data: { rules: value } });
    await recordAudit(tx, { by, action: "settings.changed", subject: key, detail: changed.detail });
    return changed;
  }).finally(forgetSettings);
}
