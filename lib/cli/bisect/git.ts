/** What the checkout in the working folder knows of commits. */
import { spawnSync } from "node:child_process";
import fs from "node:fs";
import { Problem } from "@/lib/util/problem";

function git(...args: string[]): string | null {
  const { status, stdout } = spawnSync("git", args, { encoding: "utf8", maxBuffer: 256 << 20 });
  return status === 0 ? stdout.trim() : null;
}

export const isCheckout = (): boolean => git("rev-parse", "--git-dir") !== null;

/** The whole hash of a commit, tag or branch. A name from the board is never taken for one of git's options. */
export function resolve(name: string | null | undefined): string | null {
  return name && !name.startsWith("-") ? git("rev-parse", "--verify", "--quiet", `${name}^{commit}`) : null;
}

/** `git bisect --no-checkout` leaves HEAD alone. */
export const commitUnderTest = (): string | null => resolve("BISECT_HEAD") ?? resolve("HEAD");

const ownFile = (name: string): string => git("rev-parse", "--git-path", name) ?? "";

export const isBisecting = (): boolean => fs.existsSync(ownFile("BISECT_START"));

/** In epoch milliseconds. */
export const checkedOutAt = (): number => fs.statSync(ownFile("HEAD"), { throwIfNoEntry: false })?.mtimeMs ?? 0;

export const isAncestor = (commit: string, of: string): boolean =>
  git("merge-base", "--is-ancestor", commit, of) !== null;

/** The branch's own commits after `from` and up to `to`, oldest first. A merge is one of them. */
export function commitsBetween(from: string, to: string): string[] {
  const listed = git("rev-list", "--first-parent", "--reverse", `${from}..${to}`, "--");
  if (listed === null) throw new Problem(422, `git cannot list the commits from ${from} to ${to}.`);
  return listed.split("\n").filter(Boolean);
}

export const subjectOf = (commit: string): string =>
  git("log", "-1", "--no-show-signature", "--format=%s", commit, "--") ?? "";

export const isMerge = (commit: string): boolean => resolve(`${commit}^2`) !== null;
