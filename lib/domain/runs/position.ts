/**
 * Where a run stands in its case's history, as text that sorts: when its build was first tested, then when it started.
 * So a late re-run of an old build is not taken for news of the latest.
 */
export function positionOf(startedAt: string, buildFirstAt: string = startedAt): string {
  return (buildFirstAt < startedAt ? buildFirstAt : startedAt) + startedAt;
}

export function timesIn(position: string): { buildFirstAt: string; startedAt: string } {
  return { buildFirstAt: position.slice(0, position.length / 2), startedAt: position.slice(position.length / 2) };
}
