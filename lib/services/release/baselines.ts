import { pick, uniq } from "es-toolkit";
import { type Frozen, freeze, revise } from "@/lib/analysis/release/baseline";
import { leftOutAs } from "@/lib/analysis/release/references";
import type { User } from "@/lib/domain/access/tokens";
import type { Baseline, FrozenRun, NewBaseline, NewRevision, ReleaseRun } from "@/lib/domain/release/baselines";
import { caseLabel } from "@/lib/domain/runs/case-label";
import { type Reason, whyNotCounted } from "@/lib/domain/runs/counting";
import { CASE_FIELDS } from "@/lib/domain/runs/fields";
import { toRow } from "@/lib/services/runs/runs";
import { recordAudit } from "@/lib/store/access/audit";
import { type Db, transaction } from "@/lib/store/db";
import { baselineRevisions, findBaseline, insertBaseline, type StoredBaseline } from "@/lib/store/release/baselines";
import { refuseIfDeleted } from "@/lib/store/release/decisions";
import { runIdsStarting, runsWithIds } from "@/lib/store/release/runs";
import { orNotFound, Problem } from "@/lib/util/problem";
import { compareNaturally } from "@/lib/util/text";
import { readBuild } from "./builds";
import { inCurrentCases, withCurrentCaseIds } from "./merged-cases";

export { listBaselines } from "@/lib/store/release/baselines";

const NO_NUMBERS = "Every one of these runs failed, is invalid or is shortened, so none gives reference numbers.";

const FAULTS = new Map<Reason | null, string>([
  ["trial", "is an experiment's trial"],
  ["study", "is in a study"],
  ["bisection", "is part of a bisection"],
  ["excluded", "is excluded"],
]);

function shown(run: ReleaseRun): FrozenRun {
  return {
    ...pick(run, [...CASE_FIELDS, "id", "caseId", "test", "build", "startedAt"]),
    metrics: toRow(run).metrics,
    score: run.gatedScore?.value ?? null,
  };
}

export async function getBaseline(name: string, revision?: number): Promise<Baseline> {
  const what = `${revision ? `revision ${revision} of ` : ""}baseline ${name}`;
  const { runs, leftOut, ...row } = orNotFound(await findBaseline(name, revision), what);
  const inOrder = (all: ReleaseRun[]): ReleaseRun[] =>
    all.toSorted((a, b) => compareNaturally(caseLabel(a), caseLabel(b)));
  return {
    ...row,
    runs: inOrder(runs).map(shown),
    leftOut: inOrder(leftOut).flatMap((run) => {
      const why = leftOutAs(run);
      return why ? [{ ...shown(run), ...why }] : [];
    }),
    revisions: await baselineRevisions(name),
  };
}

/** Review shows only the start of an id. */
async function wholeRunId(given: string): Promise<string> {
  const [only, another] = /^[0-9a-f]{8,19}$/.test(given) ? await runIdsStarting(given, 2) : [];
  if (another) throw new Problem(422, `runIds has ${given}, with which several runs' ids begin. Give more of it.`);
  return only ?? given;
}

/** The note is the author's, followed by what was left out of a build. */
async function chosenRuns({
  build,
  runIds = [],
  note,
}: Omit<NewBaseline, "name">): Promise<{ runs: ReleaseRun[]; note: string | null }> {
  if (build) {
    const { runs, notes } = await readBuild(build);
    if (runs.length === 0) throw new Problem(422, `build ${build} has no runs. Trials and excluded runs do not count.`);
    return {
      runs,
      note: [note, ...notes.map((each) => (note ? `(${each})` : each))].filter(Boolean).join(" ") || null,
    };
  }
  const ids = await Promise.all(runIds.map(wholeRunId));
  const runs = await runsWithIds(ids);
  const byId = new Map(runs.map((run) => [run.id, run]));
  for (const id of ids) {
    const run = byId.get(id);
    const fault = run ? FAULTS.get(whyNotCounted("build", run)) : "does not exist";
    if (fault) throw new Problem(422, `runIds names run ${id}, which ${fault}.`);
  }
  return { runs, note: note ?? null };
}

export async function saveBaseline(
  tx: Db,
  row: Pick<StoredBaseline, "name" | "revision" | "build" | "note">,
  frozen: Frozen,
  user: User,
): Promise<void> {
  if (frozen.runs.length === 0) throw new Problem(422, NO_NUMBERS);
  const isFirst = row.revision === 1;
  if (!(await insertBaseline(tx, { ...row, ...frozen, author: user.name })))
    throw new Problem(
      409,
      isFirst
        ? `There is already a baseline ${row.name}, and it is frozen. Choose another name, or add a revision to it.`
        : `Baseline ${row.name} was revised by someone else just now. Look at it, and try again.`,
    );
  await refuseIfDeleted(
    tx,
    [...frozen.runs, ...frozen.leftOut].map(({ id }) => id),
  );
  await recordAudit(tx, {
    by: user.name,
    action: isFirst ? "baseline.created" : "baseline.revised",
    subject: row.name,
    detail: `Revision ${row.revision}: ${frozen.summary.change}${row.note ? `. ${row.note}` : ""}`,
  });
}

export async function createBaseline({ name, ...source }: NewBaseline, user: User): Promise<Baseline> {
  const { runs, note } = await chosenRuns(source);
  const builds = uniq(runs.map(({ build }) => build));
  const row = { name, revision: 1, build: builds.length === 1 ? (builds[0] ?? null) : null, note };
  await transaction((tx) => saveBaseline(tx, row, freeze(runs), user));
  return getBaseline(name, 1);
}

export async function reviseBaseline(name: string, { caseIds, ...source }: NewRevision, user: User): Promise<Baseline> {
  const current = orNotFound(await findBaseline(name), `baseline ${name}`);
  const { runs, note } = await chosenRuns(source);
  const wanted = new Set(
    (await withCurrentCaseIds((caseIds ?? []).map((caseId) => ({ caseId })))).map(({ caseId }) => caseId),
  );
  const present = new Set(runs.map(({ caseId }) => caseId));
  const absent = [...wanted].find((caseId) => !present.has(caseId));
  if (absent) throw new Problem(422, `caseIds names case ${absent}, which none of these runs belongs to.`);
  const chosen = caseIds ? runs.filter(({ caseId }) => wanted.has(caseId)) : runs;
  const frozen = revise(await inCurrentCases([...current.runs, ...current.leftOut]), chosen);
  if (!frozen) throw new Problem(422, NO_NUMBERS);
  const row = { name, revision: current.revision + 1, build: current.build, note };
  await transaction((tx) => saveBaseline(tx, row, frozen, user));
  return getBaseline(name, row.revision);
}
