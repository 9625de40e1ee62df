import { isEmbedded } from "@/lib/store/db";
import { dropEmbeddedSnapshot } from "./embedded-snapshot";
import { dropScratchSchemas } from "./scratch";

/** At start: removes what a killed backup or restore left. On PostgreSQL it may be another server's, still at work. */
export async function sweepBackupLeftovers(): Promise<void> {
  if (isEmbedded()) await Promise.all([dropEmbeddedSnapshot(), dropScratchSchemas()]);
}
