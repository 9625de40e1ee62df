/** The pull request that a job runs for, and how its forge is spoken to. All of it comes from the job's variables. */
import { readEvent, saidIn, type Variables } from "@/lib/cli/push/ci-job";

export interface PullRequest {
  forge: "GitHub" | "GitLab";
  api: string;
  token: string;
  headers: Record<string, string>;
  /** The path of its comments, under `api`. */
  comments: string;
  edit(id: number): { method: string; path: string };
  /** What to try when the token is refused. */
  advice: string;
}

function needed(value: string | undefined, lack: string): string {
  if (!value?.trim()) throw new Error(lack);
  return value.trim();
}

function apiAt(value: string | undefined, variable: string): string {
  const address = needed(value, `${variable} is not set.`).replace(/\/+$/, "");
  if (!/^https?:\/\/[^@]+$/i.test(address) || !URL.canParse(address))
    throw new Error(`${variable} must be an http or https address, with no password in it.`);
  return address;
}

function numberAmong(...candidates: (string | undefined)[]): string {
  const number = needed(candidates.find(Boolean), "This job is not for a pull request. Name one with --pull-request.");
  if (!/^\d+$/.test(number)) throw new Error(`A pull request has a number, but "${number}" is none.`);
  return number;
}

function tokenIn(value: string | undefined, lack: string): string {
  const token = needed(value, lack);
  if (!/^[!-~]+$/.test(token)) throw new Error("The forge's token holds characters that no token has.");
  return token;
}

function onGitHub(env: Variables, given?: string): PullRequest {
  const event = readEvent(env.GITHUB_EVENT_PATH);
  const number = numberAmong(
    given,
    saidIn(event, "pull_request.number"),
    saidIn(event, "issue.pull_request") && saidIn(event, "issue.number"),
    saidIn(event, "workflow_run.pull_requests.0.number"),
    saidIn(event, "number"),
    /^refs\/pull\/(\d+)\//.exec(env.GITHUB_REF ?? "")?.[1],
    env.CHANGE_ID,
    env.ghprbPullId,
  );
  const repository = needed(env.GITHUB_REPOSITORY, "GITHUB_REPOSITORY is not set.");
  const issues = `/repos/${repository.split("/").map(encodeURIComponent).join("/")}/issues`;
  const token = tokenIn(env.GITHUB_TOKEN || env.GH_TOKEN, "GITHUB_TOKEN is not set. Pass it in the step's env.");
  return {
    forge: "GitHub",
    api: apiAt(env.GITHUB_API_URL, "GITHUB_API_URL"),
    token,
    headers: { authorization: `Bearer ${token}`, accept: "application/vnd.github+json" },
    comments: `${issues}/${number}/comments`,
    edit: (id) => ({ method: "PATCH", path: `${issues}/comments/${id}` }),
    advice:
      "The job needs the permission pull-requests: write. For a pull request from a fork, its token is read-only.",
  };
}

function onGitLab(env: Variables, given?: string): PullRequest {
  const number = numberAmong(given, env.CI_MERGE_REQUEST_IID, env.gitlabMergeRequestIid, env.CHANGE_ID);
  // A fork's pipeline runs in the fork, and its merge request is in the project that it is for.
  const project = needed(env.CI_MERGE_REQUEST_PROJECT_ID || env.CI_PROJECT_ID, "CI_PROJECT_ID is not set.");
  const comments = `/projects/${encodeURIComponent(project)}/merge_requests/${number}/notes`;
  const token = tokenIn(env.GITLAB_TOKEN, "GITLAB_TOKEN is not set, and CI_JOB_TOKEN may only read comments.");
  return {
    forge: "GitLab",
    api: apiAt(env.CI_API_V4_URL, "CI_API_V4_URL"),
    token,
    headers: { "private-token": token },
    comments,
    edit: (id) => ({ method: "PUT", path: `${comments}/${id}` }),
    advice: "GITLAB_TOKEN needs the api scope, in the project that the merge request is for.",
  };
}

/** No address is assumed, so that a token for a company's own server is never sent to a public one. */
export function pullRequestOf(env: Variables, number?: string): PullRequest {
  if (env.GITHUB_ACTIONS) return onGitHub(env, number);
  if (env.GITLAB_CI) return onGitLab(env, number);
  if (env.GITHUB_API_URL) return onGitHub(env, number);
  if (env.CI_API_V4_URL) return onGitLab(env, number);
  throw new Error("This is not a job of GitHub Actions or GitLab. Elsewhere, set GITHUB_API_URL or CI_API_V4_URL.");
}
