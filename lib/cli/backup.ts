import fs from "node:fs";
import path from "node:path";
import { chunk } from "es-toolkit";
import { type Restored, restoredSchema } from "@/lib/domain/upkeep/upkeep";
import { BackupFolder, FILES_FOLDER } from "@/lib/services/backup/folder";
import { hasFilesApart, readBackup } from "@/lib/services/backup/read";
import { syncToDisk } from "@/lib/store/sync-to-disk";
import { formatCount, formatTime, plural } from "@/lib/util/display";
import { errorCode, isProblem, Problem } from "@/lib/util/problem";
import { type ClientOptions, call } from "./client";
import { conclude } from "./upkeep";

function contentsOf({ runs, artifacts, madeAt }: Restored): string {
  return `${plural(runs, "run")} and ${plural(artifacts, "file")}, as of ${formatTime(madeAt)}`;
}

async function check(content: AsyncIterable<Buffer>): Promise<Restored> {
  const { madeAt, rows, artifacts, damaged } = await readBackup(content);
  return { madeAt, runs: rows.Run ?? 0, artifacts, damaged };
}

/** A fault of the file's own is named as that, and not taken for one of the connection. */
function fileProblem(action: string, file: string): (error: unknown) => never {
  return (error) => {
    throw isProblem(error) ? error : new Problem(422, `Cannot ${action} ${file} (${errorCode(error)}).`);
  };
}

/** Checks the backup as it is written. The file gets its name only once it is whole and on disk. */
async function save(content: AsyncIterable<Buffer>, file: string): Promise<Restored> {
  const [partial, refuse] = [`${file}.${process.pid}.partial`, fileProblem("write", file)];
  // It holds the webhooks' secrets.
  const handle = await fs.promises.open(partial, "w", 0o600).catch(refuse);
  const interrupt = (): never => {
    fs.rmSync(partial, { force: true });
    process.exit(130);
  };
  process.on("SIGINT", interrupt).on("SIGTERM", interrupt);
  async function* copied(): AsyncGenerator<Buffer> {
    for await (const piece of content) {
      await handle.writeFile(piece).catch(refuse);
      yield piece;
    }
  }
  try {
    const saved = await check(copied());
    await handle.sync().catch(refuse);
    await fs.promises.rename(partial, file).catch(refuse);
    await syncToDisk(path.dirname(file)).catch(refuse);
    return saved;
  } finally {
    process.off("SIGINT", interrupt).off("SIGTERM", interrupt);
    await handle.close();
    fs.rmSync(partial, { force: true });
  }
}

const DATED = /^stressboard-\d{8}T\d{6}Z\.tar\.gz$/;
const isFolder = (target: string): boolean => Boolean(fs.statSync(target, { throwIfNoEntry: false })?.isDirectory());

/** The board sends only the files that the folder lacks. */
async function backUpToFolder(file: string, options: ClientOptions): Promise<void> {
  const folder = new BackupFolder(path.dirname(file));
  // Asked again on each try, so that one which was cut off is carried on.
  async function* held(): AsyncGenerator<Buffer> {
    for (const hashes of chunk(await folder.hashes(), 10_000)) yield Buffer.from(`${hashes.join("\n")}\n`);
  }
  const contents = await call(options, {
    method: "POST",
    route: "/backup",
    body: { type: "text/plain", content: held },
    answer: restoredSchema,
    receive: (content) => save(folder.withoutFiles(content), file),
  });
  await folder.renewNeeded().catch(fileProblem("keep the files of", file));
  const saved = { file, ...contents, newArtifacts: folder.added };
  const files = `Its files, ${formatCount(folder.added)} of them new, are in ${path.join(path.dirname(file), FILES_FOLDER)}, and it needs them.`;
  conclude(saved, `Saved ${contentsOf(saved)}, in ${file}. ${files}`, options);
}

export async function backup(target: string | undefined, options: ClientOptions & { force?: true }): Promise<void> {
  const dated = `stressboard-${new Date().toISOString().replace(/[-:]|\.\d+/g, "")}.tar.gz`;
  const toFolder = target !== undefined && isFolder(target);
  const file = toFolder ? path.join(target, dated) : (target ?? dated);
  const existing = fs.statSync(file, { throwIfNoEntry: false });
  // Typed in place of `restore`, this would put an empty board over the only backup.
  if (existing && !options.force)
    throw new Problem(409, `${file} exists. Give another name, or --force to replace it.`);
  if (existing && !existing.isFile()) throw new Problem(422, `${file} is not a plain file.`);
  if (toFolder) return backUpToFolder(file, options);
  const receive = (content: AsyncIterable<Buffer>): Promise<Restored> => save(content, file);
  const saved = {
    file,
    ...(await call(options, { method: "GET", route: "/backup", answer: restoredSchema, receive })),
  };
  conclude(saved, `Saved ${contentsOf(saved)}, in ${file}.`, options);
}

function latestIn(folder: string): string {
  const latest = fs
    .readdirSync(folder)
    .filter((name) => DATED.test(name))
    .sort()
    .at(-1);
  if (!latest) throw new Problem(422, `${folder} holds no backup that \`stressboard backup\` dated.`);
  return path.join(folder, latest);
}

async function* read(file: string): AsyncGenerator<Buffer> {
  try {
    yield* fs.createReadStream(file, { highWaterMark: 1 << 20 });
  } catch (error) {
    fileProblem("read", file)(error);
  }
}

export async function restore(source: string, options: ClientOptions & { dryRun?: true }): Promise<void> {
  const file = isFolder(source) ? latestIn(source) : source;
  // What comes through a pipe can be read only once, and has no folder.
  const isApart = fs.statSync(file, { throwIfNoEntry: false })?.isFile() && (await hasFilesApart(read(file)));
  const content = (): AsyncIterable<Buffer> =>
    isApart ? new BackupFolder(path.dirname(file)).withFiles(read(file)) : read(file);
  const body = { type: "application/gzip", content };
  const restored = options.dryRun
    ? await check(content())
    : await call(options, { method: "POST", route: "/restore", body, answer: restoredSchema });
  conclude(
    restored,
    `${options.dryRun ? "The backup is whole, and holds" : "Restored"} ${contentsOf(restored)}.`,
    options,
  );
}
