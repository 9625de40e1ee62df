/** A load saved again in another form, by its tool or by a converter, is still one run. */
import { orderBy, pick, pickBy } from "es-toolkit";
import type { Load } from "@/lib/domain/ingest/evidence";
import { type Metrics, metricInfo } from "@/lib/domain/runs/metrics";
import { folderOf } from "@/lib/util/paths";
import type { Point, SourcedLoad } from "./point";

const COMPARED = ["e2e.mean", "ttft.mean", "request_throughput"];
/** A converter knows where and when a load ran. What the load was, the tool's own file says better. */
const ADDED = ["model", "hardware", "gpus", "topology", "precision", "isl", "osl", "startedAt"] as const;

const agrees = (a: number, b: number, other: Load): boolean =>
  Math.abs(a - b) <= (other.source === "console" ? 0.006 : a * 1e-6);

function isCopyOf(copy: SourcedLoad, other: SourcedLoad): boolean {
  if (copy.counts?.ok !== other.counts?.ok) return false;
  if (copy.counts?.ok) {
    const shared = COMPARED.filter((key) => copy.metrics[key] && other.metrics[key]);
    return shared.length > 0 && shared.every((key) => agrees(copy.metrics[key] ?? 0, other.metrics[key] ?? 0, other));
  }
  // Loads in which everything failed have no numbers to be told by.
  const fits = (a: number | null | undefined, b: number | null | undefined): boolean =>
    Math.abs((a ?? b ?? 0) - (b ?? a ?? 0)) < 0.01;
  return (
    copy.tool === other.tool &&
    folderOf(copy.path) === folderOf(other.path) &&
    fits(copy.counts?.errored, other.counts?.errored) &&
    fits(copy.fields.concurrency, other.fields.concurrency) &&
    fits(copy.fields.requestRate, other.fields.requestRate)
  );
}

/** The run that a copy is of, wherever its files lie. */
export function pointOfCopy(copy: SourcedLoad, points: Point[]): Point | undefined {
  const fitting = points.filter(
    ({ loads }) => loads.some((other) => isCopyOf(copy, other)) && loads.every(({ path }) => path !== copy.path),
  );
  const inFolder = fitting.filter(({ folder }) => folder === folderOf(copy.path));
  return orderBy(inFolder.length > 0 ? inFolder : fitting, [({ loads }) => loads.length], ["asc"])[0];
}

function withOtherFamilies(own: Metrics, other: Metrics): Metrics {
  const families = new Set(Object.keys(own).map((key) => metricInfo(key).family));
  return { ...pickBy(other, (_value, key) => !families.has(metricInfo(key).family)), ...own } as Metrics;
}

/** The tool's own file, or else the fullest copy, speaks for the load. The other copies only fill its gaps. */
export function withCopiesFolded(sources: SourcedLoad[]): SourcedLoad[] {
  const copies = orderBy(
    sources.filter(({ source }) => source === "copy"),
    [
      ({ records }) => Boolean(records),
      ({ fields }) => Boolean(fields.concurrency ?? fields.requestRate),
      ({ metrics }) => Object.keys(metrics).length,
    ],
    ["desc"],
  );
  if (!copies[0]) return sources;
  const isOwn = ({ tool, source }: Load): boolean => source !== "copy" && tool !== "manifest" && tool !== "harness";
  const main = sources.find(isOwn) ?? copies[0];
  const folded = { ...main };
  for (const copy of copies) {
    folded.fields = { ...pick(copy.fields, ADDED), ...folded.fields };
    folded.metrics = withOtherFamilies(folded.metrics, copy.metrics);
    folded.measures ??= copy.measures;
    if (copy.errors?.length && !folded.errors?.some(({ example }) => example)) folded.errors = copy.errors;
  }
  return sources.flatMap((load) => (load === main ? [folded] : load.source === "copy" ? [] : [load]));
}
