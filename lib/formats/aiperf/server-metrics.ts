import { sumBy } from "es-toolkit";
import type { Evidence } from "@/lib/domain/ingest/evidence";
import { DamagedFile, type DocumentFormat, type Source } from "@/lib/formats/format";
import { readCsv } from "@/lib/formats/text/csv";
import { entriesAt, hasKeys, listAt, numberAt, parseObject } from "@/lib/formats/text/json";
import { printedNumber } from "@/lib/formats/text/numbers";
import { isPresent } from "@/lib/util/collections";

const RUNNING = /^(?:vllm:|trtllm[_:])num_requests_running$|^sglang:num_running_reqs$|^llamacpp:requests_processing$/;
const WAITING = /^(?:vllm:|trtllm[_:])num_requests_waiting$|^sglang:num_queue_reqs$|^llamacpp:requests_deferred$/;
const HEADER = /^"?Endpoint"?[,;\t].*/m;
/** With timeslices the JSON runs to hundreds of megabytes. The CSV beside it has the same medians. */
const MOST_BYTES = 16 << 20;

type Medians = [metric: string, median: number | undefined][];

function mediansOfCsv(text: string): Medians {
  let header: string[] = [];
  return readCsv(text.replace(/^#.*/gm, ""), HEADER).rows.flatMap((row): Medians => {
    if (row[0] === "Endpoint") header = row;
    return [[row[header.indexOf("Metric")] ?? "", printedNumber(row[header.indexOf("p50")])]];
  });
}

function mediansOfJson(text: string): Medians {
  return entriesAt(parseObject(text), "metrics").flatMap(([metric, entry]) =>
    listAt(entry, "series").map((series): Medians[number] => [metric, numberAt(series, "stats.p50")]),
  );
}

async function readQueue(source: Source): Promise<Evidence> {
  const text = await source.text();
  const medians = text.startsWith("#") ? mediansOfCsv(text) : mediansOfJson(text);
  const [running, waiting] = [RUNNING, WAITING].map((name) => {
    const values = medians.flatMap(([metric, median]) => (name.test(metric) ? [median] : [])).filter(isPresent);
    return values.length > 0 ? sumBy(values, (value) => value) : undefined;
  });
  return running === undefined || waiting === undefined ? {} : { medianQueue: { running, waiting } };
}

/** Read for whether requests waited while none ran. It is no result, so damage to it changes no verdict. */
export const aiperfServerMetrics: DocumentFormat = {
  name: "aiperf-server-metrics",
  detect({ head }) {
    const start = head.slice(0, 4096);
    return (
      start.startsWith("# AIPerf Server Metrics") ||
      (hasKeys(start, "summary", "endpoints_configured") && !hasKeys(start, "unit", "telemetry_data"))
    );
  },
  read: async (source) =>
    source.bytes > MOST_BYTES
      ? {}
      : readQueue(source).catch((error: unknown) => {
          if (!(error instanceof DamagedFile)) throw error;
          return { warnings: [`It was not read: ${error.message}.`] };
        }),
};
