/** What a follower has collected, on disk. So a board that is away costs no memory, and a deleted log is not lost. */
import fs from "node:fs";
import path from "node:path";
import { gunzipSync, gzipSync } from "node:zlib";

export interface Piece {
  file: number;
  /** Masked, and in gzip. */
  data: Buffer;
}

/** A piece's file and its length. */
const HEADER_BYTES = 8;

export class Journal {
  private readonly handle: number;
  private readonly starts: number[] = [];
  private end = 0;

  /** It goes on after the first `kept` pieces that the folder has. */
  constructor(folder: string, kept = 0) {
    this.handle = fs.openSync(path.join(folder, "pieces"), fs.constants.O_RDWR | fs.constants.O_CREAT, 0o600);
    while (this.starts.length < kept) {
      this.starts.push(this.end);
      this.end += HEADER_BYTES + this.bytesAt(this.end, HEADER_BYTES).readUInt32BE(4);
    }
  }

  get length(): number {
    return this.starts.length;
  }

  private bytesAt(position: number, length: number): Buffer {
    const bytes = Buffer.alloc(length);
    fs.readSync(this.handle, bytes, 0, length, position);
    return bytes;
  }

  add(file: number, text: Buffer): void {
    const [header, data] = [Buffer.alloc(HEADER_BYTES), gzipSync(text, { level: 1 })];
    header.writeUInt32BE(file);
    header.writeUInt32BE(data.length, 4);
    if (fs.writevSync(this.handle, [header, data], this.end) < HEADER_BYTES + data.length)
      throw new Error("The temporary folder is full.");
    this.starts.push(this.end);
    this.end += HEADER_BYTES + data.length;
  }

  piece(number: number): Piece {
    const start = this.starts[number] ?? this.end;
    const bytes = this.bytesAt(start, (this.starts[number + 1] ?? this.end) - start);
    return { file: bytes.readUInt32BE(0), data: bytes.subarray(HEADER_BYTES) };
  }

  *textOf(files: number[]): Generator<Buffer> {
    for (let number = 0; number < this.length; number++) {
      const { file, data } = this.piece(number);
      if (files.includes(file)) yield gunzipSync(data);
    }
  }
}
