import { limitOf } from "@/lib/domain/api/limits";
import type { Evidence } from "@/lib/domain/ingest/evidence";
import { plausibleFields } from "@/lib/domain/runs/read-fields";
import { DamagedFile, type DocumentFormat, type Source } from "@/lib/formats/format";
import { hasKeys, numberAt, parseIfObject, textAt } from "@/lib/formats/text/json";
import { isoTime, wallClock } from "@/lib/formats/text/time";
import { formatCount, plural } from "@/lib/util/display";
import { clip } from "@/lib/util/text";
import { scoresOf, shortName } from "./scores";

type Log = Record<string, unknown>;

/** The journal's first entry has no status, and is all that an `.eval` has until its evaluation ends. */
function ownVerdict(log: Log, task: string): string | undefined {
  const status = textAt(log, "status") ?? "started";
  if (status === "success")
    return log.invalidated === true ? `Inspect's log of ${task} is marked as invalid` : undefined;
  const cause = textAt(log, "error.message")?.split("\n")[0];
  const ending = { started: "never finished", cancelled: "was cancelled" }[status] ?? "ended in an error";
  return `Inspect says that ${task} ${ending}${cause ? `: ${clip(cause, 300)}` : ""}`;
}

function readLog(log: Log, task: string): Evidence {
  const scores = scoresOf(log, task);
  const incomplete = ownVerdict(log, task) ?? (scores.length === 0 ? `Inspect did not score ${task}` : undefined);
  const version = textAt(log, "eval.packages.inspect_ai");
  const fields = plausibleFields({
    model: textAt(log, "eval.model"),
    startedAt: isoTime(wallClock(textAt(log, "stats.started_at", "eval.created"))),
    env: version ? { inspect_ai: version } : undefined,
  });
  const [total = 0, completed = total] = ["total", "completed"].map((key) => numberAt(log, `results.${key}_samples`));
  const lost = `${formatCount(total - completed)} of ${plural(total, "sample")} did not complete, and the scores leave them out.`;
  const unscored = { task, filter: null, metric: "score", value: null, stderr: null, samples: null };
  return {
    scoreSets: [
      {
        source: "results",
        fields,
        // Scores of the samples that happened to finish are not the task's.
        scores: incomplete ? [unscored] : scores,
        id: textAt(log, "eval.task_id"),
        incomplete,
      },
    ],
    warnings: !incomplete && completed < total ? [lost] : [],
  };
}

const SAMPLES = /^ {2}"samples": \[/m;

/** The results come before the samples, which can be gigabytes. */
async function withoutSamples(source: Source): Promise<string> {
  if (!/^\{\r?\n {2}"/.test(source.head) || source.bytes < 1 << 20) return source.text();
  let [header, end, found] = ["", "", false];
  for await (const chunk of source.chunks()) {
    end = (end + chunk.slice(-100)).slice(-100);
    if (found) continue;
    const at = chunk.search(SAMPLES);
    found = at >= 0;
    header += found ? `${chunk.slice(0, at)}"samples": []}` : chunk;
    if (header.length > limitOf("documentBytes")) return source.text();
  }
  if (found && !/\n\}\s*$/.test(end)) throw new DamagedFile("its JSON is cut short among its samples");
  return header;
}

const OPENING = /^\s*\{\s*"version":\s*"?\d+"?,\s*(?:"status":\s*"\w+",\s*)?"eval":\s*\{/;

/** A JSON log, or the `header.json` of an `.eval`. */
export const inspectLog: DocumentFormat = {
  name: "inspect-log",
  detect: ({ head }) => OPENING.test(head.slice(0, 200)) || hasKeys(head, "eval", "task_id", "task_version"),
  async read(source) {
    const log = parseIfObject(await withoutSamples(source));
    const task = textAt(log, "eval.task");
    return log && task ? readLog(log, shortName(task)) : null;
  },
};

const PART_OF_EVAL =
  /(?:^|\/)(?:samples\.jsonl|samples\/[^/]+_epoch_\d+\.json|summaries\.json|reductions\.json|_journal\/summaries\/\d+\.json)$/;

/** Samples hold whatever a model said, and an eval set's lists repeat its logs. */
export const inspectSideFiles: DocumentFormat = {
  name: "inspect-samples",
  detect: ({ head, path }) =>
    (PART_OF_EVAL.test(path) && (/\.eval\//.test(path) || hasKeys(head, "epoch|sample_id"))) ||
    /^\s*\{\s*(?:"eval_set_id"\s*:|"[^"]+\.(?:eval|json)":\s*\{\s*"(?:version|eval_id)")/.test(head.slice(0, 600)),
  read: async () => ({}),
};
