import { pick } from "es-toolkit";
import { escaped } from "@/lib/analysis/release/reports/markdown-text";
import { type ReportFormat, report } from "@/lib/analysis/release/reports/report";
import { type CompareQuery, comparisonSchema, REF_KINDS } from "@/lib/domain/release/comparison";
import { comparisonPath } from "@/lib/domain/release/comparison-terms";
import { known } from "@/lib/util/collections";
import { messageOf } from "@/lib/util/problem";
import { type ClientOptions, call, serverOf } from "./client";
import { keepComment } from "./comment/comment";
import { EXIT } from "./exit-status";
import { describeJob } from "./push/ci-job";
import { note, paint, printJson } from "./terminal";

type CompareOptions = ClientOptions &
  Omit<CompareQuery, "base" | "head"> & { format: ReportFormat; comment?: boolean; pullRequest?: string };

const EXIT_BY_VERDICT = { pass: EXIT.pass, fail: EXIT.fail, incomplete: EXIT.noEvidence };

function asRef(text: string): string {
  return REF_KINDS.some((kind) => text.startsWith(`${kind}:`)) ? text : `build:${text}`;
}

/** The branch that `push` gives this job's results, if it is a pull request's. */
function pullRequestBranch(): string | undefined {
  const { fields, isPullRequest } = describeJob(process.env);
  return isPullRequest ? fields.branch : undefined;
}

export async function compare(base: string, head: string, options: CompareOptions): Promise<void> {
  const [isBranch, filters] = [base.startsWith("branch:"), known(pick(options, ["plan", "hardware", "model", "kind"]))];
  const headBranch = options.headBranch ?? (isBranch ? pullRequestBranch() : undefined);
  const query = { base: asRef(base), head: asRef(head), ...known({ headBranch }), ...filters };

  async function comment(text: string, onlyToReplace = false): Promise<void> {
    // Jobs that each compare one hardware must not write over one another's verdicts.
    const key = JSON.stringify(filters);
    const said = options.comment && (await keepComment({ key, text, onlyToReplace }, process.env, options));
    if (said) note(said);
  }

  const route = `/compare?${new URLSearchParams(query)}`;
  const comparison = await call(options, { method: "GET", route, answer: comparisonSchema }).catch(async (error) => {
    // Or an earlier commit's pass would stand for this one.
    await comment(`⚠️ ${escaped(`Stressboard could not compare ${head} with ${base}. ${messageOf(error)}`)}`, true);
    throw error;
  });
  process.exitCode = EXIT_BY_VERDICT[comparison.verdict];
  const { origin, pathname } = new URL(serverOf(options));
  const board = origin + pathname.replace(/\/$/, "");
  const context = { board, page: board + comparisonPath(query) };
  if (options.json) printJson(comparison);
  else process.stdout.write(report(options.format, comparison, { ...context, paint }));
  await comment(report("markdown", comparison, context));
}
