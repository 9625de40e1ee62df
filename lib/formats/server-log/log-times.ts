import { openingOf, opensWith, parseLogLine } from "./log-line";

/** Reads lines' times, parsing only a line whose stamp differs from the last one's. */
export function stampReader(): (text: string) => number | null {
  let last: { opening: string; time: number | null } | null = null;
  return (text) => {
    if (last && opensWith(text, last.opening)) return last.time;
    const { time, body, rest } = parseLogLine(text);
    last = time === null || rest ? null : { opening: openingOf(text, body), time };
    return time;
  };
}

const HAS_CLOCK = /\d:\d\d:\d/;

function timeOfLine(line: string): number | null {
  return HAS_CLOCK.test(line) ? parseLogLine(line.slice(0, line.endsWith("}") ? 8192 : 300)).time : null;
}

const IN_UTC = /^.{0,100}?T\d\d:\d\d:\d\d(?:\.\d+)?Z/;
const DYNAMO_STAMP = /\d{4}-\d\d-\d\dT[\d:.]{8,18}Z {1,2}(?:INFO|WARN) /;
const LEAST_ZONE_MS = 30 * 60_000;

/** Dynamo stamps in UTC and the libraries under it in local time, and vLLM leaves out the year. */
export const clockKindOf = (text: string, time: number): string =>
  `${IN_UTC.test(text)} ${new Date(time).getUTCFullYear()}`;

/** The time of the first line of a text that has one, or of Dynamo's first if the lines before it are in another zone. */
export function firstTimeIn(text: string): number | null {
  const part = text.slice(0, 1 << 18);
  for (const line of HAS_CLOCK.test(part) ? part.split("\n") : []) {
    const time = timeOfLine(line);
    if (time === null) continue;
    const utc = IN_UTC.test(line) ? null : timeOfLine(DYNAMO_STAMP.exec(part)?.[0] ?? "");
    if (utc === null) return time;
    const gap = utc - new Date(time).setUTCFullYear(new Date(utc).getUTCFullYear());
    return Math.abs(gap) >= LEAST_ZONE_MS ? utc : time;
  }
  return null;
}

/** The time of the last line of a text that has one. */
export function lastTimeIn(text: string): number | null {
  for (let end = text.length; end > 0; ) {
    const feed = text.lastIndexOf("\n", end - 1);
    const time = timeOfLine(text.slice(feed + 1, end));
    if (time !== null) return time;
    end = feed;
  }
  return null;
}
