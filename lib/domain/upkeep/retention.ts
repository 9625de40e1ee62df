import { formatBytes } from "@/lib/util/display";
import { Problem } from "@/lib/util/problem";
import { parseQuantity } from "@/lib/util/quantity";
import { LEAST_BULKY_BYTES, type Retention, retentionSchema } from "./upkeep";

/** Null where nothing is ever to be dropped, which is the default. */
export function configuredRetention(): Retention | null {
  const [days, size] = [process.env.STRESSBOARD_RETAIN_DAYS?.trim(), process.env.STRESSBOARD_RETAIN_MIN_BYTES?.trim()];
  if (!days) return null;
  const { data } = retentionSchema.safeParse({ days: Number(days), minBytes: size ? parseQuantity(size) : undefined });
  if (data) return data;
  throw new Problem(
    422,
    `STRESSBOARD_RETAIN_DAYS must be a number of days above 0, and STRESSBOARD_RETAIN_MIN_BYTES at least ${formatBytes(LEAST_BULKY_BYTES)}.`,
  );
}
