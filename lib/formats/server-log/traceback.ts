import type { Scope } from "./classify";
import { placeOfFrame } from "./frames";
import type { Level, LogLine } from "./log-line";
import {
  BYSTANDER_FRAME,
  CLIENT_FRAME,
  ENGINE_FRAME,
  MONITOR_FRAME,
  OUTERMOST_FRAME,
  REQUEST_FRAME,
  THREAD_FRAME,
} from "./patterns";
import { remembered } from "./remembered";

export const TRACEBACK_START = /Traceback \(most recent call last\):?\s*$/;
export const CHAINED = /^ ?(?:During handling of the above exception|The above exception was the direct cause)/;

const RAISED = /^(?:[\w<>]+\.)*_?[A-Z]\w*[a-z]\w*(?:\([\w.]+\))?(?::(?! +\d+%).*)?$|^(?:\w+\.)+\w+: /s;
const FRAME_SCOPES: [RegExp, Scope][] = [
  [BYSTANDER_FRAME, "ignored"],
  [CLIENT_FRAME, "client"],
  [REQUEST_FRAME, "request"],
  [ENGINE_FRAME, "engine"],
];
const MOST_KEPT = 80;
const LONGEST_KEPT = 400;

const scopeOfFrame = remembered((frame) => FRAME_SCOPES.find(([pattern]) => pattern.test(frame))?.[1] ?? "unknown");
const placeOf = remembered(placeOfFrame);
const fileAndFunction = remembered(
  (frame) => /["/]([^"/]+)", line \d+, in (\S+)/.exec(frame)?.slice(1).join(" ") ?? "",
);

const namesFile = (line: string): boolean => line.includes('File "') && /", line \d+, in \S+$/.test(line);
/** An exception group draws a margin. */
export const withoutMargin = (body: string): string => (body.includes("|") ? body.replace(/^ *\| ?/, "") : body);

/** Consecutive indented lines, and those of them that name a file. */
export interface Frames {
  text: string;
  lines: string[];
  files: string[];
}

const INDENTED_LINES = /(?: {2,40}[A-Za-z^~][^\r\n]{0,358}\n){1,40}/y;
const framesIn = remembered((text): Frames | null => {
  const lines = text
    .split("\n")
    .slice(0, -1)
    .map((line) => line.trimEnd());
  return lines.some((line) => TRACEBACK_START.test(line)) ? null : { text, lines, files: lines.filter(namesFile) };
});

/** A storm repeats one traceback, and comparing with the last frames is far quicker than matching them again. */
export function framesAt(text: string, from: number, last: Frames | null): Frames | null {
  if (last && text.slice(from, from + last.text.length) === last.text) return last;
  INDENTED_LINES.lastIndex = from;
  return INDENTED_LINES.test(text) ? framesIn(text.slice(from, INDENTED_LINES.lastIndex)) : null;
}

/** One Python traceback, gathered line by line from one writer. */
export class Traceback {
  private readonly lines: string[] = [];
  private framesScope: Scope = "unknown";
  private lastFrame = "";
  /** Whether nothing caught it, so that it ended its process. */
  uncaught = false;
  inSideThread = false;
  /** Where it was raised. */
  place = "";
  lastLine: number;

  constructor(
    readonly opening: LogLine,
    readonly level: Level | null,
    private readonly headerScope: Scope,
    readonly firstLine: number,
  ) {
    this.lastLine = firstLine;
  }

  /** The frames outrank a header that may have been about something else, when they show an engine or a process dying. */
  get scope(): Scope {
    const overruled = this.headerScope === "request" && (this.framesScope === "engine" || this.uncaught);
    return this.headerScope === "unknown" || overruled ? this.framesScope : this.headerScope;
  }

  /** psutil raises several chained exceptions for one process that is gone. */
  get watchesProcesses(): boolean {
    return !this.uncaught && MONITOR_FRAME.test(this.lastFrame);
  }

  /** Its last frame so far. */
  get reached(): string {
    return this.lastFrame === "" ? "" : fileAndFunction(this.lastFrame);
  }

  /** Takes a frame or the exception that closes the traceback. Anything else is another writer's line. */
  take(rawBody: string, number: number): "frame" | "raised" | null {
    const body = withoutMargin(rawBody);
    const within = body === "" || body[0] === " " || body[0] === "\t" || body.startsWith('File "');
    if (!within && !(this.lines.length > 0 && RAISED.test(body))) return null;
    this.lastLine = number;
    const kept = body.length > LONGEST_KEPT ? body.slice(0, LONGEST_KEPT) : body;
    this.keep(kept);
    if (within && namesFile(body)) this.readFrame(kept);
    return within ? "frame" : "raised";
  }

  takeFrames({ lines, files }: Frames): void {
    this.lastLine += lines.length;
    for (const line of lines) this.keep(line);
    for (const file of files) this.readFrame(file);
  }

  private keep(line: string): void {
    if (this.lines.push(line) > MOST_KEPT) this.lines.splice(10, 2, "  …");
  }

  private readFrame(frame: string): void {
    if (this.lastFrame === "")
      [this.uncaught, this.inSideThread] = [OUTERMOST_FRAME.test(frame), THREAD_FRAME.test(frame)];
    this.lastFrame = frame;
    this.place = placeOf(frame) || this.place;
    if (this.framesScope !== "unknown") return;
    const scope = scopeOfFrame(frame);
    // Start-up code passes through the request handlers' files too.
    if (scope !== "request" || !this.uncaught) this.framesScope = scope;
  }

  text(): string {
    return ["Traceback (most recent call last):", ...this.lines].join("\n");
  }
}
