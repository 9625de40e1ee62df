import fs from "node:fs";
import { z } from "zod";
import { call } from "@/lib/cli/client";
import { fieldsGiven } from "@/lib/cli/push/field-flags";
import { findFiles, type LocalFile } from "@/lib/cli/push/files";
import { gather, type PushOptions, send } from "@/lib/cli/push/push";
import { note, paint, printJson } from "@/lib/cli/terminal";
import { type Bisection, bisectionSchema, type Step } from "@/lib/domain/bisect/bisection";
import { nameOf, shortName } from "@/lib/domain/bisect/commits";
import { readFields } from "@/lib/domain/runs/read-fields";
import { createDecoder, detectEncoding } from "@/lib/util/encoding";
import { printable } from "@/lib/util/printable";
import { isProblem, Problem } from "@/lib/util/problem";
import { BISECT_EXIT } from "./exit-status";
import { checkedOutAt, commitsBetween, commitUnderTest, isAncestor, isBisecting, resolve } from "./git";
import { commitOf, printNext } from "./next";

const COLOUR_AS = { good: "pass", bad: "fail", skip: "invalid" };

function fetchBisection(name: string, options: PushOptions): Promise<Bisection> {
  const route = `/regressions/${encodeURIComponent(name)}/bisection`;
  return call(options, { method: "GET", route, answer: bisectionSchema });
}

/** What the results say that they are of. */
function statedIn(files: LocalFile[], field: "commit" | "build"): string | undefined {
  const texts = files
    .filter(({ name }) => /(?:^|\/)run\.(?:json|ya?ml)$/i.test(name))
    .map(({ file }) => fs.readFileSync(file))
    .map((bytes) => createDecoder(detectEncoding(bytes))(bytes));
  const pattern = new RegExp(`(?:^|[\\s{,])["']?${field}["']?\\s*:\\s*["']?(?!null\\b)([\\w.+/-]+)`);
  return texts.map((text) => pattern.exec(text)?.[1]).find(Boolean);
}

/** The board has no repository, so git's order goes with the run. A commit inside a merged branch has no place. */
function placeOf(commit: string | null, { lastGood, firstBad }: Bisection): Partial<PushOptions> {
  const [good, bad] = [commitOf(lastGood), commitOf(firstBad)];
  if (!commit || !good || !bad) return {};
  const [since, until] = [commitsBetween(good, commit), commitsBetween(commit, bad)];
  const isPlaced = isAncestor(commit, good) || isAncestor(bad, commit) || commitsBetween(good, bad).includes(commit);
  return isPlaced ? { commitsSinceGood: String(since.length), commitsToBad: String(until.length) } : {};
}

/** Resolves to the runs' ids. A commit that left no results is recorded as skipped, so that it is not asked for again. */
async function post(paths: string[], options: PushOptions): Promise<string[]> {
  const idsOf = ({ runs }: { runs: unknown }): string[] =>
    z
      .array(z.object({ id: z.string() }))
      .parse(runs)
      .map(({ id }) => id);
  const ids: string[] = [];
  for (const upload of paths.length > 0 ? gather(paths, options).uploads : [])
    try {
      ids.push(...idsOf(await send(upload, options)));
    } catch (error) {
      if (!isProblem(error) || error.status !== 422) throw error;
      note(error.message);
    }
  if (ids.length > 0) return ids;
  return idsOf(await send({ files: [], fields: { ...fieldsGiven(options), outcome: "skipped" } }, options));
}

async function judge(before: Bisection, given: string[], options: PushOptions): Promise<[Step, Bisection]> {
  const paths = given.filter((path) => fs.existsSync(path));
  const files = paths.length > 0 ? findFiles(paths).files : [];
  const [head, stated] = [commitUnderTest(), options.commit?.toString() || statedIn(files, "commit")];
  // Outside git's own bisection, results that name a build were made elsewhere, and what is checked out says nothing.
  const namesBuild = !isBisecting() && (options.build || statedIn(files, "build"));
  const commit = stated ? (resolve(stated) ?? stated) : namesBuild ? null : head;
  if (isBisecting() && head && commit !== head && !options.commit)
    throw new Problem(
      422,
      `These results are of commit ${stated}, but git is testing ${shortName(head)}. Remove old results before each test.`,
    );
  if (files.length === 0) note(`There are no results in ${given.join(", ")}.`);
  else if (!stated && commit && files.every(({ file }) => fs.statSync(file).mtimeMs < checkedOutAt() - 2000))
    note("Warning: these results are older than the checkout, so they may be of another commit.");
  const fields = { ...placeOf(resolve(commit), before), ...options, commit: commit ?? undefined, bisect: before.name };
  const ids = await post(files.length > 0 ? paths : [], fields);
  const after = await fetchBisection(before.name, options);
  const [step, ...others] = after.steps.filter(({ runIds }) => runIds.some((id) => ids.includes(id)));
  if (!step) throw new Problem(422, "These results are on the board already, and excluded. Test the commit again.");
  if (others.length > 0) throw new Problem(422, "These results are not all of one commit. Name it with --commit.");
  // Every other commit would be skipped for the same reason, each after a whole test.
  if (step.otherCase)
    throw new Problem(422, `${step.reason}. Run the test that regressed, and give the flags that it is pushed with.`);
  return [step, after];
}

export async function bisect(name: string, paths: string[], options: PushOptions): Promise<void> {
  if ([name, ...paths].some((each) => each.trim() === "")) throw new Problem(422, "An argument is empty.");
  readFields(Object.entries(fieldsGiven(options)));
  const before = await fetchBisection(name, options);
  if (paths.length === 0) return printNext(before, Boolean(options.json));
  const [step, { narrowed, cautions }] = await judge(before, paths, options);
  process.exitCode = BISECT_EXIT[step.verdict];
  if (options.json) return printJson({ ...step, narrowed, cautions });
  const tested = step.commit ? shortName(step.commit) : nameOf(step);
  console.log(`${paint(COLOUR_AS[step.verdict], step.verdict)} ${printable(`${tested}: ${step.reason}.`)}`);
  for (const caution of cautions) note(`Warning: ${caution}`);
  if (narrowed) note(`${narrowed.summary}.`);
}
