import { createWriteStream } from "node:fs";
import fs from "node:fs/promises";
import os from "node:os";
import path from "node:path";
import { pipeline } from "node:stream/promises";
import { unlikePathWarnings } from "@/lib/analysis/ingest/unlike-paths";
import type { Preview } from "@/lib/domain/runs/run";
import { DEFAULT_SETTINGS } from "@/lib/domain/settings/settings";
import { noKnownCases } from "@/lib/services/ingest/derive";
import { type FieldEntries, readPostedFields } from "@/lib/services/ingest/posted-fields";
import { runsOfUpload, warningsOf } from "@/lib/services/ingest/prepare";
import { readUpload } from "@/lib/services/ingest/read-upload";
import { type ReceivedPart, stageParts } from "@/lib/services/ingest/stage";
import type { Part } from "./pack";

/** The server's own steps on the same bytes, without its history, gate rules or log patterns. */
export async function judgeLocally(form: FieldEntries, sent: Part[]): Promise<Preview> {
  const folder = await fs.mkdtemp(path.join(os.tmpdir(), "stressboard-dry-run-"));
  try {
    const parts: ReceivedPart[] = [];
    for (const { name, content } of sent) {
      const file = path.join(folder, `part-${parts.length}`);
      const out = createWriteStream(file);
      await pipeline(content(), out);
      parts.push({ name, file, bytes: out.bytesWritten });
    }
    const posted = readPostedFields(form, []);
    const staged = await stageParts({ parts, folder });
    const read = await readUpload({ files: staged.files, fields: posted.fields, late: [], patterns: [] });
    const upload = { read, id: "dry-run", receivedAt: new Date().toISOString() };
    const runs = (await runsOfUpload(upload, DEFAULT_SETTINGS, noKnownCases())).map((run) => run.judged);
    const warnings = warningsOf(
      posted.warnings,
      staged.warnings,
      read.warnings,
      unlikePathWarnings(runs),
      ...runs.map((run) => run.warnings),
    );
    return { runs, files: read.files, tables: read.tables, warnings };
  } finally {
    await fs.rm(folder, { recursive: true, force: true });
  }
}
