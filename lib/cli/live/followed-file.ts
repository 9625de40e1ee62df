/** One file as it grows. It gives whole lines only, so that no secret is cut in two before it is masked. */
import fs from "node:fs";
import { crc32 } from "node:zlib";
import { findSecrets, replaceSpans, type Span } from "@/lib/domain/secrets";
import { isLogName } from "@/lib/formats/server-log/identity";
import { packingOf } from "@/lib/services/ingest/archives";
import { maskFor, SECRET_REACH } from "@/lib/services/ingest/mask";
import { detectEncoding } from "@/lib/util/encoding";

export const PIECE_BYTES = 1 << 20;
const MARK_BYTES = 256;

/** Lines whose secret is known for one only by what follows: a key's first lines, and a value above its name. */
const UNFINISHED =
  /^(?:[^\n]*-----BEGIN [A-Z ]*PRIVATE KEY-----(?!.*-----END).*|[ -]*["']?value["']? ?:[^\n]*\n)(?!.)/ms;

/** A document's last line often has no line feed. */
const DOCUMENT = /\.(?:json|xml)$/i;

/** What survives a restart of the follower. */
export interface FileState {
  id: number;
  name: string;
  inode: string;
  /** How much has been taken. */
  bytes: number;
  /** Checksums of all of that, and of its end. */
  sum: number;
  mark: number;
  secrets: number;
  mask: string | null;
  /** It was there before the test began, and the test has not touched it. */
  leftOver: number | null;
  /** Set once its bytes are no longer in the folder. */
  ended: "deleted" | "cut" | null;
}

export const isLog = ({ name }: { name: string }): boolean => isLogName(name.replace(/\.\d+$/, ""));

export function bytesOf(handle: number, from: number, to: number): Buffer {
  const bytes = Buffer.allocUnsafe(Math.max(0, to - from));
  return bytes.subarray(0, fs.readSync(handle, bytes, 0, bytes.length, from));
}

/** Others are sent whole, at the end. */
export function isFollowable(head: Buffer): boolean {
  return !packingOf(head) && detectEncoding(head) === "utf-8" && !head.subarray(0, 512).includes(0);
}

/** Whether the file still has what was taken from it. */
export function goesOn({ bytes, mark }: FileState, handle: number): boolean {
  const end = bytesOf(handle, Math.max(0, bytes - MARK_BYTES), bytes);
  return end.length === Math.min(bytes, MARK_BYTES) && crc32(end) === mark;
}

function lengthToTake(fresh: string, name: string, isLast: boolean): number {
  const isFull = fresh.length === PIECE_BYTES;
  if (!isFull && (isLast || (DOCUMENT.test(name) && /[}\]>]$/.test(fresh)))) return fresh.length;
  // A full piece leaves what follows it to be looked at.
  const most = isFull ? fresh.length - SECRET_REACH : fresh.length;
  const whole = fresh.lastIndexOf("\n", most - 1) + 1 || (isFull ? most : 0);
  return whole - (UNFINISHED.exec(fresh.slice(Math.max(0, whole - SECRET_REACH), whole))?.[0].length ?? 0);
}

/** The next piece, masked, with the state after it. Null if there is none yet. `isLast` also takes half a line. */
export function nextPiece(file: FileState, handle: number, isLast: boolean): { text: Buffer; after: FileState } | null {
  const start = Math.max(0, file.bytes - SECRET_REACH);
  const bytes = bytesOf(handle, start, file.bytes + PIECE_BYTES);
  const [text, from] = [bytes.toString("latin1"), file.bytes - start];
  const length = lengthToTake(text.slice(from), file.name, isLast);
  if (length <= 0) return null;
  const found = findSecrets(text).filter(([first, last]) => last > from && first < from + length);
  const spans = found.map(([first, last]): Span => [Math.max(first, from), last]);
  const [to, mask] = [Math.max(from + length, spans.at(-1)?.[1] ?? 0), file.mask ?? maskFor(text)];
  return {
    text:
      spans.length > 0 ? Buffer.from(replaceSpans(text, spans, mask, from, to), "latin1") : bytes.subarray(from, to),
    after: {
      ...file,
      bytes: start + to,
      sum: crc32(bytes.subarray(from, to), file.sum),
      mark: crc32(bytes.subarray(Math.max(0, to - MARK_BYTES), to)),
      secrets: file.secrets + spans.length,
      mask,
    },
  };
}
