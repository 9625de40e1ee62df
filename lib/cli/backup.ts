import fs from "node:fs";
import path from "node:path";
import { type Restored, restoredSchema } from "@/lib/domain/upkeep/upkeep";
import { readBackup } from "@/lib/services/backup/read";
import { syncToDisk } from "@/lib/store/sync-to-disk";
import { formatTime, plural } from "@/lib/util/display";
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
    for await (const chunk of content) {
      await handle.writeFile(chunk).catch(refuse);
      yield chunk;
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

export async function backup(target: string, options: ClientOptions & { force?: true }): Promise<void> {
  const dated = `stressboard-${new Date().toISOString().replace(/[-:]|\.\d+/g, "")}.tar.gz`;
  const isFolder = fs.statSync(target, { throwIfNoEntry: false })?.isDirectory();
  const file = isFolder ? path.join(target, dated) : target;
  const existing = fs.statSync(file, { throwIfNoEntry: false });
  // Typed in place of `restore`, this would put an empty board over the only backup.
  if (existing && !options.force)
    throw new Problem(409, `${file} exists. Give another name, or --force to replace it.`);
  if (existing && !existing.isFile()) throw new Problem(422, `${file} is not a plain file.`);
  const receive = (content: AsyncIterable<Buffer>): Promise<Restored> => save(content, file);
  const saved = {
    file,
    ...(await call(options, { method: "GET", route: "/backup", answer: restoredSchema, receive })),
  };
  conclude(saved, `Saved ${contentsOf(saved)}, in ${file}.`, options);
}

export async function restore(file: string, options: ClientOptions & { dryRun?: true }): Promise<void> {
  const refuse = fileProblem("read", file);
  async function* content(): AsyncGenerator<Buffer> {
    try {
      yield* fs.createReadStream(file, { highWaterMark: 1 << 20 });
    } catch (error) {
      refuse(error);
    }
  }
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
