import { uniq, uniqBy } from "es-toolkit";
import { groupBy } from "@/lib/util/collections";
import { withoutCompressionEnding } from "@/lib/util/packing";
import { baseName, joinPath } from "@/lib/util/paths";
import { clip, compareText, storable } from "@/lib/util/text";

const NAMELESS = "upload";
/** What macOS adds to an archive. */
const FINDER_LITTER = /(?:^|\/)(?:__MACOSX\/|\._[^/]*$|\.DS_Store$)/;

function segmentsOf(name: string): string[] {
  // biome-ignore lint/suspicious/noControlCharactersInRegex: a name with control characters would garble a terminal
  const printable = storable(name).replace(/[\x00-\x1f\x7f-\x9f]/g, "?");
  return printable
    .replace(/^[A-Za-z]:(?=[\\/])/, "")
    .split(/[\\/]+/)
    .filter((segment) => segment !== "" && segment !== ".");
}

/** A name is only ever a label: no file is written under it. */
export function tidyPath(name: string): string {
  const path = segmentsOf(name)
    .filter((segment) => segment !== "..")
    .slice(-40)
    .map((segment) => clip(segment, 255))
    .join("/");
  return path === "" || path === "-" ? NAMELESS : path;
}

export function climbsOut(name: string): boolean {
  return segmentsOf(name).includes("..");
}

export function isLitter(path: string): boolean {
  return FINDER_LITTER.test(path);
}

/** A wheel or a workbook is a zip, but what it holds is no part of the results. */
export function isZippedDocument(path: string): boolean {
  return /\.(?:whl|egg|jar|npz|pth?|xlsx|docx|pptx|od[st])$/i.test(path);
}

export function archiveStem(path: string): string {
  return baseName(withoutCompressionEnding(path)).replace(/(?<=.)\.(?:tar|zip)$/i, "");
}

interface Named {
  path: string;
  originalSha256: string;
}

/**
 * Gives every file its own path, the same in whatever order the parts came. curl sends only base names, and two
 * archives can hold the same paths, so neither may overwrite the other.
 */
export function withDistinctPaths<T extends Named>(parts: { name: string; packed: boolean; files: T[] }[]): T[] {
  const archives = parts.filter(({ packed }) => packed);
  const clash = [
    ...groupBy(
      archives.flatMap((part) => part.files.map((file) => ({ part, file }))),
      ({ file }) => file.path,
    ).values(),
  ].some(
    (same) =>
      uniq(same.map(({ part }) => part)).length > 1 && uniq(same.map(({ file }) => file.originalSha256)).length > 1,
  );
  const contentOf = (part: (typeof parts)[number]): string =>
    part.files
      .map((file) => file.originalSha256)
      .sort()
      .join();
  const folders = new Map(
    [...groupBy(archives, ({ name }) => archiveStem(name))].flatMap(([stem, same]) =>
      same
        .sort((a, b) => compareText(contentOf(a), contentOf(b)))
        .map((part, index) => [part, index === 0 ? stem : `${stem} (${index + 1})`]),
    ),
  );
  const files = parts.flatMap((part) =>
    clash && part.packed
      ? part.files.map((file) => ({ ...file, path: joinPath(folders.get(part) ?? "", file.path) }))
      : part.files,
  );
  return [...groupBy(files, ({ path }) => path).values()]
    .flatMap((same) =>
      uniqBy(same, (file) => file.originalSha256)
        .sort((a, b) => compareText(a.originalSha256, b.originalSha256))
        .map((file, index) =>
          index === 0 ? file : { ...file, path: file.path.replace(/(\.[^./]*)?$/, ` (${index + 1})$1`) },
        ),
    )
    .sort((a, b) => compareText(a.path, b.path));
}
