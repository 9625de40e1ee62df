import { gunzipped, packingOf, peek, tarEntries } from "@/lib/services/ingest/archives";
import { isProblem, messageOf, Problem } from "@/lib/util/problem";
import { clip } from "@/lib/util/text";
import {
  ARTIFACT_NAME,
  Digest,
  END_NAME,
  type End,
  endSchema,
  FORMAT_VERSION,
  HEADER_NAME,
  type Header,
  headerSchema,
  PAGE_NAME,
} from "./format";

/** Takes the parts of a backup as they come. Nothing is to be trusted as whole until `readBackup` resolves. */
export interface BackupReader {
  header?(header: Header): Promise<void>;
  rows?(table: string, lines: string): Promise<void>;
  /** `matches` tells, once the content has been read, whether it has that hash. */
  artifact?(sha256: string, content: AsyncIterable<Buffer>, matches: () => boolean): Promise<void>;
}

/** PostgreSQL holds no larger JSON value. */
const LARGEST_PAGE = 256 << 20;

const damaged = (why: string): Problem =>
  new Problem(422, `The backup is cut short or damaged: ${why}. Nothing was changed.`);
const notOurs = (): Problem =>
  new Problem(422, "This is not a file that `stressboard backup` made. Nothing was changed.");

/** Tells a fault in the archive from one in the disk or the database behind the reader. */
async function* unpacking<T>(items: AsyncIterable<T>): AsyncGenerator<T> {
  try {
    yield* items;
  } catch (error) {
    throw isProblem(error) || (error instanceof Error && "syscall" in error) ? error : damaged(messageOf(error));
  }
}

async function textOf(content: AsyncIterable<Buffer>): Promise<string> {
  const chunks: Buffer[] = [];
  let bytes = 0;
  for await (const chunk of content) {
    bytes += chunk.length;
    if (bytes > LARGEST_PAGE) throw damaged("a page of rows is larger than any can be");
    chunks.push(chunk);
  }
  return Buffer.concat(chunks).toString();
}

async function jsonOf(content: AsyncIterable<Buffer>): Promise<unknown> {
  const text = await textOf(content);
  try {
    return JSON.parse(text);
  } catch {
    return null;
  }
}

async function drain(content: AsyncIterable<Buffer>): Promise<void> {
  for await (const _chunk of content);
}

/** Reads a backup to its end, and refuses one that is not whole. */
export async function readBackup(chunks: AsyncIterable<Buffer>, reader: BackupReader = {}): Promise<Header & End> {
  const { head, content: packed } = await peek(chunks);
  const packing = packingOf(head);
  if (packing !== "gzip" && packing !== "tar") throw notOurs();
  const [digest, mismatched] = [new Digest(), new Set<string>()];
  let [header, end]: [Header | undefined, End | undefined] = [undefined, undefined];
  for await (const entry of unpacking(tarEntries(packing === "gzip" ? gunzipped(packed) : packed))) {
    const [page, artifact] = [PAGE_NAME.exec(entry.name), ARTIFACT_NAME.exec(entry.name)?.[1]];
    if (!header && entry.name !== HEADER_NAME) throw notOurs();
    if (end || !entry.content) throw damaged(`${clip(entry.name, 80)} does not belong in it`);
    const [content, digestSoFar] = [digest.of(entry.name, unpacking(entry.content)), digest.value];
    if (!header) {
      header = headerSchema.safeParse(await jsonOf(content)).data;
      if (!header) throw notOurs();
      if (header.formatVersion > FORMAT_VERSION)
        throw new Problem(422, "This backup is in a newer Stressboard's format, so upgrade before restoring it.");
      await reader.header?.(header);
    } else if (page) {
      const lines = await textOf(content);
      if (!digest.lastHash.startsWith(page[2] ?? "")) throw damaged(`${entry.name} does not match its hash`);
      await reader.rows?.(page[1] ?? "", lines);
    } else if (artifact) {
      await (reader.artifact?.(artifact, content, () => digest.lastHash === artifact) ?? drain(content));
      if (digest.lastHash !== artifact) mismatched.add(artifact);
    } else if (entry.name === END_NAME) {
      end = endSchema.safeParse(await jsonOf(content)).data;
      if (end?.digest !== digestSoFar) throw damaged("its content does not match its digest");
    } else throw damaged(`${clip(entry.name, 80)} does not belong in it`);
  }
  if (!header || !end) throw damaged(`it has no ${END_NAME}`);
  for (const explained of [...end.damaged.map(({ sha256 }) => sha256), ...end.dropped]) mismatched.delete(explained);
  if (mismatched.size > 0) throw damaged(`artifacts/${[...mismatched][0]} does not match its hash`);
  return { ...header, ...end };
}

/** Reads no further than the header. What is no backup is left for `readBackup` to refuse. */
export async function hasFilesApart(chunks: AsyncIterable<Buffer>): Promise<boolean> {
  let apart = false;
  const header = async ({ filesApart }: Header): Promise<never> => {
    apart = filesApart === true;
    throw new Error("The rest is not needed.");
  };
  await readBackup(chunks, { header }).catch(() => {});
  return apart;
}
