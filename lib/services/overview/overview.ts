import { sumBy } from "es-toolkit";
import { compareHardware } from "@/lib/domain/hardware/hardware-order";
import type { Overview, VerdictCounts } from "@/lib/domain/overview/overview";
import { VERDICTS } from "@/lib/domain/runs/run";
import { toRow } from "@/lib/services/runs/runs";
import { latestBuilds, standingFailures, troubledRunsOf } from "@/lib/store/runs/charts";

const MOST_LISTED = 20;

export async function overview(): Promise<Overview> {
  const builds = (await latestBuilds()).sort((a, b) => compareHardware(a.hardware, b.hardware));
  const troubled = (await Promise.all(builds.map((build) => troubledRunsOf(build, MOST_LISTED)))).flat();
  const earlier = (await standingFailures(MOST_LISTED)).filter(
    (run) =>
      !builds.some(({ hardware, build }) => hardware === run.hardware && build === run.build && build !== null) &&
      !troubled.some(({ id }) => id === run.id),
  );
  return {
    latest: builds.map(({ counts, startedAt, ...build }) => ({
      ...build,
      startedAt: startedAt.toISOString(),
      counts: Object.fromEntries(
        VERDICTS.map((verdict) => [verdict, counts.find((each) => each.verdict === verdict)?.runs ?? 0]),
      ) as VerdictCounts,
      regressed: sumBy(counts, ({ regressed }) => regressed),
    })),
    attention: troubled.sort((a, b) => a.verdict.localeCompare(b.verdict)).map((run) => toRow(run)),
    earlier: earlier.map((run) => toRow(run)),
  };
}
