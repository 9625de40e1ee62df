/** The filters that follow the reader from page to page. */
import { known } from "@/lib/util/collections";
import { withParams } from "./urls";

export type Followed = Partial<
  Record<"model" | "hardware" | "lengths" | "precision" | "framework" | "branch" | "from", string>
>;

const TAKEN: Partial<Record<string, (keyof Followed)[]>> = {
  "/runs": ["model", "hardware", "lengths", "branch", "from"],
  "/failures": ["model", "hardware", "branch", "from"],
  "/trends": ["model", "hardware", "lengths", "precision", "framework", "from"],
  "/performance": ["model", "hardware", "lengths", "precision", "framework", "branch"],
  "/accuracy": ["model", "hardware", "precision", "framework", "branch", "from"],
  "/hardware": ["model", "lengths", "precision", "framework", "branch"],
  "/release": ["model", "hardware"],
  "/release/baselines": ["hardware"],
};

const filtersTakenBy = (path: string): (keyof Followed)[] => TAKEN[path] ?? [];

/** With the filters go the choices that have a meaning only under them. */
export const filtersClearedOn = (path: string): string[] => [
  ...filtersTakenBy(path),
  "cursor",
  ...(path === "/performance" ? ["setups", "concurrency"] : []),
];

/**
 * A page's address decides the filters that it has. The others wait for the next page that has them. A default that the
 * page pinned is not the reader's choice, and stays behind.
 */
export function followedAfter(
  before: Followed,
  path: string,
  query: Pick<URLSearchParams, "get">,
  defaults = new Map<string, string>(),
): Followed {
  const chosen = (name: keyof Followed, value: string | null): string | null =>
    value === defaults.get(name) && value !== before[name] ? null : value || null;
  const here = Object.fromEntries(filtersTakenBy(path).map((name) => [name, chosen(name, query.get(name))]));
  // One model's lengths may mean nothing for another.
  const otherModel = "model" in here && here.model !== (before.model ?? null);
  return known({ ...before, ...(otherModel && { lengths: null }), ...here });
}

/** What the link says itself comes first. */
export function withFollowed(href: string, followed: Followed): string {
  const { pathname, searchParams, hash } = new URL(href, "http://board");
  const taken = Object.fromEntries(filtersTakenBy(pathname).map((name) => [name, followed[name]]));
  return withParams(pathname, { ...taken, ...Object.fromEntries(searchParams) }) + hash;
}
