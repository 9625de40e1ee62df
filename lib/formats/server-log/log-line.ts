import { YEARLESS } from "@/lib/domain/ingest/evidence";
import { isPresent } from "@/lib/util/collections";
import { CollectorPrefixes, collectorPrefixOf } from "./collector-prefix";
import { readJsonRecord } from "./json-record";

export type Level = "info" | "warning" | "error" | "fatal";

export interface LogLine {
  /** The text after every prefix, with its indentation. */
  body: string;
  level: Level | null;
  /** The server's wall clock read as UTC. */
  time: number | null;
  rank: number | null;
  /** Tells apart the writers that share a file. */
  writer: string;
  /** Printed by a load generator or by pytest, about the server rather than by it. */
  secondHand: boolean;
  /** Of a record in JSON, the lines after its first. */
  rest?: string[];
}

const LEVELS: Record<string, Level> = {
  T: "info",
  V: "info",
  D: "info",
  I: "info",
  N: "info",
  W: "warning",
  E: "error",
  F: "fatal",
  C: "fatal",
};
const WORD = "(TRACE|DEBUG|VERBOSE|INFO|NOTICE|WARN(?:ING)?|ERROR|FATAL|CRITICAL)";
const MODULE = String.raw`\[(?!autotuner)[a-z_][a-z_ ]{1,15}\]`;
/** Rust's tracing names the spans that a record is in, before the module that wrote it. */
const SPANS = String.raw`[a-z][\w.:-]{0,200}: (?=[a-z_]+(?:::\w+)+: |request_span: )`;
const CLOCK = String.raw`(\d\d):(\d\d):(\d\d)`;

/** Every stamp has its hour, minute and second in groups 4 to 6. */
function clock(
  year: string | number | undefined,
  month: string | undefined,
  day: string | undefined,
  match: RegExpExecArray,
): number | null {
  const [y, m] = [Number(year), Number(month)];
  return y >= YEARLESS && y < 2200 && m >= 1 && m <= 12
    ? Date.UTC(y, m - 1, Number(day), Number(match[4]), Number(match[5]), Number(match[6]))
    : null;
}

type Prefix = [RegExp, (line: LogLine, match: RegExpExecArray) => void];

const sticky = (source: string): RegExp => new RegExp(source, "y");
const level = (line: LogLine, word: string | undefined): void => {
  line.level ??= LEVELS[word?.[0] ?? ""] ?? null;
};
const rank = (line: LogLine, digits: string | undefined): void => {
  if (digits !== undefined) line.rank = Number(digits);
};
const launcher = (line: LogLine, [whole, digits]: RegExpExecArray): void => {
  line.writer += whole.trim();
  rank(line, digits);
};

/** docker compose and kubectl name the container, before their own time stamp or after CI's. */
const CONTAINER: Prefix = [sticky(String.raw`[a-z][\w.-]{1,60} +\| |\[pod/\S+\] `), launcher];

