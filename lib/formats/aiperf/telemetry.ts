import type { Telemetry } from "@/lib/domain/ingest/evidence";
import type { DocumentFormat } from "@/lib/formats/format";
import { hasKeys, numberAt, parseLine, textAt } from "@/lib/formats/text/json";
import { forEachLine } from "@/lib/formats/text/source";
import { POWER_KEYS } from "./metric-names";

export const gpuTelemetry: DocumentFormat = {
  name: "aiperf-gpu-telemetry",
  detect: ({ head }) => hasKeys(head.slice(0, 4096), "timestamp_ns", "gpu_uuid", "telemetry_data"),
  async read(source) {
    const telemetry: Telemetry = { gpuName: null, samples: new Map() };
    let damage: string | undefined;
    await forEachLine(source, (text, line) => {
      const sample = parseLine(text);
      if (sample === undefined) damage ??= `line ${line} is not JSON`;
      telemetry.gpuName ??= textAt(sample, "gpu_model_name") ?? null;
      const [gpu, time] = [textAt(sample, "gpu_uuid"), numberAt(sample, "timestamp_ns")];
      const watts = numberAt(sample, ...POWER_KEYS.map((key) => `telemetry_data.${key}`));
      if (!gpu || time === undefined || watts === undefined) return;
      if (!telemetry.samples.has(gpu)) telemetry.samples.set(gpu, []);
      telemetry.samples.get(gpu)?.push([time / 1e6, watts]);
    });
    return { telemetry, damage };
  },
};
