import type { RunFilter } from "@/lib/domain/runs/filters";
import { firstOf } from "@/lib/store/query";
import { counted } from "@/lib/store/runs/counting";
import { runsMatching } from "@/lib/store/runs/filter";

/** The latest run on the main branch that passed before a time, and has a timeline. */
export function lastGoodRun(filter: RunFilter, before: Date) {
  return firstOf(
    runsMatching(filter)
      .select(["id", "build", "startedAt", "timeline"])
      .where(counted("reference"))
      .where("regressed", "=", false)
      .where("receivedAt", "<", before)
      .where("timeline", "is not", null)
      .orderBy("startedAt", "desc")
      .limit(1),
  );
}
