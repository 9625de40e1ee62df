import { sql } from "kysely";
import { type Alias, DEFAULT_SETTINGS, type Settings } from "@/lib/domain/settings/settings";
import { type AuditEntry, recordAudit } from "@/lib/store/access/audit";
import { type Db, db, fromJson, isEmbedded, lock, toJson, transaction } from "@/lib/store/db";
import { anyOf, bracketed, query, rowsOf } from "@/lib/store/query";
import type { Tables } from "@/lib/store/tables";

export interface StoredSettings extends Settings {
  /** Names `gateRules` for good. It is 0 until there has been a rule. */
  gateRuleRevision: number;
}

const shared = globalThis as { stressboardSettings?: Promise<StoredSettings>; stressboardSetting?: Partial<Settings> };

export function forgetSettings(): void {
  shared.stressboardSettings = undefined;
  shared.stressboardSetting = undefined;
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

/** For use inside a transaction, where `readSettings` might have to wait for the connection. */
export async function readSetting<Key extends keyof Settings>(tx: Db, key: Key): Promise<Settings[Key]> {
  const known = isEmbedded() ? shared.stressboardSetting?.[key] : undefined;
  if (known) return known;
  const stored = await tx.setting.findUnique({ where: { key } });
  const value = stored ? fromJson<Settings[Key]>(stored.value) : DEFAULT_SETTINGS[key];
  shared.stressboardSetting = { ...shared.stressboardSetting, [key]: value };
  return value;
}

/** One statement, so that the rules and their revision are of one moment. */
async function storedSettings(tx: Db): Promise<StoredSettings> {
  const revision = query
    .selectFrom("GateRuleRevision")
    .select([sql.lit("gateRuleRevision").as("key"), sql<Tables["Setting"]["value"]>`to_jsonb(revision)`.as("value")])
    .orderBy("revision", "desc")
    .limit(1);
  const settings = query
    .selectFrom("Setting")
    .selectAll()
    .where("key", "=", anyOf(Object.keys(DEFAULT_SETTINGS)));
  const rows = await rowsOf(settings.unionAll(bracketed(revision)), tx);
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
  apply?: (tx: Db, value: Settings[K]) => Promise<void>,
): Promise<Change> {
  return transaction(async (tx) => {
    await lock(tx, [`setting ${key}`]);
    const current: Settings = await storedSettings(tx);
    const changed = change(current[key]);
    const value = toJson(changed.value);
    await tx.setting.upsert({ where: { key }, create: { key, value }, update: { value } });
    if (key === "gateRules") await tx.gateRuleRevision.createMany({ data: { rules: value } });
    await recordAudit(tx, { by, action: "settings.changed", subject: key, detail: changed.detail });
    await apply?.(tx, changed.value);
    // Before the next transaction, which may begin as soon as this one ends.
    forgetSettings();
    return changed;
  }).finally(forgetSettings);
}
