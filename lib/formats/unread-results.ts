import type { Evidence } from "@/lib/domain/ingest/evidence";
import { baseName } from "@/lib/util/paths";
import type { Source } from "./format";

/** What load tools measure, however they spell it. */
const LOAD_MEASURES =
  /ttft|tpot|first.token|inter.token|latency|throughput|tok(?:ens?)?(?:.per.s|\/s)|req(?:uests?)?(?:.per.s|\/s)|error.rate|(?:successful|completed|failed).requests|requests.(?:successful|completed|failed)|(?:num|number).(?:of.)?errors|response.time|failure.count|http_req_\w+|status code distribution/gi;
const SCORES = /(?:accuracy|exact.match|pass@1)\W{1,5}\d/i;
const RESULT_NAME = /result|summary|bench|report|score|eval|conc[a-z]*[-_]?\d/i;
/** Names of what goes into a test, or is about the machine. */
const NOT_RESULT_NAME =
  /command|cmd|config|args|params|settings|env|version|install|requirements|dataset|prompt|workload|scrape|prom|(?:server|gpu).metrics|server.info|^metrics\.txt/i;
const DATA_NAME = /\.(?:jsonl?|ndjson|csv|tsv|ya?ml|txt|log|out|xml|parquet|xlsx|pkl|db)$|^[^.]*$/i;

/** Whether a file that no reader knew may hold a test's results: by what it speaks of, or if that is hidden, by its name. */
export function unreadKind(source: Source, state: "empty" | "binary" | "text"): Evidence["unread"] {
  const name = baseName(source.path);
  if (!DATA_NAME.test(name) || NOT_RESULT_NAME.test(name)) return undefined;
  const named = RESULT_NAME.test(name);
  const isData = /\.(?:jsonl?|csv)$/i.test(name);
  if (state === "empty") return named ? "empty" : undefined;
  if (state === "binary") return named ? "results" : undefined;
  // A Prometheus scrape speaks of latency too, and is the server's account, not the test's.
  if (/^# (?:HELP|TYPE) /m.test(source.head)) return undefined;
  const measures = new Set(source.head.match(LOAD_MEASURES)?.map((word) => word.toLowerCase())).size;
  if (measures >= (named ? 1 : 2)) return "load";
  return SCORES.test(source.head) || (named && isData) ? "results" : undefined;
}