/** Each is tried in turn at the point that the earlier ones reached. */
const PREFIXES: Prefix[] = [
  CONTAINER,
  // CI's stamp, Dynamo's, SGLang's and Python's own.
  [
    sticky(String.raw`\[?(\d{4})-(\d\d)-(\d\d)[T ]${CLOCK}(?:[.,]\d+)?Z?\]? (?![A-Z_]{2,12}\d+[ \]])`),
    (line, match) => {
      line.time = clock(match[1], match[2], match[3], match);
    },
  ],
  [sticky(String.raw`\[\d\d:\d\d:\d\d\] |\d\d:\d\d:\d\d {1,2}`), () => {}],
  CONTAINER,
  [sticky(String.raw` {0,4}(\d{1,5}): `), launcher],
  [sticky(String.raw`\[\d+,(\d+)\]<std(?:out|err)>:`), launcher],
  [sticky(String.raw`\[rank(\d+)\]: ?`), launcher],
  [sticky(String.raw`\[[\w.-]+ ?:\d{3,}\] `), () => {}],
  [
    sticky(String.raw`\(([A-Za-z][\w :=]{0,60}pid=\d+)(?:, ip=[\d.]+)?\) `),
    (line, [, tag = ""]) => {
      line.writer += tag;
      rank(line, /(?:_TP|rank=)(\d+)/.exec(tag)?.[1]);
    },
  ],
  [
    sticky(String.raw`\.*\[(\d\d)/(\d\d)/(\d{4})-${CLOCK}\] `),
    (line, match) => {
      line.time = clock(match[3], match[1], match[2], match);
    },
  ],
  [
    sticky(
      String.raw`\[TRT-LLM\] (?:\[(?:MPI_Rank|RANK) (\d+)\] )?\[([VDIWEF])\] ?(?:${MODULE} ?)?(?:\[RANK (\d+)\] ?)?`,
    ),
    (line, [, before, letter, after]) => {
      level(line, letter);
      rank(line, before ?? after);
    },
  ],
  [
    sticky(String.raw`\.*\[TensorRT-LLM\]\[${WORD}\](?: ?${MODULE})?(?:\[(?:RANK )?(\d+)\])? `),
    (line, [, word, digits]) => {
      level(line, word);
      rank(line, digits);
    },
  ],
  [
    sticky(String.raw`${WORD} (\d\d)-(\d\d) ${CLOCK}(?:\.\d+)? (?:\[[^\]]{1,120}\]|[\w.]+:\d+\])? ?`),
    (line, match) => {
      level(line, match[1]);
      line.time = clock(YEARLESS, match[2], match[3], match);
    },
  ],
  [
    sticky(String.raw`\[?(\d{4})-(\d\d)-(\d\d)[T ]${CLOCK}(?:[.,]\d+)?Z?((?: [A-Z_]{2,12}\d+)*)\]? `),
    (line, match) => {
      line.time = clock(match[1], match[2], match[3], match);
      rank(line, / TP(\d+)/.exec(match[7] ?? "")?.[1]);
    },
  ],
  [
    sticky(String.raw`\d\d:\d\d:\d\d\.\d{3} ${WORD} +`),
    (line, [, word]) => {
      level(line, word);
      line.secondHand = true;
    },
  ],
  [
    sticky(String.raw`\[?([IWEF])\d{3,4} \d\d:\d\d:\d\d\.\d+ +(?:\d+ )?[\w./-]+:\d+\] `),
    (line, [, letter]) => level(line, letter),
  ],
  [
    sticky(
      String.raw` ?(?:- (?:[\w.]+ - )?)?\[?${WORD}(?:\] |:[\w.]+:|: +| - | +(?:${SPANS})?(?:[\w.]+(?:::\w+)*: )?)`,
    ),
    (line, [, word]) => level(line, word),
  ],
  // llama.cpp's, which counts from its start.
  [sticky(String.raw`\d+\.\d\d\.\d{3}\.\d{3} ([DIWE]) `), (line, [, letter]) => level(line, letter)],
  [sticky(String.raw`\S+:\d+:\d+ \[\d+\] (?:\S+:\d+ )?NCCL (INFO|WARN) `), (line, [, word]) => level(line, word)],
  [sticky(String.raw`\S+\.py:\d+: (?=\w*Warning: )`), (line) => level(line, "WARNING")],
  [
    sticky(String.raw`E {3,}|\s*[│┃]`),
    (line) => {
      line.secondHand = true;
    },
  ],
];

/** Indented code, which is most of a traceback, and which no prefix looks like. */
const INDENTED = / {2,}[A-Za-z^~]/y;

/** For each prefix, one pattern for it and all after it. An empty group marks each, so one search tells which is next. */
const ANY_FROM = PREFIXES.map((_, first) =>
  sticky(
    PREFIXES.slice(first)
      .map(([{ source }]) => `(?=${source.replace(/(?<!\\)\((?!\?)/g, "(?:")})()`)
      .join("|"),
  ),
);

