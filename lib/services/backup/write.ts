import { createHash } from "node:crypto";
import { Readable } from "node:stream";
import { pipeline } from "node:stream/promises";
import { createGzip } from "node:zlib";
import tar from "tar-stream";
import { Digest, END_NAME, type End, HEADER_NAME, type Header, pageName } from "./format";

/** Packs a backup into `output`. Each call waits for the reader, so a slow one costs no memory. */
export class BackupWriter {
  // The quickest level, since the board is serving meanwhile.
  readonly output = createGzip({ level: 1, chunkSize: 256 << 10 });
  private readonly pack = tar.pack();
  private readonly packed = pipeline(this.pack, this.output);
  private readonly digest = new Digest();
  private pages = 0;

  constructor() {
    // A failure reaches the reader through `output`, and the writer through its next entry.
    this.packed.catch(() => {});
  }

  private async entry(name: string, size: number, content: AsyncIterable<Buffer> | Buffer[]): Promise<void> {
    const source = Readable.from(this.digest.of(name, content), { objectMode: false });
    await pipeline(source, this.pack.entry({ name, size, mode: 0o600 }));
  }

  private json(name: string, value: object): Promise<void> {
    const bytes = Buffer.from(`${JSON.stringify(value, null, 2)}\n`);
    return this.entry(name, bytes.length, [bytes]);
  }

  header(header: Header): Promise<void> {
    return this.json(HEADER_NAME, header);
  }

  rows(table: string, rows: string[]): Promise<void> {
    // In JSON a bare line feed can only be white space.
    const bytes = Buffer.from(rows.map((row) => `${row.replaceAll("\n", " ")}\n`).join(""));
    const hash = createHash("sha256").update(bytes).digest("hex");
    return this.entry(pageName(table, ++this.pages, hash), bytes.length, [bytes]);
  }

  /** Resolves to whether the content had that hash. */
  async artifact(sha256: string, bytes: number, content: AsyncIterable<Buffer>): Promise<boolean> {
    await this.entry(`artifacts/${sha256}`, bytes, content);
    return this.digest.lastHash === sha256;
  }

  async end(end: Omit<End, "digest">): Promise<void> {
    await this.json(END_NAME, { ...end, digest: this.digest.value });
    this.pack.finalize();
    await this.packed;
  }
}
