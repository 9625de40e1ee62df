import type { SettingsMap } from "@/lib/domain/fields";
import { hasProfile } from "@/lib/domain/profile";

function normalised(value: SettingsMap[string]): string {
  const text = String(value).trim();
  if (/^(?:true|false)$/i.test(text)) return text.toLowerCase();
  return text === "" || Number.isNaN(Number(text)) ? text : String(Number(text));
}

/**
 * Equal for two profiles exactly when `profileConflicts` finds nothing between them, so that runs can be grouped
 * without comparing every pair. Empty when no setting is recorded.
 */
export function profileKey(profile: SettingsMap): string {
  const settings = Object.entries(profile)
    .filter(([key, value]) => hasProfile({ [key]: value }))
    .map(([key, value]) => JSON.stringify([key, normalised(value)]));
  return settings.sort().join();
}