/** The first prefix, from this one on, that stands at a place, or -1. */
function nextPrefix(text: string, at: number, first: number): number {
  const any = ANY_FROM[first];
  if (!any) return -1;
  any.lastIndex = at;
  const marks = any.exec(text);
  return marks ? first + marks.indexOf("", 1) - 1 : -1;
}

export function isIndented(text: string, at: number): boolean {
  if (at + 2 >= text.length || text.charCodeAt(at) !== 32) return false;
  INDENTED.lastIndex = at;
  return INDENTED.test(text);
}

/** Slurm puts the time in its sentence. */
const SLURM_STAMP = new RegExp(String.raw`CANCELLED AT (\d{4})-(\d\d)-(\d\d)T${CLOCK}`);

export function parseLogLine(text: string, collectors?: CollectorPrefixes): LogLine {
  const line = parsePrefixes(text);
  const record = line.body[0] === "{" ? readJsonRecord(line.body) : null;
  if (record) {
    const outer = parsePrefixes(record.opening);
    const inner = collectorPrefixOf(outer.body) === "" ? readOn(outer, "") : outer;
    const writer = line.writer + record.process + inner.writer;
    return { ...inner, time: inner.time ?? line.time, rank: line.rank ?? inner.rank, writer, rest: record.rest };
  }
  const prefix = line.level || line.secondHand ? null : (collectorPrefixOf(line.body) ?? collectors?.find(line.body));
  if (prefix) collectors?.learn(prefix);
  if (isPresent(prefix)) return readOn(line, prefix);
  const stamp = line.time === null && line.body.endsWith("***") ? SLURM_STAMP.exec(line.body) : null;
  if (stamp) line.time = clock(stamp[1], stamp[2], stamp[3], stamp);
  return line;
}

/** What the server says of its own line outranks what a collector says of it. */
function readOn(outer: LogLine, prefix: string): LogLine {
  const inner = parsePrefixes(outer.body.slice(prefix.length));
  return {
    ...inner,
    level: inner.level ?? outer.level,
    time: inner.time ?? outer.time,
    rank: inner.rank ?? outer.rank,
    writer: outer.writer + inner.writer,
  };
}

function parsePrefixes(text: string): LogLine {
  const line: LogLine = { body: text, level: null, time: null, rank: null, writer: "", secondHand: false };
  let at = 0;
  for (let index = -1; !isIndented(text, at); ) {
    index = nextPrefix(text, at, index + 1);
    if (index < 0) break;
    const prefix = PREFIXES[index] as Prefix;
    prefix[0].lastIndex = at;
    const match = prefix[0].exec(text) as RegExpExecArray;
    at += match[0].length;
    prefix[1](line, match);
  }
  line.body = text.slice(at).trimEnd();
  return line;
}

export const openingOf = (text: string, body: string): string => text.slice(0, text.trimEnd().length - body.length);
/** V8's `startsWith` goes a character at a time, and this does not. */
export const opensWith = (text: string, opening: string): boolean => text.slice(0, opening.length) === opening;

/** Parses lines, and spares the work where an indented line repeats the last one's prefixes, as vLLM's frames do. */
export function frameParser(): (text: string) => LogLine {
  let last: { opening: string; parsed: LogLine } | null = null;
  const collectors = new CollectorPrefixes();
  return (text) => {
    if (last && isIndented(text, last.opening.length) && opensWith(text, last.opening)) {
      const { level, time, rank, writer, secondHand } = last.parsed;
      return { body: text.slice(last.opening.length).trimEnd(), level, time, rank, writer, secondHand };
    }
    const parsed = parseLogLine(text, collectors);
    last = isIndented(parsed.body, 0) ? { opening: openingOf(text, parsed.body), parsed: { ...parsed } } : null;
    return parsed;
  };
}
