import { isAscii } from "node:buffer";
import { StringDecoder } from "node:string_decoder";

export type Encoding = "utf-8" | "utf-16le" | "utf-16be";

/** UTF-16, as PowerShell writes it, is told by its mark or by a zero in every other byte. */
export function detectEncoding(head: Uint8Array): Encoding {
  if (head[0] === 0xff && head[1] === 0xfe) return "utf-16le";
  if (head[0] === 0xfe && head[1] === 0xff) return "utf-16be";
  const pairs = Math.min(256, Math.floor(head.length / 2));
  let [little, big] = [0, 0];
  for (let at = 0; at < pairs * 2; at += 2) {
    if (head[at] && !head[at + 1]) little++;
    if (!head[at] && head[at + 1]) big++;
  }
  if (pairs < 4) return "utf-8";
  return little > pairs * 0.7 ? "utf-16le" : big > pairs * 0.7 ? "utf-16be" : "utf-8";
}

/** Decodes consecutive pieces of a file, holding back a character that a piece cuts in two. */
export function createDecoder(encoding: Encoding): (bytes: Buffer) => string {
  if (encoding === "utf-8") {
    const decoder = new StringDecoder("utf8");
    let midCharacter = false;
    return (bytes) => {
      // ASCII is only copied, which is several times quicker than decoding it.
      if (!midCharacter && isAscii(bytes)) return bytes.toString("latin1");
      if (bytes.length > 0) midCharacter = (bytes.at(-1) ?? 0) > 0x7f;
      return decoder.write(bytes);
    };
  }
  const decoder = new TextDecoder(encoding);
  return (bytes) => decoder.decode(bytes, { stream: true });
}

export function countLineFeeds(text: string, from = 0, to = text.length): number {
  let count = 0;
  for (let at = text.indexOf("\n", from); at >= 0 && at < to; at = text.indexOf("\n", at + 1)) count++;
  return count;
}

/** pytest writes the escape character into XML as `#x1B`. */
// biome-ignore lint/suspicious/noControlCharactersInRegex: terminal escapes are control characters
export const TERMINAL_CODES = /(?:\x1b|#x1B)(?:\[[0-9;?]{0,40}[ -/]?[@-~]|\][^\x07\x1b\n]{0,500}(?:\x07|\x1b\\))/g;

export function stripTerminalCodes(text: string): string {
  return text.includes("\x1b") || text.includes("#x1B") ? text.replace(TERMINAL_CODES, "") : text;
}
