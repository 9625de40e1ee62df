import { assembleRuns } from "@/lib/analysis/assembly/assemble";
import { judgeDraft } from "@/lib/analysis/judge-run";
import type { ReadFile } from "@/lib/domain/evidence";
import type { Fields } from "@/lib/domain/fields";
import { sha256 } from "@/lib/domain/ids";
import type { JudgedRun } from "@/lib/domain/run";
import { readFile } from "@/lib/formats/read-file";
import { compileTeamPatterns } from "@/lib/formats/server-log/team-patterns";

export async function readContent(content: string | Buffer, name = "upload"): Promise<ReadFile> {
  const bytes = Buffer.from(content);
  const reading = await readFile(name, bytes.length, () => [bytes], compileTeamPatterns([]));
  return { name, bytes: bytes.length, sha256: sha256(bytes.toString("latin1")), ...reading };
}

/** The runs that a post of these files gives, with no server or database. */
export async function judgeFiles(files: Record<string, string | Buffer>, fields: Fields = {}): Promise<JudgedRun[]> {
  const read = await Promise.all(Object.entries(files).map(([name, content]) => readContent(content, name)));
  const context = { mend: {}, aliases: new Map(), receivedAt: "2026-06-01T00:00:00.000Z" };
  return assembleRuns(read, fields).runs.map(({ draft }) => judgeDraft(draft, context));
}
