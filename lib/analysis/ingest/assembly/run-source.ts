/** Where a run lies in its upload, and what that and its server's arguments say of it. */
import { omit } from "es-toolkit";
import type { RunInputs } from "@/lib/domain/ingest/draft";
import type { Evidence } from "@/lib/domain/ingest/evidence";
import { fieldsFromNames } from "@/lib/domain/ingest/path-names";
import type { RunPath } from "@/lib/domain/ingest/path-pattern";
import { agreedFields, type Fields } from "@/lib/domain/runs/fields";
import { baseName, folderOf } from "@/lib/util/paths";
import { fieldsFromFolder } from "./folder-name";
import type { Point } from "./point";

/** A tool that gives each run a folder gives the files in it the same names. */
const TOOLS_OWN_NAME =
  /^(?:profile_export\w*\.\w+|aiperf\.log|benchmark_summary\.json|mlperf_log_summary\.txt|header\.json|run\.(?:json|ya?ml))$/;

function pathOf({ loads, files, folder, slot }: Point): RunPath | null {
  const result = loads.find(({ tool }) => tool !== "manifest") ?? loads[0];
  const scored = files.filter(({ evidence }) => evidence.scoreSets?.length || evidence.history);
  // Of several score files, no one's name speaks for the run.
  const only = scored.find(({ name }) => name === slot) ?? (folder || scored.length > 1 ? undefined : scored[0]);
  const file = result?.path ?? only?.name;
  if (!file) return folder ? { source: folder, file: `${folder}/` } : null;
  return { source: (TOOLS_OWN_NAME.test(baseName(file)) && folderOf(file)) || file, file };
}

const LAYOUT = ["topology", "gpus"] as const;

export function sourceOf(point: Point, told: Evidence[]): Pick<RunInputs, "path" | "guessed" | "launched"> {
  const path = pathOf(point);
  const isNamed = point.loads.length > 0 || !point.part;
  const all = told.flatMap(({ launch, log }) => (launch ? [{ ...launch, log }] : []));
  const launches = all.some(({ logged }) => logged) ? all.filter(({ logged }) => logged) : all;
  const launched = agreedFields(launches.map(({ fields }) => fields));
  const layouts = [launched, ...point.loads.map(({ fields }) => fields), ...told.map(({ config }) => config)];
  const hasLayout = layouts.some((fields) => fields?.topology);
  const named: Fields = path && isNamed && !point.line ? fieldsFromNames(path.source, hasLayout) : {};
  // One worker's size is not that of a deployment with several.
  const hasWorkers = told.some(({ log }) => log?.role);
  const namesWorkers = /^ctx|^\d+p/.test(named.topology ?? "");
  const servers = launches.filter(({ log }) => log?.source === "server").length;
  return {
    path,
    guessed: {
      ...(hasWorkers && !namesWorkers ? omit(named, ["topology"]) : named),
      ...(isNamed ? fieldsFromFolder(point.folder) : {}),
    },
    launched: hasWorkers || namesWorkers || servers > 1 ? omit(launched, LAYOUT) : launched,
  };
}
