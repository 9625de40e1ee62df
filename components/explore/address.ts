/** What Explore's address holds, besides the filters of Runs and the limits. */
import { omit, pick } from "es-toolkit";
import type { Given } from "@/components/runs/dimension-words";
import { type RunsAddress, readAddress } from "@/components/runs/runs-address";
import { type Params, withParams } from "@/lib/client/urls";
import { limitNamed } from "@/lib/domain/explore/limits";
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

interface ExploreAddress {
  address: RunsAddress;
  limits: Record<string, string>;
  /** The query of GET /explore. */
  asked: Params;
}

export function readExploreAddress(given: Given): ExploreAddress {
  const limits = limitParamsIn(given);
  const address = readAddress(omit(given, [...ASKED, ...SHOWN, ...Object.keys(limits)]));
  return { address, limits, asked: { ...address.filters, ...limits, ...pick(given, ASKED) } };
}

export function limitParamsIn(given: Given): Record<string, string> {
  return Object.fromEntries(
    Object.entries(given).flatMap(([name, value]) => (value && limitNamed(name) ? [[name, value]] : [])),
  );
}
