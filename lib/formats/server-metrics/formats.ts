import type { DocumentFormat, Source } from "@/lib/formats/format";
import { sideFile } from "@/lib/formats/side-file";
import { isServerCsv, readServerCsv } from "./csv";
import { isServerJson, readServerJson } from "./json";
import { isServerJsonl, readServerJsonl } from "./jsonl";
import { isParquet, readServerParquet } from "./parquet";
import { isScrape, readScrapes } from "./scrape";

const AIPERF = "aiperf-server-metrics";

export const serverMetricsFormats: DocumentFormat[] = [
  { ...sideFile(AIPERF, isParquet, readServerParquet), binary: true },
  sideFile(AIPERF, isServerCsv, readServerCsv),
  sideFile(AIPERF, isServerJsonl, readServerJsonl),
  sideFile(AIPERF, isServerJson, readServerJson),
  sideFile("prometheus-server-metrics", isScrape, readScrapes),
];

const USUAL_NAME = /(?:^|\/)server_metrics_export\.(?:jsonl?|csv|parquet)$/;

/** Tried last, so that an export that was emptied or overwritten is not passed over in silence. */
export const unreadServerMetrics: DocumentFormat = {
  name: AIPERF,
  binary: true,
  detect: ({ path }: Source) => USUAL_NAME.test(path),
  read: async ({ head }) => ({
    warnings: [
      `It was not read: ${head.trim() ? "its content is not what a file of this name holds" : "it is empty"}.`,
    ],
  }),
};
