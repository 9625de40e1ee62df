/** Keeps the drops of sweeps, and the regressions of cases, up to their runs. */
import { isEqual } from "es-toolkit";
import { HISTORY_WINDOW } from "@/lib/analysis/regressions/detector/reference";
import { dropsOfCase } from "@/lib/analysis/regressions/drops/case-drops";
import { endOf, followDrops } from "@/lib/analysis/regressions/drops/follow";
import { startOfNight } from "@/lib/analysis/regressions/drops/nights";
import { toSweepRun } from "@/lib/analysis/regressions/history-run";
import { followRegressions, rankOf } from "@/lib/analysis/regressions/regressions";
import type { Drop } from "@/lib/domain/regressions/drop";
import type { Db } from "@/lib/store/db";
import { insertDrops, sweepRunsSince, takeDrops } from "@/lib/store/regressions/drops";
import { insertRegressions } from "@/lib/store/regressions/rows";
import { takeStretches } from "@/lib/store/regressions/stretches";
import { summariseCases } from "@/lib/store/summaries/cases";
import type { ChangedCase } from "@/lib/store/summaries/changes";
import { groupBy } from "@/lib/util/collections";

export async function followCases(tx: Db, cases: ChangedCase[]): Promise<void> {
  const stretches = await takeStretches(tx, await summariseCases(tx, cases));
  const followed = stretches.map((each) => followRegressions({ ...each, drops: dropsOfCase(each.drops, each.caseId) }));
  await insertRegressions(
    tx,
    followed.flatMap((own) => own.map((each) => ({ ...each, ...rankOf(each, own) }))),
  );
}

const notIn = (drops: Drop[], others: Drop[]): Drop[] =>
  drops.filter((drop) => !others.some((other) => other.confirmedAt === drop.confirmedAt && isEqual(drop, other)));

/** A drop that is new, gone or changed alters its cases' regressions from where it began. */
export async function followSweep(tx: Db, sweep: string, changedAt: string): Promise<void> {
  const since = startOfNight(changedAt);
  const known = await takeDrops(tx, sweep, since);
  const runs = await sweepRunsSince(tx, sweep, since, HISTORY_WINDOW);
  const drops = followDrops(runs.map(toSweepRun), since, known);
  await insertDrops(
    tx,
    sweep,
    drops.map((drop) => ({ drop, endedAt: endOf(drop) })),
  );
  const members = [...notIn(known, drops), ...notIn(drops, known)].flatMap(({ members }) => members);
  const cases = [...groupBy(members, ({ caseId }) => caseId)].map(([caseId, own]) => ({
    caseId,
    since: own.map(({ firstBadAt }) => firstBadAt).sort()[0] ?? "",
  }));
  if (cases.length > 0) await followCases(tx, cases);
}
