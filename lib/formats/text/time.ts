import type { Load } from "@/lib/domain/ingest/evidence";
import { clip } from "@/lib/util/text";

/** Epoch milliseconds, reading a time with no zone as UTC. */
export function wallClock(text: string | undefined): number | undefined {
  const parts = /^(\d{4})-?(\d\d)-?(\d\d)[T -](\d\d):?(\d\d):?(\d\d)(\.\d+)?(Z|[+-]\d\d:\d\d)?$/.exec(
    text?.trim() ?? "",
  );
  if (!parts) return undefined;
  const [, year, month, day, hour, minute, second, fraction = "", zone = "Z"] = parts;
  return plausibleTime(Date.parse(`${year}-${month}-${day}T${hour}:${minute}:${second}${fraction.slice(0, 4)}${zone}`));
}

/** Undefined for a time before 2001 or after 2200: a monotonic clock, or another unit. */
export function plausibleTime(milliseconds: number | undefined): number | undefined {
  return milliseconds !== undefined && milliseconds > 1e12 && milliseconds < 7.3e12 ? milliseconds : undefined;
}

export function isoTime(milliseconds: number | undefined): string | undefined {
  return plausibleTime(milliseconds) === undefined ? undefined : new Date(milliseconds ?? 0).toISOString();
}

/** A load's start as its tool wrote it. One that cannot be read is kept as text, for a warning. */
export function startOf(written: unknown): Pick<Load, "localStart" | "unreadStart"> {
  if (written === undefined || written === null || written === "") return {};
  const localStart = typeof written === "string" ? wallClock(written) : undefined;
  return localStart === undefined ? { unreadStart: clip(JSON.stringify(written), 80) } : { localStart };
}
