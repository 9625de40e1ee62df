import { sumBy, uniq } from "es-toolkit";
import type { User } from "@/lib/domain/access/tokens";
import { caseLabel } from "@/lib/domain/runs/case-label";
import type { DeletedRuns } from "@/lib/domain/runs/selection";
import { applyAliases, changeEach } from "@/lib/services/ingest/change-runs";
import { filesFreedBy } from "@/lib/services/ingest/freed-files";
import { log } from "@/lib/services/log";
import { eraseFreed } from "@/lib/store/artifacts/freed";
import { countDecisions, decisions } from "@/lib/store/release/decisions";
import { runsLeftInUnnamedCases } from "@/lib/store/runs/read";
import type { RunRecord } from "@/lib/store/runs/rows";
import { formatCount, formatTime } from "@/lib/util/display";
import { Problem } from "@/lib/util/problem";
import { listInWords } from "@/lib/util/text";

async function refuseIfHeld(ids: Set<string>): Promise<void> {
  const holders: string[] = [];
  const held = new Set<string>();
  for await (const { name, runIds } of decisions()) {
    const own = runIds.filter((id) => ids.has(id));
    if (own.length > 0) holders.push(name);
    for (const id of own) held.add(id);
  }
  if (held.size === 0) return;
  const which = `${held.size === 1 ? "Run" : "Runs"} ${listInWords([...held], 3)} ${held.size === 1 ? "is" : "are"}`;
  const ofAll = ids.size > 1 ? ` That is ${formatCount(held.size)} of these ${formatCount(ids.size)}.` : "";
  throw new Problem(
    409,
    `${which} held by ${listInWords(uniq(holders))}.${ofAll} A held run can be excluded, but not deleted. Nothing was deleted.`,
  );
}

/** The run will be gone, so its entry says what it was. */
function describe({ judged }: RunRecord): string {
  const { build, test, startedAt, verdict, summary } = judged;
  const facts = [caseLabel(judged), test, build && `build ${build}`, `started ${formatTime(startedAt)}`];
  return `${facts.filter(Boolean).join(", ")}. Its verdict was ${verdict}: ${summary}`;
}

/** Deletes runs, all or none, and leaves the board as if they had never been posted. */
export async function deleteRuns(ids: string[], user: User): Promise<DeletedRuns> {
  const { records, freed } = await changeEach(ids, user, async (runs) => {
    const decided = await countDecisions();
    await refuseIfHeld(new Set(ids));
    return { runs: [], audit: () => [], deletion: { runs, decided, paths: await filesFreedBy(runs), describe } };
  });
  // A crash joins its test's last case, which these runs may have been the only ones to name.
  const left = await runsLeftInUnnamedCases(uniq(records.map(({ caseId }) => caseId)));
  if (left.length > 0) await applyAliases({ ids: left }, user);
  await eraseFreed().catch((error: unknown) => log.warn({ err: error }, "deleted runs' files will be erased later"));
  return { deleted: records.length, files: freed.length, bytes: sumBy(freed, ({ bytes }) => bytes) };
}
