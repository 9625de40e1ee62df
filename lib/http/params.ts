import { artifactHash } from "@/lib/domain/failures";
import { Problem } from "@/lib/domain/problem";

/** Checked before it is used, since it becomes part of a path on disk. */
export function checkedHash(text: string): string {
  if (!artifactHash.safeParse(text).success)
    throw new Problem(404, "There is no such artifact. Its address is its SHA-256, as 64 hexadecimal digits.");
  return text;
}
