import { pathToFileURL } from "node:url";
import { uniqBy } from "es-toolkit";
import { dataPath } from "@/lib/store/data-folder";
import { checkFolder } from "@/lib/store/disk-room";
import { DAY_MS } from "@/lib/util/display";
import { orNotFound, Problem } from "@/lib/util/problem";
import type { Backend, BucketSettings } from "./backend";
import { type BlockFile, openBlockFile } from "./block-file";
import { disk } from "./disk";

const PUTS_AT_ONCE = 8;
const shared = globalThis as { stressboardBucket?: Promise<Backend> };

export function bucketSettings(): BucketSettings | null {
  const { env } = process;
  const name = env.STRESSBOARD_S3_BUCKET?.trim();
  const endpoint = env.STRESSBOARD_S3_ENDPOINT || env.AWS_ENDPOINT_URL_S3 || env.AWS_ENDPOINT_URL || undefined;
  if (!name && env.STRESSBOARD_S3_ENDPOINT)
    throw new Problem(500, "STRESSBOARD_S3_ENDPOINT is set, so name a bucket in STRESSBOARD_S3_BUCKET too.");
  if (!name) return null;
  if (/[/:]/.test(name))
    throw new Problem(500, "STRESSBOARD_S3_BUCKET takes only a bucket's name. A folder goes in STRESSBOARD_S3_PREFIX.");
  if (endpoint && !(/^https?:\/\//.test(endpoint) && URL.canParse(endpoint)))
    throw new Problem(500, "STRESSBOARD_S3_ENDPOINT must look like https://host:port.");
  const folders = (env.STRESSBOARD_S3_PREFIX ?? "").split("/").filter(Boolean);
  return {
    name,
    prefix: folders.map((folder) => `${folder}/`).join(""),
    endpoint,
    pathStyle: /^(?:1|true)$/i.test(env.STRESSBOARD_S3_PATH_STYLE || String(Boolean(endpoint))),
  };
}

async function loadBucket(settings: BucketSettings): Promise<Backend> {
  const file = pathToFileURL(process.env.STRESSBOARD_BUCKET_FILE ?? "").href;
  const { openBucket }: typeof import("./bucket") = await import(/* turbopackIgnore: true */ file);
  return openBucket(settings);
}

async function backend(): Promise<Backend> {
  const settings = bucketSettings();
  if (!settings) return disk;
  shared.stressboardBucket ??= loadBucket(settings);
  return shared.stressboardBucket;
}

export async function checkArtifactStore(): Promise<void> {
  await (await backend()).check?.();
}

/**
 * Whether this server could store a post. A bucket is not asked: it is away for every server alike, and a load
 * balancer would then take away the reads as well.
 */
export async function checkOwnFolders(): Promise<void> {
  await checkFolder("staging", dataPath("staging"));
  if (!bucketSettings()) await disk.check?.();
}

export async function sweepArtifactStore(): Promise<void> {
  await (await backend()).sweep?.(new Date(Date.now() - DAY_MS));
}

/**
 * Stores a block file, replacing any under that hash. It is durable when this resolves. The file must be synced and in
 * a staging folder, and stays there, so that it can be stored again if a deletion erases it.
 */
export async function keepArtifact(sha256: string, stagedFile: string): Promise<void> {
  await (await backend()).put(sha256, stagedFile);
}

/** Stores those that are staged. It settles only when no put is under way, so that their folder can be removed. */
export async function keepArtifacts(files: { sha256: string; file: string }[]): Promise<void> {
  const waiting = uniqBy(files, ({ sha256 }) => sha256).filter(({ file }) => file);
  const failures: unknown[] = [];
  async function putInTurn(): Promise<void> {
    for (let next = waiting.pop(); next && failures.length === 0; next = waiting.pop())
      await keepArtifact(next.sha256, next.file).catch((error: unknown) => failures.push(error));
  }
  await Promise.all(Array.from({ length: Math.min(PUTS_AT_ONCE, waiting.length) }, putInTurn));
  if (failures.length > 0) throw failures[0];
}

export async function openArtifact(sha256: string): Promise<BlockFile> {
  return openBlockFile(orNotFound(await (await backend()).open(sha256), `artifact with the hash ${sha256}`));
}

/** Dropping what is not there is no error. */
export async function dropArtifact(sha256: string): Promise<void> {
  await (await backend()).drop(sha256);
}
