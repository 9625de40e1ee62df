/** An import that a kill or an outage cut off has its files and its upload stored, so the rest of its runs follow. */

import type { User } from "@/lib/domain/access/tokens";
import type { Upload } from "@/lib/domain/ingest/upload";
import { withBisections } from "@/lib/services/bisect/between";
import { takeImportsIdleSince } from "@/lib/store/ingest/imports";
import { findUpload } from "@/lib/store/ingest/uploads";
import { readSettings } from "@/lib/store/settings/settings";
import { orNotFound } from "@/lib/util/problem";
import { followAliases, rulesAtPost } from "./change-runs";
import { storeInSlices } from "./in-slices";
import { knownCases } from "./known-cases";
import { newsAmong, runsOfUpload } from "./prepare";
import { reread } from "./rebuild";

const ABANDONED_AFTER_MS = 30_000;

/** It is safe while another server is still at work on the same one. */
export async function finishImport(upload: Upload): Promise<void> {
  const [settings, gateRules] = [await readSettings(), await rulesAtPost(upload.limits, upload.receivedAt)];
  const read = await reread(upload, [], [], settings);
  const derived = await runsOfUpload({ ...upload, read }, { ...settings, gateRules }, knownCases());
  const runs = await withBisections(derived);
  await storeInSlices({ upload, runs, fresh: newsAmong(runs, read) });
  const poster: User = { name: upload.postedBy, role: "upload" };
  await followAliases(settings.aliases, upload.answer.runIds, poster);
}

export async function finishImports(idleSince = new Date(Date.now() - ABANDONED_AFTER_MS)): Promise<void> {
  for (const id of await takeImportsIdleSince(idleSince))
    await finishImport(orNotFound(await findUpload(id), `upload ${id}`));
}
