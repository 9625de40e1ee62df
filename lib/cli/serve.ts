import fs from "node:fs";
import path from "node:path";
import v8 from "node:v8";
import { bucketSettings, checkArtifactStore, checkOwnFolders } from "@/lib/store/artifacts/files";
import { sweepStaging } from "@/lib/store/artifacts/staging";
import { launchEmbedded } from "@/lib/store/embedded/launch";
import { markFolder, refuseNewerFolder } from "@/lib/store/folder-version";
import { latestSchema, prepareDatabase } from "@/lib/store/migrate";
import { errorCode, Problem } from "@/lib/util/problem";
import { installed } from "./installation";
import { type Address, claimAddress, serveDevelopment, serveProduction, urlOf } from "./web-server";

export interface ServeOptions {
  port?: string;
  host?: string;
  data?: string;
  dev?: boolean;
}

function addressOf(options: ServeOptions): Address {
  const port = options.port || process.env.PORT || "3000";
  if (!/^\d{1,5}$/.test(port) || Number(port) > 65_535)
    throw new Problem(422, `PORT must be a number up to 65535, but is "${port}".`);
  return { host: options.host || process.env.HOST || "127.0.0.1", port: Number(port) };
}

function makeDataFolder(options: ServeOptions): string {
  const folder = path.resolve(options.data || process.env.STRESSBOARD_DATA || "stressboard-data");
  try {
    fs.mkdirSync(folder, { recursive: true });
    fs.accessSync(folder, fs.constants.W_OK);
  } catch (error) {
    throw new Problem(
      500,
      `The data folder ${folder} cannot be written (${errorCode(error)}), so set STRESSBOARD_DATA to one that can.`,
    );
  }
  return folder;
}

function exitOnLoss(reason: string): void {
  console.error(reason);
  process.exit(1);
}

/** Opens the database, migrates and serves. It resolves once the board answers, and a signal stops it cleanly. */
export async function startServer(
  options: ServeOptions,
): Promise<{ url: string; dataFolder: string; adminToken: string | null }> {
  // By default V8 optimises Prisma's WebAssembly as it starts, which takes most of a second and 50 MB.
  v8.setFlagsFromString("--wasm-tiering-budget=100000000");
  const address = await claimAddress(addressOf(options));
  const dataFolder = makeDataFolder(options);
  Object.assign(process.env, {
    HOST: address.host,
    PORT: String(address.port),
    STRESSBOARD_DATA: dataFolder,
    STRESSBOARD_WORKER_FILE: installed("dist/worker.mjs"),
    STRESSBOARD_BUCKET_FILE: installed("dist/bucket.mjs"),
  });
  const migrations = installed("prisma/migrations");
  refuseNewerFolder(latestSchema(migrations));
  await checkArtifactStore();
  await checkOwnFolders();
  const embedded = process.env.DATABASE_URL
    ? null
    : await launchEmbedded(dataFolder, installed("dist/database.mjs"), exitOnLoss);
  try {
    const { adminToken } = await prepareDatabase(
      embedded?.url ?? process.env.DATABASE_URL ?? "",
      migrations,
      !process.env.STRESSBOARD_TOKEN?.trim(),
    );
    if (embedded) await markFolder(latestSchema(migrations));
    await sweepStaging({ alone: embedded !== null });
    Object.assign(process.env, { STRESSBOARD_EMBEDDED_URL: embedded?.url ?? "", STRESSBOARD_MIGRATIONS: migrations });
    const stopServing = await (options.dev ? serveDevelopment : serveProduction)(address);
    let stopping = false;
    const stop = async (): Promise<void> => {
      // npm passes on a Ctrl-C that the terminal has already sent.
      if (stopping) return;
      stopping = true;
      await stopServing();
      await embedded?.stop();
      process.exit(0);
    };
    for (const signal of ["SIGINT", "SIGTERM"]) process.on(signal, stop);
    return { url: urlOf(address), dataFolder, adminToken };
  } catch (error) {
    await embedded?.stop();
    throw error;
  }
}

function whereDataIs(dataFolder: string): string {
  const bucket = bucketSettings();
  const artifacts = `artifacts in ${bucket ? `s3://${bucket.name}/${bucket.prefix}` : dataFolder}`;
  if (process.env.DATABASE_URL) return `PostgreSQL, with ${artifacts}`;
  return `data in ${dataFolder}${bucket ? `, with ${artifacts}` : ""}`;
}

export async function serve(options: ServeOptions): Promise<void> {
  const { url, dataFolder, adminToken } = await startServer(options);
  if (adminToken) console.log(`Admin token, shown only this once: ${adminToken}\n`);
  console.log(`Stressboard is running at ${url} (${whereDataIs(dataFolder)})`);
}
