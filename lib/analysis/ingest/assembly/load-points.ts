import { LOAD_SOURCES, type Load, type ReadFile } from "@/lib/domain/ingest/evidence";
import { addTo, groupBy } from "@/lib/util/collections";
import { baseName, folderOf, isWithin, joinPath } from "@/lib/util/paths";
import { pointOfRow } from "./aggregate-rows";
import { pointOfCopy } from "./copies";
import { emptyPoint, type Point, recordedRequests, type SourcedLoad } from "./point";

const PHASE_COPY = /(?:^|\/)phases\/[^/]+$/;

export const byPrecision = (a: Load, b: Load): number =>
  LOAD_SOURCES.indexOf(a.source) - LOAD_SOURCES.indexOf(b.source);

/** One file has the records of all of AIPerf's phases. Each phase's go with its own summary. */
const homeOf = ({ path, source, phase }: SourcedLoad): string =>
  joinPath(folderOf(path), phase && source === "records" ? `phases/${phase}` : "");

/** Printed figures have two decimals. */
const agree = (a: number, b: number): boolean => Math.abs(a - b) <= Math.max(0.006, Math.abs(a) * 1e-6);

/** Whether two sources hold the same measurement, going by their numbers alone. */
function sameMeasurement(a: Load, b: Load): boolean {
  const differs = (x: unknown, y: unknown): boolean => (x ?? y) !== (y ?? x);
  if (differs(a.counts?.ok, b.counts?.ok) || differs(a.fields.concurrency, b.fields.concurrency)) return false;
  // Latencies come first, since AIPerf's rates do not always follow from its records.
  for (const keys of [["e2e.mean", "ttft.mean"], ["request_throughput"], ["output_throughput"]]) {
    const shared = keys.filter((key) => key in a.metrics && key in b.metrics);
    if (shared.length > 0) return shared.every((key) => agree(a.metrics[key] ?? 0, b.metrics[key] ?? 0));
  }
  return a.counts !== null && recordedRequests(a) === recordedRequests(b);
}

/** `p.json`, `p.csv` and `p.jsonl` are one export, and so are the default names. */
function exportName(path: string): string {
  return baseName(path)
    .replace(/\.\w+$/, "")
    .replace(/_(?:aiperf|genai_perf|console)$/, "");
}

const isPrinted = (load: Load): boolean =>
  load.source === "console" || load.source === "harness" || load.tool === "harness";
const lacks = (point: Point, load: Load): boolean => point.loads.every((other) => other.source !== load.source);

function pointFor(load: SourcedLoad, points: Point[], inFolder: Point[], isAlone: boolean): Point | undefined {
  const folder = homeOf(load);
  const isOpen = (point: Point): boolean =>
    point.loads.every((other) => other.path !== load.path || other.source !== load.source) &&
    (lacks(point, load) || load.source === "console");
  const isSame = (point: Point): boolean => isOpen(point) && point.loads.some((other) => sameMeasurement(other, load));
  const own = inFolder.find(isSame);
  if (own) return own;
  const same = points.filter((point) => (isPrinted(load) || point.loads.some(isPrinted)) && isSame(point));
  if (same.length > 0) return same.find((point) => isWithin(point.folder, folder)) ?? same[0];
  if (load.tool !== "aiperf") return undefined;

  // Files of one export that disagree are still one run, and its accounting gate says that they disagree.
  const isExport = (point: Point): boolean => isOpen(point) && lacks(point, load) && point.loads[0]?.tool === "aiperf";
  if (load.source === "harness") {
    const below = points.filter((point) => isExport(point) && isWithin(point.folder, folder));
    return below.length === 1 ? below[0] : undefined;
  }
  const beside = inFolder.filter(isExport);
  const named = beside.find((point) => exportName(point.loads[0]?.path ?? "") === exportName(load.path));
  return named ?? (isAlone && beside.length === 1 && load.source !== "console" ? beside[0] : undefined);
}

function loadsOf({ name, evidence }: ReadFile): SourcedLoad[] {
  const captured = (evidence.tests ?? []).flatMap(({ test, captured }) =>
    (captured?.loads ?? []).map((load) => ({ ...load, fields: { ...load.fields, test } })),
  );
  return [...(evidence.loads ?? []), ...captured].map((load) => ({ ...load, path: name }));
}

/** Numbers over several phases describe no load. They stay where a phase has no others, or it would be lost. */
function withoutPooled(points: Point[]): Point[] {
  const folders = new Set(points.map(({ folder }) => folder));
  return points.filter(
    ({ folder, loads }) => !loads[0]?.pools?.every((phase) => folders.has(joinPath(folder, `phases/${phase}`))),
  );
}

/** One point for each measurement, however many files describe it. */
export function findLoadPoints(files: ReadFile[]): Point[] {
  const all = files.flatMap(loadsOf);
  const folders = new Set(all.map((load) => folderOf(load.path)));
  const ofPhases = new Set(all.filter(({ phase, source }) => phase && source === "summary").map(homeOf));
  // With one measured phase, AIPerf 0.12 copies the run's own summary under phases/.
  const isCopy = (load: SourcedLoad): boolean =>
    PHASE_COPY.test(folderOf(load.path)) &&
    !ofPhases.has(folderOf(load.path)) &&
    folders.has(folderOf(folderOf(folderOf(load.path))));
  // vLLM's sweep lists its runs again in a summary.json.
  const repeatOf = ({ path, repeat }: SourcedLoad): string => `${folderOf(path)} ${repeat}`;
  const inList = (load: SourcedLoad): boolean => load.repeat !== undefined && baseName(load.path) === "summary.json";
  const saved = new Set(all.filter((load) => !inList(load)).map(repeatOf));
  const loads = all.filter((load) => !isCopy(load) && !(inList(load) && saved.has(repeatOf(load))));
  const [points, byFolder]: [Point[], Map<string, Point[]>] = [[], new Map()];
  const sourceOf = (load: SourcedLoad): string => `${load.source} ${homeOf(load)}`;
  const bySource = groupBy(loads, sourceOf);
  const numbers = new Map<string, number>();
  const slotted = loads.map((load) => {
    numbers.set(load.path, (numbers.get(load.path) ?? 0) + 1);
    return { load, slot: `${load.path}#${numbers.get(load.path)}` };
  });
  for (const { load, slot } of slotted.sort((a, b) => byPrecision(a.load, b.load))) {
    // Every summary is a run, which also keeps a file of thousands from being compared with itself.
    const point =
      load.source === "summary"
        ? undefined
        : load.source === "aggregate"
          ? pointOfRow(load, points)
          : load.source === "copy"
            ? pointOfCopy(load, points)
            : pointFor(load, points, byFolder.get(homeOf(load)) ?? [], bySource.get(sourceOf(load))?.length === 1);
    if (point) point.loads.push(load);
    else {
      const added = { ...emptyPoint(slot, homeOf(load)), loads: [load] };
      points.push(added);
      addTo(byFolder, added.folder, added);
    }
  }
  return withoutPooled(points);
}
