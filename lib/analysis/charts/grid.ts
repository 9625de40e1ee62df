import { groupBy, isPresent, minBy, unique } from "@/lib/domain/collections";
import type { Grid } from "@/lib/domain/frontier";
import { compareHardware } from "@/lib/domain/hardware-order";
import { modelKey } from "@/lib/domain/names";
import type { BriefRun } from "@/lib/domain/run";
import { compareNaturally } from "@/lib/domain/text";

const WORST_FIRST = ["fail", "invalid", "pass", "unjudged"];

/** Model and concurrency by hardware. A cell has the worst of its cases' latest runs, and is null where none ran. */
export function coverageGrid(latest: BriefRun[], alsoHardware: string[]): Pick<Grid, "hardware" | "rows"> {
  const current = [...groupBy(latest, (run) => run.caseId).values()].flatMap((own) => own.slice(-1));
  const hardware = unique([...current.map((run) => run.hardware).filter(isPresent), ...alsoHardware]).sort(
    compareHardware,
  );
  const rows = [...groupBy(current, (run) => `${modelKey(run.model ?? "")} ${run.concurrency}`).values()].flatMap(
    (own) => {
      const { model, concurrency } = own[0] ?? {};
      if (!model || !concurrency) return [];
      const cells = hardware.map((name) => {
        const runs = own.filter((run) => run.hardware === name).reverse();
        const worst = minBy(runs, (run) => WORST_FIRST.indexOf(run.verdict));
        return worst
          ? {
              runId: worst.id,
              verdict: worst.verdict,
              cutDown: worst.cutDown !== null,
              cases: runs.length,
              startedAt: worst.startedAt,
            }
          : null;
      });
      return [{ model, concurrency, cells }];
    },
  );
  return {
    hardware,
    rows: rows.sort((a, b) => compareNaturally(modelKey(a.model), modelKey(b.model)) || a.concurrency - b.concurrency),
  };
}
