import { spawnSync } from "node:child_process";
import fs from "node:fs";
import { uniq } from "es-toolkit";
import { plausibleFields } from "@/lib/domain/runs/read-fields";
import { createDecoder, detectEncoding } from "@/lib/util/encoding";
import { isArchiveName, withoutCompressionEnding } from "@/lib/util/packing";
import { baseName } from "@/lib/util/paths";
import { describeJob } from "./ci-job";
import type { LocalFile } from "./files";

/** The GPU's name, if the machine has one kind. Their number is not taken: a test may use only some. */
function localGpu(): string | undefined {
  const { status, stdout } = spawnSync("nvidia-smi", ["--query-gpu=name", "--format=csv,noheader"], {
    encoding: "utf8",
    timeout: 10_000,
  });
  const names = status === 0 ? uniq(stdout.trim().split(/\s*\n\s*/)) : [];
  return names.length === 1 ? names[0] : undefined;
}

function textOf({ file }: LocalFile): string {
  const bytes = fs.readFileSync(file);
  return createDecoder(detectEncoding(bytes))(bytes);
}

/**
 * What this job and machine say of the run. A posted field outranks the files, so a guess is dropped where a
 * `run.json` has the field, and altogether for a history or an archive, which this job may not have made. Only a
 * pull request's branch is given to an archive, since without one its runs would be on main.
 */
export function detectFields(files: LocalFile[], given: Record<string, string>): Record<string, string> {
  const isHistory = ({ name }: LocalFile): boolean =>
    /^(?:.+\.)?runs\.jsonl$/i.test(baseName(withoutCompressionEnding(name)));
  if (files.some(isHistory)) return {};
  const manifests = files.filter(({ name }) => /^run\.(?:json|ya?ml)$/i.test(baseName(name))).map(textOf);
  const isOpen = (name: string): boolean =>
    !(name in given) && !manifests.some((text) => new RegExp(`(?:^|[\\s{,"'])${name}["']?\\s*:`).test(text));
  const job = describeJob(process.env);
  const guesses = plausibleFields(
    files.some(({ named, name }) => named && isArchiveName(name))
      ? { branch: job.isPullRequest ? job.fields.branch : null }
      : { ...job.fields, hardware: isOpen("hardware") ? localGpu() : null },
  );
  return Object.fromEntries(
    Object.entries(guesses).flatMap(([name, value]) => (isOpen(name) ? [[name, String(value)]] : [])),
  );
}
