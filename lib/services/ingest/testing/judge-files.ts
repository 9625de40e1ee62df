import { assembleRuns } from "@/lib/analysis/ingest/assembly/assemble";
import { judgeDraft } from "@/lib/analysis/ingest/judge-run";
import type { ReadFile } from "@/lib/domain/ingest/evidence";
import type { Fields } from "@/lib/domain/runs/fields";
import type { JudgedRun } from "@/lib/domain/runs/run";
import { readFile } from "@/lib/formats/read-file";
import { compileTeamPatterns } from "@/lib/formats/server-log/team-patterns";
import { openSource } from "@/lib/formats/text/source";
import { withTables } from "@/lib/services/ingest/read-tables";
import { sha256 } from "@/lib/util/ids";
import { orNotFound } from "@/lib/util/problem";

async function readAlone(name: string, bytes: Buffer): Promise<ReadFile> {
  const reading = await readFile(name, bytes.length, () => [bytes], compileTeamPatterns([]));
  return { name, bytes: bytes.length, sha256: sha256(bytes.toString("latin1")), ...reading };
}

export async function readFiles(files: Record<string, string | Buffer>): ReturnType<typeof withTables> {
  const contents = Object.entries(files).map(([name, content]) => ({ name, bytes: Buffer.from(content) }));
  const read = await Promise.all(contents.map(({ name, bytes }) => readAlone(name, bytes)));
  return withTables(read, async (at) => {
    const file = contents[at];
    return file ? openSource(file.name, file.bytes.length, () => [file.bytes]) : null;
  });
}

export async function readContent(content: string | Buffer, name = "upload"): Promise<ReadFile> {
  return orNotFound((await readFiles({ [name]: content })).files[0], "such file");
}

/** The runs that a post of these files gives, with no server or database. */
export async function judgeFiles(files: Record<string, string | Buffer>, fields: Fields = {}): Promise<JudgedRun[]> {
  const { files: read } = await readFiles(files);
  const context = { edits: {}, aliases: new Map(), receivedAt: "2026-06-01T00:00:00.000Z" };
  return assembleRuns(read, fields).runs.map(({ draft }) => judgeDraft(draft, context));
}
