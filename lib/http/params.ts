import { artifactHash } from "@/lib/domain/logs/viewer";
import { refuseIfDropped } from "@/lib/services/upkeep/dropped";
import { Problem } from "@/lib/util/problem";

/** Checked before it is used, since it becomes part of a path on disk, and since its file may have been dropped. */
export async function checkedHash(text: string): Promise<string> {
  if (!artifactHash.safeParse(text).success)
    throw new Problem(404, "There is no such artifact. Its address is its SHA-256, as 64 hexadecimal digits.");
  await refuseIfDropped(text);
  return text;
}
