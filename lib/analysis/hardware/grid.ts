import { minBy, uniq } from "es-toolkit";
import type { Grid } from "@/lib/domain/hardware/frontier";
import { compareHardware } from "@/lib/domain/hardware/hardware-order";
import { modelKey } from "@/lib/domain/runs/names";
import type { RunSummary } from "@/lib/domain/runs/run";
import { groupBy, isPresent } from "@/lib/util/collections";
import { compareNaturally } from "@/lib/util/text";

const WORST_FIRST = ["fail", "invalid", "pass", "unjudged"];

/** Model and concurrency by hardware. A cell has the worst of its cases' latest runs, and is null where none ran. */
export function coverageGrid(latest: RunSummary[], alsoHardware: string[]): Pick<Grid, "hardware" | "rows"> {
  const current = [...groupBy(latest, (run) => run.caseId).values()].flatMap((own) => own.slice(-1));
  const hardware = uniq([...current.map((run) => run.hardware).filter(isPresent), ...alsoHardware]).sort(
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
