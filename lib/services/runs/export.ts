import { stringify } from "csv-stringify/sync";
import { chunk, uniqBy } from "es-toolkit";
import { LIMIT_SIDES } from "@/lib/domain/gates/metric-limits";
import {
  type Dimension,
  dimensionsAt,
  dimensionsIn,
  FIELD_DIMENSIONS,
  MAPS,
  valueIn,
} from "@/lib/domain/runs/dimensions";
import type { RunQuery } from "@/lib/domain/runs/filters";
import { metricValue } from "@/lib/domain/runs/metrics";
import { withinWordDays } from "@/lib/services/search/word-days";
import { keysOfRuns, type MapKey } from "@/lib/store/runs/groups";
import { listRunIds } from "@/lib/store/runs/list";
import { runsWithIds } from "@/lib/store/runs/read";
import type { StoredRun } from "@/lib/store/runs/rows";
import { formatCount } from "@/lib/util/display";
import { Problem } from "@/lib/util/problem";
import { compareNaturally } from "@/lib/util/text";

type Column = [name: string, read: (run: StoredRun) => unknown];
type ExportQuery = Omit<RunQuery, "limit" | "cursor"> & { columns?: string };

const MOST_KEYS = 5000;

const columnOf = (dimension: Dimension): Column => [dimension.key, (run) => valueIn(run, dimension)];
const columnsOf = (keys: string | undefined): Column[] => dimensionsIn(keys).map(columnOf);

const withStats = (families: string): string =>
  families.replace(/\w+/g, (family) => ["mean", "p50", "p90", "p95", "p99"].map((stat) => `${family}.${stat}`).join());

/** Scripts read these by place, so they are spelt out, and a new field or metric comes after them. */
const RELEASED: Column[] = [
  ...columnsOf("id,startedAt,verdict,summary,kind,model,hardware,gpus,framework,precision,topology,variant,isl,osl"),
  ...columnsOf("concurrency,requestRate,streaming,build,commit,branch,image,test,outcome,caseId,cutDown"),
  ...columnsOf("accuracyThreshold,requests.planned,requests.ok,requests.cancelled,requests.errored,requests.missing"),
  ...columnsOf("score.task,score.value,score.stderr,score.samples"),
  ["regressions", (run) => run.regressions.map(({ metric }) => metric).join(" ")],
  ...columnsOf("output_throughput,output_throughput_per_gpu,total_throughput,total_throughput_per_gpu"),
  ...columnsOf("request_throughput,goodput"),
  ...columnsOf(withStats("ttft,tpot,e2e,chunk_latency,user_throughput,user_e2e_throughput,input_tokens,output_tokens")),
  ...columnsOf("duration,startup_time,gpu_power,tokens_per_joule,kv_cache_size"),
  ...columnsOf("excluded,experiment,arm,study,source,pathPattern,loadTool,ciUrl,receivedAt,testSeconds"),
  ...columnsOf("plannedRequests,minAccounted,maxErrorRate,accuracyMetric,maxAccuracyDrop"),
];

const LISTS = (["varies", "expectLogs"] as const).map((name): Column => [name, (run) => run[name]?.join()]);

function limitColumns(keys: MapKey[]): Column[] {
  return LIMIT_SIDES.flatMap((side) =>
    keys
      .flatMap(({ map, name }) => (map === side ? [name] : []))
      .sort(compareNaturally)
      .map((name): Column => [`${side}.${name}`, (run) => metricValue(run[side], name)]),
  );
}

/** The header comes first, so the runs are gone through for their keys before any is written. */
async function survey(query: ExportQuery): Promise<{ ids: string[]; keys: MapKey[] }> {
  const narrowed = await withinWordDays(query);
  const [ids, keys]: [string[], Map<string, MapKey>] = [[], new Map()];
  let cursor: string | undefined;
  do {
    const page = await listRunIds({ ...narrowed, limit: 20_000, cursor });
    for (const batch of chunk(page.items, 1000)) {
      ids.push(...batch);
      for (const key of await keysOfRuns(batch, [...Object.values(MAPS), ...LIMIT_SIDES]))
        keys.set(`${key.map}.${key.name}`, key);
      if (keys.size > MOST_KEYS)
        throw new Problem(
          422,
          `These runs have over ${formatCount(MOST_KEYS)} different settings, labels and metrics, and each would be a column. Filter them by model, study or date.`,
        );
    }
    cursor = page.nextCursor ?? undefined;
  } while (cursor);
  return { ids, keys: [...keys.values()] };
}

/** A setting of `-1` may be stored as text. It is no formula, and a quote before it would make its column text. */
const asCell = (value: unknown): unknown =>
  typeof value === "string" && value.startsWith("-") && String(Number(value)) === value ? Number(value) : value;

async function* lines(ids: string[], columns: Column[]): AsyncGenerator<string> {
  yield stringify([columns.map(([name]) => name)], { bom: true, escape_formulas: true });
  for (const batch of chunk(ids, 500))
    yield stringify(
      (await runsWithIds(batch)).map((run) => columns.map(([, read]) => asCell(read(run)))),
      { escape_formulas: true, cast: { boolean: String } },
    );
}

/** Every matching run, with all that any of them has. An unknown value is an empty cell, and text never becomes a formula. */
export async function runsAsCsv(query: ExportQuery): Promise<AsyncGenerator<string>> {
  const { ids, keys } = await survey(query);
  const columns = [
    ...RELEASED,
    ...columnsOf(query.columns),
    ...FIELD_DIMENSIONS.map(columnOf),
    ...LISTS,
    ...dimensionsAt(keys).map(columnOf),
    ...limitColumns(keys),
  ];
  return lines(
    ids,
    uniqBy(columns, ([name]) => name),
  );
}
