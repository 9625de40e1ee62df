import { artifactHash } from "@/lib/domain/logs/viewer";
import { dimensionOf } from "@/lib/domain/runs/dimensions";
import { runFilterSchema } from "@/lib/domain/runs/filters";
import { refuseIfDropped } from "@/lib/services/upkeep/dropped";
import { Problem } from "@/lib/util/problem";
import { clip, storable } from "@/lib/util/text";

/** Checked before it is used, since it becomes part of a path on disk, and since its file may have been dropped. */
export async function checkedHash(text: string): Promise<string> {
  if (!artifactHash.safeParse(text).success)
    throw new Problem(404, "There is no such artifact. Its address is its SHA-256, as 64 hexadecimal digits.");
  await refuseIfDropped(text);
  return text;
}

/** A list passes over a misspelt or blank filter. Where the runs are about to be changed, that would select too many. */
export function refuseIdleFilters(request: Request): void {
  const seen = new Set<string>();
  for (const [name, value] of new URL(request.url).searchParams) {
    const isFilter = (name !== "where" && Object.hasOwn(runFilterSchema.shape, name)) || dimensionOf(name);
    const isBlank = storable(value).trim() === "";
    const fault = !isFilter ? "is no filter" : isBlank ? "is blank" : seen.has(name) ? "is given twice" : null;
    if (fault) throw new Problem(422, `"${clip(name, 80)}" ${fault}, so more runs would be selected than were meant.`);
    seen.add(name);
  }
}
