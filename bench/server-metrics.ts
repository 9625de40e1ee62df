/** Large exports of server metrics, each posted with a small load. Parquet is left out, since nothing here writes it. */
import assert from "node:assert/strict";
import fs from "node:fs";
import { pipeline } from "node:stream/promises";
import { pack } from "tar-stream";
import { parseQuantity } from "@/lib/util/quantity";
import { printTable } from "./measure";
import { fieldsOf, resultOf, SUMMARY_NAME, summaryOf } from "./results";
import { COST_HEAD, costOf } from "./scale";
import { post, withServer } from "./server";

const BEGAN = Date.UTC(2026, 4, 13, 21);
const WORKERS = [0, 1, 2, 3];
const BOUNDS = [...Array.from({ length: 20 }, (_, at) => (0.01 * 2 ** at).toFixed(2)), "+Inf"];
const others = (kind: string, count: number): string[] =>
  Array.from({ length: count }, (_, at) => `vllm:other_${kind}_${at}`);
/** About as many as vLLM has. Each counter rises by one at each scrape. */
const NAMES = {
  gauge: ["vllm:num_requests_waiting", "vllm:num_requests_running", ...others("gauge", 12)],
  counter: ["vllm:num_preemptions", ...others("counter", 30)],
  histogram: ["vllm:request_queue_time_seconds", "vllm:request_decode_time_seconds", ...others("seconds", 15)],
};
type Type = keyof typeof NAMES;
const METRICS = (["gauge", "counter", "histogram"] as const).flatMap((type) =>
  NAMES[type].map((name) => ({ type, name })),
);

const labels = { engine: "0", model_name: "acme/Tiny-1B" };
const urlOf = (worker: number): string => `http://node${worker}:8000/metrics`;
const level = (scrape: number): number => (scrape * 7919) % 23;
const bucketsOf = (count: number): Record<string, number> =>
  Object.fromEntries(BOUNDS.map((bound, at) => [bound, Math.floor((count * (at + 1)) / BOUNDS.length)]));

function* json(slices: number): Generator<string> {
  const valuesOf = (type: Type, count: number): object =>
    ({
      gauge: { avg: level(count), min: 0, max: 22 },
      counter: { total: count, rate: 1 },
      histogram: { count, sum: count * 0.37, avg: 0.37, buckets: bucketsOf(count) },
    })[type];
  yield '{\n  "summary": {"endpoints_configured": []},\n  "metrics": {';
  for (const [at, { type, name }] of METRICS.entries()) {
    yield `${at > 0 ? "," : ""}"${name}": {"type": "${type}", "series": [`;
    for (const worker of WORKERS) {
      const series = { endpoint_url: urlOf(worker), labels, stats: valuesOf(type, slices) };
      yield `${worker > 0 ? "," : ""}${JSON.stringify(series).slice(0, -1)}, "timeslices": [`;
      for (let slice = 0; slice < slices; slice++) {
        const times = { start_ns: (BEGAN + slice * 1000) * 1e6, end_ns: (BEGAN + slice * 1000 + 1000) * 1e6 };
        const text = JSON.stringify({ ...times, ...valuesOf(type, type === "gauge" ? slice : 1) }, null, 2);
        yield text.replace(/^/gm, " ".repeat(12)) + (slice < slices - 1 ? "," : "");
      }
      yield "]}";
    }
    yield "]}";
  }
  yield "}}";
}

function* jsonl(scrapes: number): Generator<string> {
  for (let scrape = 0; scrape <= scrapes; scrape++) {
    const samples = {
      gauge: { labels, value: level(scrape) },
      counter: { labels, value: scrape },
      histogram: { labels, buckets: bucketsOf(scrape), sum: scrape * 0.37, count: scrape },
    };
    const metrics = Object.fromEntries(METRICS.map(({ type, name }) => [name, [samples[type]]]));
    const line = { timestamp_ns: (BEGAN + scrape * 333) * 1e6, benchmark_phase: "profiling", metrics };
    for (const worker of WORKERS) yield JSON.stringify({ endpoint_url: urlOf(worker), ...line });
  }
}

/** With no times, so that all of them count. */
function* scrapes(count: number): Generator<string> {
  const shared = 'engine="0",model_name="acme/Tiny-1B"';
  for (let scrape = 0; scrape <= count; scrape++)
    for (const worker of WORKERS) {
      yield `# ${urlOf(worker)}`;
      for (const { type, name } of METRICS) {
        yield `# TYPE ${name} ${type}`;
        if (type !== "histogram") yield `${name}{${shared}} ${type === "gauge" ? level(scrape) : scrape}`;
        else {
          for (const [bound, upTo] of Object.entries(bucketsOf(scrape)))
            yield `${name}_bucket{${shared},le="${bound}"} ${upTo}`;
          yield `${name}_count{${shared}} ${scrape}\n${name}_sum{${shared}} ${scrape * 0.37}`;
        }
      }
    }
}

/** `step` is about the bytes that one slice or scrape of all workers takes. */
export const EXPORTS = [
  { title: "JSON with timeslices", name: "server_metrics_export.json", lines: json, step: 92e3 },
  { title: "JSONL", name: "server_metrics_export.jsonl", lines: jsonl, step: 46e3 },
  { title: "Saved scrapes", name: "metrics.prom", lines: scrapes, step: 150e3 },
];

async function packedWithLoad(file: string, name: string): Promise<string> {
  const archive = pack();
  const written = pipeline(archive, fs.createWriteStream(`${file}.tar`));
  const fields = fieldsOf({ model: "Tiny-1B", hardware: "B200", concurrency: 8 }, "1", BEGAN);
  archive.entry({ name: SUMMARY_NAME }, summaryOf(resultOf(fields)));
  await pipeline(fs.createReadStream(file), archive.entry({ name, size: fs.statSync(file).size }));
  archive.finalize();
  await written;
  return `${file}.tar`;
}

export async function benchServerMetrics(): Promise<void> {
  const largest = parseQuantity(process.env.BENCH_SERVER_METRICS_BYTES ?? "500MB");
  const rows: string[][] = [];
  for (const { title, name, lines, step } of EXPORTS)
    for (const count of [largest / 10, largest].map((bytes) => Math.ceil(bytes / step)))
      await withServer(name, lines(count), async (board, file) => {
        const posted = await post(board, await packedWithLoad(file, name));
        assert.equal(posted.run.metrics.server_preemptions, count * WORKERS.length);
        rows.push([title, ...costOf(posted)]);
      });
  printTable(["Export", ...COST_HEAD], rows);
}
