/** What a file's name says of its packing. How it is unpacked goes by its content. */

const COMPRESSED = /(?<=[^/])\.(?:gz|zstd?|xz|bz2)$/i;
const COMPRESSED_TAR = /\.t(?:gz|zst|xz|bz2?)$/i;

/** `server.log.zst` is `server.log`, and `logs.txz` is `logs.tar`. */
export function withoutCompressionEnding(path: string): string {
  return path.replace(COMPRESSED_TAR, ".tar").replace(COMPRESSED, "");
}

export function isArchiveName(path: string): boolean {
  return /\.(?:tar|zip|7z)$/i.test(withoutCompressionEnding(path));
}
