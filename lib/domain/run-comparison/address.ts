export const LEAST_COMPARED = 2;
export const MOST_COMPARED = 8;

/** The Compare page of these runs. The first is the reference. */
export function compareHref(ids: string[]): string {
  return `/compare?runs=${[...new Set(ids)].map(encodeURIComponent).join(",")}`;
}

export function idsIn(runs: string): string[] {
  return runs.split(",").flatMap((id) => id.trim() || []);
}
