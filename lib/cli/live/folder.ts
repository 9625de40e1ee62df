/** Follows a folder's files into a journal, through renames, cuts and deletions. It never writes to the folder. */
import fs from "node:fs";
import { findFiles, type LocalFile } from "@/lib/cli/push/files";
import { MOST_FOLLOWED_FILES } from "@/lib/domain/live/updates";
import { maskPath } from "@/lib/domain/secrets";
import { bytesOf, type FileState, goesOn, isFollowable, isLog, nextPiece } from "./followed-file";
import type { Journal } from "./journal";

/** NFS, FUSE and SMB leave a stand-in for a deleted file that is open, and the test could then not remove its folder. */
const KEEPS_OPEN_FILES = [0x6969, 0x65735546, 0xff534d42, 0xfe534d42];
const MOST_HELD = 200;
const PIECES_AT_ONCE = 8;

interface Listed extends LocalFile {
  inode: string;
  changedAt: number;
}

function orNull<T>(read: () => T): T | null {
  try {
    return read();
  } catch {
    // The test may remove anything at any moment.
    return null;
  }
}

export class FollowedFolder {
  /** Logs that are kept open, so that what is written just before a deletion can still be read. */
  private readonly held = new Map<number, number>();
  /** By id: how the file looked when all that could be taken was. */
  private readonly settled = new Map<number, string>();
  private readonly passedOver = new Set<string>();
  private listed = new Map<string, Listed>();
  private nextId: number;

  /** `extra` are files elsewhere that count as in the folder, by name. */
  constructor(
    private readonly folder: string,
    private readonly journal: Journal,
    public files: FileState[] = [],
    private readonly extra: Record<string, string> = {},
  ) {
    this.nextId = Math.max(-1, ...files.map(({ id }) => id)) + 1;
  }

  private list(): Listed[] | null {
    const found = fs.existsSync(this.folder) ? orNull(() => findFiles([this.folder]).files) : [];
    const extra = Object.entries(this.extra).map(([name, file]) => ({ name, file, bytes: 0, named: false }));
    const all = found && [...found.filter(({ name }) => !(name in this.extra)), ...extra];
    return (
      all?.flatMap((each) => {
        const stats = orNull(() => fs.statSync(each.file, { bigint: true }));
        if (!stats) return [];
        return {
          ...each,
          bytes: Number(stats.size),
          inode: `${stats.dev} ${stats.ino}`,
          changedAt: Number(stats.mtimeMs),
        };
      }) ?? null
    );
  }

  private withHandle<T>(file: FileState, work: (handle: number) => T): T | null {
    const [held, listed] = [this.held.get(file.id), this.listed.get(file.name)];
    if (held !== undefined) return work(held);
    const handle = listed?.inode === file.inode ? orNull(() => fs.openSync(listed.file, "r")) : null;
    if (handle === null) return null;
    try {
      return work(handle);
    } finally {
      fs.closeSync(handle);
    }
  }

  private begin({ name, file, inode, changedAt }: Listed, isLeftOver: boolean): void {
    const key = `${name} ${inode}`;
    if (this.files.length >= MOST_FOLLOWED_FILES || this.passedOver.has(key)) return;
    const handle = orNull(() => fs.openSync(file, "r"));
    if (handle === null) return;
    const isFollowed = maskPath(name) === name && isFollowable(bytesOf(handle, 0, 4096));
    const [id, leftOver] = [this.nextId++, isLeftOver ? changedAt : null];
    if (isFollowed)
      this.files.push({ id, name, inode, bytes: 0, sum: 0, mark: 0, secrets: 0, mask: null, leftOver, ended: null });
    else this.passedOver.add(key);
    const mayHold = isLog({ name }) && !KEEPS_OPEN_FILES.includes(orNull(() => fs.statfsSync(file).type) ?? 0);
    if (isFollowed && mayHold && this.held.size < MOST_HELD) this.held.set(id, handle);
    else fs.closeSync(handle);
  }

  /** Resolves to whether there is more. */
  private take(file: FileState, handle: number, isLast: boolean): boolean {
    for (let count = 0; isLast || count < PIECES_AT_ONCE; count++) {
      const piece = nextPiece(file, handle, isLast);
      if (!piece) return false;
      // Bytes of a file that was cut while they were read may be from its middle.
      if (!goesOn(file, handle)) return true;
      this.journal.add(file.id, piece.text);
      Object.assign(file, piece.after);
    }
    return true;
  }

  /** A log is kept, since it may hold the cause of a failure. Any other file is forgotten. */
  end(file: FileState, how: "deleted" | "cut"): void {
    const handle = this.held.get(file.id);
    if (handle !== undefined && how === "deleted" && goesOn(file, handle)) this.take(file, handle, true);
    if (handle !== undefined) fs.closeSync(handle);
    this.held.delete(file.id);
    if (isLog(file) && file.bytes > 0 && file.leftOver === null) file.ended = how;
    else this.forget(file);
  }

  forget(file: FileState): void {
    this.files = this.files.filter((each) => each !== file);
  }

  get present(): FileState[] {
    return this.files.filter(({ ended }) => !ended);
  }

  /** Finds new, renamed and deleted files. It reads next to nothing, so it can be called often. */
  notice({ leftOver = false } = {}): void {
    const listed = this.list();
    if (!listed) return;
    this.listed = new Map(listed.map((each) => [each.name, each]));
    const isInPlace = ({ name, inode }: FileState): boolean => this.listed.get(name)?.inode === inode;
    const taken = new Set(this.present.filter(isInPlace).map(({ name }) => name));
    for (const file of this.present.filter((each) => !isInPlace(each))) {
      const moved = listed.find(({ name, inode }) => inode === file.inode && !taken.has(name));
      const renamed = moved && maskPath(moved.name) === moved.name && { ...file, name: moved.name };
      // A new file may have been given the inode of one that was deleted.
      if (renamed && this.withHandle(renamed, (handle) => goesOn(file, handle)))
        taken.add(Object.assign(file, renamed).name);
      else this.end(file, "deleted");
    }
    for (const each of listed) if (!taken.has(each.name)) this.begin(each, leftOver);
  }

  /** Takes what is new into the journal. Resolves to whether there is more. */
  collect({ isLast = false } = {}): boolean {
    this.notice();
    let more = false;
    for (const file of this.present) {
      const listed = this.listed.get(file.name);
      const look = `${listed?.bytes} ${listed?.changedAt}`;
      if (!listed || (!isLast && this.settled.get(file.id) === look)) continue;
      // A file that was empty when it was first seen may have turned out to be no text.
      const isSame = this.withHandle(
        file,
        (handle) => goesOn(file, handle) && (file.bytes > 0 || isFollowable(bytesOf(handle, 0, 4096))),
      );
      if (isSame === false) this.end(file, "cut");
      else if (file.leftOver !== listed.changedAt) file.leftOver = null;
      if (!isSame || this.withHandle(file, (handle) => this.take(file, handle, isLast)) !== false)
        more ||= isSame !== null;
      else this.settled.set(file.id, look);
    }
    return more;
  }

  pathOf({ name }: FileState): string | undefined {
    return this.listed.get(name)?.file;
  }

  /** Whether any file that was followed before a restart is still there, with what was taken from it. */
  isSameTest(): boolean {
    this.listed = new Map(this.list()?.map((each) => [each.name, each]));
    return this.present.some((file) => file.bytes > 0 && this.withHandle(file, (handle) => goesOn(file, handle)));
  }
}
