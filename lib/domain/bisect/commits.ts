const isHash = (text: string): boolean => /^[0-9a-f]{7,64}$/i.test(text);

/** One job may post a short hash, and another the whole. */
export function isSameCommit(a: string | null | undefined, b: string | null | undefined): boolean {
  if (!a || !b) return false;
  const length = Math.min(a.length, b.length);
  return isHash(a) && isHash(b) ? a.slice(0, length).toLowerCase() === b.slice(0, length).toLowerCase() : a === b;
}

export const shortName = (name: string): string => (isHash(name) ? name.slice(0, 9) : name);

export function nameOf({ build, commit }: { build: string | null; commit: string | null }): string {
  return shortName(build ?? commit ?? "a run with no build");
}
