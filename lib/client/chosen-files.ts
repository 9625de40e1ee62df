/** The files that wait to be uploaded. A name is no identity: every worker's log is a server.log. */
import { groupBy } from "@/lib/util/collections";
import { baseName, joinPath } from "@/lib/util/paths";
import type { ChosenFile } from "./upload";

/** One thing that was dropped or picked: a file alone, or all that a folder holds. */
export type Choice = ChosenFile[];

const COMPARED_AT_ONCE = 4 << 20;

async function haveSameBytes(a: Blob, b: Blob): Promise<boolean> {
  if (a.size !== b.size) return false;
  for (let at = 0; at < a.size; at += COMPARED_AT_ONCE) {
    const read = async (blob: Blob): Promise<Uint8Array> =>
      new Uint8Array(await blob.slice(at, at + COMPARED_AT_ONCE).arrayBuffer());
    const [ours, theirs] = await Promise.all([read(a), read(b)]);
    for (let index = 0; index < ours.length; index++) if (ours[index] !== theirs[index]) return false;
  }
  return true;
}

async function isAmong({ file }: ChosenFile, namesakes: ChosenFile[] = []): Promise<boolean> {
  for (const other of namesakes) if (await haveSameBytes(file, other.file)) return true;
  return false;
}

/**
 * What a choice adds. The server tells apart two files of one name. Two folders of one name it would mix, so the later
 * goes inside a folder of its own, and keeps its name, from which fields are read.
 */
async function newFilesOf(choice: Choice, held: Map<string, ChosenFile[]>, attempt = 1): Promise<ChosenFile[]> {
  const added: ChosenFile[] = [];
  for (const { file, path } of choice) {
    const placed = { file, path: attempt === 1 ? path : joinPath(`added-${attempt}`, path) };
    if (await isAmong(placed, held.get(placed.path))) continue;
    if (held.has(placed.path) && path.includes("/")) return newFilesOf(choice, held, attempt + 1);
    added.push(placed);
  }
  return added;
}

/** The page's download may replace a `run.json`, and a browser will not read a file that changed after it was chosen. */
async function keptIfRunJson({ file, path }: ChosenFile): Promise<ChosenFile> {
  const isKept = baseName(path) === "run.json" && file.size < COMPARED_AT_ONCE;
  return { path, file: isKept ? new File([await file.arrayBuffer()], file.name) : file };
}

export async function withChoices(files: ChosenFile[], choices: Choice[]): Promise<ChosenFile[]> {
  const held = groupBy(files, ({ path }) => path);
  for (const choice of choices) {
    // AIPerf's prompt pool can be gigabytes, and is no result.
    const results = choice.filter(({ path }) => baseName(path) !== "inputs.json");
    for (const added of await newFilesOf(await Promise.all(results.map(keptIfRunJson)), held))
      held.set(added.path, [...(held.get(added.path) ?? []), added]);
  }
  return [...held.values()].flat();
}
