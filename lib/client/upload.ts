import { sortBy } from "es-toolkit";
import { ApiError, refusal, UNREACHABLE } from "./api";
import type { AnswerOf, PathOf, UploadRoute } from "./routes";
import { urlOf } from "./urls";

export interface ChosenFile {
  file: File;
  /** Relative to what was dropped. */
  path: string;
}

const PREVIEW_BYTES = 16e6;

/**
 * A preview stores nothing, so what it reads is sent again to be stored. It therefore gets only the smallest files, which
 * name the runs, and the bulk crosses the network once.
 */
export function filesToPreview(files: ChosenFile[]): ChosenFile[] {
  let bytes = 0;
  return sortBy(files, [({ file }) => file.size]).filter(({ file }) => {
    bytes += file.size;
    return bytes <= PREVIEW_BYTES;
  });
}

interface Upload {
  files: ChosenFile[];
  fields?: Partial<Record<string, string>>;
  onProgress?(fraction: number): void;
  signal?: AbortSignal;
}

/** Through XMLHttpRequest, since fetch does not tell how much has been sent. */
export function sendFiles<R extends UploadRoute>(
  route: R,
  { path, files, fields = {}, onProgress, signal }: PathOf<R> & Upload,
): Promise<AnswerOf<R, "POST">> {
  const form = new FormData();
  for (const [name, value] of Object.entries(fields)) form.append(name, value ?? "");
  for (const { file, path } of files) form.append("file", file, path);
  return new Promise((resolve, reject) => {
    const request = Object.assign(new XMLHttpRequest(), { responseType: "json" });
    request.upload.onprogress = ({ loaded, total }) => onProgress?.(loaded / (total || 1));
    request.onerror = () => reject(new ApiError(0, UNREACHABLE));
    request.onload = () =>
      request.status < 300
        ? resolve(request.response)
        : reject(
            refusal(
              request.status,
              request.response?.detail ?? `The server answered ${request.status}.`,
              request.response,
            ),
          );
    request.onabort = () => reject(signal?.reason);
    signal?.addEventListener("abort", () => request.abort());
    request.open("POST", urlOf(route, { path }));
    request.send(form);
  });
}

async function filesIn(entry: FileSystemEntry): Promise<ChosenFile[]> {
  if (entry.isFile)
    return [
      {
        file: await new Promise((resolve, reject) => (entry as FileSystemFileEntry).file(resolve, reject)),
        path: entry.fullPath.slice(1),
      },
    ];
  const reader = (entry as FileSystemDirectoryEntry).createReader();
  const found: ChosenFile[] = [];
  // A reader gives a folder's entries a hundred at a time.
  for (;;) {
    const batch = await new Promise<FileSystemEntry[]>((resolve, reject) => reader.readEntries(resolve, reject));
    if (batch.length === 0) return found;
    found.push(...(await Promise.all(batch.map(filesIn))).flat());
  }
}

/** The files of each thing that was dropped. */
export function droppedFiles({ items }: DataTransfer): Promise<ChosenFile[][]> {
  const dropped = [...items].map((item) => ({ entry: item.webkitGetAsEntry(), file: item.getAsFile() }));
  return Promise.all(
    dropped.map(({ entry, file }) => (entry ? filesIn(entry) : file ? [{ file, path: file.name }] : [])),
  );
}
