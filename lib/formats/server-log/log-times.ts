import { openingOf, opensWith, parseLogLine } from "./log-line";

/** Reads lines' times, parsing only a line whose stamp differs from the last one's. */
export function stampReader(): (text: string) => number | null {
  let last: { opening: string; time: number | null } | null = null;
  return (text) => {
    if (last && opensWith(text, last.opening)) return last.time;
    const { time, body } = parseLogLine(text);
    last = time === null ? null : { opening: openingOf(text, body), time };
    return time;
  };
}

const HAS_CLOCK = /\d:\d\d:\d/;

function timeOfLine(line: string): number | null {
  return HAS_CLOCK.test(line) ? parseLogLine(line.slice(0, 300)).time : null;
}

/** The time of the first line of a text that has one. */
export function firstTimeIn(text: string): number | null {
  const part = text.slice(0, 1 << 18);
  for (const line of HAS_CLOCK.test(part) ? part.split("\n") : []) {
    const time = timeOfLine(line);
    if (time !== null) return time;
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
