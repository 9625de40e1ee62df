import type { User } from "@/lib/domain/access";
import { type Failure, type FlakyCase, failureStatus, type RunFailure } from "@/lib/domain/failures";
import { readPage } from "@/lib/domain/paging";
import { orNotFound } from "@/lib/domain/problem";
import type { List, PageQuery, RunFilter } from "@/lib/domain/queries";
import { audited } from "@/lib/store/audit";
import { flakyCases, groupedFailures, setFailureBug } from "@/lib/store/failures";
import { summariseChanges } from "./history/summarise";
import { getRun } from "./runs";

export function listFailures(query: RunFilter & PageQuery): Promise<List<Failure>> {
  return readPage(query, (offset, limit) => groupedFailures(query, offset, limit));
}

export async function listFlakyCases(query: RunFilter & PageQuery): Promise<List<FlakyCase>> {
  await summariseChanges();
  return readPage(query, (offset, limit) => flakyCases(query, offset, limit));
}

export async function failureOfRun(id: string): Promise<RunFailure> {
  const run = await getRun(id);
  const [first] = run.findings;
  // Noise after a shutdown has the words of a real failure, and is none.
  const signature = first?.severity === "fatal" || first?.role === "cause" ? first.signature : null;
  const [failure = null] = signature ? await groupedFailures({ signature }, 0, 1) : [];
  const seenBefore = failure !== null && failure.firstSeen < run.startedAt;
  return { failure, known: seenBefore, status: failure && failureStatus(failure.bug, seenBefore) };
}

export async function linkBug(signature: string, bug: string | null, user: User): Promise<Failure> {
  const failure = orNotFound((await groupedFailures({ signature }, 0, 1))[0], `failure ${signature}`);
  await audited((tx) => setFailureBug(tx, signature, bug, user.name), {
    by: user.name,
    action: "failure.linked",
    subject: signature,
    detail: `${failure.message}: ${bug ?? "no bug"}`,
  });
  return { ...failure, bug, status: failureStatus(bug, failure.firstSeen < failure.lastSeen) };
}
