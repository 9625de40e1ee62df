import type { User } from "@/lib/domain/access/tokens";
import { readPage } from "@/lib/domain/api/paging";
import type { List, PageQuery } from "@/lib/domain/api/queries";
import {
  type Failure,
  type FlakyCase,
  failureOf,
  failureStatus,
  type RunFailure,
} from "@/lib/domain/failures/failures";
import { BRANCH_ROLES } from "@/lib/domain/runs/branches";
import type { RunFilter } from "@/lib/domain/runs/filters";
import { getRun } from "@/lib/services/runs/runs";
import { audited } from "@/lib/store/access/audit";
import { groupedFailures, setFailureBug } from "@/lib/store/failures/failures";
import { flakyCases } from "@/lib/store/failures/flaky";
import { hasRunsOnReleaseLines } from "@/lib/store/overview/overview";
import { orNotFound } from "@/lib/util/problem";
import { awaitSignatures } from "./signatures";

const MOST_SUCCESSORS = 200;

/** A board that has nothing on main or a release branch would otherwise seem to have no failures. */
async function tallied(filter: RunFilter): Promise<RunFilter> {
  const needsAll = !filter.branch && !filter.branchRole && !filter.build && !(await hasRunsOnReleaseLines());
  // Naming an experiment or a study asks for its runs.
  return {
    countsFor: filter.experiment || filter.study ? undefined : "tally",
    ...filter,
    ...(needsAll && { branchRole: BRANCH_ROLES.join() }),
  };
}

export async function listFailures({ limit, cursor, ...asked }: RunFilter & PageQuery): Promise<List<Failure>> {
  await awaitSignatures();
  const filter = await tallied(asked);
  return readPage({ limit, cursor }, (offset, most) => groupedFailures(filter, offset, most));
}

export async function listFlakyCases({ limit, cursor, ...asked }: RunFilter & PageQuery): Promise<List<FlakyCase>> {
  const filter = await tallied(asked);
  return readPage({ limit, cursor }, (offset, most) => flakyCases(filter, offset, most));
}

/** Among the runs that count, or among all where none of those has had it. */
async function failuresWith(signature: string, most: number): Promise<Failure[]> {
  const counted = await groupedFailures({ signature, countsFor: "tally" }, 0, most);
  return counted.length > 0 ? counted : groupedFailures({ signature }, 0, most);
}

export async function failureOfRun(id: string): Promise<RunFailure> {
  await awaitSignatures();
  const run = await getRun(id);
  const signature = failureOf(run.findings)?.signature;
  const [failure = null] = signature ? await failuresWith(signature, 1) : [];
  const seenBefore = failure !== null && failure.firstSeen < run.startedAt;
  return { failure, known: seenBefore, status: failure && failureStatus(failure.bug, seenBefore) };
}

export async function linkBug(signature: string, bug: string | null, user: User): Promise<Failure> {
  await awaitSignatures();
  // A signature of an earlier version may stand for several failures now.
  const failures = await groupedFailures({ signature }, 0, MOST_SUCCESSORS);
  const failure = orNotFound(failures[0], `failure ${signature}`);
  const signatures = failures.map((each) => each.signature);
  await audited((tx) => setFailureBug(tx, signatures, bug, user.name), {
    by: user.name,
    action: "failure.linked",
    subject: signature,
    detail: `${failure.message}: ${bug ?? "no bug"}`,
  });
  return { ...failure, bug, status: failureStatus(bug, failure.firstSeen < failure.lastSeen) };
}
