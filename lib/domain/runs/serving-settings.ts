import { uniq } from "es-toolkit";
import { compareNaturally } from "@/lib/util/text";
import type { SettingsMap } from "./fields";

/** Settings that say where a server runs or what it prints. Every other setting is taken to bear on performance. */
const INCIDENTAL =
  /(?:^|\.)(?:hostname|host|port|urls?|print_iter_log|log_level|tokenizer|served_model_name|trust_remote_code|\w+_(?:dir|path|url|port))$/;

export interface Difference {
  key: string;
  base: string | null;
  head: string | null;
}

function spelled(value: SettingsMap[string] | undefined): string | null {
  if (value === undefined) return null;
  const text = String(value).trim();
  if (/^(?:true|false)$/i.test(text)) return text.toLowerCase();
  return text;
}

/** `0.90` and `0.9` are one setting. */
function meaningOf(text: string | null): string | null {
  return !text || Number.isNaN(Number(text)) ? text : String(Number(text));
}

export function differences(
  base: SettingsMap,
  head: SettingsMap,
  equal: (a: string | null, b: string | null) => boolean = Object.is,
): Difference[] {
  const own = (map: SettingsMap, key: string): string | null => spelled(Object.hasOwn(map, key) ? map[key] : undefined);
  return uniq([...Object.keys(base), ...Object.keys(head)])
    .sort(compareNaturally)
    .map((key) => ({ key, base: own(base, key), head: own(head, key) }))
    .filter((entry) => !equal(entry.base, entry.head));
}

export function hasServingSettings(profile: SettingsMap): boolean {
  return Object.keys(profile).some((key) => !INCIDENTAL.test(key));
}

/** The settings that make two runs incomparable. A run with none recorded contradicts none. */
export function settingsConflicts(base: SettingsMap, head: SettingsMap): Difference[] {
  if (!hasServingSettings(base) || !hasServingSettings(head)) return [];
  return differences(base, head, (a, b) => meaningOf(a) === meaningOf(b)).filter(({ key }) => !INCIDENTAL.test(key));
}

/**
 * Equal for two profiles exactly when `settingsConflicts` finds nothing between them, so that runs can be grouped
 * without comparing every pair. Empty when no setting is recorded.
 */
export function profileKey(profile: SettingsMap): string {
  const settings = Object.entries(profile)
    .filter(([key]) => !INCIDENTAL.test(key))
    .map(([key, value]) => JSON.stringify([key, meaningOf(spelled(value))]));
  return settings.sort().join();
}

export function describeDifference({ key, base, head }: Difference): string {
  return `${key} ${base ?? "unset"} → ${head ?? "unset"}`;
}
