/** What Explore's address holds, besides the filters of Runs and the limits. */
import { type Params, withParams } from "@/lib/client/api";
import type { SavedView } from "@/lib/domain/explore/saved-views";

/** The server chooses those that are not given. */
export const VIEW = ["x", "y", "color", "facet"] as const;
export const ASKED = [...VIEW, "by", "better"] as const;
/** These change only how the answer is shown. `view` is the saved view that was opened. */
export const SHOWN = ["xScale", "yScale", "chart", "view"] as const;

export const exploreLink = (params: Params): string => withParams("/explore", params);

export function savedViewLink({ id, query }: Pick<SavedView, "id" | "query">): string {
  return exploreLink({ ...Object.fromEntries(new URLSearchParams(query)), view: id });
}
