import { YEARLESS } from "@/lib/domain/evidence";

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
const CLOCK = String.raw`(\d\d):(\d\d):(\d\d)`;

function clock(...[year, month, day, hour, minute, second]: (string | number | undefined)[]): number | null {
  return Number(year) >= YEARLESS && Number(year) < 2200 && Number(month) >= 1 && Number(month) <= 12
    ? Date.UTC(Number(year), Number(month) - 1, Number(day), Number(hour), Number(minute), Number(second))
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
      line.time = clock(...match.slice(1));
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
    (line, [, month, day, year, ...time]) => {
      line.time = clock(year, month, day, ...time);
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
    (line, [, word, ...time]) => {
      level(line, word);
      line.time = clock(YEARLESS, ...time);
    },
  ],
  [
    sticky(String.raw`\[?(\d{4})-(\d\d)-(\d\d)[T ]${CLOCK}(?:[.,]\d+)?Z?((?: [A-Z_]{2,12}\d+)*)\]? `),
    (line, match) => {
      line.time = clock(...match.slice(1, 7));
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
    sticky(String.raw` ?(?:- (?:[\w.]+ - )?)?\[?${WORD}(?:\] |:[\w.]+:|: +| - | +(?:[\w.]+(?:::\w+)*: )?)`),
    (line, [, word]) => level(line, word),
  ],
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
const JSON_RECORD = /^\{"time":"([^"]+)","level":"(\w+)".*?"message":"((?:[^"\\]|\\.)*)"/;

export function isIndented(text: string, at: number): boolean {
  INDENTED.lastIndex = at;
  return text[at] === " " && INDENTED.test(text);
}

export function parseLogLine(raw: string): LogLine {
  // Dynamo can write each record as JSON.
  const record = raw[0] === "{" ? JSON_RECORD.exec(raw) : null;
  const text = record ? `${record[1]} ${record[2]} ${record[3]}` : raw;
  const line: LogLine = { body: text, level: null, time: null, rank: null, writer: "", secondHand: false };
  let at = 0;
  for (const prefix of isIndented(text, 0) ? [] : PREFIXES) {
    prefix[0].lastIndex = at;
    const match = prefix[0].exec(text);
    if (!match) continue;
    at += match[0].length;
    prefix[1](line, match);
    if (isIndented(text, at)) break;
  }
  line.body = text.slice(at).trimEnd();
  return line;
}

const openingOf = (text: string, body: string): string => text.slice(0, text.trimEnd().length - body.length);

/** Parses lines, and spares the work where an indented line repeats the last one's prefixes, as vLLM's frames do. */
export function frameParser(): (text: string) => LogLine {
  let last: { opening: string; parsed: LogLine } | null = null;
  return (text) => {
    if (last && isIndented(text, last.opening.length) && text.startsWith(last.opening))
      return { ...last.parsed, body: text.slice(last.opening.length).trimEnd() };
    const parsed = parseLogLine(text);
    last = isIndented(parsed.body, 0) ? { opening: openingOf(text, parsed.body), parsed: { ...parsed } } : null;
    return parsed;
  };
}

/** Reads lines' times, parsing only a line whose stamp differs from the last one's. */
export function stampReader(): (text: string) => number | null {
  let last: { opening: string; time: number | null } | null = null;
  return (text) => {
    if (last && text.startsWith(last.opening)) return last.time;
    const { time, body } = parseLogLine(text);
    last = time === null ? null : { opening: openingOf(text, body), time };
    return time;
  };
}

const HAS_CLOCK = /\d:\d\d:\d/;

/** The time of the first, or the last, line of a text that has one. */
export function timeIn(text: string, end: "first" | "last"): number | null {
  const part = end === "first" ? text.slice(0, 1 << 18) : text.slice(-(1 << 15));
  const lines = HAS_CLOCK.test(part) ? part.split("\n") : [];
  for (const line of end === "first" ? lines : lines.reverse()) {
    const time = HAS_CLOCK.test(line) ? parseLogLine(line.slice(0, 300)).time : null;
    if (time !== null) return time;
  }
  return null;
}
