/** An upload's paths laid over one another, so that a person can point at a part and have the `pathPattern` written. */
import { uniq } from "es-toolkit";
import { z } from "zod";
import { scalarShape } from "@/lib/domain/runs/fields";
import { compareNaturally } from "@/lib/util/text";

export interface PathPart {
  /** The same for a part whichever others are named. */
  id: string;
  /** What it is in each path, each text once. */
  values: string[];
  /** What it is in the first path. */
  example: string;
  /** The separator or extension after it. */
  after: string;
  /** Set where every value is a number between the same letters, as in `tp4` and `tp8`. */
  aroundNumber?: [before: string, after: string];
  /** Set after a part whose length varies. A pattern then finds this one only by the letters around its number. */
  onlyNumber?: true;
}

export interface PathTemplate {
  /** Each folder's and file's name, as its parts. */
  names: PathPart[][];
  /** Whether some paths go deeper than these. */
  uneven: boolean;
}

const EXTENSION = /\.[a-z]{2,6}$/i;
const NUMBERED = /^(\D*)\d+(?:\.\d+)?(\D*)$/;

const areAlike = (values: unknown[]): boolean => values.every((value) => value === values[0]);

function partOf(texts: string[], after: string): Omit<PathPart, "id"> {
  const values = uniq(texts).sort(compareNaturally);
  // The k of 8k belongs to the number.
  const around = values.map((value) =>
    NUMBERED.exec(value)
      ?.slice(1)
      .map((text, side) => (side === 1 ? text.replace(/^k$/i, "") : text)),
  );
  const [before = "", behind = ""] = around[0] ?? [];
  const isNumbered = around.every(Boolean) && areAlike(around.map(String));
  return { values, example: texts[0] ?? "", after, aroundNumber: isNumbered ? [before, behind] : undefined };
}

/** Word by word from both ends, for as long as the names line up. What is left between is one part. */
function partsOf(names: string[]): Omit<PathPart, "id">[] {
  const endings = names.map((name) => EXTENSION.exec(name)?.[0] ?? "");
  const ending = areAlike(endings) ? (endings[0] ?? "") : "";
  const stems = names.map((name) => name.slice(0, name.length - ending.length));
  if (areAlike(stems)) return [partOf(stems, ending)];
  let rest = stems.map((stem) => stem.split(/([-_])/));
  const linesUp = (word: number, separator: number): boolean => {
    const words = rest.map((each) => each.at(word) ?? "");
    const isEven = areAlike(rest.map((each) => each.filter((_, at) => at % 2 === 1).join("")));
    const hasMore = rest.every((each) => each.length > 1) && areAlike(rest.map((each) => each.at(separator)));
    return hasMore && (isEven || areAlike(words) || Boolean(partOf(words, "").aroundNumber));
  };
  const [start, end]: [Omit<PathPart, "id">[], Omit<PathPart, "id">[]] = [[], []];
  for (; linesUp(0, 1); rest = rest.map((each) => each.slice(2)))
    start.push(
      partOf(
        rest.map(([word = ""]) => word),
        rest[0]?.[1] ?? "",
      ),
    );
  let after = ending;
  for (; linesUp(-1, -2); rest = rest.map((each) => each.slice(0, -2))) {
    const part = partOf(
      rest.map((each) => each.at(-1) ?? ""),
      after,
    );
    const separator = rest[0]?.at(-2) ?? "";
    if (part.values.length > 1 && !part.aroundNumber) break;
    if (part.values.length > 1) end.unshift({ ...part, onlyNumber: true });
    after = part.values.length > 1 ? separator : separator + part.values[0] + after;
  }
  return [
    ...start,
    partOf(
      rest.map((each) => each.join("")),
      after,
    ),
    ...end,
  ];
}

export function templateOf(sources: string[]): PathTemplate {
  const paths = uniq(sources).map((source) => source.split("/"));
  const uneven = !areAlike(paths.map(({ length }) => length));
  // A file's name does not line up with another path's folder.
  const depthOf = (path: string[]): number => path.length - Number(uneven && EXTENSION.test(path.at(-1) ?? ""));
  const depth = paths.reduce((least, path) => Math.min(least, depthOf(path)), paths[0]?.length ?? 0);
  const names = Array.from({ length: depth }, (_, level) =>
    partsOf(paths.map((path) => path[level] ?? "")).map((part, at) => ({ ...part, id: `${level}.${at}` })),
  );
  return { names, uneven };
}

/** A number field, a label or a setting takes the 4 of `tp4`. A topology or a variant takes it all. */
function takesNumber(field: string): boolean {
  return field.includes(".") || Reflect.get(scalarShape, field) instanceof z.ZodNumber;
}

const literal = (text: string): string => text.replace(/[{}*]+/g, "*");

function piece({ values, after, aroundNumber, onlyNumber }: PathPart, field: string | undefined): string {
  const [before, behind] = aroundNumber && (onlyNumber || (field && takesNumber(field))) ? aroundNumber : ["", ""];
  const own = field ? `{${field}}` : values.length > 1 ? "*" : literal(values[0] ?? "");
  return literal(before) + own + literal(behind + after);
}

/** `fields` has the field of each named part, by its id. With none, there is no pattern. */
export function patternOf({ names, uneven }: PathTemplate, fields: ReadonlyMap<string, string>): string {
  const isNamed = (parts: PathPart[]): boolean => parts.some(({ id }) => fields.has(id));
  const last = names.findLastIndex(isNamed);
  if (last < 0) return "";
  const written = names.slice(0, last + 1).map((parts) => {
    if (!isNamed(parts) && parts.some(({ values }) => values.length > 1)) return "*";
    // Neighbours with one field are one text, such as a model's name with dashes in it.
    return parts
      .map((part) => piece(part, fields.get(part.id)))
      .join("")
      .replace(/(\{[^{}]+\})(?:[-_]\1)+/g, "$1");
  });
  return [...written, ...(uneven || last < names.length - 1 ? ["**"] : [])].join("/");
}
