/** Keeps one comment up to date on the job's pull request. Whatever goes wrong here is only a warning. */
import { setTimeout as sleep } from "node:timers/promises";
import { z } from "zod";
import type { Variables } from "@/lib/cli/push/ci-job";
import { idFor } from "@/lib/util/ids";
import { messageOf } from "@/lib/util/problem";
import { type PullRequest, pullRequestOf } from "./pull-request";
import { Refusal, request } from "./request";

const MOST_PAGES = 100;
const MOST_RETRIES = 3;
/** A job may hold eight GPUs while it waits. */
const LONGEST_WAIT_SECONDS = 65;

const userSchema = z.object({ id: z.number().optional(), type: z.string().optional() });
/** GitHub has `user`, and GitLab `author`. */
const commentsSchema = z.array(
  z.object({ id: z.number(), body: z.string().nullish(), user: userSchema.nullish(), author: userSchema.nullish() }),
);
type Comment = z.infer<typeof commentsSchema>[number];

async function commentsMarked(to: PullRequest, marker: string): Promise<Comment[]> {
  const marked: Comment[] = [];
  // Pages are asked for by number, so that no address in an answer is ever sent the token.
  for (let page = 1; page <= MOST_PAGES; page++) {
    const { answer, headers } = await request(to, { method: "GET", path: `${to.comments}?per_page=100&page=${page}` });
    const comments = commentsSchema.safeParse(answer).data;
    if (!comments) throw new Error(`What answered at ${to.api} is not ${to.forge}'s API.`);
    marked.push(...comments.filter(({ body }) => body?.startsWith(marker)));
    if (!/rel="?next\b/.test(headers.get("link") ?? "") && !headers.get("x-next-page")) return marked;
  }
  throw new Error(`The pull request has over ${MOST_PAGES} pages of comments.`);
}

/** A person may paste the report, marker and all, and a token that can write may be able to edit their comment. */
async function ownAmong(to: PullRequest, marked: Comment[]): Promise<Comment[]> {
  if (marked.every(({ user }) => user?.type === "Bot")) return marked;
  const self = await request(to, { method: "GET", path: "/user" }).then(
    ({ answer }) => userSchema.safeParse(answer).data?.id,
    (error: unknown) => {
      // The token of a GitHub job is an app's, which has no user.
      if (error instanceof Refusal && error.status !== null && error.waitSeconds === null) return undefined;
      throw error;
    },
  );
  return marked.filter(({ user, author }) =>
    self === undefined ? user?.type !== "User" : ((user ?? author)?.id ?? self) === self,
  );
}

/** Resolves to false if the comment has gone, or is not this token's to edit. */
function edited(to: PullRequest, { id }: Comment, body: string): Promise<boolean> {
  return request(to, to.edit(id), { body }).then(
    () => true,
    (error: unknown) => {
      if (error instanceof Refusal && [403, 404].includes(error.status ?? 0) && error.waitSeconds === null)
        return false;
      throw error;
    },
  );
}

export interface Wanted {
  /** Comparisons with one key share a comment. */
  key: string;
  text: string;
  /** Writes over an earlier comment, and starts none. */
  onlyToReplace?: boolean;
}

async function write(to: PullRequest, { key, text, onlyToReplace }: Wanted): Promise<string | null> {
  const marker = `<!-- stressboard ${idFor(key)} -->`;
  const body = `${marker}\n${text.trimEnd()}`;
  let kept = false;
  // Two jobs that end together can each start one, and then neither may be left to go stale.
  for (const own of await ownAmong(to, await commentsMarked(to, marker)))
    if (own.body === body || (await edited(to, own, body))) kept = true;
  if (kept) return `The comment on ${to.forge} is up to date.`;
  if (onlyToReplace) return null;
  await request(to, { method: "POST", path: to.comments }, { body });
  return `Posted a comment on ${to.forge}.`;
}

/** Each try reads the comments again, so one that was stored though its answer was lost is not posted twice. */
async function writeWithRetries(to: PullRequest, wanted: Wanted, retries: number): Promise<string | null> {
  for (let [attempt, waited] = [0, 0]; ; attempt++) {
    try {
      return await write(to, wanted);
    } catch (error) {
      if (!(error instanceof Refusal) || error.waitSeconds === null || attempt >= retries) throw error;
      const seconds = Math.max(error.waitSeconds, 2 ** attempt / 2);
      waited += seconds;
      if (waited > LONGEST_WAIT_SECONDS) throw error;
      await sleep(seconds * 1000);
    }
  }
}

/** Never rejects. Resolves to what to tell the job's log, if anything. */
export async function keepComment(
  wanted: Wanted,
  env: Variables,
  { pullRequest, retries }: { pullRequest?: string; retries: number },
): Promise<string | null> {
  try {
    return await writeWithRetries(pullRequestOf(env, pullRequest), wanted, Math.min(retries, MOST_RETRIES));
  } catch (error) {
    return `Warning: no comment was posted. ${messageOf(error)}`;
  }
}
