import fs from "node:fs";
import { PGlite } from "@electric-sql/pglite";
import { pg_trgm } from "@electric-sql/pglite/contrib/pg_trgm";

interface VirtualFile {
  node: { stream_ops: { fsync?: (stream: { nfd?: number }) => number } };
}

/**
 * Opens PGlite so that a commit is on disk. Left alone it never calls fsync, whatever its settings say, because its
 * file layer has no such operation. This reaches into that layer, so the version is pinned and a test counts the calls.
 */
export async function openDurable(folder: string): Promise<PGlite> {
  const startParams = [
    ...PGlite.defaultStartParams.filter((parameter) => parameter !== "-F"),
    "-c",
    "fsync=on",
    "-c",
    "wal_sync_method=fsync",
  ];
  const database = await PGlite.create(folder, { startParams, extensions: { pg_trgm } });
  const { node } = database.Module.FS.lookupPath("/pglite/data/PG_VERSION", {}) as unknown as VirtualFile;
  node.stream_ops.fsync = ({ nfd }) => {
    if (nfd !== undefined) fs.fsyncSync(nfd);
    return 0;
  };
  return database;
}

/** The first start takes seconds. It works in another folder, so that a kill cannot leave half a database. */
export async function createIfAbsent(folder: string): Promise<void> {
  if (fs.existsSync(folder)) return;
  const fresh = `${folder}.new`;
  fs.rmSync(fresh, { recursive: true, force: true });
  await (await PGlite.create(fresh)).close();
  fs.renameSync(fresh, folder);
}
