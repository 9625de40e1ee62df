import { uniqBy, zip } from "es-toolkit";
import { withBisections } from "@/lib/services/bisect/between";
import { CASES_AT_ONCE, casesOf, judgeCases, judgeLocked, judgeNew } from "@/lib/services/regressions/rejudge";
import { announceRuns } from "@/lib/services/webhooks/announce";
import { transaction } from "@/lib/store/db";
import { beginImport } from "@/lib/store/ingest/imports";
import { insertUploads } from "@/lib/store/ingest/uploads";
import { insertRuns } from "@/lib/store/runs/insert";
import { runsWithIds } from "@/lib/store/runs/read";
import { familyOf, type RunToWrite, type StoredRun } from "@/lib/store/runs/rows";
import { lockFamilies } from "@/lib/store/runs/write";
import { orNotFound } from "@/lib/util/problem";
import { batched } from "./batched";
import { needsSlices, type Post, storeInSlices } from "./in-slices";

export interface Committed {
  /** `known` is a new upload whose runs all came before, as the lines of a history may. */
  outcome: "new" | "known" | "retry";
  runs: StoredRun[];
}

/** Asked by each post for itself, this would make it wait for the database twice. */
async function withBisectionsMarked(posts: Post[]): Promise<Post[]> {
  const all = posts.flatMap(({ runs }) => runs);
  const marked = new Map(zip(all, await withBisections(all)));
  const latest = (run: RunToWrite): RunToWrite => marked.get(run) ?? run;
  return posts.map(({ upload, runs, fresh }) => ({ upload, runs: runs.map(latest), fresh: fresh.map(latest) }));
}

async function storeAndJudge(given: Post[]): Promise<Committed[]> {
  const posts = await withBisectionsMarked(given);
  const { stored, withNewRuns, finished, waiting } = await transaction(async (tx) => {
    const distinct = uniqBy(posts, ({ upload }) => upload.id);
    await lockFamilies(
      tx,
      distinct.flatMap(({ runs }) => runs.map(({ judged }) => familyOf(judged))),
    );
    const ids = await insertUploads(
      tx,
      distinct.map(({ upload }) => upload),
    );
    const stored = distinct.filter(({ upload }) => ids.has(upload.id));
    const { withNewRuns, finished } = await insertRuns(tx, stored, judgeNew);
    await announceRuns(
      tx,
      stored.flatMap(({ fresh }) => fresh),
    );
    const runs = stored.flatMap((post) => post.runs).filter(({ id }) => !finished.has(id));
    const isShort = runs.length > 0 && runs.length <= CASES_AT_ONCE;
    const waiting = isShort ? await judgeLocked(tx, casesOf(runs)) : casesOf(runs);
    return { stored, withNewRuns, finished, waiting };
  });
  // The first try of a retry may not have been judged yet.
  await judgeCases([...waiting, ...casesOf(posts.flatMap((post) => (stored.includes(post) ? [] : post.runs)))]);
  const others = await runsWithIds(
    stored.flatMap(({ upload }) => upload.answer.runIds).filter((id) => !finished.has(id)),
  );
  const byId = new Map([...finished, ...others.map((run) => [run.id, run] as const)]);
  return posts.map((post) => ({
    outcome: stored.includes(post) ? (withNewRuns.has(post.upload.id) ? "new" : "known") : "retry",
    runs: post.upload.answer.runIds.flatMap((id) => byId.get(id) ?? []),
  }));
}

async function storeAsImport(given: Post): Promise<Committed> {
  const [post = given] = await withBisectionsMarked([given]);
  const { upload } = post;
  const isNew = await transaction(async (tx) => {
    await lockFamilies(tx, []);
    if ((await insertUploads(tx, [upload])).size === 0) return false;
    await beginImport(tx, upload.id);
    return true;
  });
  if (!isNew) return { outcome: "retry", runs: [] };
  const outcome = (await storeInSlices(post)) ? "new" : "known";
  return { outcome, runs: await runsWithIds(upload.answer.runIds) };
}

const withOthers = batched(storeAndJudge);

/** Stores a post and judges its runs. Small posts that arrive together share their statements and their sync. */
export async function commit(post: Post): Promise<Committed> {
  if (needsSlices(post)) return storeAsImport(post);
  if (post.runs.length <= CASES_AT_ONCE) return withOthers(post);
  // A large post would hold up the others.
  return orNotFound((await storeAndJudge([post]))[0], "such upload");
}
