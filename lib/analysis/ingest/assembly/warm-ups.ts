import type { ReadFile } from "@/lib/domain/ingest/evidence";
import { namesWarmUp } from "@/lib/domain/ingest/path-names";
import { plural } from "@/lib/util/display";
import { folderOf, foldersUpFrom, isWithin } from "@/lib/util/paths";
import { listInWords } from "@/lib/util/text";

const hasLoad = ({ evidence }: ReadFile): boolean => Boolean(evidence.loads?.length);

/** Beside a measured load, a warm-up is no run. Its files are kept, and a server's log among them is still read. */
export function withoutWarmUps(files: ReadFile[]): { files: ReadFile[]; warnings: string[] } {
  // A folder that holds every load, such as `cache_warmup/`, names the whole test.
  const measured = files.filter(hasLoad).map(({ name }) => name);
  const top = foldersUpFrom(folderOf(measured[0] ?? "")).find((each) => measured.every((name) => isWithin(name, each)));
  const warmUps = new Set(
    files.filter(({ name }) => namesWarmUp(top && isWithin(name, top) ? name.slice(top.length) : name)),
  );
  const loads = [...warmUps].filter(hasLoad);
  if (loads.length === 0 || !files.some((file) => hasLoad(file) && !warmUps.has(file))) return { files, warnings: [] };
  const asAttachment = (file: ReadFile): ReadFile => {
    const { log, launch } = file.evidence;
    return log?.source === "server"
      ? { ...file, evidence: { log, launch } }
      : { ...file, evidence: {}, isWarmUp: true };
  };
  const names = listInWords(loads.map(({ name }) => name));
  return {
    files: files.map((file) => (warmUps.has(file) ? asAttachment(file) : file)),
    warnings: [`${plural(loads.length, "file is", "files are")} named as a warm-up, and made no run: ${names}.`],
  };
}
