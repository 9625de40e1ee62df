import type { Score } from "@/lib/domain/runs/run";
import { entriesAt, listAt, numberAt, textAt, valueAt } from "@/lib/formats/text/json";
import { known } from "@/lib/util/collections";
import { clip } from "@/lib/util/text";

/** These say how sure a score is, and are no scores. */
const SPREAD = /(?:^|[_/])(?:stderr|std|var)$/;
const STANDARD_ERRORS = ["stderr", "bootstrap_stderr", "bootstrap_std"];

/** `inspect_evals/gsm8k` is `gsm8k`. A slash would also part the name that chooses a score. */
export const shortName = (name: string): string => clip(name.slice(name.lastIndexOf("/") + 1), 200);

/** Counts are of samples, and Inspect's own are of samples times epochs. */
function sizeOf(log: unknown, scorer: unknown): Pick<Score, "samples" | "limit" | "fullSamples"> {
  const completed = numberAt(log, "results.completed_samples");
  const samples =
    numberAt(scorer, "scored_samples") ??
    (completed === undefined ? undefined : Math.ceil(completed / (numberAt(log, "eval.config.epochs") || 1)));
  const fullSamples = numberAt(log, "eval.dataset.samples");
  const limited = samples !== undefined && fullSamples !== undefined && samples < fullSamples;
  return {
    samples: samples ?? null,
    ...known({ fullSamples, limit: limited ? samples : samples ? undefined : numberAt(log, "eval.config.limit") }),
  };
}

function scoresOfScorer(log: unknown, task: string, scorer: unknown): Score[] {
  const metrics = entriesAt(scorer, "metrics").map(([name, metric]) => ({
    name: shortName(name),
    value: numberAt(metric, "value") ?? null,
  }));
  const measures = metrics.filter(({ name }) => !SPREAD.test(name));
  const stderr = metrics.find(({ name }) => STANDARD_ERRORS.includes(name))?.value ?? null;
  const reducer = textAt(scorer, "reducer")?.replace(/^mean$/, "");
  const filter = [textAt(scorer, "name", "scorer.name"), reducer].filter(Boolean).join(" ");
  return measures.map(({ name, value }) => ({
    task,
    filter: shortName(filter) || null,
    metric: name,
    value,
    // It is the error of the mean over all samples, and not of a group's or of any other measure.
    stderr: /^(?:accuracy|mean|all)$/.test(name) || measures.length === 1 ? stderr : null,
    ...sizeOf(log, scorer),
  }));
}

/** The first logs have one scorer, whose metrics are the results'. */
export function scoresOf(log: unknown, task: string): Score[] {
  const scorers = listAt(log, "results.scores");
  return (scorers.length > 0 ? scorers : [valueAt(log, "results")]).flatMap((each) => scoresOfScorer(log, task, each));
}
