import { uniqueBy } from "@/lib/domain/collections";
import type { Upload } from "@/lib/domain/upload";
import { afterRunsChange } from "@/lib/services/history/rejudge";
import { announceRuns } from "@/lib/services/notifications/announce";
import { transaction } from "@/lib/store/db";
import type { RunToWrite } from "@/lib/store/runs/rows";
import { insertRuns } from "@/lib/store/runs/write";
import { insertUploads } from "@/lib/store/uploads";
import { together } from "./together";

interface Post {
  upload: Upload;
  runs: RunToWrite[];
  /** Those that webhooks should hear of. */
  fresh: RunToWrite[];
}

/** `known` is a new upload whose runs all came before, as the lines of a history may. */
type Outcome = "new" | "known" | "retry";

function store(posts: Post[]): Promise<Outcome[]> {
  return transaction(async (tx) => {
    const distinct = uniqueBy(posts, ({ upload }) => upload.id);
    const ids = await insertUploads(
      tx,
      distinct.map(({ upload }) => upload),
    );
    const stored = distinct.filter(({ upload }) => ids.has(upload.id));
    const withNewRuns = await insertRuns(tx, stored);
    await announceRuns(
      tx,
      stored.flatMap(({ fresh }) => fresh),
    );
    return posts.map((post) => (stored.includes(post) ? (withNewRuns.has(post.upload.id) ? "new" : "known") : "retry"));
  });
}

async function storeAndJudge(posts: Post[]): Promise<Outcome[]> {
  const outcomes = await store(posts);
  await afterRunsChange(posts.flatMap(({ runs }) => runs));
  return outcomes;
}

const MOST_RUNS_TO_SHARE = 50;
const withOthers = together(storeAndJudge);

/** Stores a post and judges its runs. Small posts that arrive together share their statements and their syncs. */
export async function commit(post: Post): Promise<Outcome> {
  return post.runs.length > MOST_RUNS_TO_SHARE ? ((await storeAndJudge([post]))[0] ?? "retry") : withOthers(post);
}
