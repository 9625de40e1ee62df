/** GPU telemetry: `gpu_telemetry_export.jsonl` has each sample, and the summary each GPU's means. */
import type { Telemetry } from "@/lib/domain/ingest/evidence";
import { endpointName, type Series, type SeriesId } from "@/lib/domain/server-metrics/series";
import { GPU_POWER, GPU_USE } from "@/lib/domain/server-metrics/vocabulary";
import { labelsOf, Recordings } from "@/lib/formats/server-metrics/reading";
import { sideFile } from "@/lib/formats/side-file";
import { hasKeys, numberAt, parseLine, textAt } from "@/lib/formats/text/json";
import { forEachLine } from "@/lib/formats/text/source";
import { plural } from "@/lib/util/display";
import { POWER_KEYS } from "./metric-names";

const MEASURES = [
  { name: GPU_POWER, keys: POWER_KEYS, factor: 1 },
  { name: GPU_USE, keys: ["gpu_utilization", "nvidia_gpu_utilization", "amd_gfx_activity"], factor: 0.01 },
];

function idOf(name: string, gpu: unknown, uuid: string): SeriesId {
  const host = textAt(gpu, "hostname") ?? endpointName(textAt(gpu, "telemetry_source_url", "dcgm_url") ?? "");
  return { name, type: "gauge", endpoint: host, labels: labelsOf({ uuid, index: numberAt(gpu, "gpu_index") }) };
}

/** `gpus` are those of a summary's `telemetry_data`. */
export function summarisedTelemetry(gpus: unknown[]): Telemetry {
  const series = gpus.flatMap((gpu, at) =>
    MEASURES.flatMap(({ name, keys, factor }): Series[] => {
      const mean = numberAt(gpu, ...keys.map((key) => `metrics.${key}.avg`));
      const id = idOf(name, gpu, textAt(gpu, "gpu_uuid") ?? String(at));
      return mean === undefined ? [] : [{ ...id, totals: { stats: { mean: mean * factor } } }];
    }),
  );
  return { gpuName: null, series };
}

export const gpuTelemetry = sideFile(
  "aiperf-gpu-telemetry",
  ({ head }) => hasKeys(head.slice(0, 4096), "timestamp_ns", "gpu_uuid", "telemetry_data"),
  async (source) => {
    const recordings = new Recordings("sample");
    const measures = MEASURES.map((each) => ({ ...each, paths: each.keys.map((key) => `telemetry_data.${key}`) }));
    const bad = { count: 0, first: 0 };
    let gpuName: string | undefined;
    await forEachLine(source, (text, line) => {
      const sample = parseLine(text);
      if (sample === undefined && bad.count++ === 0) bad.first = line;
      gpuName ??= textAt(sample, "gpu_model_name");
      const [uuid, time] = [textAt(sample, "gpu_uuid"), numberAt(sample, "timestamp_ns")];
      for (const { name, paths, factor } of measures) {
        const value = numberAt(sample, ...paths);
        if (uuid && time !== undefined && value !== undefined && value >= 0)
          recordings.of(`${uuid} ${name}`, () => idOf(name, sample, uuid)).add(time / 1e6, [value * factor]);
      }
    });
    return {
      telemetry: { gpuName: gpuName ?? null, series: recordings.toSeries() },
      warnings:
        bad.count > 0
          ? [
              `${plural(bad.count, "line is", "lines are")} not JSON, the first being line ${bad.first}. The rest were read.`,
            ]
          : [],
    };
  },
);
