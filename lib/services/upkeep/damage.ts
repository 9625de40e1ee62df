import { errorCode, isProblem, messageOf } from "@/lib/util/problem";
import { clip } from "@/lib/util/text";

export const MISMATCH = "it does not match its hash";

/** What is wrong with a stored file that could not be read. A store that is away or refuses is no damage, and throws. */
export function damageIn(error: unknown): string {
  const code = errorCode(error);
  if (isProblem(error) ? error.status === 404 : code === "ENOENT") return "it is missing";
  if (isProblem(error) || (error instanceof Error && "syscall" in error && code !== "EIO")) throw error;
  return `it cannot be read (${clip(messageOf(error), 100)})`;
}
