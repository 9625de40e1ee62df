import type { LoadDetails } from "@/lib/domain/ingest/evidence";
import { mergeFields } from "@/lib/domain/runs/fields";
import { metricInfo } from "@/lib/domain/runs/metrics";
import { isWithin } from "@/lib/util/paths";
import { ownRecords } from "./own-records";
import type { Point, SourcedLoad } from "./point";

/** Files that came with one name are numbered by their content, so nothing tells which goes with which. */
function namesakesIn({ files }: Point): Set<string> {
  const numbered = / \(\d+\)(?=(?:\.[^./]*)?$)/;
  return new Set(files.flatMap(({ name }) => (numbered.test(name) ? [name, name.replace(numbered, "")] : [])));
}

/** A side file knows the settings better than the result does, and the result its own numbers. */
function completed(load: SourcedLoad, details: LoadDetails): SourcedLoad {
  const added = Object.entries(details.metrics ?? {}).filter(
    ([key]) => !load.unmeasured?.includes(metricInfo(key).family),
  );
  return {
    ...load,
    fields: mergeFields(details.fields ?? {}, load.fields),
    metrics: { ...Object.fromEntries(added), ...load.metrics },
    counts: load.counts ?? details.counts ?? null,
    incomplete: load.incomplete ?? details.incomplete,
    aborted: load.aborted || details.aborted,
    timing: { ...details.timing, ...load.timing },
    records: load.records ?? (details.allRecords && ownRecords(details.allRecords, load)),
  };
}

/** A point's loads, with what their tool's side files add. */
export function withDetails(point: Point): SourcedLoad[] {
  const telling = point.files.filter(({ evidence }) => evidence.loadDetails);
  if (telling.length === 0) return point.loads;
  const namesakes = namesakesIn(point);
  const all = telling.flatMap(({ name, evidence }) => (namesakes.has(name) ? [] : (evidence.loadDetails ?? [])));
  // The nearest is applied last, and so prevails.
  all.sort((a, b) => a.of.length - b.of.length);
  return point.loads.map((load) =>
    all
      .filter(({ tool, of }) => tool === load.tool && (of === load.path || isWithin(point.folder, of)))
      .reduce(completed, load),
  );
}
