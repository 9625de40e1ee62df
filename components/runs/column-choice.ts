/** Which columns a list of runs shows, from its address and from what the server found in its rows. */
import { uniq, uniqBy } from "es-toolkit";
import { countsFor } from "@/lib/domain/runs/counting";
import { type Dimension, dimensionOf, dimensionsIn } from "@/lib/domain/runs/dimensions";
import { metricInfo } from "@/lib/domain/runs/metrics";
import type { RunRow } from "@/lib/domain/runs/run";
import type { UsualColumns } from "@/lib/domain/runs/table";
import { isMeasured } from "./dimension-words";
import type { RunsAddress } from "./runs-address";

/** In `columns`, it stands for whatever differs among the rows, so that those go on following the filters. */
export const DIFFERING = "differing";

export const hasOwnColumn = (key: string): boolean => ["verdict", "model", "startedAt"].includes(key);

export interface Listing {
  items: Pick<RunRow, "verdict">[];
  usual?: UsualColumns;
}

/** A metric that was filtered on is what the reader is looking at. */
const filteredFigures = ({ filters }: RunsAddress): string[] =>
  Object.keys(filters).filter((key) => !key.includes(",") && dimensionsIn(key).some(isMeasured));

/** As `columns` would spell them. Where most rows failed, why matters more than any figure. */
function choiceOf(address: RunsAddress, listing?: Listing): string[] {
  if (address.columns) return address.columns;
  const { items = [], usual } = listing ?? {};
  const mostFailed = items.filter((run) => !countsFor("numbers", run)).length * 2 > items.length;
  return [...(mostFailed ? ["summary"] : []), DIFFERING, ...(usual?.figures ?? []), ...filteredFigures(address)];
}

function expanded(keys: string[], listing?: Listing): string[] {
  return uniq(keys.flatMap((key) => (key === DIFFERING ? (listing?.usual?.differing ?? []) : key)));
}

/** What the list is sorted by is always shown. With no listing, these are the columns to ask the server for. */
export function shownColumns(address: RunsAddress, listing?: Listing): Dimension[] {
  const keys = [...expanded(choiceOf(address, listing), listing), address.sort ?? ""];
  const known = keys.flatMap((key) => dimensionOf(key) ?? []).filter(({ key }) => !hasOwnColumn(key));
  return uniqBy(known, ({ path }) => path.join());
}

/** The `columns` that show just these. `differing` stays in it until one of its columns is taken away. */
export function spelt(wanted: string[], address: RunsAddress, listing?: Listing): string {
  const differing = listing?.usual?.differing ?? [];
  const before = choiceOf(address, listing);
  const follows = before.includes(DIFFERING) && differing.every((key) => wanted.includes(key));
  const kept = follows ? before.filter((key) => key === DIFFERING || wanted.includes(key)) : [];
  const added = wanted.filter((key) => !expanded(kept, listing).includes(key));
  // A blank parameter would be dropped, and bring the usual columns back.
  return [...kept, ...added].join() || "none";
}

/** The first click on a header puts names in order, and the best figure on top. */
export function firstOrderOf(key: string): "asc" | "desc" {
  const { type, path = [] } = dimensionOf(key) ?? {};
  return type === "text" || (path[0] === "metrics" && metricInfo(path[1] ?? "").better === "lower") ? "asc" : "desc";
}
