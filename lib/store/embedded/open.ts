// This reaches into PGlite's internals, so its version is pinned, and tests count the syncs and fill a disk.
import fs from "node:fs";
import path from "node:path";
import { type Extension, PGlite } from "@electric-sql/pglite";
import { pg_trgm } from "@electric-sql/pglite/contrib/pg_trgm";
import { chunk } from "es-toolkit";
import { syncToDisk } from "@/lib/store/sync-to-disk";

/** Emscripten's layer over Node's files. */
interface FileLayer {
  stream_ops: { fsync?: (stream: { nfd?: number; node: unknown }) => number };
  realPath(node: unknown): string;
  /** Turns Node's error into an errno for PostgreSQL. */
  tryFSOperation(operation: () => void): void;
}

/** The status of the exception by which PGlite handles an ordinary SQL error. */
const SQL_ERROR = 100;

function addSync(layer: FileLayer): void {
  layer.stream_ops.fsync = ({ nfd, node }) => {
    layer.tryFSOperation(() => {
      // A folder is opened with no descriptor behind it.
      const descriptor = nfd ?? fs.openSync(layer.realPath(node), "r");
      try {
        fs.fsyncSync(descriptor);
      } finally {
        if (nfd === undefined) fs.closeSync(descriptor);
      }
    });
    return 0;
  };
}

/** Left alone PGlite never calls fsync, whatever its settings say. This is in place before any crash recovery. */
const realSync: Extension = {
  name: "sync",
  setup: async (_database, options) => ({
    emscriptenOpts: {
      ...options,
      preRun: [...(options.preRun ?? []), (module: { NODEFS: FileLayer }) => addSync(module.NODEFS)],
    },
  }),
};

/**
 * When PostgreSQL panics, as when it cannot write its log, it must restart and recover. PGlite would swallow the panic
 * and carry on from the middle of a commit.
 */
function exitOnPanic({ Module }: PGlite): void {
  const step = Module._PostgresMainLoopOnce;
  Module._PostgresMainLoopOnce = () => {
    try {
      step();
    } catch (error) {
      if (Object(error).status === SQL_ERROR) throw error;
      console.error(`The embedded database failed: ${Object(error).message ?? error}`);
      process.exit(1);
    }
  };
}

/** All of `shared_buffers` is resident from the start, and the system's own cache holds what does not fit. */
const SETTINGS = [
  "shared_buffers=32MB",
  "fsync=on",
  "wal_sync_method=fsync",
  "default_toast_compression=lz4",
  "random_page_cost=1.1",
];

/** Opens PGlite so that a commit is on disk. */
export async function openDurable(folder: string): Promise<PGlite> {
  const startParams = [
    ...PGlite.defaultStartParams.filter((parameter) => parameter !== "-F"),
    ...SETTINGS.flatMap((setting) => ["-c", setting]),
  ];
  const database = await PGlite.create(folder, { startParams, extensions: { pg_trgm, realSync } });
  exitOnPanic(database);
  return database;
}

/** The first start takes seconds. It works in another folder, so that a kill cannot leave half a database. */
export async function createIfAbsent(folder: string): Promise<void> {
  if (fs.existsSync(folder)) return;
  const fresh = `${folder}.new`;
  fs.rmSync(fresh, { recursive: true, force: true });
  await (await PGlite.create(fresh)).close();
  const names = ["", ...fs.readdirSync(fresh, { recursive: true, encoding: "utf8" })];
  for (const batch of chunk(names, 32)) await Promise.all(batch.map((name) => syncToDisk(path.join(fresh, name))));
  fs.renameSync(fresh, folder);
  await syncToDisk(path.dirname(folder));
}
