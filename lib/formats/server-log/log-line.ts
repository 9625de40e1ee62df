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
const CLOCK = String.raw`(\d\d):(\d\d):(\d\d)`;

function clock(...parts: (string | number | undefined)[]): number | null {
  const [year = 0, month = 0, day = 0, hour = 0, minute = 0, second = 0] = parts.map(Number);
  return year >= YEARLESS && year < 2200 && month >= 1 && month <= 12
    ? Date.UTC(year, month - 1, day, hour, minute, second)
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

/** Each is tried in turn at the point that the earlier ones reached. */
const PREFIXES: Prefix[] = [
  // CI's stamp, Dynamo's, SGLang's and Python's own.
  [
    sticky(String.raw`\[?(\d{4})-(\d\d)-(\d\d)[T ]${CLOCK}(?:[.,]\d+)?Z?\]? (?![A-Z]{2}\d+[ \]])`),
    (line, match) => {
      line.time = clock(...match.slice(1));
    },
  ],
  [sticky(String.raw`\[?\d\d:\d\d:\d\d\]? {1,2}`), () => {}],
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
      String.raw`\[TRT-LLM\] (?:\[(?:MPI_Rank|RANK) (\d+)\] )?\[([VDIWEF])\] ?(?:\[[\w ]+\](?=\[RANK))?(?:\[RANK (\d+)\] ?)?`,
    ),
    (line, [, before, letter, after]) => {
      level(line, letter);
      rank(line, before ?? after);
    },
  ],
  [
    sticky(String.raw`\.*\[TensorRT-LLM\]\[${WORD}\](?:\[(\d+)\])? `),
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
    sticky(String.raw`\[?(\d{4})-(\d\d)-(\d\d)[T ]${CLOCK}(?:[.,]\d+)?Z?((?: [A-Z]{2,8}\d+)*)\]? `),
    (line, match) => {
      line.time = clock(...match.slice(1, 7));
      rank(line, /TP(\d+)/.exec(match[7] ?? "")?.[1]);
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
    sticky(String.raw`\[?([IWEF])\d{3,4} \d\d:\d\d:\d\d\.\d+ +(?:\d+ )?[\w./]+:\d+\] `),
    (line, [, letter]) => level(line, letter),
  ],
  [
    sticky(String.raw` ?(?:- (?:[\w.]+ - )?)?\[?${WORD}(?:\] |:[\w.]+:|: +| - | +(?:[\w.]+(?:::\w+)*: )?)`),
    (line, [, word]) => level(line, word),
  ],
  [sticky(String.raw`\S+:\d+:\d+ \[\d+\] (?:\S+:\d+ )?NCCL (INFO|WARN) `), (line, [, word]) => level(line, word)],
  [
    sticky(String.raw`E {3,}|\s*[│┃]`),
    (line) => {
      line.secondHand = true;
    },
  ],
];

export function parseLogLine(text: string): LogLine {
  const line: LogLine = { body: text, level: null, time: null, rank: null, writer: "", secondHand: false };
  let at = 0;
  for (const [pattern, apply] of PREFIXES) {
    pattern.lastIndex = at;
    const match = pattern.exec(text);
    if (!match) continue;
    at = pattern.lastIndex;
    apply(line, match);
  }
  line.body = text.slice(at);
  return line;
}

/** The time of the first, or the last, line of a text that has one. */
export function timeIn(text: string, end: "first" | "last"): number | null {
  const lines = (end === "first" ? text.slice(0, 1 << 18) : text.slice(-(1 << 15))).split("\n");
  for (const line of end === "first" ? lines : lines.reverse()) {
    const { time } = /\d:\d\d:\d/.test(line) ? parseLogLine(line.slice(0, 300)) : { time: null };
    if (time !== null) return time;
  }
  return null;
}
