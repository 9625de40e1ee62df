import fs from "node:fs/promises";
import path from "node:path";
import type { Db } from "@/lib/store/db";
import { runScript } from "./catalog";

/** Takes the tables on the search path from one version to another. The launcher says where the migrations are. */
export async function replayMigrations(tx: Db, from: number, to: number): Promise<void> {
  const folder = process.env.STRESSBOARD_MIGRATIONS ?? "";
  for (const name of (await fs.readdir(folder)).sort()) {
    const version = Number(/^(\d+)\.do\..*sql$/.exec(name)?.[1]);
    if (version > from && version <= to) await runScript(tx, await fs.readFile(path.join(folder, name), "utf8"));
  }
}
