/** `N{gpus}/{variant}/**` takes fields from a run's path. */
import { RE2JS } from "re2js";
import { z } from "zod";
import { type Fields, type ScalarField, scalarShape } from "@/lib/domain/runs/fields";
import { readFields } from "@/lib/domain/runs/read-fields";
import { baseName, folderOf } from "@/lib/util/paths";
import { isProblem } from "@/lib/util/problem";
import { asTokens } from "./path-names";

const PIECES = /(\{[^{}/]*\}|(?<=^|\/)\*\*(?:\/|$)|\*+)/;

const isNumeric = (name: string): boolean => scalarShape[name as ScalarField] instanceof z.ZodNumber;

interface Compiled {
  /** In RE2, since a pattern with many wildcards would take JavaScript's engine for ever. */
  expression: RE2JS;
  /** For each group, its field, or null for a wildcard. */
  names: (string | null)[];
}

let last: (Compiled & { pattern: string }) | undefined;

function compile(pattern: string): Compiled {
  if (last?.pattern === pattern) return last;
  const names: Compiled["names"] = [];
  const pieces = pattern.replace(/^\.?\/|\/$/g, "").split(PIECES);
  const source = pieces.map((piece, at) => {
    if (at % 2 === 0) return RE2JS.quote(piece);
    const name = piece.startsWith("{") ? piece.slice(1, -1) : null;
    names.push(name);
    if (name) return isNumeric(name) ? String.raw`(\d+(?:\.\d+)?[kK]?)` : "([^/]+?)";
    return piece === "**/" ? "((?:[^/]+/)*?)" : piece === "**" && at === pieces.length - 2 ? "(.*)" : "([^/]*?)";
  });
  last = { pattern, names, expression: RE2JS.compile(source.join("")) };
  return last;
}

export interface PathMatch {
  fields: Fields;
  /** What the wildcards matched, as a path. */
  rest: string;
}

/** A field that the pattern names twice has both texts, joined with a dash. */
function matchWhole({ expression, names }: Compiled, path: string): PathMatch | null {
  const matcher = expression.matcher(path);
  if (!matcher.matches()) return null;
  const [values, rest] = [new Map<string, string>(), [] as string[]];
  for (const [at, name] of names.entries()) {
    const text = matcher.group(at + 1) ?? "";
    if (name === null) rest.push(text);
    else if (isNumeric(name)) values.set(name, String(asTokens(text)));
    else values.set(name, values.has(name) ? `${values.get(name)}-${text}` : text);
  }
  try {
    return { fields: readFields(values).fields, rest: rest.join("/") };
  } catch (error) {
    if (isProblem(error)) return null;
    throw error;
  }
}

export interface RunPath {
  source: string;
  /** Its result file, or else its folder with a closing slash. */
  file: string;
}

/** A pattern may describe the run's result file, or its folder. */
export function matchPath(pattern: string, { source, file }: RunPath): PathMatch | null {
  const compiled = compile(pattern);
  const ofFile = matchWhole(compiled, file);
  const ofFolder = matchWhole(compiled, folderOf(file));
  const name = baseName(file);
  if (source === file) return ofFile ?? (ofFolder && { ...ofFolder, rest: `${ofFolder.rest}/${name}` });
  // The tool chose the file's name, so that says nothing.
  return ofFolder ?? (ofFile && { ...ofFile, rest: ofFile.rest.replace(name, "") });
}
