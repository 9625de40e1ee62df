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
import type { RunFilter } from "@/lib/domain/runs/filters";
import { getRun } from "@/lib/services/runs/runs";
import { audited } from "@/lib/store/access/audit";
import { flakyCases, groupedFailures, setFailureBug } from "@/lib/store/failures/failures";
import { orNotFound } from "@/lib/util/problem";
import { awaitSignatures } from "./signatures";

const MOST_SUCCESSORS = 200;

export async function listFailures(query: RunFilter & PageQuery): Promise<List<Failure>> {
  await awaitSignatures();
  return readPage(query, (offset, limit) => groupedFailures(query, offset, limit));
}

export async function listFlakyCases(query: RunFilter & PageQuery): Promise<List<FlakyCase>> {
  return readPage(query, (offset, limit) => flakyCases(query, offset, limit));
}

export async function failureOfRun(id: string): Promise<RunFailure> {
  await awaitSignatures();
  const run = await getRun(id);
  const signature = failureOf(run.findings)?.signature;
  const [failure = null] = signature ? await groupedFailures({ signature }, 0, 1) : [];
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
