import { sumBy, uniq } from "es-toolkit";
import { z } from "zod";
import { type ClientOptions, call, jsonBody } from "@/lib/cli/client";
import { EXIT, exitStatusOf } from "@/lib/cli/exit-status";
import { note, printJson } from "@/lib/cli/terminal";
import { readFields } from "@/lib/domain/runs/read-fields";
import { type PostedFile, verdictSchema } from "@/lib/domain/runs/run";
import { plural } from "@/lib/util/display";
import { isRefusal, Problem } from "@/lib/util/problem";
import { detectFields } from "./detect";
import { type FieldOptions, fieldsGiven } from "./field-flags";
import { findFiles } from "./files";
import { type LocalUpload, type Planned, separateKept } from "./kept";
import { multipartOf, partsOf } from "./pack";
import { type PushedRun, runLines, tableLines, tallyOf } from "./print-runs";
import { progressBar } from "./progress";

export type PushOptions = ClientOptions &
  FieldOptions & { dryRun?: boolean; failOnRegression?: boolean; detect: boolean };

export interface Pushed {
  runs: PushedRun[];
  files: PostedFile[];
  warnings: string[];
}

/** Only what the exit status rests on, so that an older command still works with a newer server. */
export const answerSchema = z.object({
  runs: z.array(z.object({ verdict: verdictSchema, regressions: z.array(z.unknown()) })),
});

export async function send({ files, fields }: LocalUpload, options: PushOptions): Promise<Pushed> {
  // The readers are most of the command's code, and only a dry run needs them.
  if (options.dryRun) return (await import("./dry-run")).judgeLocally(Object.entries(fields), partsOf(files));
  const progress = progressBar(sumBy(files, ({ bytes }) => bytes));
  const body = multipartOf(Object.entries(fields), partsOf(files, progress.add), progress.restart);
  const answer = await call(options, { method: "POST", route: "/runs", body, answer: answerSchema }).finally(
    progress.clear,
  );
  return answer as Pushed;
}

async function sendPlan({ build, hardware, branch, tests }: Planned, options: PushOptions): Promise<void> {
  const route = `/builds/${encodeURIComponent(build)}/planned-tests`;
  const body = jsonBody({ hardware: hardware ?? undefined, branch: branch ?? undefined, tests });
  await call(options, { method: "POST", route, body, answer: z.object({}).optional() });
  note(`Added ${plural(tests.length, "planned test")} to build ${build}.`);
}

export function gather(
  paths: string[],
  options: PushOptions,
): { plans: Planned[]; uploads: LocalUpload[]; warnings: string[] } {
  const given = fieldsGiven(options);
  // A wrong value is refused now, not after gigabytes have been sent.
  readFields(Object.entries(given));
  const { files, warnings } = findFiles(paths);
  const { plans, kept, rest } = separateKept(files);
  const uploads = kept.map((upload) => ({ ...upload, fields: { ...upload.fields, ...given } }));
  if (rest.length > 0 || plans.length + kept.length === 0) {
    if (rest.length === 0 && !given.outcome && !given.incomplete)
      throw new Problem(
        422,
        `There is no file to send in ${paths.join(", ")}. To record a test that left none, give --outcome.`,
      );
    const detected = options.detect ? detectFields(rest, given) : {};
    const pairs = Object.entries(detected).map((pair) => pair.join("="));
    if (pairs.length > 0) note(`From this job and machine: ${pairs.join(", ")}`);
    uploads.push({ files: rest, fields: { ...detected, ...given } });
  }
  const relabelled = plans.map((plan) => ({
    ...plan,
    build: given.build ?? plan.build,
    hardware: given.hardware ?? plan.hardware,
  }));
  return { plans: relabelled, uploads, warnings };
}

export function printRuns({ runs }: Pushed, { dryRun, json }: PushOptions): void {
  if (!json) console.log((dryRun && runs.length > 1 ? tableLines(runs) : runs.flatMap(runLines)).join("\n"));
}

/** Prints the last lines, and sets the exit status. */
export function report(pushed: Pushed, options: PushOptions): void {
  process.exitCode = exitStatusOf(pushed.runs, Boolean(options.failOnRegression));
  if (options.json) {
    printJson(pushed);
    return;
  }
  for (const warning of pushed.warnings) note(`Warning: ${warning}`);
  console.log(`\n${tallyOf(pushed.runs)}`);
  if (options.dryRun)
    console.log(
      "This was a dry run: nothing was sent, and the board's history, gate rules and log patterns were not used.",
    );
}

export async function push(paths: string[], options: PushOptions): Promise<void> {
  const { plans, uploads, warnings } = gather(paths, options);
  // Plans go first, so that a push cut short leaves the build incomplete rather than green.
  if (!options.dryRun) for (const plan of plans) await sendPlan(plan, options);
  const [answers, refused]: [Pushed[], string[]] = [[], []];
  for (const upload of uploads) {
    try {
      const answer = await send(upload, options);
      answers.push(answer);
      printRuns(answer, options);
    } catch (error) {
      // One kept upload with a wrong field must not strand those after it.
      if (uploads.length === 1 || !isRefusal(error)) throw error;
      refused.push(`${upload.fields.test ?? "An upload"} was not stored. ${error.message}`);
    }
  }
  const pushed: Pushed = {
    runs: answers.flatMap(({ runs }) => runs),
    files: answers.flatMap(({ files }) => files),
    warnings: uniq([...warnings, ...answers.flatMap((answer) => answer.warnings), ...refused]),
  };
  report(pushed, options);
  if (refused.length > 0) process.exitCode = EXIT.notDelivered;
}
