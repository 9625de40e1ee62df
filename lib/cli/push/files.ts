import fs from "node:fs";
import path from "node:path";
import { maskPath } from "@/lib/domain/secrets";
import { errorCode, Problem } from "@/lib/util/problem";

export interface LocalFile {
  /** Its path in the upload. */
  name: string;
  file: string;
  bytes: number;
  /** Whether it was named on the command line, rather than found in a folder. */
  named: boolean;
}

/** AIPerf's pool of prompts: large, private, and no result. */
const PROMPTS = "inputs.json";

export function unreadable(file: string, error: unknown): Problem {
  const cause = errorCode(error) === "ENOENT" ? "does not exist" : `cannot be read (${errorCode(error) ?? error})`;
  return new Problem(422, `${maskPath(file)} ${cause}.`);
}

function attempt<T>(file: string, read: (file: string) => T): T {
  try {
    return read(file);
  } catch (error) {
    throw unreadable(file, error);
  }
}

function commonFolder(folders: string[]): string {
  let common = folders[0] ?? "";
  const holds = (folder: string): boolean => path.relative(common, folder).split(path.sep)[0] !== "..";
  while (!folders.every(holds)) common = path.dirname(common);
  return common;
}

/**
 * The files under these paths, named from the folder that they share, as `tar -C FOLDER .` would. Links are followed,
 * since a worker's log is often one, and a log left out could hide a crash.
 */
export function findFiles(paths: string[]): { files: LocalFile[]; warnings: string[] } {
  const roots = paths.map((given) => ({
    file: path.resolve(given),
    stats: attempt(given, (file) => fs.statSync(file)),
  }));
  const base = commonFolder(roots.map(({ file, stats }) => (stats.isDirectory() ? file : path.dirname(file))));
  const [files, warnings, seen] = [new Map<string, LocalFile>(), [] as string[], new Set<string>()];

  function visit(file: string, named: boolean): void {
    const name = path.relative(base, file).split(path.sep).join("/");
    const stats = fs.existsSync(file) ? fs.statSync(file) : null;
    if (stats?.isDirectory()) {
      const real = fs.realpathSync(file);
      // A `latest` link to a folder beside it would give each of its runs twice, and a link upward would never end.
      const isRepeat = !named && fs.lstatSync(file).isSymbolicLink() && roots.some((root) => overlaps(root.file, real));
      if (isRepeat || seen.has(real)) return;
      seen.add(real);
      for (const entry of attempt(file, (folder) => fs.readdirSync(folder)).sort())
        visit(path.join(file, entry), false);
    } else if (!stats?.isFile())
      warnings.push(`${maskPath(name)} was left out, since it is a broken link or not a plain file.`);
    else if (path.basename(file) !== PROMPTS) files.set(name, { name, file, bytes: stats.size, named });
  }

  for (const { file } of roots) visit(file, true);
  return { files: [...files.values()], warnings };
}

function overlaps(root: string, folder: string): boolean {
  const real = fs.realpathSync(root);
  return [real, folder].includes(commonFolder([real, folder]));
}
