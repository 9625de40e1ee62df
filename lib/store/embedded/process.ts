// The embedded database's own process, so that a slow query never stalls the server's event loop.
import fs from "node:fs";
import path from "node:path";
import { PGLiteSocketServer } from "@electric-sql/pglite-socket";
import { messageOf } from "@/lib/util/problem";
import { gatherOutput } from "./gather-output";
import { createIfAbsent, openDurable } from "./open";

const [folder = "", socketFolder = ""] = process.argv.slice(2);

// The launcher ends this process once uploads in flight are stored, so a signal to the whole group must not.
for (const signal of ["SIGINT", "SIGTERM", "SIGHUP"]) process.on(signal, () => {});

const database = await createIfAbsent(folder)
  .then(() => openDurable(folder))
  .catch((error: unknown) => {
    // Left uncaught, it would print a line of PGlite's minified source.
    console.error(`The embedded database did not open: ${messageOf(error)}`);
    process.exit(1);
  });

gatherOutput(database);

async function close(): Promise<void> {
  await database.close();
  fs.rmSync(socketFolder, { recursive: true, force: true });
  process.exit(0);
}

if (process.connected) {
  process.on("disconnect", close);
  const socket = path.join(socketFolder, ".s.PGSQL.5432");
  // One that crashed has left its socket behind.
  fs.rmSync(socket, { force: true });
  // Spare connections, because the pool of one reconnects after an error.
  await new PGLiteSocketServer({
    db: database,
    path: socket,
    maxConnections: 8,
  }).start();
  process.send?.("ready", () => {});
} else await close();
