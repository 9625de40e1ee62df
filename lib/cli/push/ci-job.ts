/** What a CI job's variables say of a run. The plugin's detect.py is the same, and one table of jobs tests both. */
import fs from "node:fs";
import { folderOf } from "@/lib/util/paths";
import { isRecord } from "@/lib/util/text";

export type Variables = Record<string, string | undefined>;

interface PullRequest {
  /** Its own branch, or failing that its number. */
  head?: string;
  /** Who owns the fork that it comes from. */
  fork?: string;
}

interface Job {
  commit?: string;
  branch?: string;
  ciUrl?: string;
  pullRequest?: PullRequest;
}

/** Stands for an owner who is not known, or is the team itself. */
const ANYONE = "pr";
const LONGEST_BRANCH = 200;

/** Both are given as `owner/name`. */
function forkOwner(source: string | undefined, target: string | undefined): string | undefined {
  return source && target && source.toLowerCase() !== target.toLowerCase() ? folderOf(source) || ANYONE : undefined;
}

export function readEvent(file = ""): unknown {
  try {
    return JSON.parse(fs.readFileSync(file, "utf8"));
  } catch {
    // A container may be given the job's variables without this file.
    return undefined;
  }
}

/** What a GitHub event says at a path such as `pull_request.number`. */
export function saidIn(event: unknown, path: string): string | undefined {
  const value = path
    .split(".")
    .reduce(
      (inside, key) => (isRecord(inside) ? inside[key] : Array.isArray(inside) ? inside[Number(key)] : null),
      event,
    );
  return value ? String(value) : undefined;
}

function onGitHub(env: Variables): Job {
  const event = readEvent(env.GITHUB_EVENT_PATH);
  const said = (path: string): string | undefined => saidIn(event, path);
  // A fork that was deleted has no name.
  const forkOf = (source: string | undefined): string | undefined =>
    event && !source ? ANYONE : forkOwner(source, env.GITHUB_REPOSITORY ?? said("repository.full_name"));
  const job = {
    commit: env.GITHUB_SHA,
    branch: env.GITHUB_REF_NAME,
    ciUrl: env.GITHUB_RUN_ID && `${env.GITHUB_SERVER_URL}/${env.GITHUB_REPOSITORY}/actions/runs/${env.GITHUB_RUN_ID}`,
  };
  // Under pull_request_target, workflow_run and issue_comment, GITHUB_SHA is the main branch's, and so is its build.
  if (env.GITHUB_HEAD_REF)
    return {
      ...job,
      commit: env.GITHUB_EVENT_NAME === "pull_request_target" ? said("pull_request.head.sha") : job.commit,
      branch: env.GITHUB_HEAD_REF,
      pullRequest: { head: env.GITHUB_HEAD_REF, fork: forkOf(said("pull_request.head.repo.full_name")) },
    };
  if (said("issue.pull_request"))
    return { ciUrl: job.ciUrl, pullRequest: { head: said("issue.number"), fork: ANYONE } };
  const head = said("workflow_run.head_branch");
  const followed = { ...job, commit: said("workflow_run.head_sha"), branch: head };
  if (said("workflow_run.event")?.startsWith("pull_request"))
    return { ...followed, pullRequest: { head, fork: forkOf(said("workflow_run.head_repository.full_name")) } };
  return head && head !== job.branch ? followed : job;
}

function onGitLab(env: Variables): Job {
  const head = env.CI_MERGE_REQUEST_SOURCE_BRANCH_NAME || env.CI_EXTERNAL_PULL_REQUEST_SOURCE_BRANCH_NAME;
  // CI_PROJECT_PATH is where the pipeline runs, which may be the fork itself.
  const fork =
    forkOwner(env.CI_MERGE_REQUEST_SOURCE_PROJECT_PATH, env.CI_MERGE_REQUEST_PROJECT_PATH || env.CI_PROJECT_PATH) ??
    forkOwner(env.CI_MERGE_REQUEST_SOURCE_PROJECT_ID, env.CI_MERGE_REQUEST_PROJECT_ID || env.CI_PROJECT_ID) ??
    forkOwner(env.CI_EXTERNAL_PULL_REQUEST_SOURCE_REPOSITORY, env.CI_EXTERNAL_PULL_REQUEST_TARGET_REPOSITORY);
  return {
    commit: env.CI_COMMIT_SHA,
    branch: head || env.CI_COMMIT_REF_NAME,
    ciUrl: env.CI_JOB_URL,
    pullRequest: head ? { head, fork } : undefined,
  };
}

/** From a multibranch project, the GitHub Pull Request Builder or the GitLab plugin. */
function pullRequestOnJenkins(env: Variables): PullRequest | undefined {
  if (env.CHANGE_ID || env.CHANGE_BRANCH) return { head: env.CHANGE_BRANCH || env.CHANGE_ID, fork: env.CHANGE_FORK };
  if (env.ghprbPullId) {
    const source = /([^/:]+\/[^/]+?)(?:\.git)?$/.exec(env.ghprbAuthorRepoGitUrl ?? "")?.[1];
    return { head: env.ghprbSourceBranch || env.ghprbPullId, fork: forkOwner(source, env.ghprbGhRepository) };
  }
  if (!env.gitlabMergeRequestIid) return undefined;
  const project = (side: string): string => `${env[`gitlab${side}Namespace`]}/${env[`gitlab${side}RepoName`]}`;
  return { head: env.gitlabSourceBranch, fork: forkOwner(project("Source"), project("Target")) };
}

function onJenkins(env: Variables): Job {
  const checkedOut = env.GIT_BRANCH?.replace(/^(?:refs\/heads\/|(?:refs\/remotes\/)?origin\/)/, "");
  return {
    commit: env.GIT_COMMIT,
    branch: env.CHANGE_BRANCH || env.BRANCH_NAME || checkedOut,
    ciUrl: env.BUILD_URL,
    pullRequest: pullRequestOnJenkins(env),
  };
}

function jobOf(env: Variables): Job {
  if (env.GITHUB_ACTIONS) return onGitHub(env);
  if (env.GITLAB_CI) return onGitLab(env);
  return env.JENKINS_URL || env.BUILD_URL ? onJenkins(env) : {};
}

/** A pull request's runs must join no history but its own. Git allows no colon in a branch, so `alice:main` is none. */
function branchOf({ branch, pullRequest }: Job): string | undefined {
  if (!pullRequest) return branch;
  const isOwnName = branch && !pullRequest.fork && !/^(?:main|master)$/.test(branch);
  return isOwnName ? branch : `${pullRequest.fork || ANYONE}:${pullRequest.head ?? ""}`;
}

export function describeJob(env: Variables): { fields: Variables; isPullRequest: boolean } {
  const job = jobOf(env);
  // A branch too long for its field would be dropped, and a run with none is on main.
  const branch = branchOf(job)?.slice(0, LONGEST_BRANCH);
  return { fields: { commit: job.commit, branch, ciUrl: job.ciUrl }, isPullRequest: Boolean(job.pullRequest) };
}
