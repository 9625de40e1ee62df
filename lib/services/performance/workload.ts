import { uniqBy } from "es-toolkit";
import type { Workload } from "@/lib/domain/performance/performance";
import { lengthsLabel } from "@/lib/domain/runs/case-label";
import { modelKey } from "@/lib/domain/runs/names";
import type { Lengths } from "@/lib/store/performance/workloads";
import { workloads, workloadsOfStudy } from "@/lib/store/performance/workloads";
import { DAY_MS } from "@/lib/util/display";
import { compareNaturally } from "@/lib/util/text";

interface Wanted {
  model?: string;
  lengths?: string;
  isl?: number;
  osl?: number;
  study?: string;
}

const labelOf = (row: Lengths): string => lengthsLabel(row) ?? "?/?";

/**
 * The model and lengths that a chart is of. What is not asked for is chosen so that the page opens on data: the
 * workload on the most hardware, and of those the most recent. What is asked for is never swapped for another.
 */
export async function chooseWorkload(wanted: Wanted): Promise<{ workload: Workload; lengths: Lengths | null }> {
  const week = ({ lastAt }: { lastAt: Date }): number => Math.floor(lastAt.getTime() / (7 * DAY_MS));
  const rows = (await (wanted.study ? workloadsOfStudy(wanted.study) : workloads())).sort(
    (a, b) => b.hardware - a.hardware || week(b) - week(a) || b.cases - a.cases || (b.isl ?? 0) - (a.isl ?? 0),
  );
  const { model } = wanted;
  const fits = (row: Lengths): boolean =>
    (wanted.lengths ?? labelOf(row)) === labelOf(row) &&
    (wanted.isl ?? row.isl) === row.isl &&
    (wanted.osl ?? row.osl) === row.osl;
  const key = model ? modelKey(model) : (rows.find(fits) ?? rows[0])?.modelKey;
  const ofModel = rows.filter((row) => row.modelKey === key);
  const chosen = ofModel.find(fits);
  const workload = {
    model: ofModel[0]?.model ?? model ?? null,
    lengths: chosen ? labelOf(chosen) : (wanted.lengths ?? null),
    models: uniqBy(rows, (row) => row.modelKey)
      .map((row) => row.model)
      .sort(compareNaturally),
    allLengths: ofModel.map(labelOf).sort(compareNaturally),
  };
  return { workload, lengths: chosen ? { isl: chosen.isl, osl: chosen.osl } : null };
}
