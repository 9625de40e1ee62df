import { spawnSync } from "node:child_process";
import fs from "node:fs";
import { unique } from "@/lib/domain/collections";
import { createDecoder, detectEncoding } from "@/lib/domain/encoding";
import { baseName } from "@/lib/domain/paths";
import { plausibleFields } from "@/lib/domain/read-fields";
import type { LocalFile } from "./files";

type Variables = Record<string, string | undefined>;

/** A pull request is named by its own branch, so that its runs never enter the main branch's history. */
function fieldsFromCi(env: Variables): Variables {
  if (env.GITHUB_ACTIONS)
    return {
      commit: env.GITHUB_SHA,
      branch: env.GITHUB_HEAD_REF || env.GITHUB_REF_NAME,
      ciUrl: env.GITHUB_RUN_ID && `${env.GITHUB_SERVER_URL}/${env.GITHUB_REPOSITORY}/actions/runs/${env.GITHUB_RUN_ID}`,
    };
  if (env.GITLAB_CI)
    return {
      commit: env.CI_COMMIT_SHA,
      branch: env.CI_MERGE_REQUEST_SOURCE_BRANCH_NAME || env.CI_COMMIT_REF_NAME,
      ciUrl: env.CI_JOB_URL,
    };
  if (env.JENKINS_URL || env.BUILD_URL)
    return {
      commit: env.GIT_COMMIT,
      branch:
        env.CHANGE_BRANCH ||
        env.BRANCH_NAME ||
        env.GIT_BRANCH?.replace(/^(?:refs\/heads\/|(?:refs\/remotes\/)?origin\/)/, ""),
      ciUrl: env.BUILD_URL,
    };
  return {};
}

/** The GPU's name, if the machine has one kind. Their number is not taken: a test may use only some. */
function localGpu(): string | undefined {
  const { status, stdout } = spawnSync("nvidia-smi", ["--query-gpu=name", "--format=csv,noheader"], {
    encoding: "utf8",
    timeout: 10_000,
  });
  const names = status === 0 ? unique(stdout.trim().split(/\s*\n\s*/)) : [];
  return names.length === 1 ? names[0] : undefined;
}

function textOf({ file }: LocalFile): string {
  const bytes = fs.readFileSync(file);
  return createDecoder(detectEncoding(bytes))(bytes);
}

/**
 * What this job and machine say of the run. A posted field outranks the files, so a guess is dropped where a
 * `run.json` has the field, and altogether for a history or an archive, which this job may not have made.
 */
export function detectFields(files: LocalFile[], given: Record<string, string>): Record<string, string> {
  const isNamed = (pattern: RegExp) => (file: LocalFile) => pattern.test(baseName(file.name));
  if (files.some(isNamed(/^(?:.+\.)?runs\.jsonl(?:\.gz)?$/i))) return {};
  if (files.filter(({ named }) => named).some(isNamed(/\.(?:tar|tgz|tar\.gz|zip)$/i))) return {};
  const manifests = files.filter(isNamed(/^run\.(?:json|ya?ml)$/i)).map(textOf);
  const isOpen = (name: string): boolean =>
    !(name in given) && !manifests.some((text) => new RegExp(`(?:^|[\\s{,"'])${name}["']?\\s*:`).test(text));
  const guesses = plausibleFields({ ...fieldsFromCi(process.env), hardware: isOpen("hardware") ? localGpu() : null });
  return Object.fromEntries(
    Object.entries(guesses).flatMap(([name, value]) => (isOpen(name) ? [[name, String(value)]] : [])),
  );
}
