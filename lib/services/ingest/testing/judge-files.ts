import { assembleRuns } from "@/lib/analysis/ingest/assembly/assemble";
import { judgeDraft } from "@/lib/analysis/ingest/judge-run";
import type { ReadFile } from "@/lib/domain/ingest/evidence";
import type { Fields } from "@/lib/domain/runs/fields";
import type { JudgedRun } from "@/lib/domain/runs/run";
import { readFile } from "@/lib/formats/read-file";
import { compileTeamPatterns } from "@/lib/formats/server-log/team-patterns";
import { sha256 } from "@/lib/util/ids";

export async function readContent(content: string | Buffer, name = "upload"): Promise<ReadFile> {
  const bytes = Buffer.from(content);
  const reading = await readFile(name, bytes.length, () => [bytes], compileTeamPatterns([]));
  return { name, bytes: bytes.length, sha256: sha256(bytes.toString("latin1")), ...reading };
}

/** The runs that a post of these files gives, with no server or database. */
export async function judgeFiles(files: Record<string, string | Buffer>, fields: Fields = {}): Promise<JudgedRun[]> {
  const read = await Promise.all(Object.entries(files).map(([name, content]) => readContent(content, name)));
  const context = { edits: {}, aliases: new Map(), receivedAt: "2026-06-01T00:00:00.000Z" };
  return assembleRuns(read, fields).runs.map(({ draft }) => judgeDraft(draft, context));
}
