import { type Document, isScalar, parseDocument, visit, YAMLError, YAMLParseError } from "yaml";
import { describeLimit, limitOf } from "@/lib/domain/api/limits";
import { DamagedFile, type Source } from "@/lib/formats/format";
import { countLineFeeds } from "@/lib/util/encoding";
import { messageOf } from "@/lib/util/problem";
import { clip, isRecord } from "@/lib/util/text";

/** A document may have as many aliases in all as this many anchors could. */
const MOST_ANCHORS = 20;

/** Whether a file opens with a key. A log that prints a document among its other lines does not. */
export function looksLikeYaml({ head, path }: Source): boolean {
  return /^(?:[ \t]*(?:#.*|---)?\r?\n)*[a-z_]+:/.test(head.slice(0, 4096)) && !/\.(?:log|out)$/.test(path);
}

function checkDepth(value: unknown, depth: number): void {
  // An alias can point at its own parent, which is depth without end.
  if (depth > limitOf("documentDepth")) throw new DamagedFile(`it is past ${describeLimit("documentDepth")}`);
  if (typeof value === "object" && value !== null) for (const item of Object.values(value)) checkDepth(item, depth + 1);
}

/**
 * The parser's own check holds each key against all those before it, and it finds each alias by passing all the anchors
 * before it. Its own limit on aliases is for each anchor, and so does not bound that.
 */
function checkKeysAndAliases(document: Document): void {
  let aliases = 0;
  visit(document, {
    Alias() {
      if (++aliases > MOST_ANCHORS * limitOf("yamlAliases")) throw new Error("Excessive alias count");
    },
    Map(_key, { items }) {
      const seen = new Set<unknown>();
      for (const { key } of items) {
        if (!isScalar(key)) continue;
        const [at = 0] = key.range ?? [];
        if (seen.has(key.value)) throw new YAMLParseError([at, at + 1], "DUPLICATE_KEY", "Map keys must be unique");
        seen.add(key.value);
      }
    },
  });
}

/** `literalText` keeps every scalar as it was typed, so that build 1.10 does not become 1.1. */
export function parseYamlMap(text: string, { literalText = false } = {}): Record<string, unknown> {
  if (text.length > limitOf("yamlBytes")) throw new DamagedFile(`it is past ${describeLimit("yamlBytes")}`);
  let value: unknown;
  try {
    const document = parseDocument(text.replace(/\r(?!\n)/g, "\n"), {
      uniqueKeys: false,
      merge: true,
      logLevel: "error",
      // Quoting the line of each error takes minutes on a long line that has thousands.
      prettyErrors: false,
      schema: literalText ? "failsafe" : "core",
    });
    if (document.errors[0]) throw document.errors[0];
    checkKeysAndAliases(document);
    value = document.toJS({ maxAliasCount: limitOf("yamlAliases") });
  } catch (error) {
    if (/alias count/i.test(messageOf(error))) throw new DamagedFile(`it is past ${describeLimit("yamlAliases")}`);
    if (/call stack/i.test(messageOf(error))) throw new DamagedFile(`it is past ${describeLimit("documentDepth")}`);
    const where = error instanceof YAMLError ? ` at line ${1 + countLineFeeds(text, 0, error.pos[0])}` : "";
    throw new DamagedFile(`its YAML is not valid${where}: ${clip(messageOf(error), 160)}`);
  }
  if (!isRecord(value)) throw new DamagedFile("it is not a YAML mapping");
  checkDepth(value, 0);
  return value;
}
