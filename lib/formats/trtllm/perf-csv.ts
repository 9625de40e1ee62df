import { uniq } from "es-toolkit";
import type { Load } from "@/lib/domain/ingest/evidence";
import type { Metrics } from "@/lib/domain/runs/metrics";
import { plausibleFields } from "@/lib/domain/runs/read-fields";
import { DamagedFile, type DocumentFormat } from "@/lib/formats/format";
import { columnName, readCsv } from "@/lib/formats/text/csv";
import { cellReader } from "@/lib/formats/text/numbers";
import { wallClock } from "@/lib/formats/text/time";
import { groupBy } from "@/lib/util/collections";
import { clip, listInWords } from "@/lib/util/text";

const HEADER = /^[^\r\n]{0,600}\bperf[_ ]metric\b[^\r\n]*/im;
const SCALARS = new Map([
  ["SEQ_THROUGHPUT", "request_throughput"],
  ["TOKEN_THROUGHPUT", "output_throughput"],
  ["TOTAL_OUTPUT_THROUGHPUT", "output_throughput"],
  ["TOTAL_TOKEN_THROUGHPUT", "total_throughput"],
  ["PER_GPU_OUTPUT_THROUGHPUT", "output_throughput_per_gpu"],
  ["USER_THROUGHPUT", "user_e2e_throughput.mean"],
  ["PER_USER_OUTPUT_THROUGHPUT", "user_e2e_throughput.mean"],
  ["SEQ_LATENCY", "e2e.mean"],
  ["KV_CACHE_SIZE", "kv_cache_size"],
  ["DISAGG_SERVER_TTFT", "ttft.p50"],
  ["DISAGG_SERVER_E2EL", "e2e.p50"],
]);
const LATENCIES = new Map([
  ["FIRST_TOKEN_TIME", "ttft"],
  ["OUTPUT_TOKEN_TIME", "tpot"],
  ["INTER_TOKEN_TIME", "chunk_latency"],
  ["INFERENCE_TIME", "e2e"],
]);

type Row = Map<string, string>;

function keyOf(type: string, served: boolean): string | undefined {
  // Only a served test's INFERENCE_TIME is a request's latency. Elsewhere it is the whole run, in ms.
  if (type === "INFERENCE_TIME" && !served) return "duration";
  const [, prefix, name = ""] = /^(?:(MEDIAN|P99)_)?(.*)$/s.exec(type) ?? [];
  const family = LATENCIES.get(name);
  return family ? `${family}.${prefix === "MEDIAN" ? "p50" : prefix ? "p99" : "mean"}` : SCALARS.get(type);
}

function metricsOf(rows: Row[], test: string, number: (cell: string | undefined) => number | undefined): Metrics {
  const metrics: Metrics = {};
  for (const row of rows) {
    const [key, value] = [
      keyOf(row.get("metric_type")?.toUpperCase() ?? "", /-serve(?:-|\])/.test(test)),
      number(row.get("perf_metric")),
    ];
    if (key && value !== undefined && value > 0) metrics[key] = key === "duration" ? value / 1000 : value;
  }
  // Some harness versions record trtllm-bench's per-GPU figure as TOKEN_THROUGHPUT. Requests/s × OSL tells which.
  const [osl, gpus] = [/input_output_len:\d+,(\d+)(?!\+|\d)/, /gpus:(\d+)/].map((pattern) =>
    Number(pattern.exec(test)?.[1]),
  );
  const { output_throughput: reported, request_throughput: rate } = metrics;
  if (reported && rate && osl && gpus && gpus > 1 && Math.abs(Math.log((reported * gpus) / (rate * osl))) < 0.2)
    metrics.output_throughput = reported * gpus;
  return metrics;
}

function testOf(row: Row): string {
  const named = row.get("original_test_name") || row.get("test_name") || row.get("perf_case_name") || "";
  // A row's own name has the metric in it, and a test with several lengths has a load point for each.
  const lengths = /input_output_len:\d+,\d+/.exec(row.get("test_name") ?? row.get("perf_case_name") ?? "")?.[0];
  const test = named.replace(/test_perf_metric_\w+(?=\[)/, "test_perf");
  return lengths && /input_output_len:[\d,]+\+/.test(test) ? `${test}\n${lengths}` : test;
}

export const perfCsv: DocumentFormat = {
  name: "trtllm-perf-csv",
  usualName: /^perf_script_test_results\.csv$/,
  detect: ({ head }) => /\bmetric[_ ]type\b/i.test(HEADER.exec(head.slice(0, 4096))?.[0] ?? ""),
  async read(source) {
    const { rows: table, commaDelimited } = readCsv(await source.text(), HEADER);
    const headerAt = table.findIndex((cells) => cells.some((cell) => columnName(cell) === "perf_metric"));
    const header = table[headerAt]?.map(columnName) ?? [];
    const body = table.slice(headerAt + 1).filter((cells) => cells.filter(Boolean).length > 1);
    const rows = body.map((cells): Row => new Map(header.map((name, column) => [name, cells[column] ?? ""])));
    const whole = rows.filter((row) => testOf(row) && row.get("metric_type"));
    if (whole.length === 0) throw new DamagedFile("it has no results under its header");
    const number = cellReader(
      whole.map((row) => row.get("perf_metric") ?? ""),
      commaDelimited,
    );
    const loads = [...groupBy(whole, testOf)].map(([key, own]): Load => {
      const [test = "", lengths] = key.split("\n");
      const [isl, osl] = lengths?.match(/\d+/g)?.map(Number) ?? [];
      const failed = own.some((row) => !/^(?:valid|passed|)$/i.test(row.get("state") ?? ""));
      return {
        tool: "harness",
        source: "csv",
        fields: plausibleFields({
          test,
          isl,
          osl,
          hardware: own[0]?.get("device_subtype"),
          outcome: failed ? "failed" : undefined,
        }),
        metrics: metricsOf(own, lengths ? test.replace(/input_output_len:[\d,+]+/, lengths) : test, number),
        counts: null,
        localStart: wallClock(own[0]?.get("start_timestamp")),
      };
    });
    const unknown = uniq(whole.map((row) => row.get("metric_type") ?? "")).filter(
      (type) => !keyOf(type.toUpperCase(), true),
    );
    const named = listInWords(unknown.map((type) => clip(type, 60)));
    return {
      loads,
      warnings: named ? [`These metric types are not known, and were left out: ${named}.`] : [],
      damage: whole.length < rows.length ? "a row has no test name or metric type, so it may be cut short" : undefined,
    };
  },
};
